import Codecs
import Foundation
import Geometry
import Photos
import Pixels
import TestSupport
import Testing

// The shapes of clips, and files that need new libraries or that none can decode.
extension DecodingTests {
  @Test(.enabled(if: installed("ffmpeg")), arguments: ["a.avi", "a.dv", "a.mov"])
  func widescreenTapeIsWideAndDated(name: String) throws {
    try sandbox.write("in.png", PNG.encode(Bitmaps.corners(720, 480)))
    try sandbox.shell(
      """
      made="-metadata creation_time=2004-06-01T19:30:05Z"
      ffmpeg -v error -i in.png -r 30000/1001 -aspect 16:9 -pix_fmt yuv411p $made tape.dv
      ffmpeg -v error -i tape.dv -c copy $made stated-\(name)
      LC_ALL=C sed 's/vprp/JUNK/; s/pasp/free/' stated-\(name) > \(name)
      """)
    let result = Decoded(sandbox.path(name))
    #expect(result.size == Size(width: 853, height: 480))
    #expect(result.picture.showsCorners)
    if name != "a.mov" { #expect(result.taken == "2004-06-01T19:30:05") }
  }

  @Test(.enabled(if: installed("ffmpeg")), arguments: ["a.avi", "a.mp4", "a.mkv"])
  func widePixelsThatOnlyTheFramesDeclareAreMadeSquare(name: String) throws {
    let result = try cornersClip(name, "-c:v libx264 -vf setsar=0 -bsf:v h264_metadata=sample_aspect_ratio=4/3")
    #expect(result.size == Size(width: 160, height: 80))
  }

  @Test(.enabled(if: installed("ffmpeg")), arguments: ["a.mts", "a.mkv"])
  func aTurnInTheFramesIsApplied(name: String) throws {
    try sandbox.write("in.png", PNG.encode(Bitmaps.stored(Bitmaps.corners(), as: .anticlockwise)))
    try sandbox.shell(
      """
      ffmpeg -v error -loop 1 -i in.png -t 1 -pix_fmt yuv420p -c:v libx264 \
        -bsf:v h264_metadata=display_orientation=insert:rotate=90 \(name)
      """)
    let result = Decoded(sandbox.path(name))
    #expect(result.size == Size(width: 120, height: 80))
    #expect(result.picture.showsCorners)
  }

  @Test(.enabled(if: installed("ffmpeg", "mkvpropedit")), arguments: [(0, Orientation.mirrored), (90, .transposed)])
  func aMirroredMatroskaIsShownAsItAsks(roll: Int, orientation: Orientation) throws {
    try sandbox.write("in.png", PNG.encode(Bitmaps.stored(Bitmaps.corners(), as: orientation)))
    try sandbox.shell(
      """
      ffmpeg -v error -i in.png -pix_fmt yuv420p a.mkv
      mkvpropedit -q a.mkv -e track:v1 -s projection-pose-yaw=180 -s projection-pose-roll=\(roll)
      """)
    #expect(Decoded(sandbox.path("a.mkv")).picture.showsCorners)
  }

  @Test(.enabled(if: installed("ffmpeg")), arguments: ["a.avi", "a.mts"])
  func anInterlacedPosterShowsOneMoment(name: String) throws {
    // The bright half is on the left in one field, and on the right in the other.
    try sandbox.shell(
      """
      ffmpeg -v error -f lavfi -i "color=s=128x96:d=1,geq=lum='if(eq(mod(Y,2),gte(X,64)),235,16)':cb=128:cr=128" \
        -pix_fmt yuv420p -c:v mpeg2video -q:v 1 -flags +ildct \(name)
      """)
    let picture = Decoded(sandbox.path(name)).picture
    #expect(picture.color(0.25, 0.5).isNear(Color(hex: 0xFFFFFF)))
    #expect(picture.color(0.75, 0.5).isNear(Color(hex: 0)))
  }

  func dngInJPEGXL(preview: Bytes?) -> Bytes {
    func directory(_ data: Bytes, kind: Int) -> [Int: TIFFWriter.Value] {
      [
        0x100: .long(120), 0x101: .long(80), 0x103: .short(52546), 0x106: .short(kind), 0x111: .pointer(data),
        0x117: .long(data.count),
      ]
    }
    var main = preview.map { directory($0, kind: 2) } ?? [:]
    main[0x14A] = .directory(directory([0], kind: 34892))
    main[0x110] = .text("Sensor")
    main[0xC612] = .bytes([1, 7, 0, 0])
    return TIFFWriter(main).bytes
  }

  @Test(.enabled(if: installed("vips", "dcraw_emu"))) func aDNGShowsItsPreviewInJPEGXLOrSaysWhatItLacks() throws {
    try sandbox.write("in.png", PNG.encode(Bitmaps.corners()))
    try sandbox.shell("vips copy in.png in.jxl")
    #expect(try decode(dngInJPEGXL(preview: sandbox.read("in.jxl")), as: "a.dng").picture.showsCorners)
    #expect(
      try decode(dngInJPEGXL(preview: nil), as: "b.dng").failure
        == "its sensor data is in JPEG XL, which the installed LibRaw cannot decode")
  }

  @Test(.enabled(if: installed("vips"))) func aHEIFInAnotherCodingSaysWhich() throws {
    try sandbox.write("in.png", PNG.encode(Bitmaps.corners()))
    try sandbox.shell("vips copy in.png a.avif; LC_ALL=C sed 's/av01/vvc1/' a.avif > b.heic")
    #expect(Decoded(sandbox.path("b.heic")).failure == "this HEIF holds VVC, which the installed libheif cannot decode")
    try sandbox.shell("mkdir d; mv a.avif d/a.avifs")
    #expect(try sandbox.finish("d").lines == ["d/a.avifs"])
  }
}
