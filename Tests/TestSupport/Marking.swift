import Foundation
import Photos

// Marks, through the real binary.
extension Sandbox {
  /// Opens the path, types the keys, and leaves.
  package func mark(_ path: String, _ keys: String, sidecars: String = "existing") throws {
    let ending = try open(path, "--sidecars", sidecars).finish(keys + "q")
    guard ending.status == 130 else { throw TestFailure("status \(ending.status): \(ending.errors)") }
    // The kernel dates files by a clock that lags, and what is made next must be newer than the mark.
    usleep(15_000)
  }

  /// By ID, of all that these arguments list.
  package func ratings(_ arguments: String...) throws -> [String: Int] {
    let objects = try run([Self.binary, "--list", "--json"] + arguments).objects()
    return objects.reduce(into: [:]) { $0[$1["id"] as? String ?? ""] = $1["rating"] as? Int }
  }

  package func list(_ query: String, _ arguments: String...) throws -> Ending {
    try run([Self.binary, "--list", "--filter", query] + arguments)
  }

  package func extras(_ arguments: String...) throws -> [String] {
    let ending = try run([Self.binary, "--list", "-r", "--filter", "is:extra"] + arguments)
    guard ending.status < 2 else { throw TestFailure(ending.errors) }
    return ending.lines
  }

  /// The journal's lines, less their times and paths, with spaces for tabs.
  package func history(_ path: String) throws -> [String] {
    try picksel("--history", path).lines.map {
      $0.split(separator: "\t", omittingEmptySubsequences: false).dropFirst(2).joined(separator: " ")
    }
  }

  /// A camera's photo. Those of one seed show the same scene.
  package func shot(_ name: String, seed: Int = 1, second: Int = 7, model: String = "Test Sensor", xmp: String? = nil)
    throws
  {
    var jpeg = CameraJPEG(
      Bitmaps.texture(seed: seed, 128, 80), taken: "2024:06:01 10:00:\(String(second, digits: 2))", model: model)
    jpeg.xmp = xmp
    try write(name, jpeg.bytes)
  }
}
