import Geometry
import Model
import Photos
import Picker
import Pixels
import TestSupport
import Testing

/// The aids of a cull, on a burst of two, a single photo and another burst of two.
@Suite struct CullingTests {
  let rig = Rig(names: (0..<5).map { "\($0).jpg" }, isRead: false, size: Size(width: 120, height: 40)) {
    $0.rule.wantsStacks = true
  }

  init() {
    rig.learn(
      ["0:00", "0:01", "1:00", "2:00", "2:01"].enumerated().map { photo, time in
        var row = PhotoRow(photo, taken: "2024:06:01 10:0" + time, camera: "Z", bytes: 980_000 + 70_000 * photo)
        row.likeness = .known(Likeness(bits: 0))
        row.sharpness = .known(Double(10 - photo))
        return row
      })
    rig.compareFrames(as: FrameRelation(.same))
  }

  @Test func keepingGoesThroughASinglePhotoToTheNextBurst() {
    rig.type("cK")
    #expect(rig.state.comparison?.panes == [2])
    rig.type("K")
    #expect(rig.state.comparison?.panes == [3, 4])
    #expect((0..<5).filter { rig.marks(of: $0).isRejected } == [1])
  }

  @Test func comparedSizesShareAUnit() {
    rig.type("c")
    #expect(rig.text.contains(" 1 MB"))
    #expect(rig.text.contains(" 1.1 MB"))
    #expect(ByteCount.describe(8_100_001, beside: [8_100_002, 5000]) == "8100001 bytes")
    #expect(ByteCount.describe(5000, beside: [8_100_001, 8_100_002]) == "5000 bytes")
  }

  @Test func everyPhotoIsKeptRejectedOrUnseen() {
    rig.type("K")
    rig.wait()
    #expect(rig.lines[0].contains("1 kept · 1 rejected · 3 unseen"))
    rig.type("xl3")
    #expect(rig.lines[0].contains("3 kept · 2 rejected · 0 unseen"))
  }

  @Test func aClickZoomsToItsSpotAndBack() throws {
    func spot() throws -> SIMD2<Double> {
      let box = try #require(rig.state.focusedFraming).box(centre: rig.state.inspector.magnifier.aim)
      return SIMD2((40.5 - box.x) / box.width, (10.5 - box.y) / box.height)
    }
    rig.type("f")
    let before = try spot()
    rig.click(40, 10)
    #expect(rig.state.inspector.magnifier.zoom == 1)
    #expect(try abs(spot().x - before.x) + abs(spot().y - before.y) < 1e-6)
    rig.click(40, 10)
    #expect(rig.state.inspector.magnifier.zoom == nil)
    #expect(rig.selected == [])
  }

  @Test func theHistogramCountsEachChannelApart() {
    let bitmap = Bitmap(size: Size(width: 2, height: 1), fill: Color(red: 255, green: 130, blue: 0).pixel)
    #expect(bitmap.histograms(bins: 4) == [[0, 0, 0, 2], [0, 0, 2, 0], [2, 0, 0, 0]])
  }

  @Test func aFrameThatIsMostlyBlackIsNoSharper() {
    let whole = Bitmaps.scene(seed: 1, 1200, 800)
    var dark = whole
    dark.draw(Bitmaps.plain(0, 1200, 800), at: Point(x: 0, y: 0), clip: Rect(x: 0, y: 0, width: 1200, height: 688))
    #expect(dark.sharpness < 1.05 * whole.sharpness)
  }
}
