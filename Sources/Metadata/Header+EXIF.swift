import Geometry
import Photos

/// A photo's EXIF tags, by number. Some RAW formats keep them in the main directory instead of their own.
package struct EXIFTags {
  fileprivate(set) var directories: [TIFFDirectory] = []
  /// What a library has found outside the directories that we know.
  var foundElsewhere: [Int: Double] = [:]

  package func number(_ tag: Int) -> Int? {
    directory(with: tag)?.number(tag) ?? foundElsewhere[tag].flatMap { Int(exactly: $0.rounded()) }
  }

  package func fraction(_ tag: Int) -> Double? { directory(with: tag)?.fraction(tag) ?? foundElsewhere[tag] }
  package func text(_ tag: Int) -> String? { directory(with: tag)?.text(tag) }

  func data(_ tag: Int) -> ByteView? { directory(with: tag)?.data(tag) }
  private func directory(with tag: Int) -> TIFFDirectory? { directories.first { $0.count(tag) > 0 } }
}

extension Header {
  /// An EXIF block inside another format. Some writers leave JPEG's prefix on it.
  mutating func readEXIF(_ view: ByteView) {
    guard let main = try? TIFFDirectory(header: view.has("Exif\0") ? view.view(6) : view) else { return }
    readMainDirectory(main)
    if let thumbnail = main.next {
      addPreview(in: thumbnail.base, at: thumbnail.number(0x201), length: thumbnail.number(0x202))
    }
  }

  mutating func readMainDirectory(_ main: TIFFDirectory) {
    orientation = main.number(0x112).map(Orientation.init(exif:)) ?? orientation
    make = main.text(0x10F) ?? make
    camera = Self.cameraName(make: make, model: main.text(0x110)) ?? camera
    shotTime = main.text(0x9003).flatMap(Timestamp.init) ?? shotTime
    exif.directories.append(main)
    noteRating(main.number(0x4746) ?? main.number(0x4749).map(Marks.stars(ofPercent:)))
    if let records = main.data(0x83BB) { try? readIPTC(records) }
    if let exif = main.children(0x8769).first { readExposureDirectory(exif) }
    if let gps = main.children(0x8825).first { readLocation(gps) }
  }

  mutating func readExposureDirectory(_ exif: TIFFDirectory) {
    shotTime = exif.text(0x9003).flatMap(Timestamp.init) ?? shotTime
    self.exif.directories.insert(exif, at: 0)
    if let width = exif.number(0xA002), let height = exif.number(0xA003) { exifSize = Self.size(width, height) }
    if profile == nil, exif.number(0xA001) == 2 || exif.children(0xA005).first?.text(1) == "R03" { profile = .adobeRGB }
    // A comment begins with eight bytes that name its encoding.
    if exif.data(0x9286)?.view(8, 32).text.trimmed == Self.screenshotComment { saysScreenshot = true }
    guard let note = exif.data(0x927C) else { return }
    if note.has("Apple iOS\0") { liveID = try? TIFFDirectory(base: note.endian(big: true), at: 14).text(0x11) }
    try? readReconyxTime(note)
    try? readSeries(fromMakerNote: note, in: exif.base)
    if note.has("FUJIFILM") { try? readFujifilmRating(note.endian(big: false)) }
    if format == .raw { try? readMakerNote(note, in: exif.base) }
  }

  private mutating func readFujifilmRating(_ note: ByteView) throws {
    noteRating(try TIFFDirectory(base: note, at: note.number(8, 4)).number(0x1431))
  }

  /// XMP's rating wins, whether it is read before this or after.
  private mutating func noteRating(_ stars: Int?) {
    if let stars, (1...Marks.mostStars).contains(stars) { embedded.rating = embedded.rating ?? stars }
  }

  mutating func readLocation(_ gps: TIFFDirectory) {
    readGPSTime(gps)
    func degrees(_ tag: Int, negative: String) -> Double? {
      guard let whole = gps.fraction(tag) else { return nil }
      let value: Double = abs(whole) + (gps.fraction(tag, 1) ?? 0) / 60 + (gps.fraction(tag, 2) ?? 0) / 3600
      return abs(value) > 180 ? nil : gps.text(tag - 1) == negative || whole < 0 ? -value : value
    }
    if let north = degrees(2, negative: "S"), let east = degrees(4, negative: "W") {
      location = SIMD2(north, east)
    }
  }

  /// The model, led by the maker's first word unless it already names the maker.
  static func cameraName(make: String?, model: String?) -> String? {
    guard let model, let maker = make?.split(separator: " ").first else { return model }
    let first: String = model.split(separator: " ").first?.lowercased() ?? ""
    let namesMaker: Bool = first.hasPrefix(maker.lowercased()) || ["pentax", "kodak"].contains(first)
    return namesMaker ? model : "\(maker) \(model)"
  }
}
