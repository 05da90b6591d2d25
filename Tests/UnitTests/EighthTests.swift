import Codecs
import Geometry
import Metadata
import Photos
import Pixels
import TestSupport
import Testing

/// The quick way to an eighth of a JPEG, against `djpeg`.
@Suite(.enabled(if: installed("cjpeg", "djpeg"))) struct EighthTests {
  static let samplings = ["1x1", "2x1", "1x2", "2x2", "4x1", "1x4", "4x2", "3x1", "3x2", "2x2,2x1,1x2", "1x1,2x2,1x1"]
  let sandbox: Sandbox

  init() throws { sandbox = try Sandbox() }

  func quick(_ jpeg: Bytes) throws -> Bytes? {
    try RowReader(eighthOfJPEG: jpeg).map { try $0.read(.unit, at: $0.size).ppm }
  }

  func reference(_ jpeg: Bytes) throws -> Bytes {
    let ppm = try sandbox.run(["djpeg", "-rgb", "-scale", "1/8"], input: jpeg).bytes
    try #require(ppm.count > 11)
    return ppm
  }

  /// Writers of PPM differ in their white space.
  func expectSame(_ ours: Bytes?, _ theirs: Bytes, _ comment: Comment) {
    func fields(_ ppm: Bytes) -> [ArraySlice<UInt8>] { ppm.split(maxSplits: 4) { $0 == 10 || $0 == 32 } }
    let isSame = ours.map(fields) == fields(theirs)
    #expect(isSame, comment)
  }

  func noisy(_ width: Int, _ height: Int, seed: Int) -> Bitmap {
    var (picture, random) = (Bitmaps.texture(seed: seed, width, height), SeededRandom(seed: seed))
    // Noise fills blocks to their last coefficient, where they have no code for their end.
    for index in picture.pixels.indices where index % width > width / 2 {
      picture.pixels[index] = Pixel(truncatingIfNeeded: random.next()) | 0xFF00_0000
    }
    return picture
  }

  @Test(arguments: samplings + ["1x1 -grayscale", "2x2 -grayscale"]) func itMatchesToTheBit(sampling: String) throws {
    let cases = [
      (1, 1, ""), (8, 17, "-quality 100"), (131, 77, "-optimize -restart 1"), (333, 250, "-quality 98"),
      (97, 65, "-restart 3B -quality 30"), (200, 9, "-restart 1B -quality 100 -optimize"),
    ]
    for (width, height, options) in cases {
      let jpeg = try sandbox.cjpeg(noisy(width, height, seed: width), "-sample \(sampling) \(options)")
      expectSame(try quick(jpeg), try reference(jpeg), "\(width)x\(height) \(options)")
    }
  }

  /// `djpeg` would smooth a picture that lacks its later scans, so it gets the same averages in a whole file.
  @Test(arguments: ["1x1", "2x1", "2x2 -restart 2B", "1x1 -grayscale"]) func aFirstScanMatches(sampling: String) throws
  {
    let whole = try sandbox.cjpeg(noisy(131, 77, seed: 1), "-progressive -sample " + sampling)
    let end = try #require(JPEGLayout.endOfFirstScans(in: whole, components: sampling.contains("grays") ? 1 : 3))
    try sandbox.write("first.jpg", whole[..<end] + [0xFF, 0xD9])
    expectSame(try quick(whole), try reference(sandbox.shell("jpegtran first.jpg").bytes), "")
  }

  @Test func aLargeOneWithRestartsIsTheSameFromSeveralThreads() throws {
    var jpeg = try sandbox.cjpeg(noisy(1801, 1203, seed: 2), "-quality 100 -restart 1")
    try #require(jpeg.count > 2 << 20)
    expectSame(try quick(jpeg), try reference(jpeg), "")
    let last = try #require(jpeg.indices.dropLast().last { jpeg[$0] == 0xFF && jpeg[$0 + 1] & 0xF8 == 0xD0 })
    jpeg.removeSubrange(last - 500..<last)
    #expect(try quick(jpeg) == nil, "the last thread's share is damaged")
  }

  @Test(arguments: ["-arithmetic", "-rgb", "-scans scans"]) func whatIsUnusualGoesToLibjpeg(options: String) throws {
    try sandbox.write("scans", "0; 1; 2;")
    try expectFallback(sandbox.cjpeg(noisy(128, 80, seed: 3), options))
  }

  @Test(arguments: ["-sample 2x1", "-restart 1"]) func soDoesWhatIsCutShort(options: String) throws {
    let jpeg = try sandbox.cjpeg(noisy(128, 80, seed: 4), options)
    for length in [jpeg.count / 3, jpeg.count - 200, jpeg.count - 4] { try expectFallback(Bytes(jpeg.prefix(length))) }
    #expect(JPEG.hasMetDamage())
  }

  func expectFallback(_ jpeg: Bytes) throws {
    #expect(try quick(jpeg) == nil)
    let size = Size(width: 16, height: 10)
    expectSame(try JPEG.decode(jpeg, stored: size.scaled(by: 8), part: .unit, to: size).ppm, try reference(jpeg), "")
  }
}
