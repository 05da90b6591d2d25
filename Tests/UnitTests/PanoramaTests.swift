import Foundation
import Geometry
import Metadata
import Model
import Photos
import Picker
import Pixels
import TestSupport
import Testing

@Suite struct PanoramaTests {
  static let maker = SeriesMaker(Bitmaps.scene(seed: 1, 1200, 800))

  func loupe(_ size: Size, tags: String? = nil) throws -> Rig {
    var jpeg = CameraJPEG(Bitmaps.corners())
    jpeg.xmp = tags.map { xmp("GPano:ProjectionType='equirectangular' " + $0) }
    var header = try #require(Header(of: ByteView(jpeg.bytes)))
    header.storedSize = size
    var row = PhotoRow(0)
    row.header = .known(FactRecord(header, fingerprint: 1))
    let rig = Rig(names: ["a.jpg", "b.jpg"], isRead: false) { $0.view = .loupe }
    rig.learn([row, PhotoRow(1)])
    return rig
  }

  @Test(arguments: [
    (4000, 1800, false), (1800, 4000, false), (4000, 1632, false), (6000, 1200, true), (1200, 6000, true),
    (4000, 2000, true),
  ])
  func aPhonesShapeIsNoPanorama(width: Int, height: Int, isPanorama: Bool) throws {
    #expect(try loupe(Size(width: width, height: height)).state.photos.isPanorama(0).known == isPanorama)
  }

  @Test func aTallPanoramaPansUpAndDown() throws {
    let rig = try loupe(Size(width: 1200, height: 6000))
    rig.press(.arrow(.down))
    #expect(rig.state.focus == 0)
    #expect(rig.state.inspector.magnifier.aim.y > 0.5)
    rig.press(.arrow(.right))
    #expect(rig.state.focus == 1)
  }

  @Test func aSphereOpensWhereItsTagsSay() throws {
    let tags = """
      GPano:PoseHeadingDegrees='350' GPano:InitialViewHeadingDegrees='80' GPano:InitialViewPitchDegrees='45' \
      GPano:InitialHorizontalFOVDegrees='60'
      """
    let rig = try loupe(Size(width: 4000, height: 2000), tags: tags)
    #expect(abs(rig.state.inspector.magnifier.aim.x - 0.75) < 1e-6)
    #expect(abs(rig.state.inspector.magnifier.aim.y - 0.25) < 1e-6)
    #expect(abs(rig.state.inspector.magnifier.fieldOfView - .pi / 3) < 1e-6)
  }

  /// The picture is made by Google's definition of the pose: a ray of the picture, with z up and y ahead, is rolled
  /// about y and then pitched about x.
  @Test(arguments: [0.1, 0.5, 0.8]) func aTiltedSphereIsShownLevel(heading: Double) {
    var sphere = Sphere()
    sphere.pitch = 0.2
    sphere.roll = 0.5
    let picture = Bitmap(size: Size(width: 720, height: 360)) { pixels in
      for index in pixels.indices {
        let longitude = (Double(index % 720) - 359.5) * .pi / 360
        let latitude = (179.5 - Double(index / 720)) * .pi / 360
        let rolledUp = sin(latitude) * cos(sphere.roll) - cos(latitude) * sin(longitude) * sin(sphere.roll)
        let up = cos(latitude) * cos(longitude) * sin(sphere.pitch) + rolledUp * cos(sphere.pitch)
        pixels[index] = (up > 0 ? Color.white : .black).pixel
      }
    }
    let view = picture.lookingAround(
      in: sphere, aim: SIMD2(heading, 0.5), fieldOfView: 1.5, size: Size(width: 80, height: 60))
    #expect(view.cropped(to: Rect(x: 0, y: 0, width: 80, height: 29)).meanBrightness > 254)
    #expect(view.cropped(to: Rect(x: 0, y: 31, width: 80, height: 29)).meanBrightness < 1)
  }

  @Test func onlyAPictureOfASpheresShapeCanBeWrapped() throws {
    let rig = try loupe(Size(width: 4000, height: 2000))
    #expect(rig.state.focusedFraming?.sphere == nil)
    rig.press("P")
    #expect(rig.state.focusedFraming?.sphere != nil)
    rig.press("P", .pageDown, "P")
    #expect(rig.state.focusedFraming?.sphere == nil)
    #expect(rig.text.contains("twice as wide"))
  }

  @Test func aSweepOutOfOrderIsStitchedEvenly() throws {
    var frames = [0.5, -0.5, 0].map { Self.maker.view(right: $0) }
    frames[0].darken(by: 0.3)
    let stitched = try #require(Bitmap(stitching: frames))
    #expect((900...960).contains(stitched.width))
    #expect((290...320).contains(stitched.height))
    let ends = [0, stitched.width - 200].map {
      stitched.cropped(to: Rect(x: $0, y: 0, width: 200, height: 290)).meanBrightness
    }
    let truth = [(-0.5, 0), (0.5, 280)].map {
      Self.maker.view(right: $0).cropped(to: Rect(x: $1, y: 10, width: 200, height: 290)).meanBrightness
    }
    #expect(abs(ends[0] / ends[1] - truth[0] / truth[1]) < 0.05)
  }

  @Test func strangersAreNotStitched() {
    #expect(Bitmap(stitching: [Self.maker.view(), Bitmaps.scene(seed: 9, 480, 320)]) == nil)
  }

  @Test func aFusedBracketTakesEachHalfFromTheFrameThatExposesIt() throws {
    func frame(left: Double, right: Double) -> Bitmap {
      var frame = Self.maker.exposed(by: left)
      frame.draw(
        Self.maker.exposed(by: right), at: Point(x: 0, y: 0), clip: Rect(x: 240, y: 0, width: 240, height: 320))
      return frame
    }
    let fused = try #require(Bitmap(fusing: [frame(left: -6, right: 0), frame(left: 0, right: 6)]))
    for x in [20, 360] {
      let part = Rect(x: x, y: 0, width: 100, height: 320)
      #expect(abs(fused.cropped(to: part).meanBrightness - Self.maker.view().cropped(to: part).meanBrightness) < 40)
    }
  }
}
