import Catalog
import Foundation
import Photos
import Pixels
import TestSupport
import Testing

/// Ratings, albums and runs, through the real binary.
@Suite(.sideBySide) struct KeepingTests {
  let sandbox: Sandbox
  init() throws {
    sandbox = try Sandbox()
    try sandbox.photos("d/a.jpg", "d/b.jpg", "d/c.jpg")
  }

  func ratings() throws -> [Int?] {
    try sandbox.picksel("--list", "--json", "d").objects().map { $0["rating"] as? Int }
  }

  @Test func cullingIsKeptAndExportedWithoutTouchingPhotos() throws {
    let before = try sandbox.shell("stat -c '%n %y' d/*.jpg; cksum d/*.jpg")
    try sandbox.open("d", "--advance").finish("3xeTitle<Enter>q")
    #expect(try ratings() == [3, -1, 0])
    #expect(!sandbox.exists("d/a.jpg.xmp"))
    #expect(try sandbox.picksel("--write-sidecars", "d").status == 0)
    try sandbox.shell("rm -r ~/.local")
    #expect(try ratings() == [3, -1, 0])
    #expect(try sandbox.picksel("--list", "--filter", "title", "d").lines == ["d/c.jpg"])
    #expect(try sandbox.shell("stat -c '%n %y' d/*.jpg; cksum d/*.jpg") == before)
  }

  @Test func readOnlyStoresNothing() throws {
    #expect(try sandbox.open("d", "--read-only", "--sidecars", "always").finish("3 <Enter>").lines == ["d/a.jpg"])
    #expect(!sandbox.exists(sandbox.catalog))
    #expect(!sandbox.exists("d/a.jpg.xmp"))
  }

  @Test func twoInstancesMerge() throws {
    let (one, two) = (try sandbox.open("d"), try sandbox.open("d"))
    one.type("1")
    two.type("6l2")
    for terminal in [one, two] { try terminal.finish("q") }
    #expect(try ratings() == [1, 2, 0])
    #expect(try sandbox.picksel("--list", "--filter", "label:red", "d").lines == ["d/a.jpg"])
  }

  @Test(arguments: ["accept", "cancel", "hang up", "kill"]) func resumeAfterAnyEnding(ending: String) throws {
    let terminal = try sandbox.open(input: "d/c.jpg\nd/a.jpg\nd/b.jpg\n")
    terminal.type("G g l")
    try terminal.expect("2/3", "2 selected")
    switch ending {
    case "accept": terminal.type("<Enter>")
    case "cancel": terminal.type("qy")
    case "hang up": terminal.hangUp()
    default:
      try terminal.wait("the record") {
        (try? Catalog(folder: Bytes(sandbox.catalog).folderPrefix).lastRun(on: nil))?.progress.focus == 1
      }
      terminal.child.signal(SIGKILL)
    }
    try terminal.finish()
    let resumed = try sandbox.open("--resume")
    try resumed.expect("2/3", "2 selected")
    #expect(try resumed.finish("<Enter>").lines == ["d/b.jpg", "d/c.jpg"])
  }

  @Test func aNewRunMentionsAnUnfinishedSelectionAndDoesNotBuryIt() throws {
    try sandbox.open("d").finish("l <C-c>")
    let next = try sandbox.open("./d/")
    try next.expect("You selected 1 last time", "--resume")
    try next.finish("lq")
    try sandbox.open().finish(" <Enter>")
    #expect(try sandbox.open("--resume", "d").finish("<Enter>").lines == ["d/b.jpg"])
  }

  @Test func albumsInsideTheProgram() throws {
    let terminal = try sandbox.open("d")
    terminal.type("G g SOld<Enter>")
    try terminal.expect("Saved the album")
    terminal.type("AL")
    try terminal.expect("Old", "2 photos")
    terminal.type("r\u{15}New<Enter>")
    try terminal.expect("Albums", "New")
    terminal.type("<Enter>")
    try terminal.expect("/2 ", "2 selected")
    terminal.type("L")
    try terminal.expect("rename")
    terminal.type("dy")
    try terminal.expect("No albums yet")
    #expect(try terminal.finish("q<Enter>").lines == ["d/c.jpg", "d/a.jpg"])
  }

  @Test func anAlbumOpenedInsideFindsItsPhotosUnderAnySpelling() throws {
    try sandbox.picksel("--list", "--save-album", "Two", "d/c.jpg", "d/a.jpg")
    for (limit, message, keys, expected) in [
      ("9", "2 selected", "<Enter>", ["./d/../d/c.jpg", "./d/../d/a.jpg"]),
      ("1", "too large", "<Enter>", ["./d/../d/a.jpg"]),
    ] {
      let terminal = try sandbox.open("./d/../d", "--limit", limit)
      terminal.type("L")
      try terminal.expect("2 photos")
      terminal.type("<Enter>")
      try terminal.expect(message)
      #expect(try terminal.finish(keys).lines == expected)
    }
  }

  @Test func withADamagedCatalogThePickerStillPicksAndSaysWhatIsLost() throws {
    let junk = String(repeating: "junk", count: 500)
    try sandbox.write(sandbox.catalog, junk)
    let terminal = try sandbox.open("d")
    terminal.type("4 ")
    try terminal.expect("Not saving", "damaged")
    let ending = try terminal.finish("<Enter>")
    #expect(ending.lines == ["d/a.jpg"])
    #expect(ending.errors.contains("not saved: d/a.jpg: rating 4"))
    #expect(try sandbox.text(sandbox.catalog) == junk)
  }

  @Test(.enabled(if: installed("sqlite3"))) func aChangeWaitsOutALockedCatalog() throws {
    try sandbox.open("d").finish("1q")
    var locker: Child? = try Child(
      ["sqlite3", sandbox.catalog, "BEGIN IMMEDIATE", ".shell touch locked; sleep 60"], in: sandbox)
    try waitUntil("it is locked") { sandbox.exists("locked") && locker?.isRunning == true }
    let terminal = try sandbox.open("d")
    terminal.type("5 ")
    try terminal.expect("the catalog is locked")
    locker = nil
    #expect(try terminal.finish("<Enter>").errors.isEmpty)
    #expect(try ratings() == [5, 0, 0])
  }

  @Test(.enabled(if: installed("clang")), arguments: [false, true]) func failingEachFileOperationInTurn(
    keepsFailing: Bool
  ) throws {
    let plain = sandbox.environment
    try sandbox.write("d/a.xmp", xmp("xmp:Rating='1'"))
    try sandbox.open("d").finish("2q")
    try sandbox.shell("cp -a ~/.local ../local")
    for step in 1... {
      try sandbox.write("d/a.xmp", xmp("xmp:Rating='2'"))
      try sandbox.shell("rm -rf ~/.local ../mark; cp -a ../local ~/.local")
      try sandbox.interpose(on: sandbox.root, ["TROUBLE_FAIL_AT": "\(step)", "TROUBLE_MARK": sandbox.root + "/mark"])
      sandbox.environment["TROUBLE_PERSIST"] = keepsFailing ? "1" : nil
      let ending = try sandbox.open("--no-cache", "d/a.jpg").finish("4<C-c>")
      sandbox.environment = plain
      #expect([2, 4].map { xmp("xmp:Rating='\($0)'") }.contains(try sandbox.text("d/a.xmp")), "step \(step)")
      #expect((ending.errors.contains("not saved") ? [2, 4] : [4]).contains(try ratings()[0]), "step \(step)")
      guard sandbox.exists(sandbox.root + "/mark") else { return #expect(step > 20) }
    }
  }

  @Test func killingAtRandomMomentsLosesNothingShownAsSaved() throws {
    var random = SeededRandom(seed: 1)
    try sandbox.write("d/a.xmp", xmp("xmp:Rating='0'"))
    var (old, confirmed) = (0, 0)
    for round in 0..<200 {
      let new = old % 5 + 1
      let terminal = try sandbox.open("d/a.jpg", "--graphics", "ascii")
      try terminal.expect("1/1")
      terminal.type("\(new)")
      if round % 10 == 0 { try terminal.expect(" saved") } else { terminal.run(for: Double(random.number(0, 0.04))) }
      terminal.child.signal(SIGKILL)
      try terminal.finish()
      let wasShownAsSaved = terminal.screen.statusLine.contains(" saved")
      let stored = try #require(try sandbox.picksel("--list", "--json", "d/a.jpg").objects()[0]["rating"] as? Int)
      #expect(stored == new || (stored == old && !wasShownAsSaved))
      #expect((0...5).map { xmp("xmp:Rating='\($0)'") }.contains(try sandbox.text("d/a.xmp")))
      old = stored
      confirmed = confirmed + (wasShownAsSaved ? 1 : 0)
    }
    #expect(confirmed >= 20)
  }
}
