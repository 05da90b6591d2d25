import Geometry
import Graphics
import Input
import Photos
import Picker
import Pixels
import Scrolling
import TestSupport
import Testing

@testable import Views

@Suite struct DrawingTests {
  func shown(_ rig: Rig) -> Emulator {
    let screen = Screen(size: rig.state.display.size, profile: rig.profile)
    var emulator = Emulator(size: screen.size)
    screen.show(rig.scene.frame)
    emulator.feed(screen.drain())
    return emulator
  }

  @Test(arguments: [(Corners.square, "┏"), (.rounded(radius: 8), "╭")])
  func selectionDrawsInTheGapAndShiftsNothing(corners: Corners, symbol: String) {
    let rig = Rig { $0.corners = corners }
    let before = shown(rig)
    rig.type(" ")
    rig.wait()
    let after = shown(rig)
    let tile = rig.state.viewport.scroller.layout.frame(of: 0, at: 0).rounded
    let frame = Rect(x: tile.x - 1, y: tile.y - 1, width: tile.width + 2, height: tile.height + 1)
    #expect(Cell(glyph: after[frame.x, frame.y].glyph).text == symbol)
    #expect(after[frame.x, frame.y].foreground == 0xFF3B30)
    #expect(after.line(frame.maxY - 3).contains("✓"))
    for y in 1..<23 {
      #expect((0..<80).allSatisfy { frame.contains(Point(x: $0, y: y)) || before[$0, y] == after[$0, y] })
    }
  }

  @Test func theMaskIsFifteenPercentBlack() {
    var frame = Frame(size: Size(width: 20, height: 8))
    var picture = Picture(
      SharedBitmap(Bitmaps.plain(0xC8C8C8)), in: Box(Rect(frame.text.size)), clip: Rect(frame.text.size))
    SelectionStyle(settings: Settings(), accent: .white).apply(to: &picture.style)
    frame.pictures = [picture]
    let screen = Screen(size: frame.text.size, profile: DisplayProfile(graphics: .quadrants, colors: .truecolor))
    screen.show(frame)
    #expect(Color(pixel: screen.grid[5, 3].background).isNear(Color(hex: 0xAAAAAA), within: 1))
  }

  @Test(arguments: 0..<24) func aDiffedScreenEqualsAFullRedraw(seed: Int) {
    var random = SeededRandom(seed: seed)
    let size = Size(width: .random(in: 30...100, using: &random), height: .random(in: 10...30, using: &random))
    let rig = Rig(names: (0..<60).map { ["写真\($0).jpg", "e\u{301}\($0).jpg", "plain\($0).jpg"][$0 % 3] }, size: size) {
      $0.transitions.kinds = [Transition.allCases[seed % 8]]
    }
    let modes: [GraphicsMode] = [.quadrants, .halves, .sextants, .ascii, .blocks, .octants]
    rig.use(modes[seed % 6], colors: ColorDepth.allCases[seed % 5])
    let screen = Screen(size: size, profile: rig.profile)
    screen.savesBytes = seed % 3 == 0
    var emulator = Emulator(size: size)
    for _ in 0..<15 {
      rig.press((ScrollingTests.keys + [.space, "?", "3", "f"]).randomElement(using: &random) ?? .space)
      rig.wait(0.05)
      screen.show(rig.scene.frame)
      guard Bool.random(using: &random) else {
        emulator.feed(screen.nextChunk(limit: 500) ?? [])
        continue
      }
      emulator.feed(screen.drain(limit: 700))
      #expect(emulator.spots == shown(rig).spots)
    }
  }

  @Test func aSlowLinkGetsTheStatusFirstAndTheTerminalsOwnScrolling() {
    let rig = Rig(count: 100, size: Size(width: 120, height: 50)) {
      $0.isAnimated = false
      $0.transitions.kinds = [.none]
    }
    let screen = Screen(size: rig.state.display.size, profile: rig.profile)
    var emulator = Emulator(size: screen.size)
    screen.savesBytes = true
    screen.show(rig.scene.frame)
    let whole = screen.drain()
    emulator.feed(whole)
    while rig.state.viewport.scroller.target == 0 { rig.type("j") }
    screen.show(rig.scene.frame)
    emulator.feed(screen.nextChunk(limit: 60) ?? [])
    #expect(emulator.statusLine.hasPrefix(" \(rig.state.focus + 1)/"))
    #expect(emulator.scrolls == 1)
    #expect(screen.drain().count < whole.count / 2)
  }

  @Test func eachColourDepthKeepsToItself() {
    for depth in ColorDepth.allCases {
      let rig = Rig()
      rig.use(depth == .none ? .ascii : .quadrants, colors: depth)
      rig.type(" l")
      rig.wait()
      let emulator = shown(rig)
      let colors = Set(emulator.spots.flatMap { [$0.foreground, $0.background] }).subtracting([-1])
      let allowed = depth == .truecolor ? 0..<1 << 24 : Emulator.indexed..<Emulator.indexed + depth.count
      #expect(colors.allSatisfy(allowed.contains))
      #expect(colors.count >= min(7, allowed.count))
      if depth == .none {
        #expect(emulator.text.allSatisfy { $0.isASCII })
        #expect(emulator.spots.contains { $0.isReversed })
        #expect(emulator.text.contains("+---"))
      }
    }
  }

  @Test func noStyleHasMoreNumbersThanMltermReads() {
    let rig = Rig()
    rig.type(" ")
    let screen = Screen(size: rig.state.display.size, profile: rig.profile)
    screen.show(rig.scene.frame)
    let styles = screen.drain().text.matches(of: /\u{1B}\[([0-9;]*)m/).map { $0.1.split(separator: ";").count }
    #expect(styles.max() == 10)
  }

  @Test func theBlanksBesideABlockAreWipedWhenItGoes() {
    var frame = Frame(size: Size(width: 9, height: 1))
    let screen = Screen(size: frame.text.size, profile: DisplayProfile(graphics: .blocks, colors: .truecolor))
    frame.text[4, 0] = Cell(glyph: 0x2584)
    screen.show(frame)
    _ = screen.drain()
    screen.show(Frame(size: frame.text.size))
    #expect(screen.drain().text == "\u{1B}[1;4H   ")
  }

  @Test func namesCannotActOnTheTerminalOrBreakTheLayout() {
    let rig = Rig(names: [
      "\u{1B}]0;x\u{7}\u{9B}2J\u{202E}.jpg", String(repeating: "猫", count: 40), "a\u{301}\u{302}\u{303}b👩‍👧",
    ])
    let emulator = shown(rig)
    #expect(emulator.strings.isEmpty)
    #expect(emulator.text.contains("�]0;x��2J�.jpg"))
    #expect((0..<24).allSatisfy { emulator.line($0).columns == 80 })
  }

  @Test(arguments: [("▀", 0b0011), ("▌", 0b0101), ("▘", 0b0001), ("▚", 0b1001)])
  func theFitterFindsEachSplit(name: String, mask: Int) {
    let (one, other) = (Color(hex: 0xFF0000), Color(hex: 0x0000FF))
    var frame = Frame(size: Size(width: 1, height: 1))
    let bitmap = Bitmap(size: Size(width: 2, height: 2)) {
      for index in 0..<4 { $0[index] = (mask >> index & 1 == 1 ? one : other).pixel }
    }
    frame.pictures = [Picture(SharedBitmap(bitmap), in: .unit, clip: Rect(frame.text.size))]
    let screen = Screen(size: frame.text.size, profile: DisplayProfile(graphics: .quadrants, colors: .truecolor))
    screen.show(frame)
    let cell = screen.grid[0, 0]
    let opposite = ["▀": "▄", "▌": "▐", "▘": "▟", "▚": "▞"][name]
    #expect(cell.text == (cell.foreground == one.pixel ? name : opposite))
    #expect(Set([cell.foreground, cell.background]) == [one.pixel, other.pixel])
  }

  @Test func layoutLinesUpGuidesAndSharesRoomByPriority() {
    var canvas = Canvas(size: Size(width: 14, height: 4))
    let view = Column {
      for (label, value) in [("a", "1"), ("long", "2")] {
        Row(spacing: 1) {
          Text(label)
          Text(value).guided
        }
      }
      Row(spacing: 1) {
        Text("squeezed away")
        Spacer()
        Text("kept").priority(1)
      }
    }
    canvas.place(view.padding(x: 1).overlay(Text("*"), .bottom), in: Rect(canvas.frame.text.size))
    #expect(canvas.frame.text.lines == ["    a 1       ", " long 2       ", " squee*… kept ", "              "])
  }

  @Test(arguments: [(RatingStyle.stars, "★★☆☆☆"), (.emoji, "😕"), (.number, "2/5")])
  func ratingStyles(style: RatingStyle, text: String) {
    let rig = Rig { $0.ratingStyle = style }
    rig.type("2")
    #expect(rig.text.contains(text))
  }

  @Test func anIdleSceneAsksForNoMoreFrames() {
    let rig = Rig()
    rig.press(.space, .pageDown)
    #expect(rig.scene.nextChange == rig.now)
    rig.wait()
    #expect(rig.scene.nextChange == nil)
    #expect(!rig.scene.frame.isMoving)
  }

  @Test func helpShowsTheKeysInForce() {
    let rig = Rig(size: Size(width: 130, height: 40)) { $0.keymap.bind(.control("t"), to: .action(.toggle)) }
    rig.type("??")
    #expect(rig.text.contains("Space Ctrl-T select"))
    for entry in ActionEntry.groups.flatMap(\.entries) {
      #expect(rig.text.contains(entry.summary) == entry.actions.contains { !$0.keys.isEmpty }, "\(entry.summary)")
    }
  }
}
