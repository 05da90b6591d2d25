import Foundation
import Host
import Photos

/// A folder on another file system than the sandboxes', removed afterwards.
package final class OtherDisk {
  package let folder = mount + "/picksel-" + UUID().uuidString.prefix(8)

  private static let mount = "/dev/shm"
  package static let isAvailable =
    access(mount, W_OK) == 0
    && (try? FileStatus(of: Bytes(mount)).device)
      != (try? FileStatus(of: Bytes(FileManager.default.temporaryDirectory.path)).device)

  package init() throws { try FileManager.default.createDirectory(atPath: folder, withIntermediateDirectories: true) }

  deinit { try? FileManager.default.removeItem(atPath: folder) }
}

// Whole folders, for the tests of copying, moving, exporting and trashing.
extension Sandbox {
  /// The bytes of every file below the folder, hidden ones too, by their paths within it.
  package func files(in folder: String) throws -> [String: Bytes] {
    let names = (try? FileManager.default.subpathsOfDirectory(atPath: path(folder))) ?? []
    return try names.filter { (try? FileStatus(of: Bytes(path(folder + "/" + $0))).kind) == .file }
      .reduce(into: [:]) { $0[$1] = try read(folder + "/" + $1) }
  }

  package func names(in folder: String) throws -> [String] { try files(in: folder).keys.sorted() }

  /// `a` is a pair with a sidecar of three stars, `b` a Live Photo with Apple's edits, and `c` a photo alone.
  package func card(_ folder: String = "card") throws {
    try shot(folder + "/a.jpg", seed: 1, model: "Z 6")
    try write(folder + "/a.dng", dng(Bitmaps.corners(8, 8), taken: "2024:06:01 10:00:07", camera: ("NIKON", "Z 6")))
    try write(folder + "/a.xmp", xmp("xmp:Rating='3'"))
    try write(folder + "/b.jpg", Clips.still(id: "BBBB-1"))
    try write(folder + "/b.mov", Clips.movie(keys: ["content.identifier": "BBBB-1"]))
    try write(folder + "/b.aae", "<plist/>")
    try shot(folder + "/c.jpg", seed: 3, second: 30)
  }

  /// Runs `--list` with these words.
  @discardableResult
  package func finish(_ arguments: String...) throws -> Ending { try finish(arguments) }
  @discardableResult
  package func finish(_ arguments: [String]) throws -> Ending { try run([Self.binary, "--list"] + arguments) }

  package var trash: String { home + "/.local/share/Trash" }
}
