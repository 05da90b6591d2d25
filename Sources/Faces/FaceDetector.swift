import Geometry

/// Finds where faces may be, with MediaPipe's full-range detector.
struct FaceDetector {
  struct Sighting {
    /// It is level with the eyes.
    let square: Square
    /// The logarithm of the odds that it is a face.
    let confidence: Float
  }

  let network: LiteNetwork

  private static let side: Int = 192
  /// The detector answers for every fourth pixel each way.
  private static let pitch: Int = 4
  /// This is 40%. The mesh sorts out the false sightings afterwards.
  private static let leastConfidence: Float = -0.4

  /// Looks at the whole picture. It sees faces down to about a twentieth of the longer side.
  func sightings(inWhole picture: SampledPicture) -> [Sighting] {
    let size = Square.Place(Double(picture.bitmap.width), Double(picture.bitmap.height))
    return sightings(in: Square(centre: size / 2, across: Square.Place(size.max(), 0)), of: picture)
  }

  /// Looks for a face that fills the picture, which takes some room around it, and for small ones, tile by tile.
  func sightingsOfOtherSizes(in picture: SampledPicture) -> [Sighting] {
    let size = Square.Place(Double(picture.bitmap.width), Double(picture.bitmap.height))
    let tile: Double = max(Double(Self.side), 0.62 * size.min())
    func centres(along length: Double) -> [Double] {
      let gaps = Int(((length - tile) / (0.8 * tile)).rounded(.up))
      guard gaps >= 1 else { return [length / 2] }
      let spare: Double = length - tile
      return (0...gaps).map { (gap: Int) -> Double in tile / 2 + spare * Double(gap) / Double(gaps) }
    }
    let tiles: [Square] = centres(along: size.y).flatMap { y in
      centres(along: size.x).map { Square(centre: Square.Place($0, y), across: Square.Place(tile, 0)) }
    }
    let roomy = Square(centre: size / 2, across: Square.Place(1.7 * size.max(), 0))
    return ([roomy] + tiles).flatMap { sightings(in: $0, of: picture) }
  }

  /// Looks at a face again in each quarter turn of the picture. Returns its square if it is seen best in another than upright.
  func sidewaysSquare(of face: Square, in picture: SampledPicture) -> Square? {
    let ways: [Square.Place] = [[1, 0], [0, 1], [-1, 0], [0, -1]]
    let found: [Sighting?] = ways.map { way in
      sightings(in: Square(centre: face.centre, across: 3 * face.side * way), of: picture).first {
        $0.square.isOfSameFace(as: face)
      }
    }
    let best: Sighting? = found.dropFirst().compactMap { $0 }.max { $0.confidence < $1.confidence }
    return best?.confidence ?? -.infinity > found[0]?.confidence ?? -.infinity ? best?.square : nil
  }

  /// Keeps the surest of the sightings that are of one face.
  static func distinct(_ sightings: [Sighting]) -> [Sighting] {
    sightings.sorted { $0.confidence > $1.confidence }.reduce(into: []) { kept, next in
      if !kept.contains(where: { $0.square.isOfSameFace(as: next.square) }) { kept.append(next) }
    }
  }

  private func sightings(in view: Square, of picture: SampledPicture) -> [Sighting] {
    let outputs: [[Float]] = network.outputs(
      for: picture.tensor(of: view, side: Self.side, mean: SIMD3(repeating: 127.5), factor: 1 / 127.5))
    let (shapes, confidences) = (outputs[0], outputs[1])
    let side = Double(Self.side)
    return Self.distinct(
      confidences.indices.filter { confidences[$0] > Self.leastConfidence }.compactMap { anchor in
        // An anchor has 16 numbers: the middle, the size, the two eyes, and four more points.
        let (row, column) = anchor.quotientAndRemainder(dividingBy: Self.side / Self.pitch)
        func place(_ pair: Int) -> Square.Place {
          view.place(
            x: ((Double(column) + 0.5) * Double(Self.pitch) + Double(shapes[16 * anchor + 2 * pair])) / side,
            y: ((Double(row) + 0.5) * Double(Self.pitch) + Double(shapes[16 * anchor + 2 * pair + 1])) / side)
        }
        let level: Square.Place = place(3) - place(2)
        let width: Double = Double(shapes[16 * anchor + 2]) / side * view.side
        guard level.length > 0, width >= 12 else { return nil }
        return Sighting(
          square: Square(centre: place(0), across: level / level.length * width), confidence: confidences[anchor])
      })
  }
}

extension Square {
  func isOfSameFace(as other: Square) -> Bool { (centre - other.centre).length < max(side, other.side) / 2 }
}
