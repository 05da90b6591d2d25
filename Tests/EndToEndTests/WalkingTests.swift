import Foundation
import Geometry
import TestSupport
import Testing

/// Subfolders are tiles that the user can walk into.
@Suite(.sideBySide) struct WalkingTests {
  let sandbox: Sandbox

  init() throws {
    sandbox = try Sandbox()
    for (seed, name) in ["p/2019/a", "p/2019/b", "p/2019/June/c", "p/Holiday/d"].enumerated() {
      try sandbox.shot(name + ".jpg", seed: seed, second: 10 * seed)
    }
  }

  @Test func aFolderOfFoldersOpensWithCoversAndCounts() throws {
    try sandbox.write("p/Holiday/cover.jpg", CameraJPEG(Bitmaps.corners(600, 400)).bytes)
    let terminal = try sandbox.open("p", "--columns", "2")
    try terminal.expect("2019/", "3 photos", "Holiday/", "2 photos", "folder 1/2")
    try terminal.wait("the cover") { terminal.color(atX: 47, y: 5).isNear(Bitmaps.cornerColors[0], within: 40) }
  }

  @Test(arguments: [[], ["--view", "list"], ["--view", "carousel"], ["--layout", "justified"], ["--sort", "taken"]])
  func theSelectionIsCarriedFromFolderToFolder(options: [String]) throws {
    let terminal = try PseudoTerminal([Sandbox.binary, "p"] + options, in: sandbox)
    try terminal.expect("folder 1/2")
    // Each key is typed ahead, and must wait for its folder.
    terminal.type("<Enter> h<Enter>aq")
    try terminal.expect("p/2019", "folder 1/1", "2 selected")
    terminal.type("ql<Enter> \u{7F}")
    try terminal.expect("folder 2/2", "3 selected", "Ctrl-D")
    #expect(try terminal.finish("<C-d>").lines == ["p/2019/a.jpg", "p/2019/June/c.jpg", "p/Holiday/d.jpg"])
  }

  @Test func theFirstFocusIsStillTheFirstPhoto() throws {
    #expect(try sandbox.open("p/2019").finish(" <Enter>").lines == ["p/2019/a.jpg"])
    #expect(try sandbox.open("p/2019").finish("a<Enter>").lines == ["p/2019/a.jpg", "p/2019/b.jpg"])
  }

  @Test func selectingAllTakesOnlyTheOpenFolder() throws {
    let terminal = try sandbox.open("p/2019")
    #expect(try terminal.finish("h<Enter>qGa<Enter>").lines == ["p/2019/a.jpg", "p/2019/b.jpg"])
  }

  @Test func listingAndRecursionHaveNoFolders() throws {
    #expect(try sandbox.picksel("--list", "p").status == 1)
    let terminal = try sandbox.open("-r", "p")
    try terminal.expect("1/4")
    #expect(!terminal.screen.text.contains("Holiday/ "))
    #expect(try terminal.finish("h <Enter>").lines == ["p/2019/a.jpg"])
  }

  @Test func wordsFindAFolderAndEndWhenItOpens() throws {
    let terminal = try PseudoTerminal([Sandbox.binary, "p"], in: sandbox)
    try terminal.expect("folder 1/2")
    #expect(try terminal.finish("/holi<Enter><Enter>a<Enter>").lines == ["p/Holiday/d.jpg"])
  }

  @Test func aDoubleClickOpensAFolder() throws {
    let terminal = try PseudoTerminal([Sandbox.binary, "p", "--columns", "2"], in: sandbox)
    try terminal.expect("Holiday/")
    terminal.click(x: 50, y: 6)
    terminal.click(x: 50, y: 6)
    try terminal.expect("p/Holiday", "d.jpg")
  }

  @Test func aFolderThatCannotBeReadSaysWhy() throws {
    // Even root cannot read a folder that has gone.
    for number in 1...30 { try sandbox.shell("mkdir p/x\(number)") }
    let terminal = try PseudoTerminal([Sandbox.binary, "p"], in: sandbox)
    try terminal.expect("3 photos")
    try sandbox.shell("rmdir p/x30")
    terminal.type("G")
    try terminal.expect("Cannot be read", "no photos")
    terminal.type("<Enter>")
    try terminal.expect("Cannot open p/x30", "folder 32/32")
  }

  @Test func theWorkingFolderGivesPlainIDs() throws {
    let terminal = try PseudoTerminal([Sandbox.binary, "."], in: sandbox)
    try terminal.expect("folder 1/1")
    let printed = try terminal.finish("<Enter>q<Enter>l<Enter>a<Enter>").lines
    #expect(printed == (try sandbox.list("d.jpg", "-r", ".").lines))
  }

  @Test func enterOpensTheOnlyTileThatAFilterLeaves() throws {
    let terminal = try sandbox.open("p/2019")
    terminal.type(" /rating=5<Enter>")
    try terminal.expect("folder 1/1")
    terminal.type("<Enter>")
    try terminal.expect("p/2019/June", "1 selected")
  }

  @Test func theSelectionOfEveryFolderCanBeReviewed() throws {
    let terminal = try sandbox.open("p/2019")
    terminal.type(" h<Enter> q/is:selected<Enter>")
    try terminal.expect("a.jpg", "c.jpg", "2 selected")
    terminal.type("/\u{15}<Enter>E")
    terminal.type("t<Enter>")
    try terminal.expect("1 is selected but not shown: p/2019/June/c.jpg")
  }

  @Test func aMarkOnAFolderSaysWhyItDoesNothing() throws {
    let terminal = try sandbox.open("p/2019")
    terminal.type(" h3")
    try terminal.expect("this is a folder")
  }

  @Test func undoingAMoveLeavesNoTileAtTheDestination() throws {
    let terminal = try sandbox.open("p/2019")
    terminal.type("Emp/2019/June<Enter>")
    try terminal.expect("Move a.jpg to")
    terminal.type("y")
    try terminal.expect("Moved 1 photo", "2 photos")
    terminal.type("h<Enter>")
    try terminal.expect("1/2", "a.jpg", "c.jpg")
    terminal.type("u")
    try terminal.expect("1/1")
  }
}
