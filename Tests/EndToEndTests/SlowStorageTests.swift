import Catalog
import Foundation
import Photos
import TestSupport
import Testing

@Suite(.sideBySide, .enabled(if: installed("clang", "sqlite3"))) struct SlowStorageTests {
  let sandbox: Sandbox
  init() throws {
    sandbox = try Sandbox()
    try sandbox.photos("d/a.jpg", "d/b.jpg", "d/c.jpg")
  }

  func stored() throws -> [String] {
    try sandbox.run([
      "sqlite3", "-cmd", ".timeout 5000", sandbox.catalog, "BEGIN IMMEDIATE; SELECT rating FROM photos ORDER BY path",
    ]).lines
  }

  @Test(arguments: ["d/a.jpg", "d/a.xmp"]) func aStalledFileBlocksNoOtherSaveAndLocksNothing(stalled: String) throws {
    try sandbox.write("d/a.xmp", xmp("xmp:Rating='1'"))
    try sandbox.interpose(on: sandbox.path(stalled), ["TROUBLE_DELAY": "900000000"])
    let terminal = try sandbox.open(sandbox.path("d"))
    terminal.type("2l3l4")
    try terminal.wait("the other two") { try sandbox.exists(sandbox.catalog) && stored() == ["3", "4"] }
    terminal.type("q")
    try terminal.expect("saving [", "Ctrl-C to give up")
    terminal.child.signal(SIGINT)
    let ending = try terminal.finish()
    #expect(ending.errors.contains("a.jpg: rating 2"))
    #expect(!ending.errors.contains("b.jpg"))
  }

  @Test func aRatingOnAStalledPhotoIsSavedOnceItIsGivenUpOn() throws {
    let plain = sandbox.environment
    try sandbox.interpose(on: sandbox.path("d/a.jpg"), ["TROUBLE_DELAY": "900000000", "PICKSEL_DEADLINE": "1"])
    #expect(try sandbox.open(sandbox.path("d")).finish("2q").complaints.isEmpty)
    sandbox.environment = plain
    #expect(try sandbox.picksel("--list", "--filter", "rating=2", "d").lines == ["d/a.jpg"])
  }

  /// The exit waits for as long as there is progress. Its patience with none is ten seconds more than the deadline.
  @Test func aLargeAlbumHoldsUpNoRatingAndIsWaitedForAtExit() throws {
    let photo = try sandbox.read("d/a.jpg")
    for number in 0..<320 { try sandbox.write("d/more-\(number).jpg", photo + little(number, 8)) }
    try sandbox.interpose(on: sandbox.path("d/more"), ["TROUBLE_DELAY": "350000", "PICKSEL_DEADLINE": "4"])
    let terminal = try sandbox.open(sandbox.path("d"))
    terminal.type("aSAll<Enter>5")
    try terminal.wait("the rating") { try sandbox.exists(sandbox.catalog) && stored() == ["5"] }
    try terminal.wait("the album") { try sandbox.picksel("--albums").lines == ["All"] }
    let catalog = Catalog(folder: Bytes(sandbox.catalog).folderPrefix)
    #expect(try catalog.lineages(ofAlbum: "All").isEmpty)
    #expect(try terminal.finish("<C-c>", timeout: 120).complaints.isEmpty)
    #expect(try catalog.lineages(ofAlbum: "All").count == 323)
  }

  @Test func anAlbumWhoseSavingWasCutShortDoesNotLetARenamedKeeperOut() throws {
    let plain = sandbox.environment
    try sandbox.interpose(on: sandbox.path("d/a.jpg"), ["TROUBLE_DELAY": "900000000"])
    let saver = try Child([Sandbox.binary, "--list", "--save-album", "keep", sandbox.path("d/a.jpg")], in: sandbox)
    sandbox.environment = plain
    try waitUntil("the album is there") { try sandbox.picksel("--albums").lines == ["keep"] }
    saver.signal(SIGKILL)
    #expect(try sandbox.picksel("--list", "--filter", "!album:keep", "d").lines == ["d/b.jpg", "d/c.jpg"])
    try sandbox.shell("mv d/a.jpg d/z.jpg")
    let ending = try sandbox.picksel("--list", "--filter", "!album:keep", "d")
    #expect(ending.status == 2)
    #expect(ending.bytes.isEmpty)
  }

  @Test(arguments: [false, true]) func aStatThatNeverReturnsCostsOnePhotoAndASlowOneNothing(isIndexed: Bool) throws {
    if isIndexed { try sandbox.picksel("--index", "d") }
    try sandbox.interpose(on: "/none", ["TROUBLE_NAME": "b.jpg", "TROUBLE_STAT_DELAY": "1000000"])
    #expect(try sandbox.picksel("--list", "--filter", "is:unrated", "d").lines.count == 3)
    sandbox.environment["TROUBLE_STAT_DELAY"] = "900000000"
    try sandbox.open("--filter", "is:unrated", "--no-cache", "d").expect("1/2 ", "a.jpg", "c.jpg")
    sandbox.environment["PICKSEL_DEADLINE"] = "1"
    let ending = try sandbox.picksel("--list", "--filter", "is:unrated", "d")
    #expect(
      ending
        == Ending(
          status: 2, bytes: [], errors: "picksel: cannot be sure of the answer: d/b.jpg: gave up after 1 seconds\n"))
  }

  @Test func twoInstancesTakeTurnsAtOneSidecar() throws {
    try sandbox.write("d/a.xmp", xmp())
    try sandbox.interpose(on: sandbox.path("d/.picksel"), ["TROUBLE_DELAY": "500000"])
    let terminals = try [sandbox.open(sandbox.path("d")), sandbox.open(sandbox.path("d"))]
    for (terminal, key) in zip(terminals, ["4", "6"]) { terminal.type(key) }
    for terminal in terminals { try terminal.finish("q") }
    #expect(try sandbox.text("d/a.xmp").contains("xmp:Rating=\"4\""))
    #expect(try sandbox.text("d/a.xmp").contains("xmp:Label=\"Red\""))
  }
}
