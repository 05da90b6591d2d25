import Codecs
import Geometry
import Photos
import Pixels
import TestSupport
import Testing

/// What the real binary says and shows when a library is missing, or a file misleads.
@Suite(.sideBySide) struct CodecTests {
  let sandbox: Sandbox
  init() throws { sandbox = try Sandbox() }

  @Test(.enabled(if: installed("vips"))) func aMissingDecoderIsNamedWithItsPackage() throws {
    try sandbox.write("in.png", PNG.encode(Bitmaps.corners()))
    try sandbox.shell("vips copy in.png a.heic")
    #expect(try sandbox.picksel("--doctor").output.contains("libheif    found (HEIC, AVIF)\n"))
    sandbox.environment["PICKSEL_WITHOUT"] = "hevc,jxlload"
    let doctor = try sandbox.picksel("--doctor").output
    #expect(
      doctor.contains("libheif    found (AVIF)\n           no decoder for HEIC: install libheif-plugin-libde265\n"))
    #expect(doctor.contains("no decoder for JPEG XL"))
    try sandbox.open("--columns", "1", "a.heic").expect("needs a decoder for HEIC: install libheif-plugin-libde265")
  }

  @Test(.enabled(if: installed("dcraw_emu"))) func whatAMissingLibraryLeftUnknownIsNotRemembered() throws {
    try sandbox.write("a.raw", Bytes(repeating: 1, count: 1024 * 768))
    try sandbox.settle(["a.raw"])
    sandbox.environment["PICKSEL_WITHOUT"] = "libraw"
    #expect(try sandbox.facts("a.raw")["error"] as? String == "needs LibRaw: install libraw-bin")
    sandbox.environment["PICKSEL_WITHOUT"] = nil
    #expect(try sandbox.facts("a.raw")["width"] as? Int == 1024)
  }

  @Test func aTrueThumbnailIsNotDrawnTwice() throws {
    let scene = Bitmaps.scene(seed: 1, 600, 450)
    var honest = CameraJPEG(scene.resized(to: Size(width: 2400, height: 1800)))
    honest.thumbnail = JPEG.encode(scene.resized(to: Size(width: 160, height: 120)), quality: 80)
    var stale = CameraJPEG(Bitmaps.plain(0xC82828, 2400, 1800))
    stale.thumbnail = JPEG.encode(Bitmaps.plain(0x2828C8, 160, 120), quality: 90)
    try sandbox.write("a.jpg", honest.bytes)
    try sandbox.write("b.jpg", stale.bytes)
    let terminal = try sandbox.open("--columns", "6", "--no-animation", "a.jpg", "b.jpg")
    func second(is hex: UInt32) -> Bool { terminal.color(atX: 20, y: 4).isNear(Color(hex: hex)) }
    func first() -> [Color] { (4..<12).map { terminal.color(atX: $0, y: 4) } }
    try terminal.wait("both thumbnails") { second(is: 0x2828C8) && Set(first().map(\.pixel)).count > 4 }
    let before = first()
    // The focused one is checked first.
    try terminal.wait("the real pixels") { second(is: 0xC82828) }
    #expect(first() == before)
  }

  @Test func aStaleThumbnailGivesWayOnceTheScreenIsIdle() throws {
    var jpeg = CameraJPEG(Bitmaps.plain(0xC82828, 2400, 1800))
    jpeg.thumbnail = JPEG.encode(Bitmaps.plain(0x2828C8, 160, 120), quality: 90)
    try sandbox.write("a.jpg", jpeg.bytes)
    try sandbox.settle(["a.jpg"])
    func shows(_ hex: UInt32, _ terminal: PseudoTerminal) -> Bool {
      terminal.color(atX: 5, y: 4).isNear(Color(hex: hex))
    }
    let first = try sandbox.open("--columns", "6", "a.jpg")
    try first.wait("the thumbnail") { shows(0x2828C8, first) }
    try first.wait("the real pixels") { shows(0xC82828, first) }
    try first.finish("q")
    let second = try sandbox.open("--columns", "6", "a.jpg")
    try second.wait("a picture") { shows(0xC82828, second) || shows(0x2828C8, second) }
    #expect(shows(0xC82828, second))
  }
}
