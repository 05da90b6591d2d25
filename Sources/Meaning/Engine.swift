import CProducts

/// What does the arithmetic: the C kernel for one family of processors. All give the same results, bit for bit.
package struct Engine: @unchecked Sendable {
  private let kernel: picksel_kernel

  /// Those that this processor can run, the fastest first. The last is portable, so there is always one.
  package static let available: [Engine] = (0...).lazy.map { picksel_kernel_at($0) }.prefix { $0 != nil }
    .compactMap { $0.map { Engine(kernel: $0.pointee) } }

  package static var fastest: Engine { available[0] }

  package var name: String { String(cString: kernel.name) }

  package static func packedSize(of weights: Matrix) -> Int { picksel_packed_size(weights.rows, weights.columns) }

  /// Lays the weights out as every kernel reads them.
  package static func pack(_ weights: Matrix, into packed: UnsafeMutableRawPointer) {
    withExtendedLifetime(weights) { fastest.kernel.pack(weights.forC, packed) }
  }

  /// `weights` has a row for each column of the output. They are packed on the way, unless they come `packed`.
  package func multiply(_ inputs: Matrix, by weights: Matrix, packed: UnsafeRawPointer? = nil, into output: Matrix) {
    withExtendedLifetime((inputs, weights, output)) {
      // As when an array cannot be allocated. A user's model runs only in workers, whose loss is reported.
      if !kernel.multiply(inputs.forC, weights.forC, packed, output.forC) { fatalError("out of memory") }
    }
  }

  /// Applies GELU to each number.
  func activate(_ matrix: Matrix) { withExtendedLifetime(matrix) { kernel.activate(matrix.forC) } }

  /// Turns each row, times `factor`, into shares that add up to 1.
  func softmax(_ matrix: Matrix, times factor: Float) {
    withExtendedLifetime(matrix) { kernel.softmax(matrix.forC, factor) }
  }
}
