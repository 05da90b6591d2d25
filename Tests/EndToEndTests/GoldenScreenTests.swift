import Foundation
import Geometry
import TestSupport
import Testing

/// Every view and sheet of the real binary, cell for cell, against the text in `Tests/Fixtures/screens`.
/// `PICKSEL_RECORD_SCREENS=1` writes those files instead.
@Suite(.sideBySide) struct GoldenScreenTests {
  struct Case: Sendable, CustomTestStringConvertible {
    let name: String
    var options: [String] = []
    var keys = ""

    var testDescription: String { name }
  }

  static let cases = [
    Case(name: "grid", keys: "l l"),
    Case(name: "grid-by-date", options: ["--sort", "taken"]),
    Case(name: "justified", keys: "w"),
    Case(name: "list", options: ["--view", "list"], keys: "j "),
    Case(name: "carousel", options: ["--view", "carousel"], keys: "l"),
    Case(name: "loupe", keys: "lf"),
    Case(name: "loupe-zoomed", keys: "fz++"),
    Case(name: "compare", keys: "c"),
    Case(name: "details", keys: "i"),
    Case(name: "stacks", options: ["--stack"]),
    Case(name: "panoramas", keys: "p"),
    Case(name: "no-match", options: ["--filter", "zebra"]),
    Case(name: "help", keys: "?"),
    Case(name: "help-all", keys: "??"),
    Case(name: "palette", keys: "<C-p>zoom"),
    Case(name: "sort", keys: "o"),
    Case(name: "cancel", keys: " q"),
    Case(name: "jump", keys: ":3"),
    Case(name: "filter", keys: "/rating>=4"),
    Case(name: "filter-mistake", keys: "/is:"),
    Case(name: "suggestions", keys: "/nik"),
    Case(name: "search", keys: "\\dog"),
    Case(name: "model-offer", keys: "M"),
    Case(name: "folders", keys: "D"),
    Case(name: "edit", keys: "e"),
    Case(name: "many", keys: " l m"),
    Case(name: "edit-many", keys: " l me"),
    Case(name: "tags", keys: "Tsea, "),
    Case(name: "finish", keys: " Eeweb"),
    Case(name: "finish-confirm", keys: " l Et"),
    Case(name: "album-name", keys: " SBest"),
    Case(name: "albums", keys: "L"),
    Case(name: "table", options: table + ["--group", "@label", "--header", "Worst first"]),
    Case(name: "table-classes", options: table + ["--classes", "@label,emu"], keys: "i13"),
    Case(
      name: "table-list", options: table + ["--classes", "@label", "--view", "list", "--caption", "{@score:.0%}"],
      keys: "2"),
    Case(
      name: "class-chooser", options: ["--classes", "ant,bee,cat,cow,dog,eel,elk,emu,fox,owl,pig,bobcat"], keys: "Cca"),
  ]
  static let table = ["--table", "shoot/scores.csv", "--sort", "@score"]
  static let sizes = [Size(width: 80, height: 24), Size(width: 150, height: 44)]

  @Test(arguments: cases, sizes) func theScreenIsAsRecorded(screen: Case, size: Size) throws {
    let sandbox = try Self.shoot()
    let command =
      [Sandbox.binary, "--no-animation", "--indicator", "never"] + screen.options
      + (screen.options.contains("--table") ? [] : ["shoot"])
    let terminal = try PseudoTerminal(command, in: sandbox, size: size)
    try terminal.settle()
    terminal.type(screen.keys)
    let file = "\(Sandbox.project)/Tests/Fixtures/screens/\(screen.name).\(size.width)x\(size.height).txt"
    if ProcessInfo.processInfo.environment["PICKSEL_RECORD_SCREENS"] != nil {
      try terminal.settle(quiet: 2)
      try sandbox.write(file, terminal.screen.drawing)
    }
    let expected = try sandbox.text(file)
    try? terminal.wait("the recorded screen", timeout: 15) { terminal.screen.drawing == expected }
    #expect(terminal.screen.drawing == expected, "\n\(terminal.screen.drawing)")
  }

  /// Photos of one colour each: rated, titled, rejected, paired, a burst of two, a panorama, and an empty file.
  private static func shoot() throws -> Sandbox {
    let sandbox = try Sandbox()
    let photos: [(color: UInt32, width: Int, taken: String)] = [
      (0xC02020, 900, "01 10:00:00"), (0x20C020, 900, "02 09:30:00"), (0x2020C0, 400, "01 12:00:00"),
      (0xC0C020, 900, "02 11:00:00"), (0xC0C020, 900, "02 11:00:01"), (0x20C0C0, 2400, "03 18:00:00"),
      (0xC020C0, 900, "03 19:00:00"),
    ]
    for (index, photo) in photos.enumerated() {
      let bitmap = Bitmaps.plain(photo.color, photo.width, 600)
      try sandbox.write(
        "shoot/IMG_\(index + 1).jpg", CameraJPEG(bitmap, taken: "2024:06:" + photo.taken, model: "NIKON Z 6").bytes)
    }
    try sandbox.write(
      "shoot/IMG_2.dng", dng(Bitmaps.corners(8, 8), taken: "2024:06:" + photos[1].taken, camera: ("NIKON", "Z 6")))
    try sandbox.write("shoot/IMG_8.jpg", "")
    let scores = ["0.91", "0.0123456", "", "0.5", "0.25", "0.75", "1"].enumerated().map {
      "IMG_\($0 + 1).jpg,\($0 < 4 ? "cat" : "dog"),\($1)\n"
    }
    try sandbox.write("shoot/scores.csv", "file,label,score\n" + scores.joined())
    let texts = "<dc:title>Harbour</dc:title><dc:description>From the pier</dc:description>"
    try sandbox.write("shoot/IMG_1.xmp", xmp("xmp:Rating='4' xmp:Label='Green'", texts))
    try sandbox.write("shoot/IMG_2.xmp", xmp("xmp:Rating='5'"))
    try sandbox.write("shoot/IMG_3.xmp", xmp("xmp:Rating='-1'"))
    try sandbox.picksel("--list", "--save-album", "Keepers", "shoot/IMG_1.jpg", "shoot/IMG_4.jpg")
    return sandbox
  }
}

extension Emulator {
  /// The screen as text. A blank cell of a strong colour is that colour's initial, so that photos show.
  fileprivate var drawing: String {
    (0..<size.height).map { y in
      let isBar = y == 0 || y == size.height - 1
      let cells = zip(line(y), 0...).map { glyph, x in
        glyph == " " && !isBar ? Self.initial(of: self[x, y].background) : glyph
      }
      return String(cells.reversed().drop { $0 == " " }.reversed()) + "\n"
    }.joined()
  }

  private static func initial(of color: Int) -> Character {
    let bright = [16, 8, 0].map { color >= 0 && color >> $0 & 255 > 0x70 }
    let initials: [[Bool]: Character] = [
      [true, false, false]: "r", [false, true, false]: "g", [false, false, true]: "b", [true, true, false]: "y",
      [false, true, true]: "c", [true, false, true]: "m",
    ]
    return initials[bright] ?? " "
  }
}
