import Foundation
import Photos
import Pixels
import TestSupport
import Testing

/// Only what was seen and chosen is printed.
@Suite(.sideBySide) struct ChosenTests {
  let sandbox: Sandbox
  init() throws { sandbox = try Sandbox() }

  /// Three frames, of which the first is the sharpest, and a photo of something else.
  func burst() throws {
    let scene = Bitmaps.scene(seed: 1)
    for (index, shrink) in [1.0, 0.4, 0.2].enumerated() {
      let frame = scene.resized(to: scene.size.scaled(by: shrink)).resized(to: scene.size)
      try sandbox.write("b/\(index + 1).jpg", CameraJPEG(frame, taken: "2024:06:01 10:00:0\(index)").bytes)
    }
    try sandbox.shot("b/9.jpg", seed: 9, second: 50)
  }

  /// Makes the burst, and leaves a run with its two spares selected.
  func leaveSparesSelected(thenTyping keys: String = "") throws {
    try burst()
    let first = try sandbox.open("b", "--filter", "!is:best")
    try first.expect("2.jpg")
    first.type("Ba" + keys)
    try first.expect("2 selected")
    try first.finish("<C-c>")
  }

  @Test(arguments: [("Test Sensor", 8, true), ("Sensor", 7, true), ("iPhone 15", 7, false), ("Test Sensor", 30, false)])
  func filesPairOnlyIfCameraAndTimeAgree(model: String, second: Int, isPair: Bool) throws {
    try sandbox.write("d/IMG_1.DNG", dng(Bitmaps.corners()))
    try sandbox.shot("d/IMG_1.JPG", second: second, model: model)
    #expect(try sandbox.picksel("--list", "--json", "d").lines.count == (isPair ? 1 : 2))
    try sandbox.mark("d", "x")
    #expect(try sandbox.list("is:rejected", "d").lines == (isPair ? ["d/IMG_1.JPG", "d/IMG_1.DNG"] : ["d/IMG_1.DNG"]))
  }

  @Test func anAlbumKeepsTheFilesThatWerePicked() throws {
    try sandbox.write("d/a.dng", dng(Bitmaps.corners()))
    try sandbox.shot("d/a.jpg")
    try sandbox.picksel("--list", "--pairs", "raw", "--save-album", "raws", "d")
    #expect(try sandbox.picksel("--list", "--album", "raws").lines == ["d/a.dng"])
    #expect(try sandbox.list("album:raws", "d").lines == ["d/a.dng"])
    #expect(try sandbox.list("!album:raws", "d").lines == [])
    try sandbox.shell("rm d/a.dng")
    let answer = try sandbox.list("!album:raws", "d")
    #expect(answer.lines == [])
    #expect(answer.errors.contains("the other half of d/a.dng"))
  }

  @Test(arguments: ["ln -s 1.jpg 0.jpg", "ln 1.jpg 0.jpg"]) func oneFileIsNoDuplicateOfItself(link: String) throws {
    try burst()
    try sandbox.shell("cd b; \(link); ln -s 9.jpg 8.jpg")
    #expect(try sandbox.list("!is:best", "b", "./b/1.jpg").lines == ["b/2.jpg", "b/3.jpg"])
  }

  @Test func theCoverIsWhatTheUserSelectedOrRatedHighest() throws {
    try burst()
    #expect(try sandbox.list("!is:best", "b").lines == ["b/2.jpg", "b/3.jpg"])
    try sandbox.write("keep", "b/2.jpg\n")
    #expect(try sandbox.list("!is:best", "--preselect", "keep", "b").lines == ["b/1.jpg", "b/3.jpg"])
    try sandbox.mark("b", "1ll5")
    #expect(try sandbox.list("!is:best", "b").lines == ["b/1.jpg", "b/2.jpg"])
    // The selected frame is the cover, but five stars make no spare.
    #expect(try sandbox.list("!is:best", "--preselect", "keep", "b").lines == ["b/1.jpg"])
  }

  @Test(arguments: [
    "K", "eHi<Enter>", "/\u{15}<Enter>:2<Enter>5", "/\u{15}<Enter>:2<Enter>eHi<Enter>",
  ])
  func aSelectedSpareThatIsThenWantedIsDeselected(keys: String) throws {
    try burst()
    let terminal = try sandbox.open("b", "--stack", "--query", "!is:best")
    try terminal.expect("2.jpg")
    terminal.type("Bag")
    try terminal.expect("2 selected")
    terminal.type(keys)
    try terminal.expect("1 selected")
    #expect(try terminal.finish("<Enter>").lines == ["b/3.jpg"])
  }

  @Test func aResumedSelectionOfSparesLetsGoOfAFrameThatGetsStars() throws {
    try leaveSparesSelected(thenTyping: "g")
    let resumed = try sandbox.open("--resume")
    try resumed.expect("2 selected")
    #expect(try resumed.finish("5<Enter>").lines == ["b/3.jpg"])
  }

  @Test(arguments: [("K", [String]()), ("Ku", ["b/2.jpg", "b/3.jpg"])])
  func aKeptFrameIsNoSpareOfOneThatWasSpared(keys: String, spares: [String]) throws {
    try burst()
    try sandbox.finish("b/1.jpg", "--mark", "label=green")
    _ = try sandbox.open("b", "--stack").finishWhenGrouped("B:3<Enter>" + keys + "Q")
    #expect(try sandbox.list("!is:best !is:rejected", "b").lines == spares)
  }

  @Test func noFrameThatWasSparedIsASpareOfAnother() throws {
    try burst()
    try sandbox.finish("b/1.jpg", "b/2.jpg", "--mark", "label=green")
    _ = try sandbox.open("b", "--stack").finishWhenGrouped("B:3<Enter>KQ")
    #expect(try sandbox.list("!is:best", "b").lines == [])
  }

  @Test(arguments: ["rating=3", "rating=0", "title=Hi"]) func aFrameThatIsRescuedLaterMakesTheKeptOneNoSpare(
    mark: String
  ) throws {
    try burst()
    _ = try sandbox.open("b", "--stack").finishWhenGrouped("B:3<Enter>KQ")
    try sandbox.finish("b/1.jpg", "--mark", "rating=0", "--mark", mark)
    #expect(try sandbox.list("!is:best", "b").lines == ["b/2.jpg"])
  }

  @Test(
    .enabled(if: installed("mogrify") && installed("exiftool")),
    arguments: [
      "mogrify -modulate 105 b/1.jpg", "mogrify -modulate 105 b/1.jpg b/3.jpg",
      "exiftool -q -overwrite_original -AllDates+=1 b/[123].jpg",
    ])
  func aBurstStaysSettledWhenItsFramesAreEdited(edit: String) throws {
    try burst()
    try sandbox.finish("b/1.jpg", "--mark", "label=green")
    _ = try sandbox.open("b", "--stack").finishWhenGrouped("B:3<Enter>KQ")
    try sandbox.shell(edit)
    #expect(try sandbox.list("!is:best", "b").lines == ["b/2.jpg"])
  }

  @Test func aSpareIsMeasuredAgainstTheHiddenBestFrame() throws {
    try burst()
    let terminal = try sandbox.open("b/1.jpg", "b/2.jpg", "b/3.jpg", "--filter", "!is:best")
    try terminal.expect("2.jpg")
    terminal.type("B")
    try terminal.expect("3.jpg", "% as sharp")
    #expect(!terminal.screen.text.contains("sharpest"))
  }

  @Test func aSelectedSpareThatAnotherRunKeepsIsNotResumed() throws {
    try leaveSparesSelected()
    _ = try sandbox.open("b/1.jpg", "b/2.jpg", "b/3.jpg", "--stack").finishWhenGrouped("B:3<Enter>KQ")
    let resumed = try sandbox.open("--resume", "b")
    try resumed.expect("9.jpg")
    #expect(try resumed.finish("G <Enter>").lines == ["b/9.jpg"])
  }

  @Test func sparesAreNotResumedOnceTheirKeeperIsRejected() throws {
    try leaveSparesSelected()
    try sandbox.shell("picksel --list b/1.jpg --mark rating=rejected")
    let resumed = try sandbox.open("--resume", "b")
    try resumed.expect("9.jpg")
    #expect(try resumed.finish("G <Enter>").lines == ["b/9.jpg"])
  }

  @Test(arguments: [("K", ["b/2.jpg", "b/3.jpg"]), ("Ku", ["b/1.jpg"])])
  func keepingLiftsARejectThatAnotherWindowGave(keys: String, rejects: [String]) throws {
    try burst()
    let stale = try sandbox.open("b", "--stack")
    try stale.expect("1 stack", "▣ 3")
    stale.type("B")
    try stale.expect("3.jpg")
    try sandbox.shell("picksel --list b/1.jpg --mark rating=rejected")
    try stale.finish(":1<Enter>" + keys + "Q")
    #expect(try sandbox.list("is:rejected", "b").lines == rejects)
  }

  @Test func aSelectedSpareThatAnotherRunKeepsIsNotPrinted() throws {
    try burst()
    try sandbox.finish("b/1.jpg", "b/2.jpg", "--mark", "label=green")
    let waiting = try sandbox.open("b", "--filter", "!is:best")
    try waiting.expect("2.jpg")
    waiting.type("Ba")
    try waiting.expect("2 selected")
    _ = try sandbox.open("b", "--stack").finishWhenGrouped("B:3<Enter>KQ")
    #expect(try waiting.finish("<Enter>").lines == [])
  }

  @Test(arguments: [("G5", ["b/9.jpg", "b/2.jpg"]), (":2<Enter>5", ["b/9.jpg"])])
  func aResumedSelectionKnowsWhichOfItsPhotosAreSpares(keys: String, printed: [String]) throws {
    try burst()
    let first = try sandbox.open("b", "--stack")
    try first.expect("1 stack")
    first.type("G /!is:best<Enter>")
    try first.expect("2.jpg")
    first.type("g ")
    try first.expect("2 selected")
    try first.finish("<C-c>")
    let resumed = try sandbox.open("--resume")
    try resumed.expect("2 selected")
    #expect(try resumed.finish(keys + "<Enter>").lines == printed)
  }

  @Test func selectingWhatIsNotBestDoesNotBringTheBestIn() throws {
    try burst()
    #expect(
      try sandbox.open("b/1.jpg", "b/2.jpg", "--filter", "!is:best", "--stack").finishWhenGrouped("aa<Enter>").lines
        == ["b/2.jpg"])
  }

  @Test(arguments: ["is:rejected", "!is:best"]) func aPhotoThatIsRescuedIsNoLongerSelected(query: String) throws {
    try burst()
    try sandbox.mark("b", "lxlx")
    let terminal = try sandbox.open("b", "--filter", query)
    terminal.type("a")
    try terminal.expect(query == "!is:best" ? "1 selected" : "2 selected")
    #expect(try terminal.finish("5<Enter><Enter>").lines == (query == "!is:best" ? [] : ["b/3.jpg"]))
  }

  @Test func theLastFrameIsNotPrintedOnceTheBestHasGone() throws {
    try burst()
    let terminal = try sandbox.open("b/1.jpg", "b/2.jpg", "--filter", "!is:best")
    terminal.type("a")
    try terminal.expect("1 selected")
    try sandbox.shell("rm b/1.jpg")
    let ending = try terminal.finish("<Enter>")
    #expect(ending.lines == [])
    #expect(ending.errors.contains("b/1.jpg has gone"))
  }

  @Test func aClosedStackCountsItsFramesAndInvertsAsOne() throws {
    try burst()
    try sandbox.mark("b/1.jpg", "x")
    try sandbox.write("keep", "b/2.jpg\nb/3.jpg\n")
    let terminal = try sandbox.open("b", "--stack", "--preselect", "keep", size: .init(width: 120, height: 30))
    try terminal.expect("▣ 3 ✓2 ✕1")
    terminal.type("*")
    try terminal.expect("1 selected")
    terminal.type("Aa")
    try terminal.expect("2 selected", "not the 2 frames under them")
    #expect(try terminal.finish("<Enter>").lines == ["b/2.jpg", "b/9.jpg"])
  }

  @Test func linesAreReadAsPeoplePasteThem() throws {
    try sandbox.photos("a b.jpg", "é's.jpg", "c.jpg", "c.jpg ", sandbox.home + "/h.jpg")
    let (spaced, home) = (sandbox.path("a b.jpg"), sandbox.home + "/h.jpg")
    let lines = [
      ("\"a b.jpg\"", "a b.jpg"), ("'a b.jpg' ", "a b.jpg"), ("“a b.jpg”", "a b.jpg"), (" a b.jpg\t", "a b.jpg"),
      ("a\\ b.jpg", "a b.jpg"), ("'é'\\''s.jpg'", "é's.jpg"), ("\"\\303\\251's.jpg\"", "é's.jpg"), ("~/h.jpg", home),
      ("\"~/h.jpg\"", home),
      ("file://" + spaced.replacing(" ", with: "%20"), spaced), ("file://localhost" + spaced + "\r", spaced),
      ("a b.jpg\rc.jpg\r", "a b.jpg\nc.jpg"), ("c.jpg ", "c.jpg "), ("'gone.jpg'", "'gone.jpg'"),
      ("file://host" + spaced, "file://host" + spaced),
    ]
    for (line, meant) in lines {
      #expect(try sandbox.picksel("--list", input: Bytes(line + "\n")).output == meant + "\n")
    }
    let long = (0..<9000).map { "photo-\($0).jpg" }
    #expect(try sandbox.picksel("--list", input: Bytes(long.joined(separator: "\r"))).lines == long)
    #expect(try sandbox.picksel("--list", "--read0", input: Bytes("'a b.jpg'\0")).lines == ["'a b.jpg'"])
  }

  @Test func preselectMatchesAnySpelling() throws {
    try sandbox.photos("d/1.jpg", "d/2.jpg", "d/3.jpg", "d/4.jpg", "d/5.jpg", "d/6.jpg", "e/6.jpg")
    try sandbox.shell("ln -s d alias; ln -s d/5.jpg five")
    try sandbox.write("keep", "\(sandbox.path("d/4.jpg"))\n'./d//1.jpg'\ne/../d/2.jpg \nalias/3.jpg\nfive\ne/6.jpg\n")
    let answer = try sandbox.list("!is:selected", "--preselect", "keep", "d")
    #expect(answer.lines == ["d/6.jpg"])
    #expect(answer.errors == "picksel: preselected, but not among the items: e/6.jpg\n")
  }

  /// With the flow stopped, as by Ctrl-S over a link; or with the terminal's buffers full.
  @Test(arguments: [(true, "direct"), (false, "direct"), (true, "curses"), (false, "curses")], [true, false])
  func aTerminalThatHasStoppedReadingHoldsNothingUp(way: (isSignalled: Bool, renderer: String), isFull: Bool) throws {
    let isSignalled = way.isSignalled
    let script = "exec picksel --renderer \(way.renderer) --preselect keep --placeholders 9 2>/dev/tty"
    try sandbox.write("keep", "2\nunknown\n")
    let terminal = try PseudoTerminal(["sh", "-c", script], in: sandbox)
    try terminal.expect("1 selected")
    terminal.stopReading(filling: isFull)
    terminal.type("G")
    if isSignalled { terminal.child.signal(SIGTERM) } else { terminal.type("<Enter>") }
    try waitUntil("it ends") { !terminal.child.isRunning }
    #expect(terminal.child.ending?.status == (isSignalled ? 143 : 0))
    #expect(terminal.child.ending?.lines == (isSignalled ? [] : ["2"]))
    #expect(terminal.hasShellSettings)
  }
}

extension PseudoTerminal {
  fileprivate func finishWhenGrouped(_ keys: String) throws -> Ending {
    try expect("1 stack")
    // A stack that still lacks its first frame is not under the focus, so `B` would open nothing.
    if keys.hasPrefix("B") { try expect("▣ 3") }
    return try finish(keys)
  }
}
