import Foundation
import TestSupport
import Testing

/// A run that waits for another acts on what is true when its turn comes.
@Suite(.sideBySide) struct QueuedRunTests {
  let sandbox: Sandbox
  let lock: OperationsLock

  init() throws {
    sandbox = try Sandbox()
    try sandbox.photos("d/a.jpg", "d/b.jpg", "d/c.jpg")
    lock = try OperationsLock(in: sandbox)
  }

  func queue(_ arguments: String...) throws -> Child {
    let run = try Child([Sandbox.binary, "--list"] + arguments, in: sandbox)
    try lock.waitUntilQueued(run)
    return run
  }

  @Test(arguments: [["--trash"], ["--move-to", "out"], ["--mark", "label=red", "--trash"]])
  func aRejectThatIsRescuedMeanwhileStays(operation: [String]) throws {
    try sandbox.finish("d/a.jpg", "d/b.jpg", "--mark", "rating=-1")
    let run = try Child([Sandbox.binary, "--list", "d", "--filter", "is:rejected"] + operation, in: sandbox)
    try lock.waitUntilQueued(run)
    try sandbox.finish("d/a.jpg", "--mark", "rating=5")
    lock.release()
    let ending = try run.waitForEnding()
    #expect(try sandbox.names(in: "d") == ["a.jpg", "c.jpg"])
    #expect(ending.status == 2)
    #expect(ending.errors.contains("d/a.jpg was changed elsewhere"))
  }

  @Test func anExtraWhoseOriginalHasGoneStays() throws {
    try sandbox.shell("cp d/a.jpg d/a-copy.jpg")
    let run = try queue("d", "--filter", "is:extra", "--trash")
    try sandbox.shell("rm d/a.jpg")
    lock.release()
    #expect(try run.waitForEnding().status == 2)
    #expect(sandbox.exists("d/a-copy.jpg"))
  }

  @Test func twoRunsDoNotTakeOneCopyEach() throws {
    try sandbox.shell("cp d/a.jpg d/a-copy.jpg")
    let runs = try ["copy", "!copy"].map { try queue("d", "--filter", "is:duplicate " + $0, "--trash") }
    lock.release()
    #expect(try runs.map { try $0.waitForEnding().status }.sorted() == [0, 2])
    #expect(["d/a.jpg", "d/a-copy.jpg"].count(where: sandbox.exists) == 1)
  }

  @Test(arguments: [["d/a.jpg"], ["d/a.jpg", "--filter", "rating=0"], ["d", "--limit", "1"]])
  func aFileThatHasTakenAChosenPathStays(choosing: [String]) throws {
    let run = try Child([Sandbox.binary, "--list", "--trash"] + choosing, in: sandbox)
    try lock.waitUntilQueued(run)
    try sandbox.shell("mv d/b.jpg d/a.jpg")
    lock.release()
    #expect(try run.waitForEnding().status == 2)
    #expect(sandbox.exists("d/a.jpg"))
  }

  @Test func aPhotoThatGetsStarsMeanwhileIsNotTrashed() throws {
    let run = try queue("d", "--trash")
    try sandbox.finish("d/b.jpg", "--mark", "rating=5")
    try sandbox.finish("d/c.jpg", "--mark", "rating=-1")
    lock.release()
    #expect(try run.waitForEnding().lines == ["d/a.jpg", "d/c.jpg"])
  }

  @Test func twoRunsDoNotTakeOneFileOfAPairEach() throws {
    try sandbox.card()
    let runs = try [("dng", "jpeg"), ("jpg", "raw")].map {
      try queue("card", "--filter", "a. ext:" + $0, "--pairs", $1, "--trash")
    }
    lock.release()
    #expect(try runs.map { try $0.waitForEnding().status }.sorted() == [0, 2])
    #expect(["card/a.jpg", "card/a.dng"].count(where: sandbox.exists) == 1)
  }

  @Test func theWaitCanBeStopped() throws {
    let run = try queue("d", "--trash")
    run.signal(SIGINT)
    #expect(try run.waitForEnding().status == 130)
    let terminal = try sandbox.open("d")
    terminal.type("Et")
    try terminal.expect("to the trash?")
    terminal.type("y")
    try terminal.expect("Waiting for another run")
    terminal.type("<Esc>")
    try terminal.expect("Nothing was done")
    #expect(try sandbox.names(in: "d").count == 3)
  }

  @Test func printingDoesNotWait() throws {
    #expect(try sandbox.list("rating=0", "d").lines == ["d/a.jpg", "d/b.jpg", "d/c.jpg"])
  }

  @Test(arguments: [": > card/a.jpg", "cp card/c.jpg card/a.jpg"])
  func aRawStaysIfItsJPEGIsSpoiltMeanwhile(change: String) throws {
    try sandbox.card()
    let run = try queue("card", "--filter", "*.dng", "--trash")
    try sandbox.shell(change)
    lock.release()
    #expect(try run.waitForEnding().errors.contains("no longer one of a pair"))
    #expect(sandbox.exists("card/a.dng"))
  }

  @Test func aPhotoThatLeavesTheOpenedAlbumStays() throws {
    lock.release()
    try sandbox.finish("d/a.jpg", "d/b.jpg", "--save-album", "bad")
    let again = try OperationsLock(in: sandbox)
    let run = try Child([Sandbox.binary, "--list", "--album", "bad", "--trash"], in: sandbox)
    try again.waitUntilQueued(run)
    try sandbox.finish("d/b.jpg", "--save-album", "bad")
    again.release()
    #expect(try run.waitForEnding().errors.contains("d/a.jpg is no longer in the album bad"))
    #expect(try sandbox.names(in: "d") == ["a.jpg", "c.jpg"])
  }
}
