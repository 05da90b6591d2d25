import Photos

/// The 468 points that MediaPipe's mesh lays on a face.
struct FaceMesh {
  /// It is a square around the face, as the detector gave it.
  let square: Square
  /// The logarithm of the odds that the mesh itself gives for a face.
  let confidence: Float
  let picture: SampledPicture
  private let points: [Square.Place]

  /// The points at the corners of the eyes, from the picture's left to its right, and at the base of the nose.
  private static let landmarks: [Int] = [33, 133, 362, 263, 2]
  /// Where dlib puts those five in the square that it recognises, before it adds a quarter on each side.
  private static let usualPlaces: [Square.Place] = [
    [0.1206, 0.2137], [0.3341, 0.2291], [0.6461, 0.2290], [0.8596, 0.2135], [0.4901, 0.6278],
  ]
  /// In a narrower eye, the pixels cannot show whether it is open.
  private static let leastEyeWidth: Double = 9
  /// An eye is closed if the gap between its lids is less than this share of its width.
  private static let closedBelow: Double = 0.19
  private static let surelyOpenAbove: Double = 0.3

  init(in square: Square, of picture: SampledPicture, by network: LiteNetwork) {
    let view = Square(centre: square.centre, across: 1.5 * square.across)
    let outputs: [[Float]] = network.outputs(for: picture.tensor(of: view, side: 192))
    self.square = square
    self.picture = picture
    points = Self.places(outputs[0], in: view, side: 192)
    confidence = outputs[1][0]
  }

  /// It does not fit a profile.
  var fits: Bool { confidence > 0 }

  /// The two eyes are judged together, so a wink may go either way.
  func eyes(by network: LiteNetwork) -> Face.Eyes {
    let corners: [Square.Place] = Self.landmarks.map { points[$0] }
    var eyes: [(outer: Square.Place, inner: Square.Place)] = [(corners[0], corners[1]), (corners[3], corners[2])]
    guard fits, eyes.allSatisfy({ ($0.outer - $0.inner).length >= Self.leastEyeWidth }) else { return .unclear }
    // Spectacles lead the mesh astray, so a doubtful pair is looked at again, where the first look has found it.
    for _ in 0..<2 {
      var gap: Double = 0
      for (index, eye) in eyes.enumerated() {
        // The network knows only the eye on the picture's left.
        let across: Square.Place = (eye.inner - eye.outer) * (index == 0 ? 2.3 : -2.3)
        let view = Square(centre: (eye.outer + eye.inner) / 2, across: across, isMirrored: index == 1)
        let lids: [Square.Place] = Self.places(
          network.outputs(for: picture.tensor(of: view, side: 64))[0], in: view, side: 64)
        eyes[index] = (lids[0], lids[8])
        gap += Self.gap(between: lids) / 2
      }
      if gap < Self.closedBelow { return .closed }
      if gap > Self.surelyOpenAbove { break }
    }
    return .open
  }

  /// The mesh aligns the face, which spares users dlib's own model for that.
  func signature(by network: PersonNetwork) -> [Float] {
    let view = Square(bringing: Self.landmarks.map { points[$0] }, to: Self.usualPlaces.map { ($0 + 0.25) / 1.5 })
    return network.signature(
      of: picture.tensor(of: view, side: PersonNetwork.side, mean: PersonNetwork.meanColor, factor: 1 / 256))
  }

  /// Points 0 to 8 run along the lower lid from corner to corner, and 9 to 15 along the upper.
  private static func gap(between lids: [Square.Place]) -> Double {
    let width: Square.Place = lids[8] - lids[0]
    var height: Square.Place = .zero
    for lower in 3...5 { height += (lids[lower] - lids[lower + 8]) / 3 }
    return abs(width.x * height.y - width.y * height.x) / (width * width).sum()
  }

  /// Each point comes with a depth, which is not needed.
  private static func places(_ numbers: [Float], in view: Square, side: Double) -> [Square.Place] {
    stride(from: 0, to: numbers.count, by: 3).map {
      view.place(x: Double(numbers[$0]) / side, y: Double(numbers[$0 + 1]) / side)
    }
  }
}
