import Foundation
import TestSupport
import Testing

/// What a newcomer tries first.
@Suite(.sideBySide) struct FirstMinutesTests {
  let sandbox: Sandbox

  init() throws {
    sandbox = try Sandbox()
    try sandbox.shot("p/Holiday 2019/a.jpg", seed: 1)
    try sandbox.shot("p/Home/b.jpg", seed: 2)
  }

  @Test(arguments: [("Holiday 2019", "p/Holiday 2019/a.jpg"), ("4 stars", "p/Home/b.jpg")])
  func enterTakesTheBestSuggestionWhenTheWordsMatchNothing(words: String, found: String) throws {
    try sandbox.finish("p/Home", "--mark", "rating=4")
    let terminal = try sandbox.open("-r", "p")
    terminal.type("/\(words)<Enter>")
    try terminal.expect("Showing ", "1/1")
    #expect(try terminal.finish("a<Enter>").lines == [found])
    #expect(try sandbox.list(words, "-r", "p").lines == [])
  }

  @Test func thisDayFindsEarlierYearsOnly() throws {
    // Four years earlier, even 29 February exists.
    for (name, offset) in [("then", "-4 years"), ("today", "now"), ("eve", "-4 years -1 day"), ("later", "+4 years")] {
      let day = try sandbox.shell("date -d '\(offset)' +%Y:%m:%d").lines[0]
      try sandbox.write("days/\(name).jpg", CameraJPEG(Bitmaps.corners(), taken: day + " 10:00:00").bytes)
    }
    #expect(try sandbox.list("is:this-day", "days").lines == ["days/then.jpg"])
    let terminal = try sandbox.open("days")
    #expect(try terminal.finish("<C-p>earlier years<Enter>a<Enter>").lines == ["days/then.jpg"])
  }

  @Test func theShortHelpFitsOneScreen() throws {
    let lines = try sandbox.picksel("-h").lines
    #expect(lines.count <= 40)
    #expect(lines.contains { $0.contains("--filter QUERY") })
    #expect(try sandbox.picksel("--help").lines.count > 100)
  }

  @Test func labellingSaysWhereTheLabelsWent() throws {
    let terminal = try sandbox.open("-r", "p", "--classes", "cat,dog")
    terminal.type("1")
    try terminal.expect("a.jpg: cat")
    let ending = try terminal.finish("<Enter><Enter>")
    #expect(ending.errors.contains("you labelled 1 photo"))
    #expect(ending.errors.contains("picksel --resume --list --rows"))
  }

  @Test func setsOfCopiesStandSideBySideWithTheSpaceThatTheyTake() throws {
    try sandbox.shell("cp -r p q")
    let terminal = try sandbox.open("-r", "p", "q", "--duplicates", "exact")
    try terminal.expect("in extras")
    try terminal.wait("two headings in one row") {
      (0..<terminal.screen.size.height).contains { terminal.screen.line($0).ranges(of: "2 copies").count == 2 }
    }
  }

  @Test func anotherProgramGetsTheNameAsOneArgument() throws {
    try sandbox.shot("odd/$(touch x) a.jpg")
    try sandbox.writeProgram("bin/xdg-open", "#!/bin/sh\nprintf '%s|' \"$@\" > opened\n")
    let command = ["/usr/bin/env", "PATH=" + sandbox.path("bin"), Sandbox.binary, "odd", "--bind", "o:open"]
    let terminal = try PseudoTerminal(command, in: sandbox)
    try terminal.expect("1/1")
    terminal.type("o")
    try terminal.wait("the program") { (try? sandbox.text("opened")) == "./odd/$(touch x) a.jpg|" }
    try sandbox.shell("rm bin/xdg-open")
    terminal.type("o")
    try terminal.expect("No program was found", "xdg-utils")
  }

  @Test func oneStarIsNotTakenForOneOrMore() throws {
    try sandbox.finish("p/Home", "--mark", "rating=4")
    try sandbox.finish("p/Holiday 2019", "--mark", "rating=1")
    #expect(try sandbox.open("-r", "p").finish("/1 star<Enter>a<Enter>").lines == ["p/Holiday 2019/a.jpg"])
  }

  @Test(arguments: [("m<C-p>3 stars<Enter>", 3), ("m/a<Esc>", 0)])
  func wordsThatAreTypedAfterTheKeyForManyAreNotTakenForKeys(keys: String, stars: Int) throws {
    let terminal = try sandbox.open("-r", "p")
    terminal.type(" l" + keys)
    try terminal.settle()
    #expect(try terminal.finish("<Enter>").lines == ["p/Holiday 2019/a.jpg"])
    #expect(try sandbox.ratings("-r", "p") == ["p/Holiday 2019/a.jpg": stars, "p/Home/b.jpg": 0])
  }

  @Test func aNoticeThatIsTooLongForTheStatusLineIsShownWhole() throws {
    let terminal = try sandbox.open("-r", "p")
    terminal.type("<Enter>")
    try terminal.expect("Nothing is selected. Press Space to select, or Enter again to leave.")
  }

  @Test func theWordsForOneStarNeverShowPhotosWithMore() throws {
    try sandbox.finish("p/Home", "--mark", "rating=4")
    let terminal = try sandbox.open("-r", "p")
    #expect(try terminal.finish("/1 star<Enter>a<Enter><Enter>").status == 1)
  }

  @Test(arguments: [("rotate r", "rotated right"), ("move", "Enter go on"), ("clear selection", "0 selected")])
  func thePaletteLeadsWithWhatIsMeant(words: String, result: String) throws {
    let terminal = try sandbox.open("-r", "p")
    terminal.type(" ")
    try terminal.expect("1 selected")
    terminal.type("<C-p>\(words)<Enter>")
    try terminal.expect(result)
  }

  @Test func refreshingDropsAFileThatHasGone() throws {
    let terminal = try sandbox.open("-r", "p")
    terminal.type("a")
    try terminal.expect("2 selected")
    try sandbox.shell("rm p/Home/b.jpg")
    terminal.type("\u{0C}")
    try terminal.expect("1/1", "1 selected")
  }
}
