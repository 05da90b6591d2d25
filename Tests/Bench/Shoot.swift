import Codecs
import Foundation
import Geometry
import Pixels
import TestSupport

/// JPEGs of 24 megapixels and about 8 MB, made once for all the groups that need them.
enum Shoot: String {
  /// With a letterboxed EXIF thumbnail and a 1620x1080 MPF preview.
  case camera
  case bare, progressive
  /// Only 12 megapixels, with the colour halved both ways.
  case phone

  /// Under the build folder, since a temporary one may be too small.
  static let folder = Sandbox.project + "/.build/bench-photos"

  func files() throws -> [String] {
    let paths = (1...24).map { "\(Self.folder)/\(rawValue)/IMG_\(String($0, digits: 4)).JPG" }
    let sandbox = try Sandbox()
    if !sandbox.exists(paths[23]) {
      let scene = self == .phone ? Bitmaps.texture(seed: 1, 4032, 3024) : Bitmaps.texture(seed: 1, 6000, 4000)
      let options = self == .phone ? "-sample 2x2" : self == .progressive ? "-sample 2x1 -progressive" : "-sample 2x1"
      for (index, path) in paths.enumerated() {
        let picture = scene.rolled(by: index * scene.width / 24)
        var jpeg = CameraJPEG(encoded: try sandbox.cjpeg(picture, "-quality 93 " + options))
        if self == .camera {
          jpeg.thumbnail = CameraJPEG.letterboxed(picture)
          jpeg.second = JPEG.encode(picture.resized(to: Size(width: 1620, height: 1080)), quality: 85)
        }
        jpeg.taken = Self.time(7 * index)
        try sandbox.write(path, jpeg.bytes)
      }
    }
    // Every contestant finds the files in the page cache.
    try sandbox.shell("sync; cat '\(Self.folder)'/\(rawValue)/* > /dev/null")
    return paths
  }

  static func time(_ second: Int) -> String {
    let parts = [1 + second / 86_400, second / 3600 % 24, second / 60 % 60, second % 60].map { String($0, digits: 2) }
    return "2024:06:\(parts[0]) \(parts[1]):\(parts[2]):\(parts[3])"
  }

  /// Small files with cameras' headers and thumbnails, in bursts of five.
  static func writeSmall(_ count: Int, in folder: String, of sandbox: Sandbox) throws {
    let scenes = (0..<40).map { Bitmaps.texture(seed: $0, 480, 320) }.map { scene in
      var jpeg = CameraJPEG(count > 20_000 ? scene.resized(to: Size(width: 120, height: 80)) : scene, model: "Camera")
      jpeg.thumbnail = count > 20_000 ? nil : CameraJPEG.letterboxed(scene)
      return jpeg
    }
    for index in 0..<count {
      var jpeg = scenes[index / 5 % scenes.count]
      jpeg.taken = time(index / 5 * 20 + index % 5)
      try sandbox.write("\(folder)/IMG_\(String(index, digits: 6)).JPG", jpeg.bytes)
    }
  }
}

extension Bitmap {
  /// Another picture for little work: each row begins so many pixels further on.
  func rolled(by count: Int) -> Bitmap {
    var rolled = self
    rolled.pixels = Array(pixels[count...] + pixels[..<count])
    return rolled
  }
}
