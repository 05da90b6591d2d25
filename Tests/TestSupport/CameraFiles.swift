import Codecs
import Geometry
import Photos
import Pixels

/// Writes little-endian TIFF structures.
package struct TIFFWriter {
  package indirect enum Value {
    case short(Int)
    case shorts([Int])
    case long(Int)
    case double(Double)
    case text(String)
    case fractions([(Int, Int)])
    case bytes(Bytes)
    /// The offset of these bytes.
    case pointer(Bytes)
    case directory([Int: Value])
  }

  package private(set) var bytes = Bytes("II*\0") + little(8, 4)

  package init(_ chain: [Int: Value]...) {
    var link = 4
    for directory in chain where !directory.isEmpty {
      let start = write(directory)
      bytes.replaceSubrange(link..<link + 4, with: little(start, 4))
      link = start + 2 + 12 * directory.count
    }
  }

  private mutating func write(_ directory: [Int: Value]) -> Int {
    let start = append(little(directory.count, 2) + Bytes(repeating: 0, count: 12 * directory.count + 4))
    for (index, (tag, value)) in directory.sorted(by: { $0.key < $1.key }).enumerated() {
      let (type, width, data): (Int, Int, Bytes) =
        switch value {
        case .short(let number): (3, 2, little(number, 2))
        case .shorts(let numbers): (3, 2, numbers.flatMap { little($0, 2) })
        case .double(let number): (12, 8, little(Int(truncatingIfNeeded: number.bitPattern), 8))
        case .long(let number): (4, 4, little(number, 4))
        case .text(let text): (2, 1, Bytes(text) + [0])
        case .fractions(let list): (5, 8, list.flatMap { little($0, 4) + little($1, 4) })
        case .bytes(let data): (1, 1, data)
        case .pointer(let data): (4, 4, little(append(data), 4))
        case .directory(let child): (4, 4, little(write(child), 4))
        }
      let field = data.count > 4 ? little(append(data), 4) : data + Bytes(repeating: 0, count: 4 - data.count)
      let place = start + 2 + 12 * index
      bytes.replaceSubrange(
        place..<place + 12, with: little(tag, 2) + little(type, 2) + little(data.count / width, 4) + field)
    }
    return start
  }

  private mutating func append(_ data: Bytes) -> Int {
    if bytes.count % 2 == 1 { bytes.append(0) }
    defer { bytes += data }
    return bytes.count
  }
}

package func little(_ value: Int, _ width: Int) -> Bytes {
  (0..<width).map { UInt8(truncatingIfNeeded: value >> (8 * $0)) }
}
package func big(_ value: Int, _ width: Int) -> Bytes { little(value, width).reversed() }

/// A box of the ISO base media format.
package func box(_ type: String, _ body: Bytes) -> Bytes { big(body.count + 8, 4) + Bytes(type) + body }

/// A JPEG with what a camera puts around it.
package struct CameraJPEG {
  package var picture: Bytes
  package var orientation = 1
  /// As `2024:06:01 10:00:07`.
  package var taken: String?
  package var make: String?
  package var model: String?
  package var isAdobeRGB = false
  package var thumbnail: Bytes?
  package var second: Bytes?
  /// MPF's code for a large thumbnail.
  package var secondType = 0x010002
  package var xmp: String?
  /// Degrees north and east.
  package var position: SIMD2<Double>?
  package var exposure: [Int: TIFFWriter.Value] = [
    0x829A: .fractions([(1, 250)]), 0x829D: .fractions([(28, 10)]), 0x8827: .short(200),
  ]

  package init(_ bitmap: Bitmap, orientation: Int = 1, taken: String? = nil, model: String? = nil) {
    self.init(encoded: JPEG.encode(bitmap, quality: 92))
    self.orientation = orientation
    self.taken = taken
    self.model = model
  }

  package init(encoded: Bytes) { picture = encoded }

  /// 160 by 120, with black bars.
  package static func letterboxed(_ bitmap: Bitmap) -> Bytes {
    var frame = Bitmaps.plain(0, 160, 120)
    let place = Box(Rect(frame.size)).fitting(aspect: Extent(bitmap.size).aspect).rounded
    frame.draw(bitmap.resized(to: place.size), at: Point(x: place.x, y: place.y), clip: place)
    return JPEG.encode(frame, quality: 80)
  }

  package var bytes: Bytes {
    func segment(_ marker: UInt8, _ body: Bytes) -> Bytes { [0xFF, marker] + big(body.count + 2, 2) + body }
    var exposure = exposure
    exposure[0x9003] = taken.map { .text($0) }
    exposure[0xA005] = isAdobeRGB ? .directory([1: .text("R03")]) : nil
    var main: [Int: TIFFWriter.Value] = [0x112: .short(orientation), 0x8769: .directory(exposure)]
    main[0x8825] = position.map { position in
      func degrees(_ value: Double) -> TIFFWriter.Value {
        .fractions([(Int(abs(value) * 1e6), 1_000_000), (0, 1), (0, 1)])
      }
      return .directory([
        1: .text(position.x < 0 ? "S" : "N"), 2: degrees(position.x), 3: .text(position.y < 0 ? "W" : "E"),
        4: degrees(position.y),
      ])
    }
    main[0x10F] = make.map { .text($0) }
    main[0x110] = model.map { .text($0) }
    let small: [Int: TIFFWriter.Value] =
      thumbnail.map { [0x103: .short(6), 0x201: .pointer($0), 0x202: .long($0.count)] } ?? [:]
    var head = [0xFF, 0xD8] + segment(0xE1, Bytes("Exif\0\0") + TIFFWriter(main, small).bytes)
    if let xmp { head += segment(0xE1, Bytes("http://ns.adobe.com/xap/1.0/\0" + xmp)) }
    guard let second else { return head + picture.dropFirst(2) }
    func index(_ offset: Int) -> Bytes {
      let entries = [0x030000, 0, 0, 0, secondType, second.count, offset, 0].flatMap { little($0, 4) }
      return segment(0xE2, Bytes("MPF\0") + TIFFWriter([0xB001: .long(2), 0xB002: .bytes(entries)]).bytes)
    }
    return head + index(index(0).count - 8 + picture.count - 2) + picture.dropFirst(2) + second
  }
}

/// An XMP packet with these attributes and elements in its one block.
package func xmp(_ attributes: String = "", _ elements: String = "") -> String {
  """
  <x:xmpmeta xmlns:x="adobe:ns:meta/">
   <rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
    <rdf:Description rdf:about="" xmlns:xmp="http://ns.adobe.com/xap/1.0/" xmlns:dc="http://purl.org/dc/elements/1.1/"
     xmlns:GPano="http://ns.google.com/photos/1.0/panorama/" \(attributes)>\(elements)</rdf:Description>
   </rdf:RDF>
  </x:xmpmeta>

  """
}

/// A DNG of `upright` as Bayer data, with a JPEG preview if one is given.
package func dng(
  _ upright: Bitmap, orientation: Orientation = .upright, preview: Bitmap? = nil, taken: String = "2024:06:01 10:00:07",
  camera: (make: String, model: String) = ("Test", "Sensor")
) -> Bytes {
  let stored = Bitmaps.stored(upright, as: orientation)
  let mosaic = stored.pixels.enumerated().flatMap { index, pixel in
    let value = Int(pixel >> (8 * (index % stored.width % 2 + index / stored.width % 2)) & 255)
    return little(value * value, 2)
  }
  let sensor: [Int: TIFFWriter.Value] = [
    0xFE: .long(0), 0x100: .long(stored.width), 0x101: .long(stored.height), 0x102: .short(16), 0x103: .short(1),
    0x106: .short(32803),
    0x111: .pointer(mosaic), 0x115: .short(1), 0x116: .long(stored.height), 0x117: .long(mosaic.count),
    0x828E: .bytes([0, 1, 1, 2]),
  ]
  var main: [Int: TIFFWriter.Value] = [
    0x10F: .text(camera.make), 0x110: .text(camera.model), 0x112: .short(orientation.rawValue),
    0x14A: .directory(sensor),
    0xC612: .bytes([1, 4, 0, 0]), 0xC628: .fractions([(1, 1), (1, 1), (1, 1)]),
    0x8769: .directory([0x9003: .text(taken)]),
  ]
  if let jpeg = preview.map({ JPEG.encode(Bitmaps.stored($0, as: orientation), quality: 90) }) {
    main[0x201] = .pointer(jpeg)
    main[0x202] = .long(jpeg.count)
  }
  return TIFFWriter(main).bytes
}

extension Sandbox {
  /// The picture as `cjpeg` encodes it with these options.
  package func cjpeg(_ picture: Bitmap, _ options: String) throws -> Bytes {
    try write("source.ppm", picture.ppm)
    return try shell("cjpeg \(options) source.ppm").bytes
  }
}
