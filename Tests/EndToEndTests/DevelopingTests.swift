import Foundation
import TestSupport
import Testing

/// A RAW at 100%.
@Suite(.sideBySide) struct DevelopingTests {
  /// Its preview is grey, and its sensor saw colours.
  func open(without library: String? = nil) throws -> PseudoTerminal {
    let sandbox = try Sandbox()
    sandbox.environment["PICKSEL_WITHOUT"] = library
    try sandbox.write("a.dng", dng(Bitmaps.corners(1200, 800), preview: Bitmaps.plain(0x808080, 600, 400)))
    let terminal = try sandbox.open("a.dng", "--view", "loupe", "--colors", "truecolor")
    try terminal.settle()
    return terminal
  }

  func showsRed(_ terminal: PseudoTerminal) -> Bool {
    terminal.screen.spots.contains { $0.background >> 16 & 255 > 150 + $0.background & 255 && $0.background >= 0 }
  }

  @Test(.enabled(if: installed("dcraw_emu"))) func theSensorsPixelsTakeThePlaceOfThePreview() throws {
    let terminal = try open()
    #expect(!showsRed(terminal))
    terminal.type("z")
    try terminal.expect("developed RAW, zoom 100%")
    try terminal.wait("the red corner") { showsRed(terminal) }
  }

  @Test func withoutLibRawThePreviewIsCalledWhatItIs() throws {
    let terminal = try open(without: "libraw")
    terminal.type("z")
    try terminal.expect("camera's preview, zoom 100%", "only the camera's preview")
  }
}
