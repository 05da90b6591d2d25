import Codecs
import Decoding
import Foundation
import Geometry
import Host
import Photos
import Pixels
import TestSupport
import Testing

/// What a worker makes of a file.
struct Decoded {
  var record = FactRecord(SidecarContent())
  var pictures: [Bitmap] = []
  var failure: String?
  var neededHeavyWork = false
  var picture: Bitmap { pictures.last ?? Bitmap(size: Size(width: 1, height: 1)) }
  var size: Size { Size(width: record[.width].integer ?? 0, height: record[.height].integer ?? 0) }
  var taken: String? { record.taken?.iso }
  var camera: String? { record[.camera].text }

  init(_ path: String, side: Int = 60, region: Box = .unit, frame: Int? = nil, cache: ThumbnailCache? = nil) {
    let request = BitmapRequest(box: Size(width: side, height: side), fit: .contain, region: region, frame: frame)
    // Nothing is cached of a file that was written this instant.
    while cache != nil, (try? FileStatus(of: Bytes(path)).stamp.isSettled(at: Clock.calendarTime)) == false {
      usleep(5000)
    }
    perform(Job(.header, of: .file(Bytes(path))), cache: cache)
    perform(Job(.bitmap(request), of: .file(Bytes(path))), cache: cache)
    if neededHeavyWork { perform(Job(.bitmap(request), of: .file(Bytes(path)), isHeavy: true), cache: cache) }
  }

  private mutating func perform(_ job: Job, cache: ThumbnailCache?) {
    var replies: [Reply] = []
    Worker(cache: cache) { replies.append($0) }.perform(job)
    for reply in replies {
      if case .ended(.record(let found)) = reply { record = found }
      if case .bitmap(let bitmap, _) = reply { pictures.append(bitmap) }
      if case .ended(.failed(let reason)) = reply { failure = reason.reason }
      if case .needsHeavyWork = reply { neededHeavyWork = true }
    }
  }
}

/// The codecs that are opened at run time expect one thread, as they have in a worker.
@Suite(.serialized) struct DecodingTests {
  let sandbox: Sandbox
  init() throws { sandbox = try Sandbox() }

  func decode(_ bytes: Bytes, as name: String = "photo.jpg", side: Int = 60, region: Box = .unit) throws -> Decoded {
    try sandbox.write(name, bytes)
    return Decoded(sandbox.path(name), side: side, region: region)
  }

  @Test(arguments: 0...9) func orientationIsAppliedOnceOnEveryPath(code: Int) throws {
    let stored = Bitmaps.stored(Bitmaps.corners(1200, 800), as: Orientation(exif: code))
    var jpeg = CameraJPEG(stored, orientation: code)
    jpeg.thumbnail = CameraJPEG.letterboxed(stored)
    jpeg.second = JPEG.encode(stored.resized(to: stored.size.scaled(by: 0.4)), quality: 90)
    for side in [60, 400, 900] {
      let result = try decode(jpeg.bytes, side: side)
      #expect(result.size == Size(width: 1200, height: 800))
      #expect(result.picture.showsCorners)
      #expect(abs(Extent(result.picture.size).aspect - 1.5) < 0.04)
      #expect(result.picture.color(0.25, 0).isNear(Bitmaps.cornerColors[0], within: 70))
    }
    let corner = try decode(jpeg.bytes, side: 300, region: Box(x: 0.6, y: 0.1, width: 0.25, height: 0.25)).picture
    #expect(corner.size == Size(width: 300, height: 200))
    #expect(corner.color(0.01, 0.99).isNear(Bitmaps.cornerColors[1]))
  }

  @Test func theCheapestSourceWithEnoughPixelsIsUsed() throws {
    var jpeg = CameraJPEG(Bitmaps.plain(0x0000FF, 2400, 1600))
    jpeg.thumbnail = CameraJPEG.letterboxed(Bitmaps.plain(0xFF0000))
    jpeg.second = JPEG.encode(Bitmaps.plain(0x00FF00, 600, 400), quality: 90)
    func colors(_ side: Int) throws -> String {
      try decode(jpeg.bytes, side: side).pictures.map { $0.color(0.5, 0.5) }.map {
        $0.red > 200 ? "R" : $0.green > 200 ? "G" : "B"
      }.joined()
    }
    #expect(try [100, 500, 900].map(colors) == ["R", "G", "RB"])
    jpeg.second = JPEG.encode(Bitmaps.plain(0x00FF00, 1200, 800), quality: 90)
    #expect(try colors(500) == "RG")
    jpeg.secondType = 0
    #expect(try colors(500) == "RB")
    jpeg.thumbnail = JPEG.encode(Bitmaps.plain(0xFF0000, 160, 160), quality: 90)
    #expect(try colors(100) == "B")
  }

  @Test(
    .enabled(if: installed("convert", "vips", "exiftool")),
    arguments: [
      "convert in.png -interlace JPEG out.jpg", "convert in.png -colorspace CMYK out.jpg",
      "convert in.png -interlace PNG -depth 16 PNG48:out.png",
      "convert in.png out.bmp", "convert in.png \\( in.png -negate \\) out.gif", "vips copy in.png out.webp",
      "vips copy in.png 'out.webp[lossless]'",
      "vips copy in.png 'out.tif[tile,bigtiff]'", "vips copy in.png out.heic", "vips copy in.png out.avif",
      "vips copy in.png out.jxl",
    ]
      + ["png", "webp", "tif"].map {
        "vips rot in.png out.\($0) d270 && exiftool -q -overwrite_original -n -Orientation=6 out.\($0)"
      })
  func everyFormatDecodesByContent(command: String) throws {
    try sandbox.write("in.png", PNG.encode(Bitmaps.corners()))
    try sandbox.shell(command + " && mv out.* 'odd [name].jpg'")
    let result = Decoded(sandbox.path("odd [name].jpg"))
    #expect(result.failure == nil)
    #expect(result.size == Size(width: 120, height: 80))
    #expect(result.picture.showsCorners)
  }

  @Test(
    .enabled(if: installed("vips", "exiftool")), arguments: ["jpg", "png", "webp", "tif", "heic", "avif", "jxl", "gif"])
  func metadataIsReadAndEditingItKeepsTheFingerprint(format: String) throws {
    try sandbox.write("in.png", PNG.encode(Bitmaps.texture(seed: 1)))
    try sandbox.shell("vips copy in.png out.\(format)")
    let before = Decoded(sandbox.path("out.\(format)"))
    try sandbox.shell(
      "exiftool -q -m -Model=Z6 -DateTimeOriginal='2024:06:01 10:00:07' -XMP:Rating=4 -XMP:Title='é <&>' out.\(format)")
    let after = Decoded(sandbox.path("out.\(format)"))
    #expect(after.record.marks == Marks(rating: 4, title: "é <&>"))
    #expect(after.taken == "2024-06-01T10:00:07")
    #expect(after.camera == (format == "gif" ? nil : "Z6"))
    #expect(after.record.fingerprint == before.record.fingerprint)
  }

  @Test(.enabled(if: installed("dcraw_emu"))) func aRawShowsItsPreviewOrIsDeveloped() throws {
    let upright = Bitmaps.corners(600, 400)
    let previewed = try decode(dng(upright, orientation: .clockwise, preview: upright), as: "a.dng")
    #expect(previewed.picture.showsCorners)
    #expect(!previewed.neededHeavyWork)
    #expect(previewed.size == upright.size)
    for preview in [nil, Bitmaps.plain(0, 600, 400)] {
      let developed = try decode(dng(upright, orientation: .clockwise, preview: preview), as: "a.dng").picture
      #expect(developed.width > developed.height)
      #expect(developed.color(0.2, 0.2).red > 200)
      #expect(developed.color(0.2, 0.8).blue > 200)
    }
  }

  @Test func rafAndCRWHeaders() throws {
    let preview = CameraJPEG(Bitmaps.corners(600, 400), taken: "2024:06:01 10:00:07", model: "X-T5").bytes
    let records = big(1, 4) + big(0x111, 2) + big(4, 2) + big(4000, 2) + big(6000, 2)
    let places = [100, preview.count, 100 + preview.count, records.count].flatMap { big($0, 4) }
    let raf = try decode(
      Bytes("FUJIFILMCCD-RAW ") + Bytes(repeating: 0, count: 68) + places + preview + records, as: "a.raf")
    let parts = [
      (0x2007, preview), (0x1810, [6000, 4000, 0, 0].flatMap { little($0, 4) }), (0x180E, little(1_717_236_007, 4)),
      (0x080A, Bytes("Canon\0X-T5\0")),
    ]
    var (heap, table) = (Bytes(), little(parts.count, 2))
    for (type, data) in parts {
      table = table + little(type, 2) + little(data.count, 4) + little(heap.count, 4)
      heap = heap + data
    }
    let crw = try decode(
      Bytes("II") + little(14, 4) + Bytes("HEAPCCDR") + heap + table + little(heap.count, 4), as: "a.crw")
    for raw in [raf, crw] {
      #expect(raw.picture.showsCorners)
      #expect(raw.size == Size(width: 6000, height: 4000))
      #expect(raw.camera == "X-T5")
      #expect(raw.taken == "2024-06-01T10:00:07")
    }
  }

  @Test(.enabled(if: installed("vips"))) func wideGamutsBecomeSRGB() throws {
    var adobe = CameraJPEG(Bitmaps.plain(0x64A03C))
    adobe.isAdobeRGB = true
    adobe.thumbnail = adobe.picture
    #expect(try decode(adobe.bytes).picture.color(0.5, 0.5).isNear(Color(hex: 0x39A130), within: 4))
    try sandbox.write("in.png", PNG.encode(Bitmaps.plain(0xC83C32)))
    for format in ["jpg", "png", "webp", "tif", "heic"] {
      try sandbox.shell("vips icc_transform in.png p3.\(format) p3 --input-profile srgb")
      #expect(
        Decoded(sandbox.path("p3.\(format)")).picture.color(0.5, 0.5).isNear(Color(hex: 0xC83C32), within: 6),
        "\(format)")
    }
  }

  @Test func transparencyShowsAQuietCheckerboard() throws {
    let greys = Set(try decode(PNG.encode(Bitmap(size: Size(width: 60, height: 60)))).picture.pixels)
    #expect(greys == [0xFF78_7878, 0xFF8A_8A8A])
  }

  @Test func aJPEGCutShortShowsWhatItHas() throws {
    let whole = CameraJPEG(Bitmaps.corners(600, 400)).bytes
    #expect(
      try decode(Bytes(whole.prefix(whole.count * 2 / 3))).picture.color(0.2, 0.2).isNear(Bitmaps.cornerColors[0]))
  }

  @Test func badFilesSayWhy() throws {
    mkfifo(sandbox.path("pipe.jpg"), 0o600)
    let huge =
      Bytes(PNG.encode(Bitmaps.corners()).prefix(16)) + big(100_000, 4) + big(100_000, 4)
      + Bytes(repeating: 8, count: 30)
    #expect(Decoded(sandbox.path("pipe.jpg")).failure == "not a regular file")
    #expect(Decoded(sandbox.path("none.jpg")).failure == "no such file or directory")
    #expect(try decode([]).failure == "the file is empty")
    #expect(try decode(big(24, 4) + Bytes("ftypisom0000isommp42")).failure == "not a picture")
    #expect(
      try decode(Bytes(PNG.encode(Bitmaps.texture(seed: 1)).prefix(900))).failure
        == "cannot decode: the file is cut short")
    #expect(try decode(huge).failure == "too large: 10000 megapixels, limit 500")
  }

  @Test func aPanoramaSixtyThousandWideOpens() throws {
    let result = try decode(CameraJPEG(Bitmaps.corners(60_000, 400)).bytes, side: 3000)
    #expect(result.record[.panorama] == .integer(1))
    #expect(result.picture.showsCorners)
  }

  @Test func theCacheServesUntilTheFileChangesAndMendsItself() throws {
    let cache = ThumbnailCache(folder: Bytes(sandbox.home))
    let path = sandbox.path("a.jpg")
    try sandbox.write("a.jpg", CameraJPEG(Bitmaps.corners(3300, 2200)).bytes)
    try sandbox.shell("touch -d '2020-01-01 00:00:00.000000001' a.jpg")
    #expect(Decoded(path, cache: cache).neededHeavyWork)
    let cached = Decoded(path, side: 400, cache: cache)
    #expect(!cached.neededHeavyWork)
    #expect(cached.picture.showsCorners)
    #expect(cached.picture.width == 400)
    for spoil in [
      "touch -d '2020-01-01 00:00:00.000000002' a.jpg", "cp -p a.jpg same.jpg; cp -p same.jpg a.jpg",
      "for f in ~/photos/*/*; do printf junk | dd of=$f bs=1 seek=300 conv=notrunc; done",
    ] {
      try sandbox.shell(spoil)
      let again = Decoded(path, cache: cache)
      #expect(again.neededHeavyWork)
      #expect(again.picture.showsCorners)
      #expect(!Decoded(path, cache: cache).neededHeavyWork)
    }
    #expect(Decoded(path, cache: ThumbnailCache(folder: Bytes("/proc/none"))).picture.showsCorners)
  }

  @Test func theCacheDropsTheLeastRecentlyUsed() throws {
    let cache = ThumbnailCache(folder: Bytes(sandbox.home), limit: 8 << 20)
    var entry = CacheEntry()
    entry.thumbnail = Bytes(repeating: 1, count: 3000)
    func key(_ index: Int) -> ThumbnailCache.Key { ThumbnailCache.Key(name: little(index, 8).stableHash()) }
    for index in 0..<6000 {
      cache.store(entry, for: key(index))
      if index % 50 == 0 { #expect(cache.entry(for: key(0)) != nil) }
    }
    #expect((1..<200).filter { cache.entry(for: key($0)) != nil }.count < 10)
    #expect((4 << 20...8 << 20).contains(try cache.clear()))
    #expect(cache.entry(for: key(0)) == nil)
  }

  @Test(.enabled(if: samplePhotos != nil, "needs a folder of sample photos, named by PICKSEL_PHOTOS"))
  func samplePhotosDecodeAndAgreeWithTheirTable() throws {
    let rows = try sampleTable().filter { !$0[0].hasSuffix(".xmp") }
    #expect(rows.count > 50)
    for row in rows {
      let result = Decoded("\(samplePhotos ?? "")/\(row[0])", side: 100)
      let size = result.size
      #expect(result.failure == nil, "\(row[0])")
      #expect(!result.pictures.isEmpty, "\(row[0])")
      // The table gives RAWs' sizes unrotated, and none for one.
      let sizes = (row[0].hasPrefix("raw/") ? [size, size.transposed] : [size]).map {
        [String($0.width), String($0.height)]
      }
      #expect(row[1].isEmpty || sizes.contains([row[1], row[2]]), "\(row[0])")
      #expect(abs(Extent(result.picture.size).aspect / Extent(size).aspect - 1) < 0.12, "\(row[0])")
      // The table has only what the usual tag says. This file lacks that tag, and has the GPS receiver's time.
      let taken = row[0] == "jpeg/flower_small.cmyk.jpg" ? "2022-03-04T18:55:11" : row[3]
      #expect(result.taken ?? "" == taken, "\(row[0])")
      #expect(result.record.marks.label ?? "" == row[5], "\(row[0])")
      #expect(result.record.marks.rating == Double(row[4]).map { Int($0) }, "\(row[0])")
    }
  }
}

/// Path, width, height, date, rating and label.
func sampleTable() throws -> [[String]] {
  try String(contentsOfFile: "\(samplePhotos ?? "")/EXPECTED.tsv", encoding: .utf8).split(whereSeparator: \.isNewline)
    .dropFirst()
    .map { $0.components(separatedBy: "\t") }
}
