import Host
import Photos

/// Hugin's tools, at work in a private folder that goes when this does.
package final class Hugin {
  private let folder: Bytes

  private static let missing: String = "stitching needs Hugin's tools: install the package hugin-tools"

  /// What `--doctor` says of them.
  package static var report: String {
    (try? Hugin().run(["nona", "--help"]) { true }) == nil
      ? "missing: install hugin-tools to stitch panoramas" : "stitches panoramas"
  }

  init() throws(TransferError) {
    let parent: Bytes = (Environment.bytes("TMPDIR") ?? Bytes("/tmp")).resolved
    folder = parent.joined(with: Bytes("picksel-stitch-\(UInt64.random(in: 0...UInt64.max))/"))
    try attempt(on: parent) { [folder] () throws(SystemError) in try Folder.create(Bytes(folder.dropLast())) }
  }

  deinit { Self.remove(folder) }

  func path(of name: String) -> Bytes { folder + Bytes(name) }

  func write(_ bytes: Bytes, to name: String) throws(TransferError) {
    try attempt(on: path(of: name)) { () throws(SystemError) in try Files.create(path(of: name), holding: bytes) }
  }

  func project(_ name: String) throws(TransferError) -> HuginProject {
    HuginProject(
      try attempt(on: path(of: name)) { () throws(SystemError) in try Files.read(path(of: name), limit: 1 << 28) }.text)
  }

  /// The tools keep a database of lenses in the home folder, so they are given this one for a home.
  func run(_ command: [String], while isWanted: () -> Bool) throws(TransferError) {
    let settings: [String] = ["HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME", "TMPDIR"].map { "\($0)=\(folder.text)" }
    let ending: Program.Ending = try attempt(on: Bytes(command[0])) { () throws(SystemError) in
      try Program.run(["env", "-C", folder.text, "LC_ALL=C"] + settings + command) { _ in isWanted() }
    }
    guard isWanted() else { throw TransferError(.cancelled, at: Bytes(command[0])) }
    // That is the status of `env` when it finds no such program.
    guard ending.status != 127 else { throw TransferError(Self.missing) }
    guard ending.status == 0 else {
      throw TransferError("Hugin's \(command[0]) failed: \(Bytes(ending.complaint).escaped)")
    }
  }

  private static func remove(_ folder: Bytes) {
    for entry in (try? Folder.entries(of: folder)) ?? [] where !Files.remove(folder + entry.name) {
      remove(folder + entry.name + [.slash])
    }
    Folder.removeIfEmpty(folder)
  }
}
