import Foundation
import TestSupport
import Testing

/// A resumed selection means what it meant when it was made.
@Suite struct ResumedChoiceTests {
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
    try last.expect("Deselected 1 that is no extra")
    try last.finish("<Enter><Enter>")
    #expect(try sandbox.names(in: "d") == ["b.jpg"])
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
    #expect(ending.errors.contains("no longer rejected"))
  }
}
