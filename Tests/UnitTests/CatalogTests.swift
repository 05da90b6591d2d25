import Catalog
import Decoding
import Foundation
import LibraryAPI
import Model
import Photos
import Storage
import TestSupport
import Testing

@Suite struct CatalogTests {
  let sandbox: Sandbox
  init() throws {
    sandbox = try Sandbox()
    try sandbox.photos("shoot/a.jpg", "shoot/b.jpg")
  }

  /// Each is as a new instance of the program would have.
  var catalog: Catalog { Catalog(folder: Bytes(sandbox.home)) }

  func library(_ name: String, raw: String? = nil, _ mode: SidecarMode = .existing) throws -> DiskLibrary {
    try DiskLibrary([name], raw: raw, in: sandbox, sidecars: mode)
  }

  /// Nil if they are not known.
  func marks(_ name: String, raw: String? = nil) throws -> Marks? { try library(name, raw: raw).marks().all.known }

  func rating(_ name: String) throws -> Int? { try marks(name)?.rating }

  /// Returns why it is not in a sidecar.
  @discardableResult
  func rate(_ name: String, _ stars: Int, _ mode: SidecarMode = .existing) throws -> String? {
    try library(name, mode).save(.set(Marks(rating: stars))).problem
  }

  @Test func nothingIsCreatedUntilSomethingIsStored() throws {
    #expect(try rating("shoot/a.jpg") == 0)
    #expect(!sandbox.exists(sandbox.home + "/catalog.sqlite"))
    let text = Marks(title: "'); DROP TABLE photos; --", note: "a\0b\n猫")
    try library("shoot/a.jpg").save(.set(text))
    try rate("shoot/../shoot/a.jpg", 3)
    #expect(try marks("shoot/a.jpg") == Marks(rating: 3).over(text).over(.blank))
    #expect(!sandbox.exists("shoot/a.jpg.xmp"))
  }

  @Test func ratingsFollowMovesButNotCopies() throws {
    try rate("shoot/a.jpg", 4)
    try sandbox.shell("cp -r shoot copy")
    #expect(try rating("copy/a.jpg") == 0)
    try sandbox.shell("rm -r copy; mv shoot renamed")
    #expect(try rating("renamed/a.jpg") == 4)
    #expect(try rating("renamed/b.jpg") == 0)
    try rate("renamed/a.jpg", 2)
    try sandbox.shell("mv renamed shoot")
    #expect(try rating("shoot/a.jpg") == 2)
  }

  @Test func anUnmountedFolderKeepsItsRatings() throws {
    try rate("shoot/a.jpg", 4)
    try sandbox.shell("cp -r shoot backup; mv shoot .away")
    try rate("backup/a.jpg", 1)
    try sandbox.shell("mv .away shoot")
    #expect(try rating("shoot/a.jpg") == 4)
    #expect(try rating("backup/a.jpg") == 1)
  }

  @Test func aDifferentPictureUnderAnOldNameInheritsNothing() throws {
    try rate("shoot/a.jpg", 5)
    try sandbox.shell("mv shoot/a.jpg kept.jpg; cp shoot/b.jpg shoot/a.jpg")
    #expect(try rating("shoot/a.jpg") == 0)
    try rate("shoot/a.jpg", 1)
    #expect(try rating("kept.jpg") == 5)
  }

  @Test func theSideThatChangedWinsAndTheSidecarIfBothDid() throws {
    var jpeg = CameraJPEG(Bitmaps.corners())
    jpeg.xmp = xmp("xmp:Rating='1' xmp:Label='Blue'")
    try sandbox.write("c.jpg", jpeg.bytes)
    try sandbox.write("c.XMP", xmp("xmp:Rating='2'"))
    #expect(try marks("c.jpg") == Marks(rating: 2, label: "Blue").over(.blank))
    try rate("c.jpg", 3, .never)
    try sandbox.write("c.XMP", xmp("xmp:Rating='2' xmp:Label='Gelb'"))
    #expect(try marks("c.jpg") == Marks(rating: 3, label: "Gelb").over(.blank))
    try sandbox.write("c.XMP", xmp("xmp:Rating='4' xmp:Label='Gelb'"))
    try sandbox.shell("touch -d 2001-01-01 c.XMP")
    #expect(try rating("c.jpg") == 4)
    try sandbox.write("c.XMP", xmp("xmp:Rating='2' xmp:Label='Gelb'"))
    #expect(try rating("c.jpg") == 2)
  }

  @Test func aPairIsRatedTogetherUnderTheNamesThatOtherProgramsRead() throws {
    try sandbox.write("shoot/a.orf", dng(Bitmaps.corners()))
    try library("shoot/a.jpg", raw: "shoot/a.orf", .always).save(.set(Marks(rating: 3)))
    #expect(try ["shoot/a.jpg.xmp", "shoot/a.xmp"].allSatisfy { try sandbox.text($0).contains("xmp:Rating=\"3\"") })
    #expect(try rating("shoot/a.orf") == 3)
    try sandbox.write("shoot/a.xmp", xmp("xmp:Rating='5'"))
    #expect(try rating("shoot/a.jpg") == 3)
    #expect(try marks("shoot/a.jpg", raw: "shoot/a.orf")?.rating == 5)
  }

  @Test func rejectingOneFileNeverRejectsAnother() throws {
    try sandbox.photos("shoot/a.png", "shoot/b.nef")
    for stem in ["a", "b"] { try sandbox.write("shoot/\(stem).xmp", xmp("xmp:Rating='5'")) }
    try rate("shoot/a.png", -1)
    try rate("shoot/b.jpg", -1)
    #expect(try rating("shoot/a.jpg") == 5)
    #expect(try marks("shoot/b.jpg", raw: "shoot/b.nef")?.rating == 5)
  }

  @Test func aSidecarKeepsItsModeAndItsLink() throws {
    try sandbox.write("real.xmp", xmp("xmp:Rating='1'"))
    try sandbox.shell("chmod 640 real.xmp; ln -s ../real.xmp shoot/a.jpg.xmp")
    try rate("shoot/a.jpg", 4)
    #expect(try sandbox.text("real.xmp") == xmp("xmp:Rating='4'"))
    #expect(try sandbox.shell("stat -c %a real.xmp; ls -A shoot").lines == ["640", "a.jpg", "a.jpg.xmp", "b.jpg"])
  }

  @Test(arguments: [("<x:xmpmeta", "644", "does not parse"), (xmp("xmp:Rating='1'"), "444", "cannot be written")])
  func aSidecarThatCannotBeEditedIsLeftAloneAndTheRatingKept(text: String, mode: String, problem: String) throws {
    try sandbox.write("shoot/a.xmp", text)
    try sandbox.shell("chmod \(mode) shoot/a.xmp")
    #expect(try rate("shoot/a.jpg", 4)?.contains(problem) == true)
    #expect(try sandbox.text("shoot/a.xmp") == text)
    try sandbox.shell("rm -f shoot/a.xmp")
    #expect(try rating("shoot/a.jpg") == 4)
  }

  @Test(
    .enabled(if: installed("sqlite3")),
    arguments: [
      ("sqlite3 ~/catalog.sqlite 'PRAGMA user_version = 99'", "newer"),
      ("yes | head -c 9000 > ~/catalog.sqlite", "damaged"),
      ("rm ~/catalog.sqlite; sqlite3 ~/catalog.sqlite 'CREATE TABLE theirs (x)'", "another program"),
    ])
  func aCatalogThatIsNotOursToWriteIsRefusedUntouched(spoil: String, reason: String) throws {
    try rate("shoot/a.jpg", 1)
    try sandbox.shell(spoil)
    let before = try sandbox.read(sandbox.home + "/catalog.sqlite")
    #expect(try #require(throws: StoreError.self) { try rate("shoot/a.jpg", 2) }.reason.contains(reason))
    #expect(try library("shoot/a.jpg").marks().rest.failure?.reason.contains(reason) == true)
    #expect(try sandbox.read(sandbox.home + "/catalog.sqlite") == before)
  }

  @Test func albumsAreOrderedAndNewestFirst() throws {
    func list(_ photos: PhotoID...) -> StoredList { StoredList(photos, placeholders: 9) { [Bytes(String($0 + 1))] } }
    try catalog.saveAlbum(named: "é", list(4, 1))
    try catalog.saveAlbum(named: "b", list(2))
    try catalog.renameAlbum("e\u{301}", to: "a")
    #expect(try catalog.albums() == [AlbumSummary(name: "b", count: 1), AlbumSummary(name: "a", count: 2)])
    #expect(try catalog.album(named: "a").batch.paths.map(\.text) == ["5", "2"])
    try catalog.deleteAlbum("a")
    #expect(throws: StoreError("no album is called 'a'")) { try catalog.deleteAlbum("a") }
  }

  /// The fixture is frozen. Every later version must open it.
  @Test func aVersionOneCatalogOpensWhole() throws {
    try sandbox.shell(
      "cp '\(Sandbox.project)'/Tests/Fixtures/version-1/catalog.sqlite ~; cp '\(Sandbox.project)'/Tests/Fixtures/version-1/*.jpg ."
    )
    #expect(try marks("photo.jpg") == Marks(rating: 4, label: "Green", title: "Café", note: "two\nlines").over(.blank))
    #expect(try catalog.album(named: "Keepers").batch.paths == [Bytes("photo.jpg")])
    #expect(try catalog.lineages(ofAlbum: "Keepers").map(\.count) == [1])
    let run = try #require(try catalog.lastRun(on: nil))
    #expect(run.progress == RunProgress(focus: 2, selection: [2, 0], isAccepted: false))
    #expect(try catalog.photos(ofRun: run.id).placeholders == 20)
  }
}
