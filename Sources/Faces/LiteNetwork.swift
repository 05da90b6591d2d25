import Meaning
import Photos
import Wire

/// A network from a `.tflite` file. It knows only what the three pinned files use, and so trusts their shapes.
package struct LiteNetwork {
  /// The numbers are the schema's.
  private enum Operator: Int {
    case add = 0
    case convolution = 3
    case channelConvolution = 4
    case depthToSpace = 5
    case dequantize = 6
    case maxPool = 17
    case reshape = 22
    case resize = 23
    case pad = 34
    case leak = 54
    case densify = 124
  }

  private struct Step {
    let inputs: [Int]
    let output: Int
    let run: ([Tensor]) -> Tensor
  }

  private var steps: [Step] = []
  private let input: Int
  private let outputs: [Int]
  /// For each tensor, the last step that reads it.
  private var lastUses: [Int: Int] = [:]

  package init(_ file: Bytes, on engine: Engine) throws(Malformed) {
    let model = try FlatTable(rootOf: file)
    guard let graph = try model.tables(2).first, let input = try graph.integers(1, as: Int32.self).first else {
      throw Malformed()
    }
    self.input = input
    outputs = try graph.integers(2, as: Int32.self)
    let codes: [FlatTable] = try model.tables(1)
    var constants = Constants(tensors: try graph.tables(0), buffers: try model.tables(4))
    for operation in try graph.tables(3) {
      let code: FlatTable = codes[try operation.integer(0, as: UInt32.self)]
      guard let kind = Operator(rawValue: max(try code.integer(0, as: Int8.self), try code.integer(3, as: Int32.self)))
      else { throw Malformed() }
      let inputs: [Int] = try operation.integers(1, as: Int32.self)
      let output: Int = try operation.integers(2, as: Int32.self)[0]
      guard let run = try Self.layer(kind, options: operation.table(4), inputs, output, constants, engine) else {
        constants.sources[output] = constants.sources[inputs[0]] ?? inputs[0]
        continue
      }
      let step = Step(inputs: Array(inputs.prefix(kind == .add ? 2 : 1)), output: output, run: run)
      for tensor in step.inputs { lastUses[tensor] = steps.count }
      steps.append(step)
    }
  }

  package func outputs(for picture: Tensor) -> [[Float]] {
    var tensors: [Int: Tensor] = [input: picture]
    for (index, step) in steps.enumerated() {
      tensors[step.output] = step.run(step.inputs.compactMap { tensors[$0] })
      // Memory that is freed at once is used again while it is still in the processor's cache.
      for tensor in step.inputs where lastUses[tensor] == index { tensors[tensor] = nil }
    }
    return outputs.map { tensors[$0]?.array ?? [] }
  }

  /// Returns nil for the operators that only unpack weights, which `Constants` does.
  private static func layer(
    _ kind: Operator, options: FlatTable?, _ inputs: [Int], _ output: Int, _ constants: Constants, _ engine: Engine
  ) throws(Malformed) -> (([Tensor]) -> Tensor)? {
    func isSet(_ field: Int) throws(Malformed) -> Bool { try options?.integer(field, as: Int8.self) == 1 }
    func option(_ field: Int) throws(Malformed) -> Int { try options?.integer(field, as: Int32.self) ?? 0 }
    let shape: [Int] = try constants.shape(of: output)
    switch kind {
    case .dequantize, .densify: return nil
    case .reshape: return { $0[0] }
    case .add:
      let rectifies: Bool = try isSet(0)
      return { $0[0].adding($0[1], rectifies: rectifies) }
    case .convolution, .channelConvolution:
      let layer = try Convolution(
        weights: constants.numbers(of: inputs[1]), biases: constants.numbers(of: inputs[2]),
        side: constants.shape(of: inputs[1])[1], stride: option(1), margin: isSet(0) ? .none : .zeros,
        rectifies: isSet(kind == .convolution ? 3 : 4), mixingOn: kind == .convolution ? engine : nil)
      return { layer.apply(to: $0[0]) }
    case .depthToSpace:
      let side: Int = try option(0)
      return { $0[0].spread(side: side) }
    case .maxPool:
      let side: Int = try option(3)
      return { $0[0].pooled(side: side) }
    case .resize: return { $0[0].resized(height: shape[1], width: shape[2]) }
    case .pad:
      let margins: [Int32] = try constants.bytes(of: inputs[1]).numbers(as: Int32.self)
      return {
        $0[0].padded(top: Int(margins[2]), left: Int(margins[4]), height: shape[1], width: shape[2], channels: shape[3])
      }
    case .leak:
      let slopes: [Float] = try constants.numbers(of: inputs[1])
      return { $0[0].leaking(slopes: slopes) }
    }
  }
}

/// The tensors of a file that hold weights.
private struct Constants {
  let tensors: [FlatTable]
  let buffers: [FlatTable]
  /// For a tensor that is only another unpacked, that other.
  var sources: [Int: Int] = [:]

  func shape(of tensor: Int) throws(Malformed) -> [Int] { try tensors[tensor].integers(0, as: Int32.self) }

  func bytes(of tensor: Int) throws(Malformed) -> ArraySlice<UInt8> {
    try buffers[tensors[tensor].integer(2, as: UInt32.self)].vector(0)
  }

  func numbers(of unpacked: Int) throws(Malformed) -> [Float] {
    let tensor: Int = sources[unpacked] ?? unpacked
    let isHalved: Bool = try tensors[tensor].integer(1, as: Int8.self) == 1
    let bytes: ArraySlice<UInt8> = try bytes(of: tensor)
    let stored: [Float] = isHalved ? bytes.numbers(as: Float16.self).map { Float($0) } : bytes.numbers(as: Float.self)
    guard let sparse = try tensors[tensor].table(6)?.tables(2).last else { return stored }
    // Only the last dimension is sparse. Each row has a run of the stored numbers, and each of those its column.
    let (starts, columns) = (try Self.indices(in: sparse, after: 2), try Self.indices(in: sparse, after: 4))
    let width: Int = try shape(of: tensor).last ?? 0
    var numbers = [Float](repeating: 0, count: (starts.count - 1) * width)
    for row in starts.indices.dropLast() {
      for index in starts[row]..<starts[row + 1] { numbers[row * width + columns[index]] = stored[index] }
    }
    return numbers
  }

  /// One field says how wide the numbers are that the next one holds.
  private static func indices(in dimension: FlatTable, after field: Int) throws(Malformed) -> [Int] {
    guard let list = try dimension.table(field + 1) else { throw Malformed() }
    return try dimension.integer(field, as: UInt8.self) == 3
      ? list.integers(0, as: UInt8.self) : list.integers(0, as: UInt16.self)
  }
}
