/// `inputs * transpose(weights) + bias`
final class Linear {
  let weights: Matrix
  private let bias: Matrix
  /// The weights as the kernel reads them, if they are kept so.
  var packed: UnsafeRawPointer?

  init(weights: Matrix, bias: Matrix) {
    self.weights = weights
    self.bias = bias
  }

  convenience init(_ name: String, in file: SafeTensors, inputs: Int?, outputs: Int?) throws(ModelError) {
    let weights: Matrix = try file.matrix(name + ".weight", rows: outputs, columns: inputs)
    self.init(weights: weights, bias: try file.matrix(name + ".bias", rows: 1, columns: weights.rows))
  }

  func callAsFunction(_ inputs: Matrix, on engine: Engine) -> Matrix {
    let output = Matrix(rows: inputs.rows, columns: weights.rows)
    engine.multiply(inputs, by: weights, packed: packed, into: output)
    output.add(bias)
    return output
  }
}

/// What a tower's layers share.
struct TowerShape {
  let width: Int
  let heads: Int
  let epsilon: Float
}

struct LayerNorm {
  private let scale: Matrix
  private let shift: Matrix
  private let epsilon: Float

  init(_ name: String, in file: SafeTensors, _ shape: TowerShape) throws(ModelError) {
    scale = try file.matrix(name + ".weight", rows: 1, columns: shape.width)
    shift = try file.matrix(name + ".bias", rows: 1, columns: shape.width)
    epsilon = shape.epsilon
  }

  func callAsFunction(_ inputs: Matrix) -> Matrix { inputs.normalized(scale: scale, shift: shift, epsilon: epsilon) }
}

struct Perceptron {
  let widening: Linear
  let narrowing: Linear

  init(_ name: String, in file: SafeTensors, _ shape: TowerShape) throws(ModelError) {
    widening = try Linear(name + ".fc1", in: file, inputs: shape.width, outputs: nil)
    narrowing = try Linear(name + ".fc2", in: file, inputs: widening.weights.rows, outputs: shape.width)
  }

  func callAsFunction(_ inputs: Matrix, on engine: Engine) -> Matrix {
    let hidden: Matrix = widening(inputs, on: engine)
    engine.activate(hidden)
    return narrowing(hidden, on: engine)
  }
}

struct Attention {
  /// The projections of the queries, the keys, the values and the output.
  let projections: [Linear]
  let heads: Int

  /// A row for each of `askers`, drawn from all of `context`.
  func callAsFunction(_ askers: Matrix, over context: Matrix, on engine: Engine) -> Matrix {
    let queries: Matrix = projections[0](askers, on: engine)
    let keys: Matrix = projections[1](context, on: engine)
    let values: Matrix = projections[2](context, on: engine)
    let mixed = Matrix(rows: askers.rows, columns: askers.columns)
    let shares = Matrix(rows: askers.rows, columns: context.rows)
    let width: Int = askers.columns / heads
    for head in 0..<heads {
      let columns: Range<Int> = head * width..<(head + 1) * width
      engine.multiply(queries.part(columns: columns), by: keys.part(columns: columns), into: shares)
      engine.softmax(shares, times: 1 / Float(width).squareRoot())
      engine.multiply(shares, by: values.part(columns: columns).transposed, into: mixed.part(columns: columns))
    }
    return projections[3](mixed, on: engine)
  }
}

/// The stack of transformer layers in a tower.
struct Encoder {
  private var layers: [(attention: Attention, perceptron: Perceptron, norms: [LayerNorm])] = []

  init(_ name: String, in file: SafeTensors, _ shape: TowerShape) throws(ModelError) {
    repeat {
      let layer: String = "\(name).layers.\(layers.count)."
      let projections: [Linear] = try ["q", "k", "v", "out"].map { (part: String) throws(ModelError) in
        try Linear(layer + "self_attn.\(part)_proj", in: file, inputs: shape.width, outputs: shape.width)
      }
      let norms: [LayerNorm] = try [1, 2].map { (number: Int) throws(ModelError) in
        try LayerNorm(layer + "layer_norm\(number)", in: file, shape)
      }
      layers.append(
        (Attention(projections: projections, heads: shape.heads), try Perceptron(layer + "mlp", in: file, shape), norms)
      )
    } while file.has("\(name).layers.\(layers.count).layer_norm1.weight")
  }

  var products: [Linear] {
    layers.flatMap { $0.attention.projections + [$0.perceptron.widening, $0.perceptron.narrowing] }
  }

  /// In place. Only the rows from `firstWanted` on are right afterwards, which spares most of the last layer.
  func run(_ tokens: Matrix, firstWanted: Int = 0, on engine: Engine) {
    for (index, layer) in layers.enumerated() {
      let rows: Range<Int> = (index == layers.count - 1 ? firstWanted : 0)..<tokens.rows
      let (context, wanted) = (layer.norms[0](tokens), tokens.part(rows: rows))
      wanted.add(layer.attention(context.part(rows: rows), over: context, on: engine))
      wanted.add(layer.perceptron(layer.norms[1](wanted), on: engine))
    }
  }
}
