import Foundation
import Photos
import TestSupport
import Testing

/// A link that drops under an open screen.
@Suite(.sideBySide, .enabled(if: installed("ssh", "ssh-keygen", "python3"))) struct DroppedLinkTests {
  let here: Sandbox
  let nas: Server
  let terminal: PseudoTerminal

  init() throws {
    here = try Sandbox()
    nas = try Server(for: here)
    try nas.disk.photos("d/a.jpg", "d/b.jpg", "d/c.jpg")
    terminal = try here.open("nas:d", size: .init(width: 110, height: 24))
    try terminal.expect("c.jpg")
    try terminal.settle()
  }

  func drop() throws {
    try nas.setDown(true)
    try terminal.expect("The link to nas is down")
  }

  func restore() throws {
    try nas.setDown(false)
    try terminal.expect("The link is back")
  }

  @Test func theSelectionAndTheMarksOutlastIt() throws {
    terminal.type("2 ")
    try drop()
    terminal.type("l4 <Enter>")
    try terminal.expect("until the link is back")
    try nas.disk.photos("d/0.jpg")
    try restore()
    try terminal.wait("the marks") { try nas.disk.ratings("d").values.sorted() == [0, 0, 2, 4] }
    #expect(try terminal.finish("<Enter>").lines == ["nas:d/a.jpg", "nas:d/b.jpg"])
    #expect(try nas.disk.ratings("d/b.jpg") == ["d/b.jpg": 4])
  }

  @Test func aLinkThatFallsSilentCountsAsDropped() throws {
    try nas.setFrozen(true)
    terminal.type("5l ")
    try terminal.expect("1 selected")
    try terminal.expect("The link to nas is down")
    try nas.setFrozen(false)
    try terminal.wait("the mark") { try nas.disk.ratings("d/a.jpg") == ["d/a.jpg": 5] }
    try terminal.finish("qy")
    #expect(try nas.disk.history("d/a.jpg").count == 1)
  }

  @Test func aMarkFromBeforeTheDropCanStillBeUndone() throws {
    terminal.type("3")
    try terminal.wait("the mark") { try nas.disk.ratings("d/a.jpg") == ["d/a.jpg": 3] }
    try drop()
    try restore()
    try terminal.finish("uq")
    #expect(try nas.disk.ratings("d/a.jpg") == ["d/a.jpg": 0])
  }

  @Test func marksThatAreLeftBehindGoWithTheNextRunIfTheyStillApply() throws {
    try drop()
    terminal.type("5lxlx")
    try terminal.expect("3 to send")
    #expect(try terminal.finish("q").errors.contains("the marks of 3 photos are kept on this machine"))
    try nas.disk.shot("d/b.jpg")
    try nas.disk.finish("d/c.jpg", "--mark", "rating=4")
    try nas.setDown(false)
    let next = try here.finish("nas:d", "--filter", "rating=5 OR is:rejected")
    #expect(next.lines == ["nas:d/a.jpg"])
    #expect(
      next.errors.contains("no longer the same file") && next.errors.contains("have been changed meanwhile"),
      "\(next.errors)")
    #expect(try nas.disk.ratings("d") == ["d/a.jpg": 5, "d/b.jpg": 0, "d/c.jpg": 4])
    #expect(try here.finish("nas:d").errors.isEmpty)
  }

  @Test func theLaterOfTwoMarksWinsUnderAnyNameOfTheServer() throws {
    try nas.disk.finish("d/b.jpg", "--mark", "rating=3")
    try drop()
    try nas.disk.finish("d/a.jpg", "--mark", "rating=1")
    terminal.type("5l2")
    try terminal.expect("2 to send")
    try terminal.finish("q")
    try nas.disk.finish("d/b.jpg", "--mark", "rating=3")
    try nas.setDown(false)
    try here.finish(NSUserName() + "@nas:d")
    #expect(try nas.disk.ratings("d") == ["d/a.jpg": 5, "d/b.jpg": 3, "d/c.jpg": 0])
  }

  @Test func aSidecarThatIsEditedMeanwhileAndTheLaterOfTwoRunsWin() throws {
    try nas.disk.finish("d/b.jpg", "--mark", "rating=2", "--sidecars", "always")
    let second = try here.open("nas:d")
    try drop()
    try second.expect("is down")
    terminal.type("1l3")
    try terminal.expect("2 to send")
    second.type("5")
    try second.expect("1 to send")
    for run in [terminal, second] { try run.finish("q") }
    try nas.disk.write("d/b.jpg.xmp", xmp("xmp:Rating='4'"))
    try nas.setDown(false)
    #expect(try here.finish("nas:d").errors.contains("on nas: "))
    #expect(try nas.disk.ratings("d") == ["d/a.jpg": 5, "d/b.jpg": 4, "d/c.jpg": 0])
  }

  @Test func marksOutlastAKillWhileItIsDown() throws {
    try drop()
    terminal.type("5")
    try terminal.wait("the outbox") { try here.names(in: here.home).contains { $0.hasSuffix(".marks") } }
    terminal.child.signal(SIGKILL)
    try nas.setDown(false)
    #expect(try here.finish("nas:d", "--filter", "rating=5").lines == ["nas:d/a.jpg"])
  }

  @Test func reconnectingRepeatsNoOperation() throws {
    let lock = try OperationsLock(in: nas.disk)
    terminal.type("Et")
    try terminal.expect("to the trash?")
    terminal.type("y")
    try terminal.expect("aiting for another run")
    try drop()
    try restore()
    lock.release()
    terminal.run(for: 1)
    try terminal.expect("dropped before it had answered")
    try terminal.finish("qq")
    #expect(try nas.disk.names(in: "d") == ["a.jpg", "b.jpg", "c.jpg"])
  }

  @Test func aRefusedLoginWaitsForTheUser() throws {
    try nas.disk.shell("mv \(nas.userKey).pub key; touch \(nas.userKey).pub")
    nas.cut()
    try terminal.expect("Press Ctrl-L to log in")
    try nas.disk.shell("mv key \(nas.userKey).pub")
    terminal.type("4\u{C}")
    try terminal.wait("the mark") { try nas.disk.ratings("d/a.jpg") == ["d/a.jpg": 4] }
  }

  @Test func aLateMarkForAFileThatHasGoneReachesNoCopy() throws {
    try nas.disk.shell("mkdir e; cp d/a.jpg e")
    try nas.disk.finish("d/a.jpg", "--mark", "rating=2", "--sidecars", "never")
    try drop()
    try terminal.finish("5q")
    try nas.disk.shell("rm d/a.jpg")
    try nas.setDown(false)
    #expect(try here.finish("nas:d").errors.contains("was not given rating 5"))
    #expect(try nas.disk.ratings("e") == ["e/a.jpg": 2])
  }

  @Test func everyMarkThatIsDroppedOnReconnectingIsNamed() throws {
    let names = (1...7).map { "e/\($0).jpg" }
    for name in names { try nas.disk.shot(name) }
    let second = try here.open("nas:e", "--advance")
    try second.settle()
    try drop()
    try second.expect("is down")
    second.type("5555555")
    try second.expect("7 to send")
    try nas.disk.shell("rm e/*")
    try nas.setDown(false)
    try second.expect("on nas: ")
    let errors = try second.finish("q").errors
    #expect(names.filter { !errors.contains($0 + " was not given") } == [])
  }

  @Test func aLateMarkOutranksAnEarlierEditOfTheSidecar() throws {
    try nas.disk.finish("d/a.jpg", "--mark", "rating=2", "--sidecars", "always")
    try drop()
    try nas.disk.write("d/a.jpg.xmp", xmp("xmp:Rating='3'"))
    terminal.run(for: 0.5)
    try terminal.finish("5q")
    try nas.setDown(false)
    #expect(try here.finish("nas:d", "--filter", "rating=5").lines == ["nas:d/a.jpg"])
  }

  @Test func theDryRunOfAnUndoingNamesACopyThatWouldStay() throws {
    try here.finish("nas:d", "--move-to", "got")
    try here.finish("got/b.jpg", "--mark", "rating=4")
    #expect(try here.picksel("--undo", "--dry-run").errors.contains("b.jpg has been marked or edited since"))
  }
}
