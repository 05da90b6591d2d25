import Foundation
import TestSupport
import Testing

/// A resumed selection means what it meant when it was made.
@Suite(.sideBySide) struct ResumedChoiceTests {
  let sandbox: Sandbox
  init() throws { sandbox = try Sandbox() }

  func select(_ count: Int, _ arguments: String...) throws {
    let terminal = try PseudoTerminal([Sandbox.binary] + arguments, in: sandbox)
    terminal.type("a")
    try terminal.expect("\(count) selected")
    try terminal.finish("<C-c>")
  }

  @Test func extrasStayExtrasHoweverOftenItIsResumed() throws {
    try sandbox.photos("d/a.jpg")
    try sandbox.shell("cp -p d/a.jpg d/b.jpg")
    try select(1, "d", "--filter", "is:extra")
    let again = try sandbox.open("--resume")
    try again.expect("1 selected")
    try again.finish("<C-c>")
    try sandbox.shell("rm d/a.jpg")
    let last = try sandbox.open("--resume", "--trash")
    last.type("/\u{15}<Enter><Enter>")
    try last.expect("Deselected 1 that is not a spare copy")
    try last.finish("<Enter><Enter>")
    #expect(try sandbox.names(in: "d") == ["b.jpg"])
  }

  @Test(arguments: [
    ("rating<3", 3, "cp card/b.jpg card/c.jpg", ["card/a.jpg", "card/a.dng", "card/b.jpg"]),
    ("rating<3", 3, "picksel --list card/c.jpg --mark rating=5", ["card/a.jpg", "card/a.dng", "card/b.jpg"]),
    ("ext:jpg", 3, "rm card/a.dng", ["card/b.jpg", "card/c.jpg"]),
  ])
  func whatHasChangedMeanwhileIsNotSelectedAgain(filter: String, count: Int, change: String, left: [String]) throws {
    try sandbox.card()
    try sandbox.shell("rm card/a.xmp")
    try select(count, "card", "--filter", filter)
    try sandbox.shell("sleep 0.05; " + change)
    #expect(try sandbox.list("is:selected", "--resume").lines == left)
  }

  @Test func spareFramesAreNotSelectedAgainOnceTheBestHasGone() throws {
    for frame in 1...2 { try sandbox.shot("d/\(frame).jpg", second: frame) }
    try select(1, "d", "--filter", "!is:best")
    #expect(try sandbox.list("is:selected", "--resume").lines == ["d/2.jpg"])
    try sandbox.shell("rm d/1.jpg")
    #expect(try sandbox.list("is:selected", "--resume").lines == [])
  }

  @Test func aResumedTrashingTakesNeitherEveryItemNorWhatHasInheritedStars() throws {
    try sandbox.photos("old/a.jpg", "old/b.jpg")
    try sandbox.shell("cp -a old d; picksel --list old/a.jpg --mark rating=5")
    try select(2, "d", "--filter", "rating=0")
    try sandbox.shell("rm -r old")
    #expect(try sandbox.finish("--resume", "--trash").errors.contains("is:selected"))
    try sandbox.finish("--resume", "--filter", "is:selected", "--trash")
    #expect(try sandbox.names(in: "d") == ["a.jpg"])
  }

  @Test(arguments: [
    ("rating=0", "cp -a old/2024 new; picksel --list old/2024/a.jpg --mark rating=5"),
    ("!album:best", "cp -a old/2024 new; picksel --list old/2024/a.jpg --save-album best"),
    (
      "is:rejected",
      "picksel --list old/2024 --sidecars always --mark rating=-1; cp -a old/2024 new; sleep 0.05;"
        + " picksel --list old/2024/a.jpg --mark rating=0"
    ),
    (
      "is:rejected",
      "picksel --list old/2024 --mark rating=-1; picksel --list old/2024 --copy-to new/2024; sleep 0.05;"
        + " picksel --list old/2024/a.jpg --mark rating=0; rm -r old; picksel --list --json new/2024"
    ),
  ])
  func aResumedTrashingKeepsTheBackupOfAKeeper(filter: String, history: String) throws {
    for (seed, name) in ["a", "b"].enumerated() { try sandbox.shot("old/2024/\(name).jpg", seed: seed) }
    try sandbox.shell("mkdir new; " + history)
    try select(2, "new/2024", "--filter", filter)
    try sandbox.finish("--resume", "--filter", "is:selected", "--trash")
    #expect(try sandbox.picksel("--list", "new/2024").lines == ["new/2024/a.jpg"])
  }

  @Test func marksGivenInTheRunItselfLeaveItsSelection() throws {
    try sandbox.photos("d/a.jpg", "d/b.jpg")
    let terminal = try sandbox.open("d", "--sidecars", "always", "--filter", "rating>=0")
    terminal.type("a")
    try terminal.settle(quiet: 1.5)
    try terminal.finish("m4<C-c>")
    #expect(try sandbox.list("is:selected", "--resume").lines == ["d/a.jpg", "d/b.jpg"])
  }

  @Test func oneFileOfAPairStaysOneFile() throws {
    try sandbox.card()
    try select(3, "card", "--filter", "ext:jpg")
    let jpegs = ["card/a.jpg", "card/b.jpg", "card/c.jpg"]
    #expect(try sandbox.list("is:selected", "--resume").lines == jpegs)
    let resumed = try sandbox.open("--resume")
    try resumed.expect("3 selected")
    #expect(try resumed.finish("<Enter>").lines == jpegs)
  }

  @Test func aRescuedRejectIsNotSelectedAgain() throws {
    try sandbox.photos("d/a.jpg", "d/b.jpg")
    try sandbox.finish("d", "--mark", "rating=-1")
    try select(2, "d", "--filter", "is:rejected")
    try sandbox.finish("d/a.jpg", "--mark", "rating=5")
    let ending = try sandbox.list("is:selected", "--resume")
    #expect(ending.lines == ["d/b.jpg"])
    #expect(ending.errors.contains("marked meanwhile"))
  }

  @Test func aRejectThatIsRescuedWhileTheScreenIsOpenIsNotSelectedAgain() throws {
    try sandbox.photos("d/a.jpg", "d/b.jpg")
    try sandbox.finish("d", "--mark", "rating=-1")
    let terminal = try sandbox.open("d", "--filter", "is:rejected", "--trash")
    terminal.type("a")
    try terminal.expect("2 selected")
    try terminal.settle()
    try sandbox.finish("d/a.jpg", "--mark", "rating=5")
    #expect(try terminal.finish("<Right><Enter>").status == 2)
    #expect(try sandbox.list("is:selected", "--resume").lines == ["d/b.jpg"])
  }

  @Test(arguments: [("tag+=delete", "tag:delete"), ("label=red", "label:red")], ["", "ext:dng"])
  func aMarkOnOneFileOfAPairDoesNotTrashTheOther(way: (mark: String, filter: String), type: String) throws {
    try sandbox.card()
    try sandbox.shell("rm card/a.xmp")
    try sandbox.finish("card", "--filter", "a*.jpg", "--mark", way.mark)
    try sandbox.shell("picksel --write-sidecars card; picksel --list card --mark rating=2")
    #expect(try sandbox.finish("card", "--filter", way.filter + " " + type, "--trash").lines == [])
    #expect(
      try sandbox.finish("card", "--filter", way.filter, "--pairs", "separate", "--trash").lines == ["card/a.jpg"])
    #expect(sandbox.exists("card/a.dng"))
  }

  @Test func aPhotoThatTheCheckRefusesLeavesTheStoredSelection() throws {
    try sandbox.photos("d/a.jpg", "d/b.jpg")
    try sandbox.finish("d", "--save-album", "bad")
    let terminal = try sandbox.open("d", "--filter", "album:bad", "--trash")
    terminal.type("a")
    try terminal.expect("2 selected")
    try sandbox.finish("d/b.jpg", "--save-album", "bad")
    #expect(try terminal.finish("<Enter>").status == 2)
    #expect(try sandbox.list("is:selected", "--resume").lines == ["d/b.jpg"])
  }

  @Test func liftingARejectOnAResumedScreenDeselects() throws {
    try sandbox.photos("d/a.jpg", "d/b.jpg")
    try sandbox.finish("d", "--mark", "rating=-1")
    try select(2, "d", "--filter", "is:rejected")
    let terminal = try sandbox.open("--resume")
    try terminal.expect("2 selected", "✕")
    try terminal.settle()
    #expect(try terminal.finish("5<Enter>").lines == ["d/b.jpg"])
  }

  @Test func aTagForRemovalIsExportedForItsOwnFileAlone() throws {
    try sandbox.card()
    try sandbox.shell(
      "rm card/a.xmp; picksel --list card --filter 'a*.jpg' --mark tag+=junk; picksel --write-sidecars card")
    #expect(try sandbox.shell("grep -l junk card/*.xmp; true").lines == ["card/a.jpg.xmp"])
  }

  @Test func theIDInJSONIsTheFileThatTheFilterChose() throws {
    try sandbox.card()
    #expect(try sandbox.list("ext:dng", "card", "--json").objects().map { $0["id"] as? String } == ["card/a.dng"])
  }
}
