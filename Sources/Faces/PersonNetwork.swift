import Meaning
import Photos
import Wire

/// dlib's residual network, which gives faces of one person numbers that lie close together.
package struct PersonNetwork {
  private let first: Convolution
  private var blocks: [(opening: Convolution, closing: Convolution, shrinks: Bool)] = []
  /// A row for each channel, with what it adds to each number of the result.
  private let projection: [Float]

  /// The side of the picture that it takes.
  static let side: Int = 150
  /// The mean colour of the pictures that it learnt from, which is taken off each pixel.
  package static let meanColor: SIMD3<Float> = SIMD3(122.782, 117.001, 104.298)

  /// The file holds the weights, and only dlib's source says how its layers are joined.
  package init(_ file: Bytes, on engine: Engine) throws(Malformed) {
    var reader = LayerReader(rest: file[...], engine: engine)
    first = try reader.convolution(side: 7, stride: 2, rectifies: true)
    for (level, length) in [3, 4, 3, 3, 1].enumerated() {
      for index in 0..<length {
        let shrinks: Bool = level > 0 && index == 0
        let opening: Convolution = try reader.convolution(side: 3, stride: shrinks ? 2 : 1, rectifies: true)
        blocks.append((opening, try reader.convolution(side: 3, stride: 1, rectifies: false), shrinks))
      }
    }
    projection = try reader.numbers(ofLayer: "fc_2", after: 2)
  }

  package func signature(of face: Tensor) -> [Float] {
    var tensor: Tensor = first.apply(to: face).pooled(side: 3)
    for block in blocks {
      let bypass: Tensor = block.shrinks ? tensor.pooled(side: 2, takesMean: true) : tensor
      tensor = block.closing.apply(to: block.opening.apply(to: tensor)).adding(bypass, rectifies: true)
    }
    let length: Int = projection.count / tensor.channels
    var signature = [Float](repeating: 0, count: length)
    for (index, number) in tensor.array.enumerated() {
      let row: Int = index % tensor.channels * length
      for place in 0..<length { signature[place] += number * projection[row + place] / Float(tensor.places.rows) }
    }
    return signature
  }
}

/// Takes the layers' weights from dlib's serialization, in which each layer begins with the name of its kind.
private struct LayerReader {
  var rest: ArraySlice<UInt8>
  let engine: Engine

  /// Each convolution is followed by a scale and a shift for each channel, which are folded into it.
  mutating func convolution(side: Int, stride: Int, rectifies: Bool) throws(Malformed) -> Convolution {
    let stored: [Float] = try numbers(ofLayer: "con_4")
    let affine: [Float] = try numbers(ofLayer: "affine_")
    let outputs: Int = affine.count / 2
    let perOutput: Int = stored.count / outputs - 1
    let channels: Int = perOutput / (side * side)
    // dlib keeps a whole square for each channel, where `Convolution` keeps all channels for each place.
    var weights: [Float] = []
    weights.reserveCapacity(outputs * perOutput)
    for output in 0..<outputs {
      for place in 0..<side * side {
        for channel in 0..<channels {
          weights.append(stored[output * perOutput + channel * side * side + place] * affine[output])
        }
      }
    }
    let biases: [Float] = (0..<outputs).map { stored[outputs * perOutput + $0] * affine[$0] + affine[outputs + $0] }
    return Convolution(
      weights: weights, biases: biases, side: side, stride: stride, margin: stride == 1 ? .zeros : .none,
      rectifies: rectifies, mixingOn: engine)
  }

  /// Returns the tensor of the next layer of this kind, which may come after some integers.
  mutating func numbers(ofLayer name: String, after skipped: Int = 0) throws(Malformed) -> [Float] {
    guard let found = rest.firstRange(of: Bytes(name)) else { throw Malformed() }
    var reader = WireReader(rest[found.upperBound...])
    var count: Int = 1
    // A tensor begins with its version and its four dimensions. An integer is a byte for its length, and then its bytes.
    for index in 0..<skipped + 5 {
      let digits: ArraySlice<UInt8> = try reader.nextBytes(Int(reader.nextBytes(1).first ?? 0) & 3)
      if index > skipped { count &*= digits.reversed().reduce(0) { $0 << 8 | Int($1) } }
    }
    let bytes: ArraySlice<UInt8> = try reader.nextBytes(4 &* count)
    rest = rest[bytes.endIndex...]
    return bytes.numbers(as: Float.self)
  }
}
