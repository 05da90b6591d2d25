import Geometry
import Graphics
import Input
import Picker
import Scrolling
import TestSupport
import Testing

@testable import Pixels

@Suite struct ScrollingTests {
  /// A picker of random shape, for properties that must hold for all.
  static func randomRig(_ random: inout SeededRandom) -> Rig {
    let size = Size(width: .random(in: 20...160, using: &random), height: .random(in: 7...50, using: &random))
    let count = [1, 2, 7, 40, 333, 100_000].randomElement(using: &random) ?? 1
    let rig = Rig(count: count, isRead: false, size: size) {
      $0.view = [.grid, .grid, .list, .carousel].randomElement(using: &random) ?? .grid
      $0.layout = Bool.random(using: &random) ? .uniform : .justified
      $0.scroll = ScrollMode.allCases.randomElement(using: &random) ?? .free
      $0.margin = Bool.random(using: &random) ? nil : .random(in: 0...30, using: &random)
      $0.spacing = Bool.random(using: &random) ? nil : .random(in: 0...12, using: &random)
      $0.columns = Bool.random(using: &random) ? nil : .random(in: 1...20, using: &random)
    }
    if Bool.random(using: &random) { rig.use(.kitty) }
    rig.learnShapes()
    return rig
  }

  static let keys: [Key] =
    Direction.allCases.map(Key.arrow) + [.pageUp, .pageDown, .home, .end, "v", "s", "+", "-", "r", "i", "w"]

  @Test(arguments: 0..<150) func atRestTheFocusIsWholeAndThePlaceObeysTheBehaviour(seed: Int) {
    var random = SeededRandom(seed: seed)
    let rig = Self.randomRig(&random)
    for _ in 0..<30 {
      var isByKey = false
      switch Int.random(in: 0..<10, using: &random) {
      case 0:
        rig.resize(to: Size(width: .random(in: 20...160, using: &random), height: .random(in: 7...50, using: &random)))
      case 1, 2:
        rig.send(
          .mouse(MouseEvent(.wheel(Bool.random(using: &random) ? .down : .up), at: Point(x: 5, y: 3)), over: nil))
      default:
        rig.press(Self.keys.randomElement(using: &random) ?? .home)
        isByKey = true
      }
      if Bool.random(using: &random) { rig.learnShapes() }
      rig.wait(Bool.random(using: &random) ? 0.03 : 5)
      let scroller = rig.state.viewport.scroller
      let layout = scroller.layout
      let frame = layout.frame(of: rig.state.focus, at: scroller.target).rounded
      if scroller.mode != .free || (isByKey && !layout.wholeLines(at: scroller.target).isEmpty) {
        #expect(frame.intersection(layout.viewport) == frame)
      }
      if scroller.mode == .aligned {
        let first = layout.wholeLines(at: scroller.target).lowerBound
        #expect(Double(layout.start(ofLine: first) - layout.lines.margin) == scroller.target)
      }
      let step = scroller.mode == .paged ? layout.viewportLength : 1
      #expect(scroller.target.truncatingRemainder(dividingBy: Double(step)) == 0)
      #expect(scroller.target >= 0)
      // Late shapes may shorten the end, and the focus does not move for that.
      #expect(scroller.target <= scroller.maximumOffset || rig.state.viewport.isJustified)
      if scroller.mode == .paged {
        #expect(layout.visibleLines(at: scroller.target) == layout.wholeLines(at: scroller.target))
      }
    }
  }

  @Test(arguments: 0..<96) func aClickHitsThePictureThatIsDrawnThere(seed: Int) {
    var random = SeededRandom(seed: seed)
    let rig = Self.randomRig(&random)
    rig.type(String(repeating: "t", count: seed % 8))
    rig.press(.pageDown)
    rig.wait(Double(random.number(0, 0.2)))
    let (scene, viewport) = (rig.scene, rig.state.viewport.scroller.layout.viewport)
    let pictures = scene.frame.pictures.filter { $0.layer == .photo }.compactMap { picture in
      Homography(size: Size(width: 1, height: 1), box: picture.box, effect: picture.effect, pixel: .standardCell)
        .inverse.map { (photo: rig.photo(showing: picture.content), inverse: $0) }
    }
    // Only where the front picture fills the cell is there one right answer.
    let targets = (0..<150).compactMap { _ -> (point: Point, photo: Int)? in
      let point = Point(x: .random(in: viewport.columns, using: &random), y: .random(in: viewport.rows, using: &random))
      let corners = [(0, 0), (1, 0), (0, 1), (1, 1)].map { SIMD2(Double(point.x + $0), Double(point.y + $1)) }
      guard let front = pictures.last(where: { corners.map($0.inverse.apply).contains(where: Box.unit.contains) }),
        corners.map(front.inverse.apply).allSatisfy(Box.unit.contains), scene.frame.text[point.x, point.y].isClear
      else { return nil }
      return front.photo.map { (point, $0) }
    }
    #expect(targets.allSatisfy { scene.hotspot(at: $0.point) == .photo($0.photo) })
    guard let (point, photo) = targets.first else { return }
    rig.click(point.x, point.y)
    #expect(rig.selected == [photo])
  }

  @Test func aSpringKeepsItsVelocityWhenRetargeted() {
    var spring = Spring(at: 0)
    spring.retarget(10, at: 0)
    let before = (spring.value(at: 0.05), spring.velocity(at: 0.05))
    spring.retarget(20, at: 0.05)
    #expect(before.1 > 50)
    #expect(abs(spring.value(at: 0.05) - before.0) < 1e-9)
    #expect(abs(spring.velocity(at: 0.05) - before.1) < 1e-9)
    #expect(spring.value(at: 2) == 20)
  }

  @Test func aLongJumpIsAsQuickAsAPageAndWantsNothingBetween() {
    func duration(_ key: Key) -> Double {
      let rig = Rig(count: 100_000) { $0.scroll = .paged }
      rig.press(key)
      #expect((rig.scene.visible + rig.scene.ahead).allSatisfy { abs($0.photo - rig.state.focus) < 30 })
      while rig.state.viewport.scroller.isMoving(at: rig.now) { rig.wait(0.01) }
      return rig.now
    }
    #expect(duration(.end) <= duration(.pageDown))
  }

  @Test func aHeldKeyBuildsNoQueue() {
    let rig = Rig(count: 10_000)
    for _ in 0..<500 {
      rig.press(.arrow(.down))
      rig.wait(0.002)
    }
    #expect(rig.state.viewport.scroller.target - rig.state.viewport.scroller.offset(at: rig.now) <= 22)
    rig.wait(0.6)
    #expect(!rig.state.viewport.scroller.isMoving(at: rig.now))
  }

  @Test func freeScrollingCoastsAndSnapsToTheStart() {
    let rig = Rig(count: 500) { $0.scroll = .free }
    rig.mouse(.press, 10, 20)
    for y in [17, 14, 11] {
      rig.wait(0.02)
      rig.mouse(.drag, 10, y)
    }
    #expect(rig.state.viewport.scroller.target == 9)
    rig.mouse(.release, 10, 11)
    #expect(rig.state.viewport.scroller.target > 20)
    #expect(rig.selected.isEmpty)
    rig.wait()
    let back = Int(rig.state.viewport.scroller.target) - 4
    rig.mouse(.press, 10, 2)
    rig.mouse(.drag, 10, 2 + back)
    rig.wait(1)
    rig.mouse(.release, 10, 2 + back)
    #expect(rig.state.viewport.scroller.target == 0)
  }

  @Test func theWheelMovesTheFocusOnlyToKeepItInView() {
    let rig = Rig(count: 100)
    rig.press(.arrow(.down), .arrow(.right))
    rig.mouse(.wheel(.down), 5, 5)
    #expect(rig.state.focus == 4)
    rig.mouse(.wheel(.down), 5, 5)
    #expect(rig.state.focus == 7)
    #expect(rig.lines[23].hasPrefix(" 8/100"))
  }

  @Test(arguments: [(Transition.scale, 0.8, 1.0), (.shrink, 0, 1), (.fade, 1, 0)])
  func transitionsAtTheEdge(transition: Transition, scale: Double, opacity: Double) {
    for edge in [-1.0, 1] {
      let effect = transition.effect(at: TransitionPhase(value: edge, position: edge, axis: .vertical))
      #expect(abs(effect.scale - scale) < 1e-9)
      #expect(effect.opacity == opacity)
    }
    #expect(transition.effect(at: TransitionPhase(value: 0, position: 0.4, axis: .vertical)) == .identity)
  }

  @Test(arguments: Transition.allCases) func transitionsLeaveLayoutAndTheFocusAlone(transition: Transition) {
    let (plain, rig) = (Rig { $0.transitions.kinds = [.none] }, Rig { $0.transitions.kinds = [transition, .fade] })
    for each in [plain, rig] {
      each.press(.arrow(.down), .arrow(.down))
      each.wait()
    }
    #expect(Set(plain.scene.frame.pictures.map(\.box)).isSubset(of: rig.scene.frame.pictures.map(\.box)))
    #expect(rig.scene.frame.pictures.last?.effect == .identity)
    #expect(rig.scene.frame.pictures.contains { $0.effect.opacity < 1 })
  }

  @Test func edgeTimings() {
    func peekingScale(_ timing: EdgeTiming) -> Double {
      let rig = Rig { $0.transitions.trailing = timing }
      rig.wait()
      return rig.scene.frame.pictures.map(\.effect.scale).min() ?? 0
    }
    #expect(peekingScale(.identity) == 1)
    #expect(abs(peekingScale(.animated) - 0.8) < 1e-9)
    #expect((0.81...0.95).contains(peekingScale(.interactive)))
  }

  @Test(arguments: [
    (IndicatorMode.auto, [false, true, true, false]), (.visible, [true, true, true, true]),
    (.hidden, [false, false, true, false]), (.never, [false, false, false, false]),
  ])
  func indicatorModes(mode: IndicatorMode, expected: [Bool]) {
    let rig = Rig(count: 100) { $0.indicator = mode }
    let steps: [() -> Void] = [{}, { rig.press(.pageDown) }, { rig.mouse(.wheel(.down), 5, 5) }, { rig.wait() }]
    let seen = steps.map { step in
      step()
      return rig.lines.contains { $0.hasSuffix("┃") }
    }
    #expect(seen == expected)
  }
}

extension Box {
  fileprivate func contains(_ point: SIMD2<Double>) -> Bool {
    (x...maxX).contains(point.x) && (y...maxY).contains(point.y)
  }
}
