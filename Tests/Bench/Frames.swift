import Geometry
import Graphics
import Host
import Picker
import Pixels
import Scrolling
import TestSupport

/// Processor time for the frames of a scroll at 200x50, from state to bytes.
func benchFrames() throws {
  for transition in Transition.allCases where transition != .none {
    let worst =
      try [ViewKind.grid, .list, .carousel].map { try frameCost(transition, view: $0, count: 1000) }.max() ?? 0
    Report.atMost("a frame of \(transition), in the slowest view", worst * 1000, transition == .scale ? 4 : 8, "ms")
  }
  let ratio = try frameCost(.scale, view: .grid, count: 1_000_000) / frameCost(.scale, view: .grid, count: 200)
  Report.atMost("a frame of 1,000,000 items against one of 200", ratio, 1.25, "times")
  let justified = try [200_000, 200].map { count in
    median(try scrollFrames(.quadrants, count: count) { $0.layout = .justified }.map(\.seconds))
  }
  Report.within(1.25, "a justified frame of 200,000 photos", justified[0], of: "one of 200", justified[1])
  try benchRenderers()
}

/// The real binary's processor time for a page turn in 256 colours, between pages of coloured noise, so that nearly
/// every cell changes and needs its own pair of colours.
private func benchRenderers() throws {
  let sandbox = try Sandbox()
  var random = SeededRandom(seed: 1)
  for index in 0..<32 {
    let noise = Bitmap(size: Size(width: 60, height: 40)) { pixels in
      for index in pixels.indices { pixels[index] = Color(pixel: Pixel(random.next() >> 40)).pixel }
    }
    try sandbox.write("d/\(index).jpg", CameraJPEG(noise.resized(to: Size(width: 600, height: 400))).bytes)
  }
  var changed = 0
  let costs = try ["direct", "curses"].map { renderer in
    let options =
      "--renderer \(renderer) --colors 256 --no-animation --scroll paged --columns 4 --spacing 0 --margin 0 d"
    let terminal = try PseudoTerminal(
      [Sandbox.binary] + options.split(separator: " ").map(String.init), in: sandbox, size: largeScreen)
    try terminal.settle()
    _ = try keyAnswers(terminal, ["<PgDn>", "<PgUp>"], count: 4, pause: 0.5)
    let before = (time: terminal.child.processorTime, changes: terminal.screen.changes)
    _ = try keyAnswers(terminal, ["<PgDn>", "<PgUp>"], count: 100, pause: 0.1)
    changed = (terminal.screen.changes - before.changes) / 100
    return (terminal.child.processorTime - before.time) * 10
  }
  let what = "a frame through ncurses, \(changed) cells changing (direct: \(Report.rounded(costs[0])) ms)"
  Report.atMost(what, costs[1], 16, "ms")
}

private func frameCost(_ transition: Transition, view: ViewKind, count: Int) throws -> Double {
  median(
    try scrollFrames(.quadrants, count: count) {
      $0.view = view
      $0.transitions.kinds = [transition]
    }.map(\.seconds)
  )
}

/// Scrolls down and up twice, and measures the second time, when the pictures are loaded.
func scrollFrames(_ graphics: GraphicsMode, count: Int, _ configure: (inout Settings) -> Void) throws -> [(
  seconds: Double, bytes: Int
)] {
  let rig = Rig(count: count, size: largeScreen, configure)
  rig.use(graphics)
  let screen = Screen(size: largeScreen, profile: rig.profile)
  var frames: [(seconds: Double, bytes: Int)] = []
  for step in 0..<8 {
    rig.press(step % 4 < 2 ? .pageDown : .pageUp)
    while rig.state.viewport.scroller.isMoving(at: rig.now) {
      let start = Clock.processorTime
      screen.show(rig.scene.frame)
      let bytes = screen.drain().count
      rig.wait(1.0 / 60)
      if step >= 4 { frames.append((Clock.processorTime - start, bytes)) }
    }
  }
  guard frames.count >= 8, frames.count(where: { $0.bytes > 0 }) > frames.count / 2 else {
    throw TestFailure("nothing scrolled")
  }
  return frames
}

/// The real binary on a pseudo-terminal.
func benchKeys() throws {
  let sandbox = try Sandbox()
  var terminal = try sandbox.open("--placeholders", "1000", "--no-animation", "--indicator", "never", size: largeScreen)
  try terminal.settle()
  let moves = try keyAnswers(terminal, ["<Right>", "<Left>"])
  Report.atMost("key to last byte with no animation, moving the focus", median(moves.map(\.seconds)) * 1000, 6, "ms")
  Report.atMost("bytes for a move of the focus", (moves.map(\.bytes).max() ?? 0) / 1000, 10, "KB")
  Report.atMost(
    "key to last byte with no animation, turning a page",
    median(try keyAnswers(terminal, ["<PgDn>", "<PgUp>"]).map(\.seconds)) * 1000, 6,
    "ms")
  try terminal.settle(quiet: 1.5)
  let before = (terminal.byteCount, terminal.child.processorTime)
  terminal.run(for: 2)
  Report.atMost("output in two idle seconds", Double(terminal.byteCount - before.0), 0, "bytes")
  Report.atMost("processor time in two idle seconds", (terminal.child.processorTime - before.1) * 1000, 0, "ms")

  terminal = try sandbox.open("--placeholders", "1000", size: largeScreen)
  for (what, keys) in [("moving the focus", ["<Right>", "<Left>"]), ("turning a page", ["<PgDn>", "<PgUp>"])] {
    let times = try (0..<40).map { index in
      try terminal.settle(quiet: 0.05)
      return try terminal.latency(of: keys[index % 2]) { $0.prefix(10) }
    }
    Report.atMost("key to status line with animation, \(what)", median(times) * 1000, 6, "ms")
  }

  terminal = try PseudoTerminal(
    [Sandbox.binary, "--placeholders", "5000", "--columns", "8"], in: sandbox, size: largeScreen)
  terminal.rate = 100_000
  try terminal.settle()
  var position = 1
  let lags = try (0..<5).map { _ in
    for _ in 0..<40 {
      terminal.run(for: 1.0 / 30)
      terminal.type("<Down>")
      position += 8
    }
    return try seconds { try terminal.wait("the position") { terminal.screen.statusLine.hasPrefix(" \(position)/") } }
  }
  Report.atMost("status line after a held key at 100 KB/s, worst of 5", (lags.max() ?? 0) * 1000, 300, "ms")
}

/// Presses the keys in turn, and times each until the screen stops changing.
func keyAnswers(_ terminal: PseudoTerminal, _ keys: [String], count: Int = 40, pause: Double = 0.08) throws -> [(
  seconds: Double, bytes: Double
)] {
  try (0..<count).map { index in
    let before = (time: Clock.now, bytes: terminal.byteCount)
    terminal.type(keys[index % keys.count])
    terminal.run(for: pause)
    try terminal.wait("an answer to \(keys[index % keys.count])", timeout: 2) { terminal.lastChange > before.time }
    return (terminal.lastChange - before.time, Double(terminal.byteCount - before.bytes))
  }
}
