import Foundation
import Photos
import TestSupport
import Testing

/// What scripts and catalogs from released versions rely on. `MigrationTests` has the version 1 catalog.
@Suite struct PromiseTests {
  let sandbox: Sandbox
  let fixtures = Sandbox.project + "/Tests/Fixtures/"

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
    return ending.lines + ["status \(ending.status)"]
  }

  /// A JSON object may have gained fields.
  func keeps(_ old: String, _ new: String) -> Bool {
    let objects = [old, new].compactMap { try? JSONSerialization.jsonObject(with: Data($0.utf8)) as? [String: Any] }
    guard objects.count == 2 else { return old == new }
    return NSDictionary(dictionary: objects[1].filter { objects[0][$0.key] != nil })
      == NSDictionary(dictionary: objects[0])
  }

  /// To add a command, write its line, and run this with `PICKSEL_RECORD_COMMANDS=1` and version 1.0 as `PICKSEL_BINARY`.
  @Test func theCommandsOfVersion1GiveWhatTheyGaveThen() throws {
    try makePhotos()
    let file = fixtures + "version-1/commands.txt"
    let entries = try ("\n" + sandbox.text(file)).components(separatedBy: "\n$ ").dropFirst().map {
      $0.split(separator: "\n").map(String.init)
    }
    let answers = try entries.map { try answer(to: $0[0]) }
    if ProcessInfo.processInfo.environment["PICKSEL_RECORD_COMMANDS"] != nil {
      try #require(sandbox.picksel("--version").lines == ["picksel 1.0.0"])
      try sandbox.write(file, zip(entries, answers).map { "$ \($0[0])\n\($1.joined(separator: "\n"))\n" }.joined())
      return
    }
    #expect(entries.count > 50)
    for (entry, answer) in zip(entries, answers) {
      #expect(entry.dropFirst().elementsEqual(answer, by: keeps), "\(entry)")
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
