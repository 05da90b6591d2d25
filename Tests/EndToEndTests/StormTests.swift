import Foundation
import Geometry
import Pixels
import TestSupport
import Testing

/// Seeded storms of keys, mouse, resizes and signals, while files appear, change and vanish.
@Suite(.sideBySide) struct StormTests {
  /// More make a longer hunt.
  static let seeds = Int(ProcessInfo.processInfo.environment["PICKSEL_STORMS"] ?? "") ?? 3

  @Test(arguments: 0..<seeds) func nothingCrashesHangsOrLeaks(seed: Int) throws {
    var random = SeededRandom(seed: seed)
    func number(_ range: ClosedRange<Int>) -> Int { .random(in: range, using: &random) }
    let sandbox = try Sandbox()
    let files = (0..<6).map { index in
      var jpeg = CameraJPEG(
        Bitmaps.texture(seed: index / 2, 300 * (index + 1), 300), taken: "2024:06:01 10:00:0\(index)")
      jpeg.xmp = index == 5 ? xmp("GPano:ProjectionType='equirectangular'") : nil
      return jpeg.bytes
    }
    for index in 0..<40 { try sandbox.write("d/\(index).jpg", files[index % 6]) }
    // The keys that leave are unbound, so that the storm runs its course.
    let terminal = try sandbox.open(
      "d", "--bind", "enter:ignore", "--bind", "q:ignore", "--bind", "esc:ignore", "--sidecars", "always",
      kind: [.plain, .kitty, .sixel][seed % 3])
    let keys =
      "hjklllljjgG: \tVaA*vfc+-zFHPdrst035x69eiuU/oOpbBSLy?\u{C}".map(String.init) + [
        "<PgDn>", "<PgUp>", "<S-Right>", "<Enter>", "\u{1B}[200~é\n\u{1B}[201~",
      ]
    var memory: [Double] = []
    for step in 0..<700 {
      switch number(0...24) {
      case 0: terminal.resize(to: Size(width: number(1...110), height: number(1...36)))
      case 1: terminal.child.signal([SIGWINCH, SIGCONT][number(0...1)])
      case 2: try sandbox.write("d/\(number(0...45)).jpg", Array(files[number(0...5)].prefix(number(0...60_000))))
      case 3: unlink(sandbox.path("d/\(number(0...45)).jpg"))
      case 4: for worker in terminal.child.workers.prefix(number(0...8) == 0 ? 1 : 0) { kill(worker, SIGKILL) }
      case 5, 6, 7: terminal.type("\u{1B}[<\([0, 32, 64, 65, 4][number(0...4)]);\(number(1...120));\(number(2...40))M")
      case 8, 9, 10: terminal.type("\u{1B}\u{1B}[0n")
      default: terminal.type(keys[number(0...keys.count - 1)])
      }
      terminal.run(for: 0.004)
      terminal.screen.strings = []
      if step % 100 == 99 { memory.append(terminal.child.memory) }
      try #require(terminal.child.isRunning, "step \(step): \(String(describing: terminal.child.ending))")
    }
    let workers = terminal.child.children
    #expect(try terminal.finish("<C-c>").status == 130)
    #expect(terminal.isRestored)
    #expect(memory.allSatisfy { (1..<400).contains($0) })
    #expect(workers.count <= 16)
    try waitUntil("the workers are gone") { !workers.contains(where: Child.isAlive) }
  }
}
