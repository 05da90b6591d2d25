import Codecs
import Foundation
import Geometry
import Metadata
import Photos
import Pixels
import TestSupport
import Testing

// Clips, the photos that hold one, and graphics.
extension DecodingTests {
  /// Two seconds of `Bitmaps.corners`, of which the first is black.
  func cornersClip(_ name: String, _ options: String) throws -> Decoded {
    try sandbox.write("in.png", PNG.encode(Bitmaps.corners()))
    try sandbox.shell(
      """
      ffmpeg -v error -y -loop 1 -i in.png -f lavfi -i sine -t 2 -vf fade=in:st=1:d=0.04 -pix_fmt yuv420p \(options) \(name)
      """)
    return Decoded(sandbox.path(name))
  }

  @Test(
    .enabled(if: installed("ffmpeg")),
    arguments: [
      ("a.mov", ""), ("a.mp4", "-c:v libx265 -x265-params log-level=none"),
      ("a.mp4", "-movflags frag_keyframe+empty_moov"),
      ("a.mts", "-c:v libx264 -c:a ac3 -g 12 -flags +ildct -mpegts_m2ts_mode 1"), ("a.m2t", ""),
      ("a.mts", "-c:v libx264 -sc_threshold 0"),
      ("a.avi", "-c:v mjpeg -strict -1"),
      ("a.avi", "-c:v mpeg4 -bf 2"), ("a.mkv", ""), ("a.webm", "-deadline realtime"),
      ("a.webm", "-deadline realtime -live 1"), ("a.mpg", "-q:v 2 -g 1 -packetsize 512"),
      ("a.vob", "-q:v 2 -g 1 -packetsize 512"), ("a.wmv", "-q:v 2"),
      ("a.flv", "-q:v 2"), ("a.ogv", "-q:v 9 -g 1"), ("a.mxf", "-q:v 2 -ar 48000"),
    ])
  func everyContainerGivesItsFactsAndAPosterThatIsNotBlack(name: String, options: String) throws {
    let result = try cornersClip(name, options)
    #expect(result.failure == nil)
    #expect(result.record.problem == nil)
    #expect(result.record.kind == .video)
    #expect(result.size == Size(width: 120, height: 80))
    #expect(abs((result.record[.duration].number ?? 0) - 2) < 0.15)
    #expect(result.picture.showsCorners)
  }

  @Test(.enabled(if: installed("ffmpeg", "exiftool")), arguments: [Orientation.clockwise, .upsideDown, .anticlockwise])
  func aTurnedClipIsUpright(orientation: Orientation) throws {
    try sandbox.write("in.png", PNG.encode(Bitmaps.stored(Bitmaps.corners(), as: orientation)))
    let degrees = [Orientation.clockwise: 90, .upsideDown: 180][orientation] ?? 270
    try sandbox.shell("ffmpeg -v error -i in.png -pix_fmt yuv420p a.mov && exiftool -q -Rotation=\(degrees) a.mov")
    let result = Decoded(sandbox.path("a.mov"))
    #expect(result.size == Size(width: 120, height: 80))
    #expect(result.picture.showsCorners)
  }

  @Test(.enabled(if: installed("ffmpeg")), arguments: ["a.mp4", "a.mkv", "a.mts"])
  func widePixelsAreMadeSquare(name: String) throws {
    let result = try cornersClip(name, "-c:v libx264 -aspect 2")
    #expect(result.size == Size(width: 160, height: 80))
    #expect(result.picture.size == Size(width: 60, height: 30))
  }

  @Test(.enabled(if: installed("ffmpeg"))) func aClipOfHighRangeIsToneMapped() throws {
    try sandbox.write("in.png", PNG.encode(Bitmaps.plain(Self.highRangeReds[1].signal)))
    try sandbox.shell(
      """
      ffmpeg -v error -i in.png -vf scale=out_color_matrix=bt2020,format=yuv420p10 -colorspace bt2020nc \
        -color_primaries bt2020 -color_trc arib-std-b67 a.mov
      """)
    #expect(middle(of: "a.mov").isNear(Color(hex: 0xC82828), within: 16))
  }

  @Test(
    .enabled(if: installed("ffmpeg")),
    arguments: [("a.mp4", ""), ("a.mp4", "-g 5"), ("a.mts", "-c:v libx264 -g 30"), ("a.mkv", ""), ("a.avi", "-q:v 2")])
  func theStripRunsThroughTheClip(name: String, options: String) throws {
    try sandbox.rampClip(name, seconds: 4, options: options)
    for frame in [0, 1, 7, 8, 15] {
      let brightness = Decoded(sandbox.path(name), frame: frame).picture.meanBrightness
      #expect(abs(brightness - 255 * FrameStrip.place(of: frame)) < 14, "frame \(frame)")
    }
  }

  @Test(.enabled(if: installed("ffmpeg"))) func aBadClipSaysWhy() throws {
    try sandbox.rampClip("late.mp4", seconds: 8, options: "-g 10")
    try sandbox.rampClip("early.mp4", seconds: 8, options: "-c:v mjpeg -strict -1 -movflags faststart")
    let (late, early) = (try sandbox.read("late.mp4"), try sandbox.read("early.mp4"))
    let noIndex = try decode(Bytes(late.prefix(900)), as: "a.mp4")
    #expect(noIndex.failure == "the clip is cut short")
    #expect(noIndex.record.problem == "the clip is cut short")
    try sandbox.rampClip("dated.mp4", options: "-movflags faststart -metadata creation_time=2024-06-01T12:00:00Z")
    let halfIndex = try decode(Bytes(try sandbox.read("dated.mp4").prefix(700)), as: "b.mp4")
    #expect(halfIndex.failure == "the clip is cut short")
    #expect(halfIndex.taken == nil)
    let half = try decode(Bytes(early.prefix(early.count / 2)), as: "half.mp4")
    #expect(half.record.problem == "the clip is cut short")
    #expect(half.picture.meanBrightness > 20)
    #expect(Decoded(sandbox.path("half.mp4"), frame: 15).failure == "cannot decode: the clip has no frame there")
    for name in ["s.mp4", "s.mkv", "s.avi", "s.mts"] {
      try sandbox.shell("ffmpeg -v error -f lavfi -i sine -t 1 \(name)")
      #expect(Decoded(sandbox.path(name)).failure == "the clip has sound, but no picture", "\(name)")
      #expect(Decoded(sandbox.path(name)).record.problem == "the clip has sound, but no picture", "\(name)")
    }
    #expect(try decode(try sandbox.read("s.mp4"), as: "memo.m4a").failure == "not a picture")
    #expect(try decode([0, 0, 0, 0xBA], as: "a.r3d").failure == "picksel cannot show this kind of video")
    #expect(try decode(Bytes("ffconcat version 1.0\nfile late.mp4\n"), as: "list.mp4").failure == "not a picture")
  }

  @Test func camerasAreNamedAndDatedAsEachWritesThem() throws {
    func facts(_ bytes: Bytes) throws -> [String?] {
      let header = try #require(Header(of: ByteView(bytes), named: Bytes("a.mov")))
      return [header.camera, header.taken?.iso, header.taken?.zoneName, header.taken?.source.rawValue]
    }
    let apple = Clips.movie(
      utc: 1_717_243_200, keys: ["model": "iPhone X", "make": "Apple", "creationdate": "2019-02-12T15:27:12+0800"])
    #expect(try facts(apple) == ["Apple iPhone X", "2019-02-12T15:27:12", "+08:00", "video"])
    #expect(try facts(Clips.movie(utc: 1_717_243_200)) == [nil, "2024-06-01T12:00:00", "UTC", "container"])
    let edited = Clips.movie(utc: 1_717_243_200, userData: box("date", Bytes("2024-06-01T19:00:00+0900")))
    #expect(try facts(edited) == [nil, "2024-06-01T19:00:00", "+09:00", "video"])
    #expect(try facts(Clips.movie()) == [nil, nil, nil, nil])
    let still = CameraJPEG(Bitmaps.corners(), taken: "2024:06:01 10:00:07", model: "Canon EOS R5").bytes
    let canon = Clips.movie(utc: 1_717_243_200, userData: box("CNTH", box("CNDA", still)))
    #expect(try facts(canon) == ["Canon EOS R5", "2024-06-01T10:00:07", nil, "exif"])
    func tag(_ number: Int, _ text: String) -> Bytes {
      [big(number, 4), big(2, 2), big(text.count + 1, 2), Bytes(text + "\0")].flatMap { $0 }
    }
    let tags = tag(1, "NIKON CORPORATION") + tag(2, "NIKON Z 6") + tag(0x12, "2024:06:01 10:00:07")
    let nikon = Clips.movie(userData: box("NCDT", box("NCTG", tags)))
    #expect(try facts(nikon) == ["NIKON Z 6", "2024-06-01T10:00:07", nil, "video"])
    let xml = """
      <NonRealTimeMeta xmlns="urn:x"><CreationDate value="2024-06-01T10:00:07+02:00"/>
      <Device manufacturer="Sony" modelName="ILCE-7M3"/></NonRealTimeMeta>\0
      """
    let sony = Clips.movie(last: box("meta", big(0, 4) + box("xml ", big(0, 4) + Bytes(xml))))
    #expect(try facts(sony) == ["Sony ILCE-7M3", "2024-06-01T10:00:07", "+02:00", "video"])
    #expect(try facts(Clips.avchd) == ["Sony HDR-CX405", "2024-06-01T00:00:01", nil, "video"])
  }

  @Test(.enabled(if: installed("ffmpeg"))) func matroskaIsDatedAndNamed() throws {
    try sandbox.rampClip(
      "a.mkv", options: "-metadata creation_time=2024-06-01T12:00:00Z -metadata com.android.model=Pixel")
    #expect(Decoded(sandbox.path("a.mkv")).taken == "2024-06-01T12:00:00")
    #expect(Decoded(sandbox.path("a.mkv")).camera == "Pixel")
  }

  @Test(.enabled(if: installed("ffmpeg"))) func aMotionPhotoCountsOnlyWhileItHoldsItsVideo() throws {
    try sandbox.rampClip("a.mp4")
    let video = try sandbox.read("a.mp4")
    func photo(_ attributes: String = "", _ elements: String = "") -> Bytes {
      var jpeg = CameraJPEG(Bitmaps.corners(), model: "Phone")
      let google = "http://ns.google.com/photos/1.0/"
      jpeg.xmp = xmp(
        "xmlns:G='\(google)camera/' xmlns:C='\(google)container/' xmlns:I='\(google)container/item/' \(attributes)",
        elements)
      return jpeg.bytes
    }
    let items = [0, video.count].map { "<rdf:li rdf:parseType='Resource'><C:Item I:Length='\($0)'/></rdf:li>" }
    let current = photo("G:MotionPhoto='1'", "<C:Directory><rdf:Seq>\(items.joined())</rdf:Seq></C:Directory>")
    let older = photo("G:MicroVideo='1' G:MicroVideoOffset='\(video.count)'")
    let block = [little(0xA30 << 16, 4), little(16, 4), Bytes("MotionPhoto_Data"), video].flatMap { $0 }
    let fields: [Int] = [107, 1, 0xA30 << 16, block.count, block.count]
    let table = Bytes("SEFH") + fields.flatMap { little($0, 4) }
    var galaxy = CameraJPEG(Bitmaps.corners())
    galaxy.make = "samsung"
    let samsung = [galaxy.bytes, block, table, little(table.count, 4), Bytes("SEFT")].flatMap { $0 }
    for bytes in [current + video, older + video, photo("G:MotionPhoto='1'") + video, samsung] {
      let result = try decode(bytes)
      #expect(result.record.kind == .motion)
      #expect(result.picture.showsCorners)
      #expect(Decoded(sandbox.path("photo.jpg"), frame: 15).picture.meanBrightness > 230)
    }
    for bytes in [current, older, galaxy.bytes] { #expect(try decode(bytes).record.kind == .photo) }
  }

  @Test(
    .enabled(if: installed("convert", "ffmpeg")),
    arguments: [
      "convert in.png out.psd", "convert in.png \\( in.png -negate \\) out.psd", "convert in.png out.jp2",
      "convert in.png out.j2k", "convert in.png out.ppm", "convert in.png -compress none out.ppm",
      "convert in.png out.pam",
      "ffmpeg -v error -i in.png out.tga",
      "ffmpeg -v error -i in.png -vf vflip -pix_fmt bgr24 out.tga && printf '\\0' | dd of=out.tga bs=1 seek=17 conv=notrunc",
      "convert in.png -colorspace RGB -set colorspace sRGB PNG48:in.png && ffmpeg -v error -i in.png -pix_fmt gbrpf32le out.exr",
    ])
  func everyGraphicDecodes(command: String) throws {
    try sandbox.write("in.png", PNG.encode(Bitmaps.corners()))
    let name = try sandbox.shell(command + " && ls out.*").lines[0]
    let result = Decoded(sandbox.path(name))
    #expect(result.failure == nil)
    #expect(result.record.kind == .graphic)
    #expect(result.size == Size(width: 120, height: 80))
    #expect(result.picture.showsCorners)
  }

  @Test(.enabled(if: installed("convert"))) func aPSDThatCannotBeShownSaysWhy() throws {
    try sandbox.shell("convert -size 60x40 xc:red -colorspace CMYK a.psd; convert -size 60x40 xc:red b.psd")
    #expect(Decoded(sandbox.path("a.psd")).failure == "a PSD in CMYK cannot be shown")
    var damaged = try sandbox.read("b.psd")
    damaged[23] = 3
    #expect(try decode(damaged, as: "b.psd").failure == "cannot decode: improper image header")
    try sandbox.shell("convert -size 60x40 xc:red c.bmp; truncate -s 2000 c.bmp")
    #expect(Decoded(sandbox.path("c.bmp")).failure == "cannot decode: insufficient image data in file")
  }

  @Test(.enabled(if: installed("vips"))) func anSVGShowsNothingOfAnyOtherFile() throws {
    try sandbox.write("red.png", PNG.encode(Bitmaps.plain(0xFF0000)))
    try sandbox.write("red.css", "rect { fill: red !important }")
    try sandbox.write("red.xml", "<rect xmlns='http://www.w3.org/2000/svg' width='30' height='20' fill='red'/>")
    let text = """
      <?xml version="1.0"?><!-- <html> --><?xml-stylesheet href="\(sandbox.path("red.css"))"?>
      <svg xmlns="http://www.w3.org/2000/svg" xmlns:xi="http://www.w3.org/2001/XInclude" viewBox="0 0 30 20">
        <rect width="30" height="20" fill="#00f"/>
        <image href="red.png" width="30" height="20"/><image href="file://\(sandbox.path("red.png"))" width="30" height="20"/>
        <xi:include href="file://\(sandbox.path("red.xml"))"><xi:fallback/></xi:include>
      </svg>
      """
    let result = try decode(Bytes(text), as: "a.svg", side: 300)
    #expect(result.size == Size(width: 30, height: 20))
    #expect(result.picture.size == Size(width: 300, height: 200))
    #expect(result.picture.color(0.5, 0.5).isNear(Color(hex: 0x0000FF), within: 4))
    #expect(try decode(Bytes("<html><svg/></html>"), as: "a.svg").failure == "not a picture")
  }
}
