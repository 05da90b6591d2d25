import TestSupport
import Testing

/// A frame that was selected under `!is:best` goes only while it is a spare, whatever has become of that filter.
@Suite(.sideBySide) struct SpareFrameTests {
  let sandbox: Sandbox

  /// Two bursts, 1 to 2 and 5 to 6, in which the first frame is the best.
  init() throws {
    sandbox = try Sandbox()
    for (seed, frames) in [(1, [1, 2]), (2, [5, 6])] {
      for frame in frames { try sandbox.shot("d/\(frame).jpg", seed: seed, second: seed * 20 + frame) }
    }
  }

  private func selectSpares() throws -> PseudoTerminal {
    let terminal = try sandbox.open("d", "--filter", "!is:best")
    terminal.type("a")
    try terminal.expect("2 selected")
    return terminal
  }

  /// A screen with no filter, on which both spares are selected.
  private func withoutFilter(isResumed: Bool) throws -> PseudoTerminal {
    var terminal = try selectSpares()
    if isResumed {
      try terminal.finish("<C-c>")
      terminal = try sandbox.open("--resume", "d")
    } else {
      terminal.type("/\u{15}<Enter>")
    }
    try terminal.expect("5.jpg")
    try terminal.expect("2 selected")
    return terminal
  }

  @Test(arguments: [false, true]) func sparesOutlastTheirFilter(isResumed: Bool) throws {
    #expect(try withoutFilter(isResumed: isResumed).finish("<Enter>").lines == ["d/2.jpg", "d/6.jpg"])
  }

  @Test(
    arguments: [false, true],
    [
      ("rm d/1.jpg", "d/1.jpg has gone"),
      ("picksel --list d/1.jpg --mark rating=rejected", "d/1.jpg has been rejected"),
      ("picksel --list d/2.jpg --mark rating=1", "it is marked as highly as d/1.jpg"),
      ("picksel --list d/2.jpg --mark title=Ours", "it is marked as highly as d/1.jpg"),
    ])
  func aChangeToTheBurstIsNoticedWithoutTheFilter(isResumed: Bool, change: (command: String, cause: String)) throws {
    let terminal = try withoutFilter(isResumed: isResumed)
    try sandbox.shell(change.command)
    let ending = try terminal.finish("<Enter>")
    #expect(ending.lines == [])
    #expect(ending.errors.contains("d/2.jpg is no longer a spare frame, since " + change.cause))
  }

  @Test(arguments: [false, true]) func aSpareThatAnotherWindowKeepsIsNotTrashed(isResumed: Bool) throws {
    try sandbox.shell("picksel --list d/1.jpg --mark label=green")
    let terminal = try withoutFilter(isResumed: isResumed)
    let other = try sandbox.open("d/1.jpg", "d/2.jpg", "--stack")
    try other.expect("1 stack")
    try other.finish("B:2<Enter>KQ")
    terminal.type("Ety")
    try terminal.expect("settled")
    #expect(try sandbox.names(in: "d") == ["1.jpg", "2.jpg", "5.jpg"])
  }

  @Test func aSpareIsNotPrintedOnceTheSameWindowHasRejectedItsKeeper() throws {
    #expect(try withoutFilter(isResumed: false).finish("gx<Enter>").lines == [])
  }

  @Test(arguments: [false, true], ["g ", "gxg "])
  func aWholeBurstIsNotPrintedUnlessItIsAllRejected(isResumed: Bool, keys: String) throws {
    #expect(try withoutFilter(isResumed: isResumed).finish(keys + "<Enter>").lines == [])
  }

  @Test func aResumedListDoesNotPrintAWholeBurst() throws {
    try withoutFilter(isResumed: false).finish("g Q")
    #expect(try sandbox.list("is:selected", "--resume").status == 2)
    #expect(try sandbox.picksel("--list", "--resume").lines.count == 4)
  }

  @Test func aWholeBurstCanBeCopiedByAnOption() throws {
    try withoutFilter(isResumed: false).finish("g Q")
    #expect(try sandbox.finish("--resume", "--filter", "is:selected", "--copy-to", "kept").lines.count == 3)
  }

  @Test(arguments: [false, true]) func aLiftedRejectIsNotPrintedOnceTheScreenHasReadItAgain(isResumed: Bool) throws {
    try sandbox.shell("picksel --list d/2.jpg d/6.jpg --mark rating=rejected")
    var terminal = try sandbox.open("d", "--filter", "is:rejected")
    terminal.type("a/\u{15}<Enter>")
    if isResumed {
      try terminal.finish("Q")
      terminal = try sandbox.open("--resume", "d")
    }
    try terminal.expect("5.jpg", "2 selected")
    try sandbox.shell("picksel --list d/2.jpg --mark rating=5")
    terminal.type("\u{0C}")
    try terminal.expect("★★★★★")
    #expect(try terminal.finish("<Enter>").errors.contains("d/2.jpg was selected as a reject, and is none by now"))
  }

  @Test func rejectsCanBeRescuedAndMovedByOptions() throws {
    try sandbox.shell("picksel --list d/2.jpg --mark rating=rejected")
    try sandbox.open("d", "--filter", "is:rejected", "--mark", "rating=0", "--move-to", "kept").finish("a<Enter>")
    #expect(try sandbox.names(in: "kept") == ["2.jpg"])
  }

  @Test(arguments: ["mx<Enter>", "Eckept<Enter>"]) func aWholeBurstCanBeRejectedOrCopied(keys: String) throws {
    let ending = try withoutFilter(isResumed: false).finish("g " + keys + "<Enter>Q")
    #expect((keys.hasPrefix("m") ? ending.lines : try sandbox.names(in: "kept")).count == 3)
  }

  @Test(arguments: ["Au", "Etyu"]) func undoBringsSparesBackAsSpares(keys: String) throws {
    let terminal = try withoutFilter(isResumed: false)
    terminal.type(keys + ":2.jpg<Enter>5")
    try terminal.expect("2.jpg is no longer selected", "1 selected")
  }

  @Test func aSelectedSpareIsNoBestFrame() throws {
    let ending = try withoutFilter(isResumed: false).finish("/is:best<Enter>gxQ")
    #expect(ending.lines == [])
    #expect(try sandbox.list("is:rejected", "d").lines == ["d/1.jpg"])
  }

  @Test(arguments: [false, true]) func aLiftedRejectIsNotPrintedOnceTheFilterIsCleared(isByAnotherRun: Bool) throws {
    try sandbox.shell("picksel --list d/2.jpg d/6.jpg --mark rating=rejected")
    let terminal = try sandbox.open("d", "--filter", "is:rejected")
    terminal.type("a/\u{15}<Enter>")
    try terminal.expect("5.jpg", "2 selected")
    if isByAnotherRun { try sandbox.shell("picksel --list d/2.jpg --mark rating=5") }
    let ending = try terminal.finish(isByAnotherRun ? "<Enter>" : ":2.jpg<Enter>x<Enter>")
    #expect(ending.lines == (isByAnotherRun ? [] : ["d/6.jpg"]))
  }

  @Test(arguments: [
    ("true", ["d/2.jpg", "d/6.jpg"]),
    ("sed -i 's/Rating=\"4/Rating=\"1/; s/Rating>4/Rating>1/' d/2*.xmp", ["d/6.jpg"]),
    (
      "sed -i 's/Rating=\"4/Rating=\"1/; s/Rating>4/Rating>1/' d/2*.xmp; picksel --list d --filter rating=4",
      ["d/6.jpg"]
    ),
  ])
  func writingSidecarsLeavesASelectionToResume(change: String, resumed: [String]) throws {
    try sandbox.shell("picksel --list d/2.jpg d/6.jpg --mark rating=4")
    try sandbox.open("d", "--filter", "rating=4").finish("aQ")
    try sandbox.shell("sleep 0.05; picksel --write-sidecars d; sleep 0.05; " + change)
    #expect(try sandbox.list("is:selected", "--resume", "d").lines == resumed)
  }

  @Test(arguments: [false, true]) func selectedSparesDoNotBecomeCoversWhenTheFilterReturns(isResumed: Bool) throws {
    let ending = try withoutFilter(isResumed: isResumed).finish("/!is:best<Enter>aa<Enter>")
    #expect(ending.lines == ["d/2.jpg", "d/6.jpg"])
  }

  @Test(arguments: [("", ["d/2.jpg"]), ("a", [])])
  func aFrameThatIsTheCoverForBeingSelectedDoesNotGoWithItsSpares(keys: String, printed: [String]) throws {
    let terminal = try sandbox.open("d")
    try terminal.expect("5.jpg")
    #expect(try terminal.finish(":2<Enter> /!is:best<Enter>" + keys + "<Enter>").lines == printed)
  }

  @Test func aResumedListDoesNotTakeItsSparesForCovers() throws {
    try selectSpares().finish("<C-c>")
    #expect(try sandbox.list("!is:best", "--resume").lines == ["d/2.jpg", "d/6.jpg"])
  }

  @Test func twoFramesDoNotGoInPlaceOfEachOther() throws {
    try sandbox.shell("picksel --list d/2.jpg --mark rating=3")
    let terminal = try selectSpares()
    // Frame 1 is the spare of frame 2, which then loses its stars and is selected as the spare of frame 1.
    terminal.type("/\u{15}<Enter>:2<Enter>0/!is:best<Enter>g ")
    try terminal.expect("3 selected")
    #expect(try terminal.finish("/\u{15}<Enter><Enter>").lines == [])
  }

  @Test func onlyTheSparesOfAKeeperThatWasMarkedSinceAreNotResumed() throws {
    try sandbox.shell("picksel --list d/2.jpg --mark rating=3")
    try selectSpares().finish("<C-c>")
    try sandbox.shell("picksel --list d/2.jpg --mark rating=0")
    #expect(try sandbox.list("is:selected", "--resume", "d").lines == ["d/6.jpg"])
  }

  @Test func aResumedRejectIsNotPrintedOnceAnotherRunHasLiftedIt() throws {
    try sandbox.shell("picksel --list d/2.jpg d/6.jpg --mark rating=rejected")
    try sandbox.open("d", "--filter", "is:rejected").finish("aQ")
    let resumed = try sandbox.open("--resume", "d")
    try resumed.expect("2 selected")
    try resumed.expect("✕")
    try sandbox.shell("picksel --list d/2.jpg --mark rating=0")
    #expect(try resumed.finish("<Enter>").lines == [])
  }
}
