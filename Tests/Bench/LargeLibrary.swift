import Foundation
import Geometry
import Host
import Photos
import TestSupport

/// Small dated JPEGs, a hundred to a folder under years and months, in bursts of five. Each has its own picture data, and
/// every tenth has a sidecar. A sandbox that has `livedIn` it has rated a third, tagged a twelfth, and made ten albums.
struct LargeLibrary {
  let count: Int

  var folder: String { "\(Shoot.folder)/library-\(count)" }

  /// Those that `rating<4` passes once it has been lived in, by date. The dates run against the order of the folders, so
  /// sorting has work to do.
  var answer: [String] {
    (0..<count).filter { Self.givenRating(of: $0) ?? Self.rating(of: $0) ?? 0 < 4 }
      .sorted { second(of: $0) < second(of: $1) }.map(path)
  }

  init(count: Int) throws {
    self.count = count
    let sandbox = try Sandbox()
    guard !sandbox.exists(path(count - 1)) else { return }
    let scenes = (0..<40).map { Bitmaps.texture(seed: $0, 480, 320).resized(to: Size(width: 96, height: 64)) }
    for index in 0..<count {
      var picture = scenes[index / 5 % scenes.count]
      // The photo's number, as faint dashes in a corner.
      for bit in 0..<20 where index >> bit & 1 == 1 {
        for x in 0..<4 { picture.pixels[4 * bit + x] ^= 0x40_4040 }
      }
      let taken = Timestamp(secondsSince1970: 1_262_304_000 + second(of: index))?.iso
      try sandbox.write(path(index), CameraJPEG(picture, taken: taken, model: "NIKON Z 6").bytes)
      if let rating = Self.rating(of: index) { try sandbox.write(path(index) + ".xmp", xmp("xmp:Rating='\(rating)'")) }
    }
    try sandbox.shell("sync; sleep 3")
  }

  /// The marks are given by the program itself, once, and its catalog is kept beside the photos for later runs.
  func livedIn() throws -> Sandbox {
    let sandbox = try Sandbox()
    let kept = folder + ".catalog"
    func give(_ options: String, to isMeant: (Int) -> Bool) throws {
      try sandbox.write("some", (0..<count).filter(isMeant).map(path).joined(separator: "\n"))
      let script = "picksel --list --sidecars never \(options) < some > /dev/null"
      guard try sandbox.run(["bash", "-c", script], timeout: 1800).status == 0 else { throw TestFailure(script) }
    }
    if !sandbox.exists(kept) {
      for stars in 1...5 { try give("--mark rating=\(stars)") { Self.givenRating(of: $0) == stars } }
      for (place, tags) in ["beach", "family,Christmas"].enumerated() {
        try give("--mark tag+=\(tags)") { $0 % 24 == 12 * place }
      }
      for album in 0..<10 { try give("--save-album best-\(album)") { $0 % 300 == 3 * album } }
      try sandbox.shell("cp \(sandbox.catalog) '\(kept)'; rm some")
    }
    try sandbox.shell("install -Dm 600 '\(kept)' \(sandbox.catalog)")
    try sandbox.clearCache()
    return sandbox
  }

  func path(_ index: Int) -> String {
    "\(folder)/\(2010 + index / 20_000)/\(index / 2000 % 10 + 1)/shoot-\(index / 100 % 20)/IMG_\(String(index, digits: 6)).JPG"
  }

  private static func rating(of index: Int) -> Int? { index % 10 == 0 ? index / 10 % 6 : nil }
  private static func givenRating(of index: Int) -> Int? { index % 3 == 0 ? index / 3 % 5 + 1 : nil }

  private func second(of index: Int) -> Int {
    (index / 100 * 7919 + 13) % (count / 100) * 86_400 + index % 100 / 5 * 20 + index % 5
  }
}
