import Foundation
import Host
import Photos
import TestSupport
import Testing

/// What scripts and catalogs from released versions rely on. `MigrationTests` has the version 1 catalog.
@Suite(.sideBySide) struct PromiseTests {
  let sandbox: Sandbox
  let fixtures = Sandbox.project + "/Tests/Fixtures/"
  let isRecording = ProcessInfo.processInfo.environment["PICKSEL_RECORD_COMMANDS"] != nil

  init() throws { sandbox = try Sandbox() }

  func makePhotos() throws {
    let photos = [
      ("shoot/IMG_2.jpg", 120, 80, 1, "2024:06:01 10:00:07", "NIKON Z 6"),
      ("shoot/IMG_10.jpg", 120, 80, 6, "2023:12:24 18:30:00", "Canon EOS R5"),
      ("shoot/beach day.jpg", 300, 100, 1, "2024:07:15 09:00:00", "NIKON Z 6"),
      ("shoot/sub/café.jpg", 90, 60, 1, nil, nil),
    ]
    for (name, width, height, turn, taken, model) in photos {
      let picture = Bitmaps.texture(seed: name.utf8.count, width, height)
      try sandbox.write(name, CameraJPEG(picture, orientation: turn, taken: taken, model: model).bytes)
    }
    try sandbox.write("shoot/IMG_2.dng", dng(Bitmaps.corners(16, 16), camera: ("NIKON", "NIKON Z 6")))
    try sandbox.write("shoot/IMG_10.jpg.xmp", xmp("xmp:Rating='4' xmp:Label='Red'"))
  }

  /// Its stdout, and then its status. Keys after `# type ` are typed on a terminal.
  func answer(to command: String) throws -> [String] {
    let parts = command.components(separatedBy: "  # type ")
    let ending: Ending
    if parts.count == 1 {
      ending = try sandbox.run(["bash", "-o", "pipefail", "-c", command])
    } else {
      let terminal = try PseudoTerminal(["bash", "-o", "pipefail", "-c", parts[0]], in: sandbox)
      try terminal.expect(" selected")
      try terminal.settle()
      ending = try terminal.finish(parts[1])
    }
    return ending.lines.map { $0.replacing(sandbox.root, with: "/user") } + ["status \(ending.status)"]
  }

  /// A JSON object may have gained fields.
  func keeps(_ old: String, _ new: String) -> Bool {
    let objects = [old, new].compactMap { try? JSONSerialization.jsonObject(with: Data($0.utf8)) as? [String: Any] }
    guard objects.count == 2 else { return old == new }
    return NSDictionary(dictionary: objects[1].filter { objects[0][$0.key] != nil })
      == NSDictionary(dictionary: objects[0])
  }

  /// Runs each command of the transcript, and compares its answer with the recorded one.
  ///
  /// To add a command, write its line, and run the test with `PICKSEL_RECORD_COMMANDS=1` and the released program as
  /// `PICKSEL_BINARY`.
  func replay(_ transcript: String, recordedWith version: String) throws {
    let entries = try ("\n" + sandbox.text(fixtures + transcript)).components(separatedBy: "\n$ ").dropFirst().map {
      $0.split(separator: "\n").map(String.init)
    }
    let answers = try entries.map { try answer(to: $0[0]) }
    if isRecording {
      try #require(sandbox.picksel("--version").lines == ["picksel \(version)"])
      let text = zip(entries, answers).map { "$ \($0[0])\n\($1.joined(separator: "\n"))\n" }.joined()
      return try sandbox.write(fixtures + transcript, text)
    }
    #expect(entries.count > 10)
    for (entry, answer) in zip(entries, answers) {
      #expect(entry.dropFirst().elementsEqual(answer, by: keeps), "\(entry) gave \(answer)")
    }
  }

  @Test(arguments: [("version-1", "1.0.0"), ("version-2", "1.1.0")])
  func theCommandsOfAReleaseGiveWhatTheyGaveThen(folder: String, version: String) throws {
    try makePhotos()
    sandbox.environment["FIXTURES"] = fixtures + folder
    try replay(folder + "/commands.txt", recordedWith: version)
  }

  /// The same work lays the files out, and then the catalog that version 1.1 wrote for it takes the new one's place.
  @Test(.enabled(if: installed("sqlite3"))) func aCatalogThatVersion11FilledOpensWhole() throws {
    let stored = fixtures + "version-2/lived-in.sqlite"
    // The catalog has the hashes of these files as that version wrote them.
    let made = ["web/beach day.jpg": "version-2/export.jpg", "copies/beach day.jpg.xmp": "version-2/sidecar.xmp"]
    try makePhotos()
    try replay("version-2/filling.txt", recordedWith: "1.1.0")
    if isRecording {
      for (path, fixture) in made { try sandbox.write(fixtures + fixture, sandbox.read(path)) }
      try sandbox.write(stored, sandbox.read(sandbox.catalog))
      try rebase(stored, from: sandbox.root, to: "/user")
    }
    for (path, fixture) in made { try sandbox.write(path, sandbox.read(fixtures + fixture)) }
    try sandbox.write(sandbox.catalog, sandbox.read(stored))
    try rebase(sandbox.catalog, from: "/user", to: sandbox.root)
    for (table, path) in [("photos", "path"), ("sidecars", "base || '.xmp'"), ("operation_files", "target")] {
      try pointAtTheseFiles(table, path: "CAST(\(path) AS TEXT)")
    }
    try replay("version-2/reading.txt", recordedWith: "1.1.0")
  }

  func rebase(_ catalog: String, from oldRoot: String, to newRoot: String) throws {
    let columns = [
      "photos.path", "sidecars.base", "albums.folder", "runs.folder", "runs.sources", "operations.folder",
      "operation_files.source", "operation_files.target", "journal.former", "journal.value",
    ]
    let updates = columns.map { $0.split(separator: ".") }.map { names in
      let replaced = "replace(\(names[1]), '\(oldRoot)', '\(newRoot)')"
      return "UPDATE \(names[0]) SET \(names[1]) = CAST(\(replaced) AS \(names[0] == "journal" ? "TEXT" : "BLOB"));"
    }
    try sandbox.shell("sqlite3 '\(catalog)' \"\(updates.joined()) VACUUM\"")
  }

  /// Gives each row the inode and times of the file that is at its path now.
  func pointAtTheseFiles(_ table: String, path column: String) throws {
    for path in try sandbox.run(["sqlite3", sandbox.catalog, "SELECT \(column) FROM \(table)"]).lines {
      guard let file = try? FileStatus(of: Bytes(path)) else { continue }
      let values = "inode = \(file.stamp.inode), born = \(file.born), modified = \(file.stamp.modified)"
      _ = try sandbox.run(["sqlite3", sandbox.catalog, "UPDATE \(table) SET \(values) WHERE \(column) = '\(path)'"])
    }
  }

  /// As from a backup: the photo is at its path, but is another file to the system.
  @Test(.enabled(if: installed("sqlite3"))) func theVersion2CatalogOpensWhole() throws {
    try sandbox.write(sandbox.catalog, try sandbox.read(fixtures + "version-2/catalog.sqlite"))
    try sandbox.write("d/photo.jpg", try sandbox.read(fixtures + "version-1/photo.jpg"))
    try sandbox.photos("d/other.jpg")
    let folder = sandbox.path("d")
    let sql = """
      UPDATE photos SET path = CAST('\(folder)/photo.jpg' AS BLOB); UPDATE albums SET folder = CAST('\(folder)' AS BLOB);
      UPDATE runs SET folder = CAST('\(folder)' AS BLOB); PRAGMA user_version
      """
    #expect(try sandbox.run(["sqlite3", sandbox.catalog, sql]).lines == ["2"])
    let format = "{name}|{rating}|{label}|{title}|{note}|{tags}|{class}"
    #expect(
      try sandbox.finish("d", "--filter", "album:Keepers", "--format", format).lines == [
        "photo.jpg|4|Green|café|a note|beach, family|dog"
      ])
    #expect(try sandbox.picksel("--history", "d/photo.jpg").lines.count { $0.contains("rating") } == 2)
    #expect(try sandbox.finish("--resume", "--filter", "is:selected").lines == [folder + "/photo.jpg"])
  }
}
