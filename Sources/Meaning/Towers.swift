/// Turns a square picture into its vector.
struct PictureTower {
  /// In pixels.
  let side: Int
  private let patchSide: Int
  private let patches: Linear
  private let positions: Matrix
  private let encoder: Encoder
  private let norm: LayerNorm
  /// The head: one learnt row that attends to all the patches.
  private let probe: Matrix
  private let pooling: Attention
  private let headNorm: LayerNorm
  private let headPerceptron: Perceptron

  init(in file: SafeTensors, _ settings: ModelSettings) throws(ModelError) {
    patches = try Linear("vision_model.embeddings.patch_embedding", in: file, inputs: nil, outputs: nil)
    let shape: TowerShape = try settings.shape(of: "vision", width: patches.weights.rows)
    let width: Int = shape.width
    positions = try file.matrix("vision_model.embeddings.position_embedding.weight", columns: width)
    patchSide = Int(Double(patches.weights.columns / 3).squareRoot())
    let across = Int(Double(positions.rows).squareRoot())
    side = across * patchSide
    guard 3 * patchSide * patchSide == patches.weights.columns, across * across == positions.rows, side <= 1024,
      across <= 64
    else { throw ModelError("it is not a SigLIP model for square pictures of up to 1,024 pixels") }
    encoder = try Encoder("vision_model.encoder", in: file, shape)
    norm = try LayerNorm("vision_model.post_layernorm", in: file, shape)
    let head: String = "vision_model.head."
    probe = try file.matrix(head + "probe", rows: 1, columns: width)
    let weights: Matrix = try file.matrix(head + "attention.in_proj_weight", rows: 3 * width, columns: width)
    let biases: Matrix = try file.matrix(head + "attention.in_proj_bias", rows: 3, columns: width)
    let inward: [Linear] = (0..<3).map {
      Linear(weights: weights.part(rows: $0 * width..<($0 + 1) * width), bias: biases.part(rows: $0..<$0 + 1))
    }
    let outward = try Linear(head + "attention.out_proj", in: file, inputs: width, outputs: width)
    pooling = Attention(projections: inward + [outward], heads: shape.heads)
    headNorm = try LayerNorm(head + "layernorm", in: file, shape)
    headPerceptron = try Perceptron(head + "mlp", in: file, shape)
  }

  var vectorLength: Int { probe.columns }

  var products: [Linear] {
    [patches] + encoder.products + pooling.projections + [headPerceptron.widening, headPerceptron.narrowing]
  }

  /// `pixels` has `side` rows of `side` pixels, each red, green and blue from -1 to 1.
  func vector(of pixels: [Float], on engine: Engine) -> [Float] {
    let cut = Matrix(rows: positions.rows, columns: patches.weights.columns)
    for y in 0..<side {
      for x in 0..<side {
        let patch: UnsafeMutablePointer<Float> = cut[y / patchSide * (side / patchSide) + x / patchSide]
        for channel in 0..<3 {
          patch[(channel * patchSide + y % patchSide) * patchSide + x % patchSide] =
            pixels[3 * (y * side + x) + channel]
        }
      }
    }
    let tokens: Matrix = patches(cut, on: engine)
    tokens.add(positions)
    encoder.run(tokens, on: engine)
    let pooled: Matrix = pooling(probe, over: norm(tokens), on: engine)
    pooled.add(headPerceptron(headNorm(pooled), on: engine))
    return pooled.numbers(inRow: 0)
  }
}

/// Turns tokens into their vector.
struct TextTower {
  private let embeddings: Matrix
  private let positions: Matrix
  private let encoder: Encoder
  private let norm: LayerNorm
  private let head: Linear

  init(in file: SafeTensors, _ settings: ModelSettings, vectorLength: Int) throws(ModelError) {
    embeddings = try file.matrix("text_model.embeddings.token_embedding.weight")
    let shape: TowerShape = try settings.shape(of: "text", width: embeddings.columns)
    positions = try file.matrix("text_model.embeddings.position_embedding.weight", columns: shape.width)
    guard positions.rows <= 1024 else { throw ModelError("it is not a SigLIP model: its texts are too long") }
    encoder = try Encoder("text_model.encoder", in: file, shape)
    norm = try LayerNorm("text_model.final_layer_norm", in: file, shape)
    head = try Linear("text_model.head", in: file, inputs: shape.width, outputs: vectorLength)
  }

  var length: Int { positions.rows }
  var vocabularySize: Int { embeddings.rows }

  /// There must be `length` of them.
  func vector(of ids: [Int], on engine: Engine) -> [Float] {
    let tokens = Matrix(rows: length, columns: embeddings.columns)
    for (row, id) in ids.enumerated() { tokens[row].update(from: embeddings[id], count: tokens.columns) }
    tokens.add(positions)
    encoder.run(tokens, firstWanted: length - 1, on: engine)
    return head(norm(tokens.part(rows: length - 1..<length)), on: engine).numbers(inRow: 0)
  }
}
