import Foundation
import TestSupport
import Testing

/// No command or reload may turn a choice into other files than were chosen.
@Suite(.sideBySide) struct CommandSafetyTests {
  let sandbox: Sandbox
  let log = #"d:run-silent(echo "$@" >> log)"#
  init() throws {
    sandbox = try Sandbox()
    try sandbox.photos("s/a.jpg", "s/b.jpg", "s/c.jpg", "other.jpg")
  }

  @Test(arguments: ["run", "run-silent"])
  func aPhotoThatTakesASelectedOnesNameIsNotSelected(action: String) throws {
    let terminal = try sandbox.open("s", "--bind", "r:\(action)(mv s/a.jpg s/0.jpg; mv s/b.jpg s/a.jpg)")
    terminal.type(" r")
    try terminal.expect("a.jpg has been replaced by another file", "0 selected")
    #expect(try terminal.finish("<Enter><Enter>").bytes.isEmpty)
  }

  @Test(arguments: ["cat other.jpg > $1", "cp other.jpg new && mv new $1"])
  func aPhotoThatTheCommandEditsStaysSelected(command: String) throws {
    let terminal = try sandbox.open("s", "--bind", "r:run-silent(sleep 0.05; \(command))+accept")
    #expect(try terminal.finish(" r").lines == ["s/a.jpg"])
  }

  @Test(arguments: [" d", "d"]) func aCommandDoesNotGetAFileThatHasTakenThePath(keys: String) throws {
    let terminal = try sandbox.open("s", "--bind", log)
    terminal.type("3")
    try terminal.expect("saved")
    // The screen must have seen the first file, and a mark can be saved before its photo has been read.
    try terminal.settle(quiet: 1)
    try sandbox.shell("mv other.jpg s/a.jpg")
    terminal.type(keys)
    try terminal.expect("0 selected", "Not run: s/a.jpg is no longer the file")
    try terminal.finish("ldQ")
    #expect(try sandbox.text("log") == "s/b.jpg\n")
  }

  @Test func aCommandDoesNotGetTheFocusInPlaceOfASelectionThatHasGone() throws {
    let terminal = try sandbox.open("s", "--bind", log)
    terminal.type("dl l")
    try terminal.expect("3/3 ", "1 selected")
    try sandbox.shell("rm s/b.jpg")
    terminal.type("d")
    try terminal.expect("b.jpg has gone")
    try terminal.finish("Q")
    #expect(try sandbox.text("log") == "s/a.jpg\n")
  }

  @Test func keysTypedAheadOfAReloadThatDeselectsAreDropped() throws {
    let terminal = try sandbox.open("s", "--bind", log + ",r:reload(sleep 0.3; ls s/c.jpg)")
    terminal.type(" l rd")
    try terminal.expect("Deselected 2 that are no longer listed", "dropped 1 key")
    try terminal.finish("Q")
    #expect(!sandbox.exists("log"))
  }

  @Test func keysThatAFailureDropsAreCounted() throws {
    let terminal = try sandbox.open("s", "--bind", "d:run-silent(sleep 0.3; false)+last")
    terminal.type("d5l")
    try terminal.expect("status 1", "dropped 2 keys")
  }

  @Test func aRowThatNoLongerPassesIsDeselected() throws {
    try sandbox.write("t.csv", "path,n\ns/a.jpg,1\ns/b.jpg,2\n")
    let terminal = try sandbox.open("--table", "t.csv", "--filter", "@n<5", "--bind", "r:reload(sed s/1/9/ t.csv)")
    terminal.type("ar")
    try terminal.expect("Deselected 1 that no longer passes the filter")
    #expect(try terminal.finish("<Enter>").lines == ["s/b.jpg"])
  }

  @Test(arguments: [
    ("card/a.dng", "card/a.dng"), ("card/a.jpg", "card/a.jpg"), ("card/a.[dj]*", "card/a.jpg card/a.dng"),
  ])
  func aReloadListsTheFilesThatItNames(pattern: String, given: String) throws {
    try sandbox.card()
    try sandbox.open("card", "--bind", log + ",r:reload(ls \(pattern))").finish("rdQ")
    #expect(try sandbox.text("log") == given + "\n")
  }

  @Test(arguments: [("$1", "card/a.dng"), ("$2", "card/a.jpg")])
  func whatIsLeftOfAPairIsAnItem(moved: String, left: String) throws {
    try sandbox.card()
    let terminal = try sandbox.open("card", "--filter", "a.", "--bind", "d:run-silent(mv \(moved) s)")
    #expect(try terminal.finish("da<Enter>").lines == [left])
    #expect(try sandbox.list("is:selected", "--resume").lines == [left])
  }

  @Test func aFileThatComesBackShowsItsPicture() throws {
    try sandbox.write("one/a.jpg", CameraJPEG(Bitmaps.plain(0xFF0000)).bytes)
    let terminal = try sandbox.open("one", "s/b.jpg", "--bind", "d:run-silent(mv $1 .),z:run-silent(mv a.jpg one)")
    terminal.type("d")
    try terminal.expect("1/1 ")
    terminal.type("z")
    try terminal.expect("/2 ")
    try terminal.wait("the picture") { terminal.screen[10, 5].background >> 16 > 0xE0 }
  }

  @Test func theFocusStaysWithAStackWhoseCoverHasGone() throws {
    for number in 1...3 { try sandbox.shot("b/\(number).jpg", seed: 1, second: number) }
    let terminal = try sandbox.open("b", "s/c.jpg", "--stack", "--bind", #"d:run-silent(rm "$@")"#)
    try terminal.expect("1 stack")
    terminal.type("d")
    try terminal.expect("▣ 2")
    try terminal.finish("dQ")
    #expect(try sandbox.names(in: "b").count == 1)
    #expect(sandbox.exists("s/c.jpg"))
  }

  @Test func aCommandDoesNotGetTheLastCopy() throws {
    try sandbox.shell("cp s/a.jpg s/a2.jpg; cp s/b.jpg s/b2.jpg")
    let terminal = try sandbox.open("s", "--filter", "is:extra", "--bind", log)
    terminal.type("a")
    try terminal.expect("2 selected")
    try sandbox.shell("rm s/a.jpg")
    terminal.type("d")
    try terminal.expect("1 selected")
    try terminal.finish("dQ")
    #expect(try sandbox.text("log") == "s/b2.jpg\n")
  }

  @Test func aCommandGetsEveryCopyOnlyWhenAskedTwice() throws {
    try sandbox.shell("cp s/a.jpg s/a2.jpg")
    let terminal = try sandbox.open("s", "--duplicates", "exact", "--bind", log + "+accept")
    terminal.type("ad")
    try terminal.expect("Every copy of a.jpg is selected. Press d again")
    #expect(!sandbox.exists("log"))
    #expect(try terminal.finish("d").lines.count == 2)
    #expect(try sandbox.text("log") == "s/a.jpg s/a2.jpg\n")
  }

  @Test(arguments: ["rm s/a.jpg", "mv five s/a2.xmp"])
  func keysTypedAheadAreDroppedWhenACopyStopsBeingAnExtra(command: String) throws {
    try sandbox.write("five", xmp("xmp:Rating='5'"))
    try sandbox.shell("cp s/a.jpg s/a2.jpg; cp s/b.jpg s/b2.jpg")
    let terminal = try sandbox.open("s", "--filter", "is:extra", "--bind", log + ",r:run-silent(sleep 0.3; \(command))")
    try terminal.expect("1/2 ")
    terminal.type(" rd")
    try terminal.expect("Deselected", "dropped 1 key")
    try terminal.finish("Q")
    #expect(!sandbox.exists("log"))
  }

  @Test func aCopyThatHasGoneDoesNotCountAsKept() throws {
    try sandbox.shell("cp s/a.jpg s/a2.jpg; cp s/a.jpg s/a3.jpg")
    let terminal = try sandbox.open("s", "--duplicates", "exact", "--bind", log)
    try terminal.expect("1/3 ")
    terminal.type(" l ")
    try terminal.expect("2 selected")
    try sandbox.shell("rm s/a3.jpg")
    terminal.type("d")
    try terminal.expect("a3.jpg has changed or gone", "/2 ")
    terminal.type("d")
    try terminal.expect("Every copy")
    #expect(!sandbox.exists("log"))
    let other = try sandbox.open("s", "--duplicates", "exact")
    try other.expect("1/2 ")
    other.type(" ")
    try other.expect("1 selected")
    try sandbox.shell("rm s/a2.jpg")
    let ending = try other.finish("<Enter>")
    #expect(ending.status == 2)
    #expect(ending.bytes.isEmpty)
    #expect(ending.errors.contains("a2.jpg has changed or gone"))
  }

  @Test(arguments: ["exact", "similar"]) func copiesAreSoughtAmongWhatAReloadLists(kind: String) throws {
    for (name, seed) in [("a", 1), ("b", 2)] { try sandbox.shot("d/\(name).jpg", seed: seed, second: seed) }
    try sandbox.shell("cp d/a.jpg d/a2.jpg; cp d/b.jpg d/b2.jpg")
    let reload = "r:reload(ls d/a2.jpg d/b*)"
    let terminal = try sandbox.open("d", "--duplicates", kind, "--filter", "is:extra", "--bind", reload)
    try terminal.expect("1/2 ")
    #expect(try terminal.finish("ra<Enter>").lines == ["d/b2.jpg"])
  }

  @Test func theFocusGoesThroughTheExtrasInTurn() throws {
    try sandbox.shell("for n in a b c; do for i in 2 3 4; do cp s/$n.jpg s/$n$i.jpg; done; done")
    let terminal = try sandbox.open("s", "--filter", "is:extra", "--bind", log + #"+run-silent(rm "$@")"#)
    let shown = try sandbox.list("is:extra", "s").lines
    try terminal.expect("1/9 ")
    try terminal.finish("dddddQ")
    #expect(try sandbox.text("log") == shown.prefix(5).map { $0 + "\n" }.joined())
  }

  @Test(arguments: ["", "+accept"]) func theFirstCommandDoesNotGetAFileThatHasGone(rest: String) throws {
    let terminal = try sandbox.open("s", "--bind", log + rest)
    terminal.type("3a")
    try terminal.expect("3 selected", "saved")
    try sandbox.shell("rm s/a.jpg")
    terminal.type("d")
    try terminal.expect("a.jpg has gone", "2 selected")
    #expect(try terminal.finish("<Enter>").lines == ["s/b.jpg", "s/c.jpg"])
    #expect(!sandbox.exists("log"))
  }

  @Test func aCommandThatDoesNotStopIsKilledByASecondEscape() throws {
    let terminal = try sandbox.open("s", "--bind", "d:run-silent(trap '' TERM; touch ready; sleep 300)")
    terminal.type("d5")
    try terminal.wait("the command") { sandbox.exists("ready") }
    terminal.type("<Esc>")
    try terminal.expect("Stopping the command", "again to kill it")
    terminal.type("<Esc>")
    try terminal.expect("Stopped the command; dropped 1 key")
  }

  @Test func keysTypedAheadActOnTheCopiesThatAreLeft() throws {
    try sandbox.shell("cp s/a.jpg s/a2.jpg; cp s/b.jpg s/b2.jpg; cp s/c.jpg s/c2.jpg")
    let terminal = try sandbox.open("s", "--duplicates", "exact", "--bind", #"d:run-silent(rm "$@")"#)
    try terminal.expect("1/6 ")
    try terminal.finish("dddQ")
    #expect(try sandbox.names(in: "s").map { $0.prefix(1) } == ["a", "b", "c"])
  }

  @Test(arguments: ["d", "\u{0C}"]) func aPhotoThatIsNoRejectAnyMoreIsDeselected(key: String) throws {
    for name in ["a", "b"] { try sandbox.write("s/\(name).xmp", xmp("xmp:Rating='-1'")) }
    let terminal = try sandbox.open("s", "--filter", "is:rejected", "--bind", log)
    terminal.type("a")
    try terminal.expect("2 selected")
    try sandbox.write("s/a.xmp", xmp("xmp:Rating='5'"))
    terminal.type(key)
    try terminal.expect("1 selected")
    #expect(try terminal.finish("<Enter>").lines == ["s/b.jpg"])
    #expect(!sandbox.exists("log"))
  }

  @Test func aFrameThatACommandMakesTheBestIsDeselected() throws {
    for number in 1...3 { try sandbox.shot("b/\(number).jpg", seed: 1, second: number) }
    let best = try sandbox.list("is:best", "b").lines[0]
    let terminal = try sandbox.open("b", "--filter", "!is:best", "--bind", "d:run-silent(rm \(best))")
    try terminal.expect("▣ 2")
    terminal.type("Ba")
    try terminal.expect("2 selected")
    terminal.type("d")
    try terminal.expect("Deselected 1")
    #expect(try terminal.finish("<Enter>").lines == sandbox.list("!is:best", "b").lines)
  }

  @Test func aPairsRawMustBeTheOneThatWasChosen() throws {
    try sandbox.card()
    let terminal = try sandbox.open("card", "--trash")
    terminal.type("4 ")
    try terminal.expect("1 selected", "saved")
    try sandbox.write("other.dng", dng(Bitmaps.corners(16, 8)))
    try sandbox.shell("mv other.dng card/a.dng")
    let ending = try terminal.finish("<Enter>")
    #expect(ending.status == 2)
    #expect(ending.errors.contains("card/a.dng is no longer"))
    #expect(sandbox.exists("card/a.dng"))
  }

  @Test func aPairThatStandsForItsRawLeavesWithIt() throws {
    try sandbox.card()
    let terminal = try sandbox.open("card", "--pairs", "raw", "--bind", #"d:run-silent(rm "$@")"#)
    #expect(try terminal.finish(" da<Enter>").lines == ["card/b.jpg", "card/c.jpg"])
  }

  @Test func undoSaysWhenItsPhotoHasGone() throws {
    let terminal = try sandbox.open("s", "--bind", "d:run-silent(mv s/a.jpg .),z:run-silent(mv a.jpg s)")
    terminal.type("5xdu")
    try terminal.expect("Cannot undo that, because a.jpg has gone")
    terminal.type("z")
    try terminal.expect("/3")
    try terminal.finish("uQ")
    #expect(try sandbox.list("rating=5", "s").lines == ["s/a.jpg"])
  }

  @Test func undoDoesNotSelectAPathThatHasAnotherPhoto() throws {
    let swap = "d:run-silent(mv s/a.jpg t; mv other.jpg s/a.jpg)"
    let terminal = try sandbox.open("s", "--bind", swap)
    terminal.type("aAd")
    try terminal.expect("a.jpg has been replaced by another file")
    #expect(try terminal.finish("u<Enter>").lines == ["s/b.jpg", "s/c.jpg"])
  }

  @Test func aComparisonGoesOnWithoutAPhotoThatHasGone() throws {
    let terminal = try sandbox.open("s", "--bind", #"d:run-silent(rm "$@"),enter:accept-focused"#)
    #expect(try terminal.finish("cld<Enter>").lines == ["s/c.jpg"])
    let again = try sandbox.open("s", "other.jpg", "--bind", #"d:run-silent(rm "$@")"#)
    again.type("cd")
    try again.wait("two panes") { !sandbox.exists("s/a.jpg") && again.screen.statusLine.contains("/2") }
    try again.expect("compare")
  }

  @Test func aTableCanComeFromAReloadAtStart() throws {
    try sandbox.write("t.csv", "path,n\ns/a.jpg,1\n")
    let terminal = try sandbox.open("--table", "-", "--format", "{@n}", "--bind", "start:reload(cat t.csv)")
    #expect(try terminal.finish("a<Enter>").lines == ["1"])
  }
}
