import Codecs
import Geometry
import Photos

// The RAW containers that are not TIFF.
extension Header {
  /// Whether it is a RAW whose layout we do not know, or know only as far as a thumbnail.
  package var isUnknownRaw: Bool { format == .raw && (storedSize == nil || (camera == nil && shotTime == nil)) }

  package mutating func fill(from facts: RawFacts) {
    if facts.storedSize.area > storedSize?.area ?? 0 { storedSize = facts.storedSize }
    orientation = facts.orientation
    camera = camera ?? Self.cameraName(make: facts.make.trimmed.nonEmpty, model: facts.model.trimmed.nonEmpty)
    shotTime = shotTime ?? facts.clock.flatMap(Timestamp.init(secondsSince1970:))
    exif.foundElsewhere = facts.exposure
  }

  mutating func readRAF(_ file: ByteView) throws {
    let preview: ByteView = file.view(try file.number(84, 4), try file.number(88, 4))
    try readJPEG(preview)
    previews.append(preview)
    var record: ByteView = file.view(try file.number(92, 4) + 4, try file.number(96, 4))
    for _ in 0..<256 {
      if try record.number(0, 2) == 0x111 { storedSize = Self.size(try record.number(6, 2), try record.number(4, 2)) }
      record = record.view(4 + (try record.number(2, 2)))
    }
  }

  mutating func readMRW(_ file: ByteView) throws {
    var block: ByteView = file.view(8, try file.number(4, 4))
    for _ in 0..<16 {
      if block.has("\0PRD") { storedSize = Self.size(try block.number(22, 2), try block.number(20, 2)) }
      if block.has("\0TTW") { readEXIF(block.view(8)) }
      block = block.view(8 + (try block.number(4, 4)))
    }
  }

  mutating func readCRW(_ file: ByteView) throws {
    let little: ByteView = file.endian(big: file.has("MM"))
    var heaps: [ByteView] = [little.view(try little.number(2, 4))]
    for _ in 0..<64 {
      guard let heap = heaps.popLast() else { return }
      let table: ByteView = heap.view(try heap.number(heap.count - 4, 4))
      for index in 0..<min(128, try table.number(0, 2)) {
        let type: Int = try table.number(2 + 10 * index, 2)
        let record: ByteView = heap.view(try table.number(8 + 10 * index, 4), try table.number(4 + 10 * index, 4))
        switch type {
        case 0x2800..<0x3800: heaps.append(record)
        case 0x2005: payload = record
        case 0x2007, 0x2008: addPreview(in: file, at: record.range.lowerBound, length: record.count)
        case 0x080A: camera = record.afterText.text.trimmed.nonEmpty
        case 0x180E: shotTime = Timestamp(secondsSince1970: try record.number(0, 4))
        case 0x1810:
          storedSize = Self.size(try record.number(0, 4), try record.number(4, 4))
          let turns: [Int: Orientation] = [
            90: .clockwise, 180: .upsideDown, 270: .anticlockwise, 1 << 32 - 90: .anticlockwise,
          ]
          orientation = turns[try record.number(12, 4)] ?? .upright
        default: break
        }
      }
    }
  }

  mutating func readCR3(_ file: ByteView) throws {
    for box in MediaBox.all(in: file) {
      if box.type == "moov" { try? readCanonMovie(box.body, file: file) }
      if box.type == "mdat" { payload = box.body }
      guard box.type == "uuid" else { continue }
      if box.isXMP { readXMP(try box.body.view(16).contents()) }
      if box.body.has("PRVW", at: 28) { addPreview(in: box.body, at: 48, length: try box.body.number(44, 4)) }
    }
  }

  private mutating func readCanonMovie(_ movie: ByteView, file: ByteView) throws {
    for box in MediaBox.first("uuid", in: movie).map({ MediaBox.all(in: $0.view(16)) }) ?? [] {
      switch box.type {
      case "CMT1": readMainDirectory(try TIFFDirectory(header: box.body))
      case "CMT2": readExposureDirectory(try TIFFDirectory(header: box.body))
      case "CMT4": readLocation(try TIFFDirectory(header: box.body))
      case "THMB": addPreview(in: box.body, at: 16, length: try box.body.number(8, 4))
      default: break
      }
    }
    // The first track holds one sample: the full-size JPEG.
    let table: ByteView? = MediaBox.first(along: ["trak", "mdia", "minf", "stbl"], in: movie)
    guard let table, let sizes = MediaBox.first("stsz", in: table), let offsets = MediaBox.first("co64", in: table)
    else { return }
    let length: Int = try sizes.number(4, 4)
    addPreview(in: file, at: try offsets.number(8, 8), length: length > 0 ? length : try sizes.number(12, 4))
  }
}
