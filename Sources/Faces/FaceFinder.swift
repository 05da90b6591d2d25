import Geometry
import Host
import Meaning
import Photos
import Pixels
import Wire

/// Finds the faces in a picture, and judges their eyes and their sharpness.
package struct FaceFinder {
  private let detector: FaceDetector
  private let mesh: LiteNetwork
  private let iris: LiteNetwork
  private let person: PersonNetwork?

  /// The shorter side of the picture that faces are sought in. Cameras' large previews have that much.
  package static let shorterSide: Int = 1000
  /// The same for a second picture, which is needed for the eyes of a group.
  package static let closerSide: Int = 2800
  /// A main face of fewer pixels asks for that second picture.
  private static let comfortableFace: Double = 100
  /// A main face is at least these shares of the largest face's width, and of the picture's shorter side.
  private static let mainShares: (ofLargest: Double, ofPicture: Double) = (0.45, 0.04)
  /// The detector's confidence, eight times over, and the mesh's must come to this. So a sure sighting of a profile
  /// counts, and so does a faint one that the mesh fits well.
  private static let leastEvidence: Float = 6

  /// For `people`, each face also gets its signature.
  package init(for content: Content, modelsIn folder: Bytes) throws(ModelError) {
    func load<Network>(_ model: FaceModel, _ make: (Bytes, Engine) throws -> Network) throws(ModelError) -> Network {
      do { return try make(Files.read(model.path(in: folder), limit: 32 << 20), .fastest) } catch {
        throw ModelError("\(model.path(in: folder).text) cannot be read")
      }
    }
    detector = FaceDetector(network: try load(.detector, LiteNetwork.init))
    mesh = try load(.mesh, LiteNetwork.init)
    iris = try load(.iris, LiteNetwork.init)
    person = content == .people ? try load(.person, PersonNetwork.init) : nil
  }

  /// Returns the faces, largest first. `closer` gives the same picture with more pixels, if there are more.
  package func faces<Failure>(in bitmap: Bitmap, closer: () throws(Failure) -> Bitmap?) throws(Failure) -> [Face] {
    let picture = SampledPicture(bitmap)
    var found: [FaceMesh] = confirm(detector.sightings(inWhole: picture), in: picture)
    // Beside the faces of a close portrait, those that the first look has missed are too small to be main ones.
    if found.count > 2 || !found.contains(where: { $0.square.side > Double(max(bitmap.width, bitmap.height)) / 7 }) {
      let others: [FaceDetector.Sighting] = FaceDetector.distinct(detector.sightingsOfOtherSizes(in: picture))
      found += confirm(others.filter { new in !found.contains { $0.square.isOfSameFace(as: new.square) } }, in: picture)
    }
    found.sort { $0.square.side > $1.square.side }
    let leastMain: Double = max(
      Self.mainShares.ofLargest * (found.first?.square.side ?? 0),
      Self.mainShares.ofPicture * Double(min(bitmap.width, bitmap.height)))
    let needsCloser: Bool = found.contains { $0.square.side >= leastMain && $0.square.side < Self.comfortableFace }
    let close: SampledPicture? = needsCloser ? try closer().map(SampledPicture.init) : nil
    return found.compactMap { rough in
      let detailed: FaceMesh =
        close.map {
          FaceMesh(in: rough.square.scaled(by: Double($0.bitmap.width) / Double(bitmap.width)), of: $0, by: mesh)
        }
        ?? rough
      let (centre, side) = (rough.square.centre, rough.square.side)
      let whole = Box(x: centre.x - side / 2, y: centre.y - side / 2, width: side, height: side)
      let box: Box = whole.intersection(Box(Rect(bitmap.size)))
      guard min(box.width, box.height) >= 1 else { return nil }
      var face = Face(box: box.scaled(by: Extent(width: 1 / Double(bitmap.width), height: 1 / Double(bitmap.height))))
      face.isMain = side >= leastMain
      face.eyes = detailed.eyes(by: iris)
      // In a photo that lies on its side, the mesh can take a mouth or a brow for closed eyes.
      if face.eyes == .closed, let square = detector.sidewaysSquare(of: detailed.square, in: detailed.picture) {
        face.eyes = FaceMesh(in: square, of: detailed.picture, by: mesh).eyes(by: iris) == .closed ? .closed : .unclear
      }
      // The first picture serves for this, so that all frames of a burst are measured at one size.
      face.sharpness = bitmap.sharpness(ofPart: box.grown(by: -0.15 * min(box.width, box.height)).rounded)
      // A profile cannot be aligned, and would seem to be anybody.
      if let person, detailed.fits { face.setSignature(detailed.signature(by: person)) }
      return face
    }
  }

  private func confirm(_ sightings: [FaceDetector.Sighting], in picture: SampledPicture) -> [FaceMesh] {
    sightings.compactMap { sighting in
      let laid = FaceMesh(in: sighting.square, of: picture, by: mesh)
      return 8 * sighting.confidence + laid.confidence > Self.leastEvidence ? laid : nil
    }
  }
}
