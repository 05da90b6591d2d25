import Codecs
import Decoding
import Geometry
import Host
import Metadata
import Photos
import Pixels
import TestSupport
import Testing

/// The short ways to a picture must give what the libraries give.
@Suite(.enabled(if: installed("ffmpeg", "vips"))) struct QuickDecoderTests {
  let sandbox: Sandbox

  init() throws { sandbox = try Sandbox() }

  func decoded(_ name: String, side: Int) -> Bitmap? {
    var picture: Bitmap?
    let request = BitmapRequest(box: Size(width: side, height: side), fit: .contain)
    Worker(cache: nil) { if case .bitmap(let bitmap, _) = $0 { picture = bitmap } }
      .perform(Job(.bitmap(request), of: .file(Bytes(sandbox.path(name))), isHeavy: true))
    return picture
  }

  @Test(arguments: [(false, true, 3), (true, false, 0)])
  func aPhonesHEICLooksTheSameAtAQuarter(isBT709: Bool, isFullRange: Bool, turns: Int) throws {
    let picture = Bitmaps.corners(2540, 1000)
    var heic = try TiledHEIC(picture, isBT709: isBT709, isFullRange: isFullRange, in: sandbox)
    heic.turns = turns
    for statesColors in [true, false] {
      heic.statesColors = statesColors
      let grid = try #require(Header(of: ByteView(heic.bytes))?.tileGrid)
      let quarter = try #require(grid.decodeQuarter())
      #expect(quarter.error(from: picture.resized(to: quarter.size)) < 3)
    }
    heic.statesColors = true
    try sandbox.write("a.heic", heic.bytes)
    let (small, large) = (try #require(decoded("a.heic", side: 254)), try #require(decoded("a.heic", side: 1270)))
    #expect(small.size == large.size.scaled(by: 0.2))
    #expect(small.error(from: large.resized(to: small.size)) < 4)
    heic.tiles[3] = Bytes(heic.tiles[3].dropLast())
    #expect(Header(of: ByteView(heic.bytes))?.tileGrid?.decodeQuarter() == nil)
  }

  @Test(arguments: ["none", "sub", "up", "avg", "paeth"]) func eachFilterOfAPNGIsUndoneExactly(filter: String) throws {
    var random = SeededRandom(seed: 1)
    let picture = Bitmap(size: Size(width: 37, height: 23)) { pixels in
      for index in pixels.indices { pixels[index] = Pixel(truncatingIfNeeded: random.next()) | 0xFF00_0000 }
    }
    try sandbox.write("a.png", PNG.encode(picture))
    try sandbox.shell(
      "vips copy a.png 'rgb.png[filter=\(filter)]'; vips bandjoin_const a.png 'rgba.png[filter=\(filter)]' 255")
    for name in ["rgb.png", "rgba.png"] { #expect(decoded(name, side: 37)?.pixels == picture.pixels) }
    var damaged = try sandbox.read("rgb.png")
    damaged[damaged.count - 100] ^= 1
    try sandbox.write("damaged.png", damaged)
    #expect(decoded("damaged.png", side: 37) == nil)
  }
}
