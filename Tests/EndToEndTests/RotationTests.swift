import Foundation
import Geometry
import TestSupport
import Testing

/// A rotation is a mark, and is never written into the photo.
@Suite(.sideBySide) struct RotationTests {
  let sandbox: Sandbox
  /// It shows 600 wide and 400 high.
  let photo = CameraJPEG(
    Bitmaps.stored(Bitmaps.corners(600, 400), as: .clockwise), orientation: 6, taken: "2024:06:01 10:00:07")

  init() throws {
    sandbox = try Sandbox()
    try sandbox.write("p/a.jpg", photo.bytes)
  }

  func rotate(_ keys: String, sidecars: String = "existing") throws {
    let terminal = try sandbox.open("p", "--sidecars", sidecars, "--bind", "L:rotate-left", "--bind", "R:rotate-right")
    _ = try terminal.finish(keys + "q")
  }

  func width(of path: String = "p/a.jpg") throws -> Int? { try sandbox.facts(path)["width"] as? Int }

  @Test(arguments: [("R", 400), ("L", 400), ("RR", 600), ("RL", 600), ("Ru", 600), ("RRu", 400)])
  func theShapeFollowsTheMark(keys: String, width: Int) throws {
    try rotate(keys)
    #expect(try self.width() == width)
    #expect(try sandbox.list("is:portrait", "p").lines.count == (width == 400 ? 1 : 0))
    #expect(try sandbox.list("width=\(width)", "p").lines == ["p/a.jpg"])
    #expect(try sandbox.read("p/a.jpg") == photo.bytes)
  }

  @Test func theScreenShowsItAtOnceAndSaysSo() throws {
    let terminal = try sandbox.open("--columns", "2", "p")
    terminal.type("<C-p>rotate right<Enter>")
    try terminal.expect("a.jpg: rotated right. Press u to undo.")
    try terminal.wait("the first corner at the top right") {
      terminal.color(atX: 30, y: 4).isNear(Bitmaps.cornerColors[0], within: 40)
    }
  }

  @Test(arguments: [("R", 3), ("L", 1), ("RR", 8), ("RL", 6), ("Ru", 6)])
  func theSidecarGetsTheWholeOrientation(keys: String, orientation: Int) throws {
    try rotate(keys, sidecars: "always")
    #expect(try sandbox.text("p/a.jpg.xmp").contains("tiff:Orientation=\"\(orientation)\""))
  }

  @Test func anotherProgramsLaterTurnWins() throws {
    try rotate("R", sidecars: "always")
    try sandbox.shell("sed -i 's/Orientation=.3./Orientation=\"6\"/' p/a.jpg.xmp")
    #expect(try width() == 600)
  }

  @Test func turningTheFileItselfLiftsTheMark() throws {
    try rotate("R")
    var turned = photo
    turned.orientation = 3
    try sandbox.write("p/a.jpg", turned.bytes)
    #expect(try width() == 400)
    #expect(try sandbox.history("p/a.jpg").last?.contains("embedded") == true)
  }

  @Test(arguments: [
    "picksel --list p --export out", "picksel --list p --copy-to out; rm -r ~/.local", "cp -r p out; rm -r p",
  ])
  func itGoesWithThePicture(script: String) throws {
    try rotate("R")
    try sandbox.shell(script)
    #expect(try width(of: "out/a.jpg") == 400)
  }

  @Test func aTurnedCopyIsAnExtraOnlyOnceItsTurnHasBeenCarried() throws {
    try sandbox.shell("cp -r p q; picksel --list q --mark rating=4")
    try rotate("R")
    #expect(try sandbox.list("is:extra", "p", "q").lines == [])
    try sandbox.finish("p", "q", "--duplicates", "exact", "--carry-marks")
    #expect(try width(of: "q/a.jpg") == 400)
    #expect(try sandbox.list("is:extra", "p", "q").lines.count == 1)
  }
}
