import CProducts
import Host
import Photos

/// What does the matrix products.
package enum Engine: String, Sendable {
  case kernel = "the AVX2 kernel"
  case openBLAS = "OpenBLAS"

  /// The engines that work on this machine. Asking opens OpenBLAS.
  package static var available: [Engine] {
    (picksel_has_kernel() ? [.kernel] : []) + (picksel_open_blas() ? [.openBLAS] : [])
  }

  /// The two differ in a score's fourth digit, and on some processors timing cannot tell them apart. So that a search
  /// gives the same answer each time, the first choice is kept in the cache.
  package static func chosen(cache: Bytes?) throws(ModelError) -> Engine {
    guard let cache, available.count > 1, (try? Folder.create(cache)) != nil else { return try fastest() }
    return try Files.whileLocking(record(in: cache)) { () throws(ModelError) in
      if let earlier = recorded(in: cache) { return earlier }
      let engine: Engine = try fastest()
      try? Files.replace(record(in: cache), with: Bytes(engine.rawValue), isDurable: false)
      return engine
    }
  }

  /// The earlier choice, if it works here.
  package static func recorded(in cache: Bytes) -> Engine? {
    let name: Bytes? = try? Files.read(record(in: cache), limit: 100)
    return available.first { Bytes($0.rawValue) == name }
  }

  package static func record(in cache: Bytes) -> Bytes { cache.joined(with: Bytes("engine")) }

  /// The kernel if it works here, which saves opening OpenBLAS.
  package static func quickestToStart() throws(ModelError) -> Engine { picksel_has_kernel() ? .kernel : try fastest() }

  /// Where there are two, each is timed on a product like the model's.
  package static func fastest() throws(ModelError) -> Engine {
    let engines: [Engine] = available
    guard let first = engines.first else {
      throw ModelError("on this processor the models need OpenBLAS: install libopenblas0")
    }
    guard engines.count > 1 else { return first }
    let (inputs, weights) = (Matrix(rows: 96, columns: 512), Matrix(rows: 256, columns: 512))
    for matrix in [inputs, weights] { matrix[0].update(repeating: 0.5, count: matrix.rows * matrix.columns) }
    let packed: UnsafeMutableRawPointer = .allocate(byteCount: packedSize(of: weights), alignment: 64)
    defer { packed.deallocate() }
    pack(weights, into: packed)
    let output = Matrix(rows: inputs.rows, columns: weights.rows)
    let times: [Double] = engines.map { engine in
      (0..<5).reduce(.infinity) { best, _ in
        let start: Double = Clock.processorTime
        engine.multiply(inputs, by: weights, packed: packed, into: output)
        return min(best, Clock.processorTime - start)
      }
    }
    // A timing this short is noisy, so only a clear lead counts.
    return times[1] < 0.8 * times[0] ? engines[1] : first
  }

  package static func packedSize(of weights: Matrix) -> Int { picksel_packed_size(weights.rows, weights.columns) }

  /// Lays the weights out as the kernel reads them.
  package static func pack(_ weights: Matrix, into packed: UnsafeMutableRawPointer) {
    withExtendedLifetime(weights) { picksel_pack_weights(weights.forC, packed) }
  }

  /// `weights` has a row for each column of the output. The kernel packs them as it goes, unless they come `packed`.
  package func multiply(_ inputs: Matrix, by weights: Matrix, packed: UnsafeRawPointer? = nil, into output: Matrix) {
    withExtendedLifetime((inputs, weights, output)) {
      switch self {
      case .openBLAS: picksel_blas_product(inputs.forC, weights.forC, output.forC)
      case .kernel:
        guard picksel_kernel_product(inputs.forC, weights.forC, packed, output.forC) else {
          // As when an array cannot be allocated. A user's model runs only in workers, whose loss is reported.
          fatalError("out of memory")
        }
      }
    }
  }
}
