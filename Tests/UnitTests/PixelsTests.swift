import Geometry
import Pixels
import TestSupport
import Testing

@Suite struct PixelsTests {
  @Test func shrinkingFineStripesGivesFlatGrey() {
    let stripes = Bitmap(size: Size(width: 1001, height: 30)) {
      for index in $0.indices { $0[index] = index % 1001 % 2 == 0 ? 0xFF00_0000 : 0xFFFF_FFFF }
    }
    #expect(
      stripes.resized(to: Size(width: 97, height: 3)).pixels.allSatisfy {
        Color(pixel: $0).isNear(Color(hex: 0x808080), within: 4)
      })
  }

  @Test(arguments: Orientation.allCases) func aPartOfTheStoredPictureTurnsIntoThePartAskedFor(orientation: Orientation)
  {
    let upright = Bitmaps.texture(seed: 1, 80, 40)
    let stored = Bitmaps.stored(upright, as: orientation)
    let part = Box(x: 0.125, y: 0.5, width: 0.25, height: 0.25)
    let cut = stored.cropped(to: orientation.storedPart(part).scaled(by: Extent(stored.size)).rounded)
    #expect(cut.turned(orientation) == upright.cropped(to: part.scaled(by: Extent(upright.size)).rounded))
  }

  @Test func placeholdersAreDistinctOpaqueAndTheSameAtAnySize() {
    let size = Size(width: 150, height: 100)
    let pictures = (1...20).map { Landscape(number: $0).draw(size: size, aspect: 1.5) }
    #expect(zip(pictures, pictures.dropFirst()).allSatisfy { $0.error(from: $1) > 300 })
    #expect(pictures.allSatisfy { $0.pixels.allSatisfy { $0 >> 24 == 255 } })
    #expect(
      Landscape(number: 5).draw(size: size.scaled(by: 4), aspect: 1.5).resized(to: size).error(from: pictures[4]) < 40)
  }

  @Test func halfATurnPutsAPictureUpsideDown() {
    let source = Bitmaps.corners(40, 20)
    var canvas = Bitmap(size: source.size)
    canvas.draw(
      source, in: Box(Rect(source.size)), effect: VisualEffect(rotation: .pi), clip: Rect(source.size),
      pixel: Extent(width: 1, height: 1))
    #expect(canvas.turned(.upsideDown).showsCorners)
  }

  @Test func lookingAroundKeepsVerticalsStraightAndWraps() {
    let view = Bitmaps.corners(400, 200).lookingAround(
      in: Sphere(), aim: SIMD2(1, 0.5), fieldOfView: 1.5, size: Size(width: 80, height: 60))
    #expect(view.turned(.mirrored).showsCorners)
  }

  @Test func aSharpSubjectOnASoftGroundBeatsAnEvenlySoftOrNoisyFrame() {
    let scene = Bitmaps.scene(seed: 4, 900, 600)
    func softened(by factor: Double) -> Bitmap {
      scene.resized(to: scene.size.scaled(by: 1 / factor)).resized(to: scene.size)
    }
    var portrait = softened(by: 12)
    portrait.draw(scene, at: Point(x: 0, y: 0), clip: Rect(x: 350, y: 200, width: 200, height: 220))
    var random = SeededRandom(seed: 1)
    var noisy = softened(by: 3)
    noisy.pixels = noisy.pixels.map { $0.mixed(with: Bool.random(using: &random) ? .max : 0xFF00_0000, by: 20) }
    #expect(portrait.sharpness > softened(by: 2).sharpness)
    #expect(portrait.sharpness > noisy.sharpness)
  }

  @Test(arguments: 0..<3) func aBurstLooksAlikeAndItsUnblurredFrameIsSharpest(seed: Int) {
    var maker = BurstMaker(seed: seed)
    let blurs = maker.blurs()
    let frames = blurs.map { [scene = Bitmaps.scene(seed: seed, 1200, 800)] in maker.frame(of: scene, $0) }
    #expect(frames.allSatisfy { ($0.perceptualHash ^ frames[0].perceptualHash).nonzeroBitCount <= 16 })
    #expect((Bitmaps.texture(seed: 99).perceptualHash ^ frames[0].perceptualHash).nonzeroBitCount > 20)
    let scores = frames.map(\.sharpness)
    #expect(scores.max().flatMap(scores.firstIndex) == blurs.firstIndex(of: .none))
  }

  @Test func overlaysMarkEdgesAndClipping() {
    var picture = Bitmaps.plain(0x808080, 30, 10)
    picture.draw(Bitmaps.plain(0xFFFFFF, 10, 10), at: Point(x: 0, y: 0), clip: Rect(picture.size))
    picture.draw(Bitmaps.plain(0, 10, 10), at: Point(x: 20, y: 0), clip: Rect(picture.size))
    let (clipped, peaked) = (
      picture.marked(peaking: false, clipping: true), picture.marked(peaking: true, clipping: false)
    )
    #expect(clipped.color(0.1, 0.5).green < 60)
    #expect(clipped.color(0.9, 0.5).blue == 255)
    #expect(clipped[15, 5] == picture[15, 5])
    #expect(Color(pixel: peaked[10, 5]).green == 255)
    #expect(Color(pixel: peaked[15, 5]).green < 128)
  }
}
