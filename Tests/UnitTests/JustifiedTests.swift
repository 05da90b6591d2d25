import Geometry
import Graphics
import Input
import Model
import Photos
import Picker
import Pixels
import Scrolling
import TestSupport
import Testing

/// The properties that all scrolling has are in `ScrollingTests`, for these rows too.
@Suite struct JustifiedTests {
  func rig(count: Int = 5000, seed: Int) -> Rig {
    var random = SeededRandom(seed: seed)
    let size = Size(width: .random(in: 60...200, using: &random), height: .random(in: 20...50, using: &random))
    let rig = Rig(count: count, isRead: false, size: size) {
      $0.layout = .justified
      $0.scroll = ScrollMode.allCases[seed % 3]
    }
    if seed % 2 == 1 { rig.use(.kitty) }
    return rig
  }

  func settled(_ rig: Rig) -> Rig {
    for _ in 0..<3 { rig.learnShapes() }
    rig.wait()
    return rig
  }

  func frame(of position: Int, in rig: Rig) -> Box {
    rig.state.viewport.scroller.layout.frame(of: position, at: rig.state.viewport.scroller.target)
  }

  @Test(arguments: 0..<24) func rowsFillTheWidthWithWholePhotos(seed: Int) {
    let rig = settled(rig(seed: seed))
    if seed % 4 > 1 { rig.press(.end, .pageUp) }
    _ = settled(rig)
    let layout = rig.state.viewport.scroller.layout
    for line in layout.visibleLines(at: rig.state.viewport.scroller.target) where line < layout.lineCount - 1 {
      let frames = layout.positions(inLines: line..<line + 1).map { frame(of: $0, in: rig) }
      #expect(frames.first?.x == Double(layout.lanes.margin))
      #expect(abs((frames.last?.maxX ?? 0) - Double(layout.viewport.width - layout.lanes.margin)) < 0.01)
      #expect(zip(frames, frames.dropFirst()).allSatisfy { abs($1.x - $0.maxX - 2) < 0.01 && $0.height == $1.height })
    }
    let photos = rig.scene.frame.pictures.filter { $0.layer == .photo }
    #expect(!photos.isEmpty)
    for picture in photos {
      let stretch = picture.box.extent.aspect / 2 / Extent(picture.content.bitmap.size).aspect
      #expect(picture.part == .unit)
      #expect(abs(stretch - 1) < (seed % 2 == 1 ? 0.02 : 0.6 / picture.box.height + 1.1 / picture.box.width))
    }
    #expect(rig.scene.visible.allSatisfy { $0.request.fit == .contain })
  }

  @Test(arguments: 0..<60) func lateShapesDoNotMoveTheFocusedPhoto(seed: Int) {
    var random = SeededRandom(seed: seed)
    let rig = rig(seed: seed)
    let keys = Direction.allCases.map(Key.arrow) + [.arrow(.down), .pageDown, .pageUp, .end, .home]
    for _ in 0..<12 {
      for _ in 0..<3 { rig.press(keys.randomElement(using: &random) ?? .end) }
      rig.wait()
      let before = frame(of: rig.state.focus, in: rig)
      let near = (rig.state.focus - 60...rig.state.focus + 60).filter {
        (0..<5000).contains($0) && Bool.random(using: &random)
      }
      rig.learn(near.map { PhotoRow($0, size: Rig.shape(of: $0)) })
      let after = frame(of: rig.state.focus, in: rig)
      #expect(after.x == before.x)
      #expect(after.enclosing.y == before.enclosing.y)
      #expect(!rig.state.viewport.scroller.isMoving(at: rig.now))
    }
  }

  @Test(arguments: 0..<12) func upAndDownGoToTheNearestTile(seed: Int) {
    let rig = settled(rig(seed: seed))
    for key in [Key.arrow(.right), .arrow(.down), .arrow(.down), .arrow(.right), .arrow(.up), .arrow(.down)] {
      let (layout, start) = (rig.state.viewport.scroller.layout, rig.state.focus)
      rig.press(key)
      guard key != .arrow(.right) else { continue }
      let line = layout.line(of: start) + (key == .arrow(.up) ? -1 : 1)
      func distance(_ position: Int) -> Double {
        abs(layout.frame(of: position, at: 0).midX - layout.frame(of: start, at: 0).midX)
      }
      #expect(layout.line(of: rig.state.focus) == line)
      #expect(distance(rig.state.focus) == layout.positions(inLines: line..<line + 1).map(distance).min())
    }
  }

  @Test(arguments: [0, 1, 2, 3, 4, 5, 16, 31, 33, 35], [Key.pageDown, .pageUp]) func pagingShowsEveryPhotoWhole(
    seed: Int, key: Key
  ) {
    let rig = settled(rig(count: 400, seed: seed))
    if key == .pageUp { rig.press(.end) }
    var seen: Set<Int> = []
    for _ in 0..<400 where seen.count < 400 {
      rig.learnShapes()
      rig.wait()
      let layout = rig.state.viewport.scroller.layout
      seen.formUnion(layout.positions(inLines: layout.wholeLines(at: rig.state.viewport.scroller.target)))
      rig.press(key)
    }
    #expect(seen.count == 400)
  }

  @Test func onlyWhatIsNearIsAskedFor() {
    let rig = rig(count: 200_000, seed: 0)
    rig.press(.end)
    #expect((rig.scene.visible + rig.scene.ahead).allSatisfy { $0.photo > 199_800 })
    #expect(
      !rig.library.requests.contains { if case .fetchForAll(let sources) = $0 { !sources.isEmpty } else { false } })
  }

  @Test func eachDayBeginsARowAndAHiddenPhotoLeavesNoHole() {
    let rig = Rig(names: (0..<30).map { "\($0).jpg" }, size: Size(width: 150, height: 44)) {
      $0.layout = .justified
      $0.rule.sort = .taken
      $0.queryText = "!is:rejected"
    }
    rig.learn((0..<30).map { PhotoRow($0, size: Rig.shape(of: $0), taken: "2024:06:0\($0 / 7 + 1) 10:00:00") })
    rig.wait()
    rig.type("lx")
    rig.wait()
    let layout = rig.state.viewport.scroller.layout
    #expect(rig.state.viewport.headings.starts == [0, 6, 13, 20, 27])
    #expect(
      rig.state.viewport.headings.starts.allSatisfy { layout.frame(of: $0, at: 0).x == Double(layout.lanes.margin) })
    let slot = layout.frame(of: 1, at: 0)
    #expect(abs(slot.width / 2 / (slot.height - 1) / Extent(Rig.shape(of: 2)).aspect - 1) < 0.15)
  }

  @Test func theKeyKeepsTheFocusAndTheSelection() {
    let rig = settled(Rig(count: 300, isRead: false))
    rig.type("jjjl w")
    #expect(rig.state.viewport.isJustified)
    #expect(rig.state.focus == 10)
    rig.type("w")
    #expect(!rig.state.viewport.isJustified)
    #expect(rig.selected == [10])
  }

  @Test(arguments: [(80, 24), (150, 44), (200, 24), (60, 50), (100, 14)], 1...12)
  func uniformTilesKeepAPhotosShape(size: (Int, Int), columns: Int) {
    let rig = Rig(size: Size(width: size.0, height: size.1)) { $0.columns = columns }
    let tile = frame(of: 0, in: rig)
    #expect((1.0...1.7).contains(tile.width / 2 / (tile.height - 1)))
  }

  @Test func theCropFavoursTheTopOfAPortrait() {
    let request = BitmapRequest(box: Size(width: 300, height: 200), fit: .fill)
    let (portrait, wide) = (
      request.part(of: Size(width: 200, height: 300)), request.part(of: Size(width: 400, height: 300))
    )
    #expect(portrait.y < 0.12)
    #expect(abs(wide.midY - 0.5) < 1e-9)
  }
}
