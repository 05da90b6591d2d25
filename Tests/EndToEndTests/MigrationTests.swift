import Foundation
import Photos
import TestSupport
import Testing

/// The frozen version 1 catalog, pointed at files in the sandbox.
@Suite(.sideBySide, .enabled(if: installed("sqlite3"))) struct MigrationTests {
  let sandbox: Sandbox
  let stored = "rating=4 label:green café lines"
  var copy: String { sandbox.catalog.replacing(".sqlite", with: "-version-1.sqlite") }

  init() throws {
    sandbox = try Sandbox()
    let fixture = Sandbox.project + "/Tests/Fixtures/version-1/"
    try sandbox.write(sandbox.catalog, try sandbox.read(fixture + "catalog.sqlite"))
    try sandbox.write("d/photo.jpg", try sandbox.read(fixture + "photo.jpg"))
    try sandbox.photos("d/other.jpg")
    let folder = sandbox.path("d")
    try sql(
      "UPDATE photos SET path = CAST('\(folder)/photo.jpg' AS BLOB), edited = 1e9; UPDATE albums SET folder = CAST('\(folder)' AS BLOB)"
    )
  }

  @discardableResult
  func sql(_ text: String, in file: String? = nil) throws -> [String] {
    try sandbox.run(["sqlite3", file ?? sandbox.catalog, text]).lines
  }

  @Test func itIsUpgradedAndACopyIsKept() throws {
    let before = try sql(".dump")
    #expect(try sandbox.list(stored + " album:Keepers", "d").lines == ["d/photo.jpg"])
    #expect(try sql("PRAGMA user_version; PRAGMA integrity_check; PRAGMA foreign_key_check") == ["3", "ok"])
    #expect(try sql(".dump", in: copy) == before)
    #expect(try sql("PRAGMA user_version", in: copy) == ["1"])
    // From now on it is known by more than its fingerprint.
    try sandbox.shell("cp -r d backup; mv d e; mv e/photo.jpg e/new.jpg")
    #expect(try sandbox.picksel("--list", "--album", "Keepers").lines == [sandbox.path("e/new.jpg")])
    #expect(try sandbox.list(stored, "backup", "e").lines == ["e/new.jpg"])
  }

  /// Version 1 could not read a video, so it knew one by its path alone.
  @Test func aVideoKeepsItsMarksAndItsAlbum() throws {
    try sandbox.write("d/photo.jpg", Clips.movie())
    try sql("UPDATE photos SET fingerprint = 0; UPDATE albums SET fingerprints = '0'")
    #expect(try sandbox.list(stored + " album:Keepers is:video", "d").lines == ["d/photo.jpg"])
    try sandbox.shell("mv d/photo.jpg d/clip.mov")
    #expect(try sandbox.list(stored + " album:Keepers", "d/clip.mov").lines == ["d/clip.mov"])
  }

  @Test func aRunThatMayNotWriteReadsItUntouched() throws {
    let before = try sandbox.read(sandbox.catalog)
    #expect(try sandbox.list(stored + " album:Keepers", "--read-only", "d").lines == ["d/photo.jpg"])
    #expect(try sandbox.read(sandbox.catalog) == before)
    #expect(!sandbox.exists(copy))
  }

  @Test func withNoRoomForTheCopyItIsReadAndNotUpgraded() throws {
    try sandbox.write(copy + "/in-the-way", "")
    let before = try sandbox.read(sandbox.catalog)
    #expect(try sandbox.list(stored, "d").lines == ["d/photo.jpg"])
    #expect(try sandbox.read(sandbox.catalog) == before)
  }

  @Test func whatItRememberedOfSidecarsStillHolds() throws {
    try sandbox.write("d/photo.xmp", xmp("xmp:Rating='2' xmp:Label='Blue'"))
    try sandbox.write("d/photo.jpg.xmp", xmp("xmp:Rating='1'"))
    try sql("INSERT INTO sidecars_seen VALUES (1, 0, 2, 'Red', NULL, NULL), (1, 3, 4, NULL, NULL, NULL)")
    #expect(try sandbox.list("rating=4 label:blue", "d").lines == ["d/photo.jpg"])
  }

  @Test func itsRejectStaysAtItsPathAndGoesToNoOther() throws {
    try sql("UPDATE photos SET rating = -1")
    try sandbox.shell("cp -r d e; mv d away")
    #expect(try sandbox.list("label:green !is:rejected", "e").lines == ["e/photo.jpg"])
    try sandbox.shell("mv away d")
    #expect(try sandbox.list("is:rejected", "d").lines == ["d/photo.jpg"])
  }

  /// Version 1.1 upgraded the catalog, but left each of its photos as it was until that was read.
  @Test func whatVersionTwoStillHeldOfItOpensWhole() throws {
    try sandbox.write(
      sandbox.catalog, try sandbox.read(Sandbox.project + "/Tests/Fixtures/version-2/upgraded-from-1.sqlite"))
    let folder = sandbox.path("d")
    try sql(
      "UPDATE photos SET path = CAST('\(folder)/photo.jpg' AS BLOB); UPDATE albums SET folder = CAST('\(folder)' AS BLOB)"
    )
    #expect(try sql("PRAGMA user_version; SELECT count(*) FROM photos WHERE inode NOT NULL") == ["2", "0"])
    #expect(try sandbox.list(stored + " album:Keepers", "d").lines == ["d/photo.jpg"])
    #expect(
      try sql("PRAGMA user_version", in: sandbox.catalog.replacing(".sqlite", with: "-version-2.sqlite")) == ["2"])
    try sandbox.shell("mv d/photo.jpg d/new.jpg")
    #expect(try sandbox.list(stored + " album:Keepers", "d").lines == ["d/new.jpg"])
  }

  @Test func itsAlbumIsNotFooledByRenumbering() throws {
    try sandbox.shell("cd d; mv photo.jpg t; mv other.jpg photo.jpg; mv t other.jpg")
    #expect(try sandbox.list("!album:Keepers", "d").lines == ["d/photo.jpg"])
    #expect(try sandbox.picksel("--list", "--album", "Keepers").lines == [sandbox.path("d/other.jpg")])
  }
}
