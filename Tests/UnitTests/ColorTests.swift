import Codecs
import Foundation
import Geometry
import Metadata
import Photos
import Pixels
import TestSupport
import Testing

// Files whose numbers do not mean sRGB, or whose structure a library does not expect.
extension DecodingTests {
  func middle(of name: String) -> Color { Decoded(sandbox.path(name)).picture.color(0.5, 0.5) }

  /// 200, 40, 40 in sRGB is 75.2, 12.1 and 6.2 nits in BT.2020's primaries, under a white of 203.
  static let highRangeReds: [(transfer: String, point: UInt8, signal: UInt32)] = [
    ("smpte2084", 16, 0x7A5043), ("arib-std-b67", 18, 0x9C412F),
  ]

  @Test(.enabled(if: installed("ffmpeg")), arguments: highRangeReds)
  func highRangeIsToneMapped(transfer: String, point: UInt8, signal: UInt32) throws {
    let png = PNG.encode(Bitmaps.plain(signal))
    try sandbox.write("in.png", png)
    try sandbox.write("a.png", png[..<33] + big(4, 4) + Bytes("cICP") + [9, point, 0, 1] + big(0, 4) + png[33...])
    try sandbox.shell(
      """
      ffmpeg -v error -i in.png -vf scale=out_color_matrix=bt2020:out_range=full,format=yuv444p10 -c:v libaom-av1 \
        -crf 0 -cpu-used 8 -color_range pc -colorspace bt2020nc -color_primaries bt2020 -color_trc \(transfer) a.avif
      """)
    #expect(middle(of: "a.png").isNear(Color(hex: 0xC82828), within: 12))
    #expect(middle(of: "a.avif").isNear(Color(hex: 0xC82828), within: 16))
  }

  @Test(arguments: [16, 18]) func toneMappingKeepsHighlightsApart(transfer: Int) throws {
    var ramp = Bitmap(size: Size(width: 256, height: 1))
    ramp.pixels = (0..<256).map { Color(red: $0, green: $0, blue: $0).pixel }
    try #require(ToneMap(primaries: 9, transfer: transfer)).apply(to: &ramp)
    let greys = ramp.pixels.map { Color(pixel: $0).green }
    #expect(greys == greys.sorted())
    #expect(greys[0] == 0)
    // White, and twice as much.
    let (white, brighter) = transfer == 16 ? (148, 167) : (191, 219)
    #expect((215...235).contains(greys[white]))
    #expect((greys[white] + 10..<255).contains(greys[brighter]))
  }

  /// An ICC profile whose tags share their data. `kind` is its class, its colour space and the space that it converts to.
  static func profile(_ kind: String, tags: [String], _ data: Bytes) -> Bytes {
    let start = 132 + 12 * tags.count
    var head = big(start + data.count, 4) + big(0, 4) + big(0x0210_0000, 4) + Bytes(kind)
    head += Bytes(repeating: 0, count: 12) + Bytes("acsp") + Bytes(repeating: 0, count: 28)
    head += [0xF6D6, 0x10000, 0xD32D].flatMap { big($0, 4) } + Bytes(repeating: 0, count: 48)
    let table: Bytes = tags.flatMap { Bytes($0) + big(start, 4) + big(data.count, 4) }
    return head + big(tags.count, 4) + table + data
  }

  @Test(.enabled(if: installed("convert", "exiftool")), arguments: ["jpg", "png", "tif"])
  func aGreyProfileIsHonoured(format: String) throws {
    let straight = Bytes("curv\0\0\0\0") + big(256, 4) + (0..<256).flatMap { big(257 * $0, 2) }
    try sandbox.write("grey.icc", Self.profile("mntrGRAYXYZ ", tags: ["kTRC"], straight))
    try sandbox.write("in.png", PNG.encode(Bitmaps.plain(0x373737)))
    try sandbox.shell(
      """
      convert in.png -strip -type Grayscale -depth 8 -define png:color-type=0 a.\(format)
      exiftool -q '-ICC_Profile<=grey.icc' a.\(format)
      """)
    #expect(middle(of: "a.\(format)").isNear(Color(hex: 0x808080), within: 3))
  }

  @Test(.enabled(if: installed("convert", "exiftool")), arguments: ["jpg", "tif"])
  func aCMYKProfileIsHonoured(format: String) throws {
    // A press that prints a middle grey wherever there is no cyan, and black where there is.
    let straight = Bytes(0...255)
    var table = Bytes("mft1\0\0\0\0") + [4, 3, 2, 0] + (0..<9).flatMap { big($0 % 4 == 0 ? 0x10000 : 0, 4) }
    table += repeatElement(straight, count: 4).joined()
    table += (0..<16).flatMap { [$0 < 8 ? 128 : 0, 128, 128] as Bytes } + repeatElement(straight, count: 3).joined()
    try sandbox.write("press.icc", Self.profile("scnrCMYKLab ", tags: ["A2B0", "A2B1"], table))
    try sandbox.write("in.png", PNG.encode(Bitmaps.plain(0xFF0000)))
    try sandbox.shell(
      "convert in.png -colorspace CMYK a.\(format) && exiftool -q '-ICC_Profile<=press.icc' a.\(format)")
    #expect(middle(of: "a.\(format)").isNear(Color(hex: 0x777777), within: 8))
  }

  @Test(.enabled(if: installed("vips")), arguments: [([0], false), ([2], true), ([0, 0], false), ([0, 2], true)])
  func anExtraBandIsAlphaOnlyIfItSaysSo(kinds: [Int], isAlpha: Bool) throws {
    let pixel: Bytes = [200, 40, 40] + kinds.map { $0 == 0 && isAlpha ? 255 : 0 }
    let tags: [Int: TIFFWriter.Value] = [
      0x100: .long(8), 0x101: .long(8), 0x102: .short(8), 0x103: .short(1), 0x106: .short(2),
      0x111: .pointer(Bytes(repeatElement(pixel, count: 64).joined())), 0x115: .short(pixel.count), 0x116: .long(8),
      0x117: .long(64 * pixel.count), 0x152: .shorts(kinds),
    ]
    let color = try decode(TIFFWriter(tags).bytes, as: "a.tif").picture.color(0.5, 0.5)
    #expect(color.isNear(Color(hex: isAlpha ? 0x808080 : 0xC82828), within: 12))
  }

  @Test func numbersReadRightlyWhateverTypeTheyAreStoredAs() throws {
    var jpeg = CameraJPEG(Bitmaps.corners())
    jpeg.exposure = [0x829A: .double(0.004), 0x829D: .double(2.8), 0x920A: .short(50), 0x8827: .fractions([(800, 1)])]
    let record = try decode(jpeg.bytes).record
    #expect([record[.shutter], record[.aperture], record[.focal]] == [.real(0.004), .real(2.8), .real(50)])
    #expect(record[.iso] == .integer(800))
  }

  @Test(.enabled(if: installed("vips", "exiftool"))) func aHEICWhoseMetadataDescribesTwoPicturesOpens() throws {
    try sandbox.write("in.png", PNG.encode(Bitmaps.corners()))
    try sandbox.shell("vips copy in.png a.heic && exiftool -q -Model=Phone a.heic")
    var file = try sandbox.read("a.heic")
    func place(of type: String, in bytes: Bytes) throws -> Range<Int> {
      let start = try #require(bytes.firstRange(of: Bytes(type))).lowerBound - 4
      return start..<start + bytes[start..<start + 4].reduce(0) { $0 << 8 | Int($1) }
    }
    // The longer box goes to the end of the file, so that no offset moves.
    let old = try place(of: "meta", in: file)
    var meta = Bytes(file[old])
    meta.replaceSubrange(
      try place(of: "iref", in: meta),
      with: box("iref", big(0, 4) + box("cdsc", big(2, 2) + big(2, 2) + big(1, 2) + big(9, 2))))
    file.replaceSubrange(old, with: box("free", Bytes(repeating: 0, count: old.count - 8)))
    file += box("meta", Bytes(meta[8...]))
    let result = try decode(file, as: "b.heic")
    #expect(result.failure == nil)
    #expect(result.picture.showsCorners)
    #expect(result.camera == "Phone")
    #expect(try sandbox.read("b.heic") == file)
  }

  /// LibRaw knows this machine-vision camera's files by their length alone.
  @Test(.enabled(if: installed("dcraw_emu"))) func libRawIsAskedOfARawThatWeDoNotKnow() throws {
    let bytes = Bytes(Bitmaps.texture(seed: 1, 1024, 768).pixels.map { UInt8($0 & 127) })
    let result = try decode(bytes, as: "a.raw")
    #expect(result.size == Size(width: 1024, height: 768))
    #expect(result.camera == "AVT F-080C")
    // What version 1.0 knew it by.
    #expect(
      result.record.fingerprint
        == [0, 32 << 10, 1 << 20].reduce(0) { Bytes(bytes.dropFirst($1).prefix(4096)).stableHash(seed: $0) })
  }
}
