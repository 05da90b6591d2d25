import Foundation
import Meaning
import Photos
import Pixels
import TestSupport
import Testing

@Suite struct ModelTests {
  static func matrix(_ rows: Int, _ columns: Int, _ number: () -> Float) -> Matrix {
    let matrix = Matrix(rows: rows, columns: columns)
    for index in 0..<rows * columns { matrix[0][index] = number() }
    return matrix
  }

  /// The largest error, as a share of what the largest input and weight could add up to by chance.
  static func error(of engine: Engine, _ inputs: Matrix, _ weights: Matrix, isPacked: Bool) -> Double {
    let packed = UnsafeMutableRawPointer.allocate(byteCount: Engine.packedSize(of: weights), alignment: 64)
    defer { packed.deallocate() }
    if isPacked { Engine.pack(weights, into: packed) }
    let wide = matrix(inputs.rows, weights.rows + 2) { 7 }
    let output = wide.part(columns: 1..<weights.rows + 1)
    engine.multiply(inputs, by: weights, packed: isPacked ? packed : nil, into: output)
    var worst = 0.0
    for row in 0..<inputs.rows {
      guard wide[row][0] == 7, wide[row][weights.rows + 1] == 7 else { return .infinity }
      for column in 0..<weights.rows {
        let (left, right) = (inputs.numbers(inRow: row), weights.numbers(inRow: column))
        let plain = zip(left, right).reduce(0.0) { $0 + Double($1.0) * Double($1.1) }
        let reach = Double(left.map(abs).max()! * right.map(abs).max()!) * Double(left.count).squareRoot()
        let error = abs(Double(output[row][column]) - plain) / max(reach, 1e-30)
        worst = error.isNaN ? .infinity : max(worst, error)
      }
    }
    return worst
  }

  @Test(arguments: 0..<12)
  func everyEngineGivesThePlainProduct(seed: Int) {
    var random = SeededRandom(seed: seed)
    let columns = random.pick([1, 15, 16, 33, 255, 256, 257, 530])
    let scale: Float = random.pick([1e-6, 1, 1e5])
    let inputs = Self.matrix(1 + random.below(13), columns + 3) { Float.random(in: -scale...scale, using: &random) }
    let weights = Self.matrix(1 + random.below(35), columns + 1) { .random(in: -1...1, using: &random) }
    inputs[0].update(repeating: 0, count: inputs.columns)
    let parts = (inputs.part(columns: 2..<columns + 2), weights.part(columns: 1..<columns + 1))
    for engine in Engine.available {
      #expect(
        Self.error(of: engine, parts.0, parts.1, isPacked: seed % 2 == 0) < 0.001, "\(engine.name)")
    }
  }

  @Test(arguments: Engine.available.indices, [1, -1] as [Float])
  func theSumsHoldTheLargestProducts(rank: Int, sign: Float) {
    let engine = Engine.available[rank]
    #expect(Self.error(of: engine, Self.matrix(6, 768) { 3 }, Self.matrix(16, 768) { sign }, isPacked: true) < 0.001)
  }

  @Test func allEnginesGiveTheSameVectors() throws {
    let sandbox = try Sandbox()
    try TinyModel().write(in: sandbox)
    let vectors = try Engine.available.map { engine in
      let model = try Model.open(ModelFolder(Bytes(sandbox.path("model"))), on: engine)
      return [try model.vector(of: Bitmaps.corners()), try model.vector(ofTokens: [260, 261])]
    }
    #expect(vectors.count > 1)
    #expect(vectors.allSatisfy { $0 == vectors[0] })
    #expect(cosine(vectors[0][0], vectors[0][1]) < 0.9)
  }

  @Test func aTextIsCutIntoItsLikeliestPieces() throws {
    let tokenizer = try Tokenizer(TinyModel.vocabulary)
    #expect(tokenizer.tokens(of: "  DOG, on\u{A0}a\n'beach'!") == [260, 262, 263, 261])
    #expect(tokenizer.tokens(of: "beachbe") == [261, 266])
    #expect(tokenizer.tokens(of: "é🐕") == [259] + "é🐕".utf8.map { 3 + Int($0) })
    #expect(tokenizer.tokens(of: "?! …").count == 4)
    #expect(tokenizer.tokens(of: " ?! ") == [])
    #expect(tokenizer.tokens(of: String(repeating: "dog ", count: 100_000)).prefix(64).allSatisfy { $0 == 260 })
  }
}
