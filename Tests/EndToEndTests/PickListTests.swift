import Foundation
import TestSupport
import Testing

/// A client's list of picks.
@Suite(.sideBySide) struct PickListTests {
  let sandbox: Sandbox

  init() throws {
    sandbox = try Sandbox()
    for (index, name) in ["DSC_0012", "DSC_0045", "DSC_0102", "DSC_1012", "DSC_0200", "IMG_0200"].enumerated() {
      try sandbox.shot("d/\(name).jpg", seed: index, second: index)
    }
    try sandbox.write("d/DSC_0045.dng", dng(Bitmaps.corners(8, 8), taken: "2024:06:01 10:00:01"))
  }

  static let picked = ["d/DSC_0012.jpg", "d/DSC_0045.jpg", "d/DSC_0045.dng", "d/DSC_0102.jpg"]

  @Test(arguments: [
    "\"DSC_0012, 0045, 0102.jpg\"", "dsc_0012.NEF,45,102", "\"200. DSC_0012, 2) 0045 and 0102\"", "\"12 45 #102.\"",
    "\"d/DSC_0012; 0045; 0102;\"",
  ])
  func namesAndNumbersFindTheirShots(list: String) throws {
    let ending = try sandbox.list("picks:" + list, "d")
    #expect(ending.lines == Self.picked)
    #expect(ending.errors == "")
  }

  @Test func aMissingNameIsToldAndRefusesANegation() throws {
    let ending = try sandbox.list("picks:12,99", "d")
    #expect(ending.lines == ["d/DSC_0012.jpg"])
    #expect(ending.errors.contains("no photo is called 99"))
    #expect(try sandbox.list("picks:\"My photo 12\"", "d").lines == [])
    #expect(try sandbox.list("!picks:12,99", "d").status == 2)
    for range in ["12 - 102", "12 -102", "12- 102", "DSC_0012 - DSC_0102", "12 ... 102"] {
      #expect(try sandbox.list("!picks:\"\(range)\"", "d").status == 2, "\(range)")
    }
    #expect(try sandbox.list("!picks:12,45,102,200", "d").lines == ["d/DSC_1012.jpg"])
  }

  @Test func anAmbiguousNameIsNeverGuessed() throws {
    let ending = try sandbox.list("picks:12,200", "d")
    #expect(ending.status == 2)
    #expect(ending.lines == [])
    #expect(ending.errors.contains("200 could be d/DSC_0200.jpg or d/IMG_0200.jpg"))
    #expect(try sandbox.list("picks:200 IMG*", "d").lines == ["d/IMG_0200.jpg"])
  }

  @Test func aPastedListSelectsWhatIsClear() throws {
    let terminal = try sandbox.open("d", "--bind", "Z:select-picks")
    terminal.type("Z")
    terminal.send(Array("\u{1B}[200~- DSC_0012\r\n- 0045\r\n0102.jpg\n0200\n0777\n\u{1B}[201~".utf8))
    terminal.type("<Enter>")
    try terminal.expect("Selected 3 photos", "0777", "0200 could be")
    terminal.type("<Enter>")
    #expect(try terminal.finish().lines == Self.picked)
  }
}
