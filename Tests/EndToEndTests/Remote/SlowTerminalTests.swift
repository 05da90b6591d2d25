import Foundation
import Geometry
import Photos
import Pixels
import TestSupport
import Testing

/// Under plain `ssh -t`, with a slow link between picksel and its terminal.
@Suite(.sideBySide) struct SlowTerminalTests {
  let sandbox: Sandbox

  init() throws {
    sandbox = try Sandbox()
    sandbox.environment["SSH_CONNECTION"] = "127.0.0.1 1 127.0.0.1 22"
    var random = SeededRandom(seed: 1)
    for (name, color) in [("red", 0xE02020), ("x", 0x20E020), ("y", 0x20E020), ("z-blue", UInt32(0x2020E0))] {
      try sandbox.write("d/\(name).jpg", CameraJPEG(Bitmaps.plain(color, 900, 600).withGrain(12, using: &random)).bytes)
    }
  }

  /// Goes from the first photo to the last, and returns as soon as the screen has that one's name.
  func jump(in kind: Emulator.Kind, noting note: (Emulator) -> Void = { _ in }) throws -> PseudoTerminal {
    let terminal = try sandbox.open(
      "d", "--view", "loupe", "--no-animation", size: Size(width: 120, height: 40), kind: kind)
    try terminal.settle(quiet: 1)
    note(terminal.screen)
    terminal.rate = 100_000
    terminal.type("G")
    try terminal.wait("its name") { terminal.screen.line(0).contains("z-blue") }
    return terminal
  }

  /// The images that kitty would be showing above the filmstrip.
  func placed(on screen: Emulator) -> Set<Substring> {
    screen.strings.reduce(into: []) { shown, string in
      let command = Bytes(string.bytes.prefix(80)).text
      guard let slot = command.firstMatch(of: /i=\d+,p=\d+/)?.output else { return }
      shown.remove(slot)
      if command.hasPrefix("_Ga=p") && string.cursor.y < 30 { shown.insert(slot) }
    }
  }

  @Test func noCellOfThePreviousPhotoLiesUnderTheNextName() throws {
    func redCells(_ screen: Emulator) -> Int {
      screen.spots.prefix(30 * screen.size.width).count {
        $0.background >> 16 > 0xB0 && $0.background & 0xFFFF < 0x5000
      }
    }
    let terminal = try jump(in: .plain) { #expect(redCells($0) > 1000) }
    #expect(redCells(terminal.screen) == 0)
  }

  @Test func kittyIsToldToRemoveThePreviousPhotoFirst() throws {
    var before: Set<Substring> = []
    let terminal = try jump(in: .kitty) { before = placed(on: $0) }
    #expect(!before.isEmpty)
    #expect(placed(on: terminal.screen).isDisjoint(with: before))
  }

  @Test func kittyGetsAQuickVersionFirst() throws {
    var count = 0
    let terminal = try jump(in: .kitty) { count = $0.strings.count }
    terminal.rate = nil
    try terminal.settle(quiet: 1)
    let widths = terminal.screen.strings.dropFirst(count).compactMap { command -> Int? in
      let text = Bytes(command.bytes.prefix(200)).text
      guard text.hasPrefix("_Ga=t"), let start = text.split(separator: ";").last?.prefix(32) else { return nil }
      return Data(base64Encoded: String(start)).map { Int($0[18]) << 8 | Int($0[19]) }
    }
    let full = try #require(widths.firstIndex { $0 > 600 })
    #expect(widths[..<full].contains { (100..<250).contains($0) })
  }
}
