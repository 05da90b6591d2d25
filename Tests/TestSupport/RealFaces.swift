import Decoding
import Geometry
import Photos
import Pixels

/// The real face models and the public photos, which `.ci/faces` fetches.
package enum RealFaces {
  package static let folder = Sandbox.project + "/.build/faces"
  package static let models = folder + "/models"

  /// A colour portrait of 150 pixels square.
  package static func portrait(of actor: String = "John_Simm", _ index: Int = 0) throws -> Bitmap {
    let names = try Sandbox().shell("ls '\(folder)/johns/\(actor)'").lines
    return try picture(at: "\(folder)/johns/\(actor)/\(names[index])")
  }

  package static func picture(at path: String) throws -> Bitmap {
    var last: Bitmap?
    let request = BitmapRequest(box: Size(width: 4000, height: 4000), fit: .contain)
    Worker(cache: nil) { if case .bitmap(let bitmap, _) = $0 { last = bitmap } }
      .perform(Job(.bitmap(request), of: .file(Bytes(path)), isHeavy: true))
    guard let last else { throw TestFailure("\(path) cannot be decoded") }
    return last
  }

  /// Returns the scene with a portrait laid over this square of it.
  package static func scene(_ scene: Bitmap, with portrait: Bitmap, in square: Rect) -> Bitmap {
    var scene = scene
    scene.draw(portrait.resized(to: square.size), at: Point(x: square.x, y: square.y), clip: square)
    return scene
  }
}
