import Geometry
import Photos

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
    facts.camera = Self.cameraName(make: make, model: main.text(0x110)) ?? facts.camera
    facts.taken = main.text(0x9003).flatMap(Timestamp.init) ?? facts.taken
    if let exif = main.children(0x8769).first { readExposureDirectory(exif) }
    if let gps = main.children(0x8825).first { readLocation(gps) }
  }

  mutating func readExposureDirectory(_ exif: TIFFDirectory) {
    facts.taken = exif.text(0x9003).flatMap(Timestamp.init) ?? facts.taken
    facts.lens = exif.text(0xA434)
    let parts: [String?] = [
      exif.fraction(0x829A).flatMap {
        $0 <= 0 ? nil : $0 < 0.3 ? "1/\(String(1 / $0, places: 0)) s" : "\(String($0, places: 1)) s"
      },
      exif.fraction(0x829D).flatMap { $0 > 0 ? "f/\(String($0, places: 1))" : nil },
      exif.number(0x8827).flatMap { $0 > 0 ? "ISO \($0)" : nil },
      exif.fraction(0x920A).flatMap { $0 > 0 ? "\(String($0, places: 1)) mm" : nil },
    ]
    facts.exposure = parts.compactMap { $0 }.joined(separator: " · ").nonEmpty
    if let width = exif.number(0xA002), let height = exif.number(0xA003) { exifSize = Self.size(width, height) }
    if profile == nil, exif.number(0xA001) == 2 || exif.children(0xA005).first?.text(1) == "R03" { profile = .adobeRGB }
    if format == .raw, let note = exif.data(0x927C) { try? readMakerNote(note, in: exif.base) }
  }

  mutating func readLocation(_ gps: TIFFDirectory) {
    func degrees(_ tag: Int, negative: String) -> Double? {
      guard let whole = gps.fraction(tag) else { return nil }
      let value: Double = whole + (gps.fraction(tag, 1) ?? 0) / 60 + (gps.fraction(tag, 2) ?? 0) / 3600
      return value > 180 ? nil : gps.text(tag - 1) == negative ? -value : value
    }
    if let north = degrees(2, negative: "S"), let east = degrees(4, negative: "W") {
      facts.location = SIMD2(north, east)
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
