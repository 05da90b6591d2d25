import Geometry
import Photos

/// All that an exported JPEG says of itself. It is written anew, so that nothing else of the original's can slip out.
package struct ExportedFacts {
  private let taken: CaptureTime?
  private let marks: Marks
  /// Degrees north and east.
  private let location: SIMD2<Double>?
  private let picture: PictureFacts
  private let isTurned: Bool

  /// A TIFF field. Values are big-endian.
  private struct Entry {
    let tag: Int
    let type: Int
    let count: Int
    let value: Bytes

    init(_ tag: Int, type: Int, count: Int = 1, _ value: Bytes) {
      self.tag = tag
      self.type = type
      self.count = count
      self.value = value
    }

    init(_ tag: Int, short: Int) { self.init(tag, type: 3, bigEndian(short, 2)) }
    init(_ tag: Int, long: Int) { self.init(tag, type: 4, bigEndian(long, 4)) }
    init(_ tag: Int, text: String) { self.init(tag, type: 2, count: text.utf8.count + 1, Bytes(text) + [0]) }

    /// Writes an angle as degrees, minutes and ten-thousandths of seconds.
    init(_ tag: Int, degrees: Double) {
      let units = Int((min(180, abs(degrees)) * 36_000_000).rounded())
      let fractions: [Int] = [units / 36_000_000, 1, units / 600_000 % 60, 1, units % 600_000, 10_000]
      self.init(tag, type: 5, count: 3, fractions.flatMap { bigEndian($0, 4) })
    }
  }

  /// Of the marks, only stars, title and tags go out. A note, a label and a reject are the photographer's own.
  package init(taken: CaptureTime?, marks: Marks, location: SIMD2<Double>?, picture: PictureFacts) {
    self.taken = taken
    self.picture = picture
    isTurned = marks.turn ?? .upright != .upright
    self.marks = marks.keeping(marks.isRejected ? [.title, .tags] : [.rating, .title, .tags]).differing(from: .blank)
    self.location = location
  }

  /// `jpeg` has no metadata but the JFIF segment that it begins with.
  package func added(to jpeg: Bytes) throws(XMPError) -> Bytes {
    guard let size = JPEGLayout(ByteView(jpeg))?.size else { throw XMPError(reason: "it was not made a JPEG") }
    var document: XMPDocument = try XMPDocument(XMPDocument.empty().setting(marks))
    document = try picture.added(to: document, size: size, isTurned: isTurned)
    if let taken { document = try document.setting(.dateCreated, to: [taken.iso + taken.offsetText]) }
    // A packet has a wrapper of its own in place of the XML declaration.
    let packet: Bytes =
      Bytes("<?xpacket begin=\"\u{FEFF}\" id=\"W5M0MpCehiHzreSzNTczkc9d\"?>") + document.bytes.drop { $0 != .newline }
      + Bytes("<?xpacket end=\"w\"?>")
    let bodies: [Bytes] = [Bytes("Exif\0\0") + exif(for: size), Bytes("http://ns.adobe.com/xap/1.0/\0") + packet]
    guard bodies.allSatisfy({ $0.count <= 65_533 }) else {
      throw XMPError(reason: "its title, tags and credits are too long for a JPEG")
    }
    let segments: Bytes = bodies.flatMap { [0xFF, 0xE1] + bigEndian($0.count + 2, 2) + $0 }
    return Bytes(jpeg.prefix(20)) + segments + Bytes(jpeg.dropFirst(20))
  }

  /// Returns EXIF data, with the fields that the standard requires of every JPEG.
  private func exif(for size: Size) -> Bytes {
    let (version, components, flashpix) = (Bytes("0232"), Bytes([1, 2, 3, 0]), Bytes("0100"))
    var own: [Entry] = [
      Entry(0x9000, type: 7, count: 4, version), Entry(0x9101, type: 7, count: 4, components),
      Entry(0xA000, type: 7, count: 4, flashpix), Entry(0xA002, long: size.width), Entry(0xA003, long: size.height),
    ]
    if let taken, taken.precision == .second {
      own.append(Entry(0x9003, text: String(taken.iso.map { $0 == "-" ? ":" : $0 == "T" ? " " : $0 })))
      if taken.zone != .unknown { own.append(Entry(0x9011, text: taken.offsetText)) }
      let fraction = String(Double(taken.microseconds) / 1e6, places: 6).dropFirst(2)
      if !fraction.isEmpty { own.append(Entry(0x9291, text: String(fraction))) }
    }
    // The colour space is sRGB.
    own.append(Entry(0xA001, short: 1))
    var children: [(tag: Int, entries: [Entry])] = [(0x8769, own.sorted { $0.tag < $1.tag })]
    if let location {
      let position: [Entry] = [
        Entry(0, type: 1, count: 4, [2, 3, 0, 0]), Entry(1, text: location.x < 0 ? "S" : "N"),
        Entry(2, degrees: location.x),
        Entry(3, text: location.y < 0 ? "W" : "E"), Entry(4, degrees: location.y),
      ]
      children.append((0x8825, position))
    }
    // Upright, 72 pixels to the inch, and colour samples centred.
    let resolution: Bytes = bigEndian(72, 4) + bigEndian(1, 4)
    var first: [Entry] = [
      Entry(0x112, short: 1), Entry(0x11A, type: 5, resolution), Entry(0x11B, type: 5, resolution),
      Entry(0x128, short: 2), Entry(0x213, short: 1),
    ]
    first += [(0x13B, picture.creator), (0x8298, picture.rights)].compactMap { tag, text in
      text.map { Entry(tag, text: $0) }
    }
    let start: Int = 8 + Self.directory(first + children.map { Entry($0.tag, long: 0) }, at: 8).count
    var rest: Bytes = []
    for (tag, entries) in children {
      first.append(Entry(tag, long: start + rest.count))
      rest += Self.directory(entries, at: start + rest.count)
    }
    return Bytes("MM\0*") + bigEndian(8, 4) + Self.directory(first.sorted { $0.tag < $1.tag }, at: 8) + rest
  }

  private static func length(ofDirectoryWith count: Int) -> Int { 6 + 12 * count }

  /// Returns a directory, followed by the values that do not fit in their entries.
  private static func directory(_ entries: [Entry], at offset: Int) -> Bytes {
    var table: Bytes = bigEndian(entries.count, 2)
    var values: Bytes = []
    for entry in entries {
      table += bigEndian(entry.tag, 2) + bigEndian(entry.type, 2) + bigEndian(entry.count, 4)
      guard entry.value.count > 4 else {
        table += (entry.value + [0, 0, 0]).prefix(4)
        continue
      }
      table += bigEndian(offset + length(ofDirectoryWith: entries.count) + values.count, 4)
      values += entry.value + Bytes(repeating: 0, count: entry.value.count % 2)
    }
    return table + bigEndian(0, 4) + values
  }
}

func bigEndian(_ number: Int, _ length: Int) -> Bytes {
  (0..<length).reversed().map { UInt8(truncatingIfNeeded: number >> (8 * $0)) }
}
