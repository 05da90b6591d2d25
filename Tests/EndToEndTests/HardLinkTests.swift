import TestSupport
import Testing

/// The names of one file have marks of their own, and are told apart by their folders.
@Suite(.sideBySide) struct HardLinkTests {
  let sandbox: Sandbox
  init() throws {
    sandbox = try Sandbox()
    try sandbox.photos("k/a/x.jpg")
    try sandbox.write("edited.jpg", OtherPrograms.jpeg(sandbox.read("k/a/x.jpg"), withSegment: 0xFE, [0x20]))
  }

  func keep() throws {
    try sandbox.finish("k/a", "--mark", "rating=5", "--mark", "tag+=family", "--save-album", "best")
  }
  func reject(_ folder: String) throws { try sandbox.finish(folder, "--mark", "rating=-1") }
  func found(_ filter: String) throws -> [String] { try sandbox.list(filter, "-r", "k").lines }

  @Test(arguments: [false, true]) func aRotationOfSnapshotsMovesNoMarks(isLinkListed: Bool) throws {
    try keep()
    try sandbox.shell("cp -al k/a k/b")
    if isLinkListed { #expect(try found("is:unrated") == ["k/b/x.jpg"]) }
    try sandbox.shell("mv k/b k/c; mv k/a k/b")
    #expect(try sandbox.picksel("--album", "best", "--list", "--read-only").lines == ["k/b/x.jpg"])
    #expect(try found("is:unrated") == ["k/c/x.jpg"])
    #expect(try found("rating=5 tag:family album:best") == ["k/b/x.jpg"])
  }

  @Test(arguments: [["k/b", "k/z"], ["k/z", "k/b"]]) func aRejectGoesWithItsFolderAndNotToItsSnapshot(order: [String])
    throws
  {
    try reject("k/a")
    try sandbox.shell("cp -al k/a k/b; mv k/a k/z")
    for folder in order { #expect(try sandbox.ratings(folder) == [folder + "/x.jpg": folder == "k/z" ? -1 : 0]) }
  }

  @Test func aKeeperThatTakesARejectedLinksPlaceIsNotRejected() throws {
    try keep()
    try sandbox.shell("cp -al k/a k/b")
    try reject("k/b")
    try sandbox.shell("rm -r k/b; mv k/a k/b")
    #expect(try found("rating=5 tag:family album:best") == ["k/b/x.jpg"])
  }

  @Test func aNewLinkAtTheOldNameOfARejectThatHasMovedIsNotRejected() throws {
    try sandbox.shell("cp -al k/a k/b; mkdir k/c")
    try reject("k/b")
    #expect(try found("is:rejected") == ["k/b/x.jpg"])
    try sandbox.shell("mv k/b/x.jpg k/c; picksel --list --json -r k; ln k/c/x.jpg k/b")
    #expect(try sandbox.ratings("k/b") == ["k/b/x.jpg": 0])
  }

  @Test func aCopyInheritsNothingFromAFileThatWasRenamedAndThenEditedInPlace() throws {
    try keep()
    try sandbox.shell(
      "mkdir k/b; sleep 0.05; cp k/a/x.jpg k/b; sleep 0.05; mv k/a/x.jpg k/a/y.jpg; cat edited.jpg >k/a/y.jpg")
    for _ in 1...2 { #expect(try found("rating=5") == ["k/a/y.jpg"]) }
  }

  @Test func anUnmarkedLinkThatTakesARejectsPlaceIsNotRejected() throws {
    try sandbox.shell("cp -al k/a k/b")
    try reject("k/b")
    try sandbox.shell("rm -r k/b; mv k/a k/b")
    #expect(try sandbox.ratings("k/b") == ["k/b/x.jpg": 0])
  }

  @Test func aRenamedLinkInheritsAtItsFirstListing() throws {
    try keep()
    try sandbox.shell("cp -al k/a k/b")
    #expect(try found("is:unrated") == ["k/b/x.jpg"])
    try sandbox.shell("mv k/b k/z; rm -r k/a")
    #expect(try found("rating=5 tag:family") == ["k/z/x.jpg"])
  }

  @Test func whereEitherNameMayBeTheRenamedOneBothKeepTheMarks() throws {
    try keep()
    try sandbox.shell("cp -al k/a k/b; mv k/a/x.jpg k/a/y.jpg")
    for folder in ["k/b", "k/a"] {
      #expect(try sandbox.list("rating=5 tag:family album:best", folder).lines.count == 1)
    }
  }

  @Test func whereEitherNameMayBeTheRenamedOneNeitherIsRejected() throws {
    try reject("k/a")
    try sandbox.shell("cp -al k/a k/b; mv k/a/x.jpg k/a/y.jpg")
    for path in ["k/a/y.jpg", "k/b/x.jpg"] { #expect(try sandbox.ratings(path) == [path: 0]) }
  }

  @Test func aPhotoThatIsReplacedByALinkToItsTwinKeepsItsMarks() throws {
    try sandbox.shell("cp -a k/a k/b")
    try keep()
    try sandbox.shell("ln -f k/b/x.jpg k/a/x.jpg")
    #expect(try found("rating=5 tag:family album:best") == ["k/a/x.jpg"])
  }

  @Test func aRejectOfANameThatHasJustGoneDoesNotReachItsLink() throws {
    try sandbox.shell("cp -al k/a k/b")
    let terminal = try sandbox.open("k/a")
    try terminal.wait("the marks") { terminal.screen.text.contains("☆") }
    try sandbox.shell("rm k/a/x.jpg")
    try terminal.finish("xq")
    #expect(try sandbox.ratings("k/b") == ["k/b/x.jpg": 0])
  }

  /// As an editor saves, which leaves the snapshot with the old file.
  static let edit = "cp edited.jpg new; mv new k/a/x.jpg"

  @Test(arguments: [edit, "ln -f twin.jpg k/a/x.jpg"], [["k/a", "k/b"], ["k/b", "k/a"]])
  func aPhotoThatIsReplacedBesideItsSnapshotKeepsItsMarks(replacing: String, order: [String]) throws {
    try sandbox.shell("cp k/a/x.jpg twin.jpg")
    try keep()
    try sandbox.shell("cp -al k/a k/b; " + replacing)
    for folder in order { _ = try sandbox.ratings(folder) }
    #expect(try sandbox.list("rating=5 tag:family", "k/a").lines == ["k/a/x.jpg"])
    #expect(try sandbox.picksel("--album", "best", "--list").lines == ["k/a/x.jpg"])
  }

  @Test(arguments: [["k/a", "k/b"], ["k/b", "k/a"]]) func anEditLeavesNoRejectOnTheSnapshot(order: [String]) throws {
    try reject("k/a")
    try sandbox.shell("cp -al k/a k/b; " + Self.edit)
    for folder in order { _ = try sandbox.ratings(folder) }
    #expect(try sandbox.ratings("k/b") == ["k/b/x.jpg": 0])
  }

  @Test func aNewSnapshotDoesNotGetTheRejectOfADeletedOne() throws {
    try keep()
    try sandbox.shell("cp -al k/a k/b")
    try reject("k/b")
    try sandbox.shell("rm -r k/b; cp -al k/a k/c")
    #expect(try found("is:rejected") == [])
  }

  @Test func aRenamedKeeperShowsItsStarsThoughALinkIsInTheTrash() throws {
    try keep()
    try sandbox.shell("cp -al k/a k/b; picksel --list k/b --trash; mv k/a/x.jpg k/a/y.jpg")
    #expect(try found("rating=5 tag:family") == ["k/a/y.jpg"])
  }

  @Test func anAlbumPrefersTheLinkInItsMembersFolder() throws {
    try keep()
    try sandbox.shell("mv k/a/x.jpg k/a/y.jpg; cp -al k/a k/b")
    for folder in ["k/a", "k/b"] { _ = try sandbox.ratings(folder) }
    #expect(try sandbox.picksel("--album", "best", "--list").lines == ["k/a/y.jpg"])
  }

  @Test(arguments: ["picksel --list k/a/x.jpg --trash", "rm k/a/x.jpg"])
  func aKeeperThatTakesTheNameOfARejectedLinkIsNotRejected(removal: String) throws {
    try sandbox.shell("ln k/a/x.jpg k/a/y.jpg")
    try sandbox.finish("k/a/y.jpg", "--mark", "rating=5")
    try reject("k/a/x.jpg")
    try sandbox.shell(removal + "; mv k/a/y.jpg k/a/x.jpg")
    for _ in 0..<2 { #expect(try sandbox.ratings("k/a") == ["k/a/x.jpg": 5]) }
  }

  @Test func undoingTheTrashingOfALinkBringsBackItsMarks() throws {
    try sandbox.shell("cp -al k/a k/b")
    try sandbox.finish("k/a", "--mark", "rating=-1", "--mark", "tag+=blurred")
    try sandbox.shell("picksel --list k/a --trash; picksel --undo")
    #expect(try found("is:rejected tag:blurred") == ["k/a/x.jpg"])
  }

  @Test(arguments: ["cp -al", "cp -a"]) func aSparesOneStarDoesNotReplaceTheKeepersOwnStars(copy: String) throws {
    try sandbox.photos("k/a/other.jpg")
    try sandbox.write("k/a/x.jpg.xmp", xmp("xmp:Rating='4'"))
    try sandbox.shell(copy + " k/a k/b; sleep 0.02")
    try sandbox.finish("k/b/other.jpg", "--mark", "rating=3")
    try sandbox.finish("k/b/x.jpg", "--mark", "rating=1")
    try sandbox.shell("rm -r k/b")
    let answer = try sandbox.list("rating=4", "k/a")
    #expect(answer.lines == ["k/a/x.jpg"])
    #expect(answer.errors == "")
  }

  @Test(arguments: ["ln -f twin.jpg k/a/x.jpg", edit + "; mv k/a/x.jpg k/a/y.jpg"], [false, true])
  func whatTakesAPhotosPlaceInheritsThoughTheSnapshotIsNeverRead(replacing: String, isSnapshotOlder: Bool) throws {
    try sandbox.shell("cp k/a/x.jpg twin.jpg" + (isSnapshotOlder ? "; cp -al k/a k/b" : ""))
    try keep()
    try sandbox.shell("sleep 0.02; [ -d k/b ] || cp -al k/a k/b; \(replacing); mv k/a k/z")
    #expect(try sandbox.list("rating=5", "k/z").lines.count == 1)
  }

  @Test(arguments: ["mkdir new; mv k/a/x.jpg new", "mv k/a new"], [["new", "k/b"], ["k/b", "new"]])
  func anEditThatIsMovedAwayInheritsThoughASnapshotHasTheOldFile(move: String, order: [String]) throws {
    try keep()
    try sandbox.shell("sleep 0.02; cp -al k/a k/b; \(Self.edit); \(move)")
    for folder in order { _ = try sandbox.ratings(folder) }
    #expect(try sandbox.list("rating=5 tag:family album:best", "new").lines == ["new/x.jpg"])
  }

  @Test(arguments: ["true", "rm -r k/b"]) func anEditKeepsItsMarksWhenItsSnapshotIsMarkedAsASpare(then: String) throws {
    try keep()
    try sandbox.shell("sleep 0.02; cp -al k/a k/b; \(Self.edit); mv k/a k/z")
    try sandbox.finish("k/b", "--mark", "rating=1", "--mark", "tag+=old")
    try sandbox.shell(then)
    for _ in 0..<2 { #expect(try found("rating=5 tag:family album:best") == ["k/z/x.jpg"]) }
    #expect(try sandbox.finish("-r", "k", "--filter", "rating<3", "--trash").status != 2)
    #expect(sandbox.exists("k/z/x.jpg"))
  }

  /// Opening the album has picksel find the snapshot's link before it has seen what became of the library.
  @Test(
    arguments: [
      ("cp -a k/a k/z; rm -r k/a", "true"),
      ("cp -a k/a k/z; picksel --list k/z --mark title=Rome; rm -r k/a", "true"),
      ("cp k/a/x.jpg new; mv new k/a/x.jpg; mv k/a k/z", "true"),
      (edit + "; mv k/a k/z", "cp edited.jpg new; mv new k/z/x.jpg"),
      (edit + "; mv k/a k/z", "cp -a k/z k/y; rm -r k/z; mv k/y k/z"),
    ], ["true", "cp -al k/a k/c"])
  func aSnapshotThatIsFoundFirstDoesNotKeepTheMarksFromTheLibrary(steps: (String, String), more: String) throws {
    try keep()
    try sandbox.shell("sleep 0.02; cp -al k/a k/b; \(more); \(steps.0); sleep 0.02")
    try sandbox.shell("picksel --list --album best; sleep 0.02; \(steps.1)")
    for _ in 0..<2 { #expect(try sandbox.list("rating=5 tag:family album:best", "k/z").lines == ["k/z/x.jpg"]) }
  }

  @Test(arguments: [["k/b", "k/z"], ["k/z", "k/b"]]) func emptyingAnInboxGivesItsBackupNothing(order: [String]) throws {
    try sandbox.shell("cp -a k/a k/b")
    try keep()
    try sandbox.shell("mkdir k/z; mv k/a/x.jpg k/z; rmdir k/a")
    for folder in order { _ = try sandbox.ratings(folder) }
    #expect(try found("rating=5") == ["k/z/x.jpg"])
    #expect(try sandbox.finish("--album", "best").lines == ["k/z/x.jpg"])
  }

  @Test(arguments: [("cp -al k/a k/b", "true"), ("true", "touch -d 2020-01-01 k/z")])
  func oneStarSurvivesAMoveThatMayHaveBeenALink(before: String, after: String) throws {
    try sandbox.finish("k/a", "--mark", "rating=1")
    try sandbox.shell("sleep 0.02; \(before); mkdir k/z; mv k/a/x.jpg k/z; \(after)")
    #expect(try sandbox.ratings("k/z") == ["k/z/x.jpg": 1])
  }

  @Test(arguments: ["cp -al k/a k/b", "cp -a k/a k/b; picksel --list k/b --mark rating=-1"])
  func anAlbumPrefersTheNewDiskToASnapshotOrARejectNearby(copy: String) throws {
    try keep()
    try sandbox.shell("sleep 0.02; \(copy); cp -a k/a new; rm -r k/a")
    #expect(try sandbox.finish("--album", "best").lines == ["k/b/x.jpg"])
    #expect(try sandbox.ratings("new") == ["new/x.jpg": 5])
    #expect(try sandbox.finish("--album", "best").lines == ["new/x.jpg"])
  }

  @Test(arguments: [(1, 5), (-1, 5), (-1, 0), (3, 4)], ["true", "rm -r k/b", edit])
  func aPhotoThatIsMovedAwayAndBackKeepsItsLastRating(ratings: (Int, Int), then: String) throws {
    try sandbox.finish("k/a", "--mark", "rating=\(ratings.0)")
    try sandbox.shell("sleep 0.02; cp -al k/a k/b; mkdir k/z; mv k/a/x.jpg k/z")
    try sandbox.finish("k/z", "--mark", "rating=\(ratings.1)")
    try sandbox.shell("mv k/z/x.jpg k/a; " + then)
    for _ in 0..<2 { #expect(try sandbox.ratings("k/a") == ["k/a/x.jpg": ratings.1]) }
  }

  @Test func aLinkedSparesStarStaysBehindThoughASnapshotHasBeenMadeSince() throws {
    try sandbox.shell("mkdir k/spare; ln k/a/x.jpg k/spare; sleep 0.05")
    try sandbox.finish("k/spare", "--mark", "rating=1")
    try sandbox.shell("cp -al k snapshot; rm k/spare/x.jpg")
    #expect(try found("rating=1") == [])
  }

  @Test func anAlbumOpensTheEditAndNotTheSnapshot() throws {
    try keep()
    try sandbox.shell("sleep 0.02; cp -al k snapshot; \(Self.edit); mv k/a k/z")
    #expect(try found("album:best") == ["k/z/x.jpg"])
    for _ in 0..<2 {
      #expect(try sandbox.finish("--album", "best").lines == ["k/z/x.jpg"])
      _ = try sandbox.ratings("snapshot/a")
    }
  }

  @Test func anEditThatWasMadeAfterAMoveInheritsNothing() throws {
    try keep()
    try sandbox.shell("mkdir k/b; mv k/a/x.jpg k/b")
    #expect(try found("rating=5") == ["k/b/x.jpg"])
    try sandbox.shell("sleep 0.02; cp edited.jpg k/a/y.jpg")
    #expect(try found("rating=5") == ["k/b/x.jpg"])
  }

  @Test func aTagThatWasRemovedDoesNotReturnFromASnapshot() throws {
    try keep()
    try sandbox.shell("cp -al k/a k/b; " + Self.edit)
    #expect(try found("tag:family") == ["k/a/x.jpg", "k/b/x.jpg"])
    try sandbox.finish("k/a", "--mark", "tag-=family")
    try sandbox.shell("rm -r k/b")
    #expect(try found("tag:family") == [])
  }

  @Test func undoWaitsUntilANewLinkHasLeftTheTrashedOnesPlace() throws {
    try sandbox.shell("cp -al k/a k/b; picksel --list k/b --trash; ln k/a/x.jpg k/b")
    #expect(try sandbox.picksel("--undo").errors.contains("another file has taken the place of"))
    try sandbox.shell("rm k/b/x.jpg; picksel --undo")
    #expect(sandbox.exists("k/b/x.jpg"))
  }

  @Test(arguments: ["cp -al k/a k/b; rm -r k/a", "cp -al k/a k/b; cp -al k/a k/c; rm k/a/x.jpg"])
  func aNewDiskInheritsThoughSnapshotsOutliveTheLibrary(removal: String) throws {
    try keep()
    try sandbox.shell("sleep 0.02; cp -a k/a new; " + removal)
    #expect(try sandbox.list("rating=5 tag:family", "new").lines == ["new/x.jpg"])
  }
}
