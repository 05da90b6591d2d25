import Photos

/// One directory of a TIFF structure, which EXIF, MPF and most RAW formats share.
struct TIFFDirectory {
  private struct Entry {
    let tag: Int
    let type: Int
    let count: Int
    let start: Int
  }

  /// What offsets count from.
  let base: ByteView
  private let offsetWidth: Int
  private var entries: [Entry] = []
  private let nextOffset: Int

  static let typeWidths: [Int] = [1, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4, 1, 1, 8, 8, 8]
  /// Ratios without a sign and with one, then floats of 4 and 8 bytes.
  private static let realTypes: [Int] = [5, 10, 11, 12]
  private static let textTypes: [Int] = [2, 7]

  /// The first directory of the structure that starts at `view`.
  init(header view: ByteView) throws {
    let base: ByteView = view.endian(big: view.has("MM"))
    let isBig: Bool = try base.number(2, 2) == 43
    try self.init(base: base, at: isBig ? base.number(8, 8) : base.number(4, 4), offsetWidth: isBig ? 8 : 4)
  }

  init(base: ByteView, at offset: Int, offsetWidth width: Int = 4) throws {
    self.base = base
    offsetWidth = width
    let countWidth: Int = width == 8 ? 8 : 2
    let count: Int = min(512, try base.number(offset, countWidth))
    let entryLength: Int = 4 + 2 * width
    entries.reserveCapacity(count)
    for index in 0..<count {
      let place: Int = offset + countWidth + index * entryLength
      guard let tag = try? base.number(place, 2), let type = try? base.number(place + 2, 2),
        type < Self.typeWidths.count, let values = try? base.number(place + 4, width)
      else { continue }
      let length: Int = values * Self.typeWidths[type]
      guard let start = length <= width ? place + 4 + width : try? base.number(place + 4 + width, width) else {
        continue
      }
      entries.append(Entry(tag: tag, type: type, count: values, start: start))
    }
    nextOffset = (try? base.number(offset + countWidth + count * entryLength, width)) ?? 0
  }

  var next: TIFFDirectory? { directory(at: nextOffset) }

  var tags: [Int] { entries.map(\.tag) }
  func data(_ tag: Int) -> ByteView? { entry(tag).map(data(of:)) }
  func count(_ tag: Int) -> Int { entry(tag)?.count ?? 0 }
  func text(_ tag: Int) -> String? { data(tag)?.text.trimmed.nonEmpty }

  /// A whole number, whatever type it was stored as.
  func number(_ tag: Int, _ index: Int = 0) -> Int? {
    guard let entry = entry(tag) else { return nil }
    guard !Self.realTypes.contains(entry.type) else {
      return fraction(tag, index).flatMap { (0..<1e15).contains($0) ? Int($0.rounded()) : nil }
    }
    let width: Int = Self.typeWidths[entry.type]
    return try? data(of: entry).number(index * width, width)
  }

  /// The standard asks for a ratio, but some programs store a float or a whole number.
  func fraction(_ tag: Int, _ index: Int = 0) -> Double? {
    guard let entry = entry(tag) else { return nil }
    guard Self.realTypes.contains(entry.type) else {
      return Self.textTypes.contains(entry.type) ? nil : number(tag, index).map(Double.init)
    }
    let width: Int = Self.typeWidths[entry.type]
    let value: ByteView = data(of: entry).view(index * width, width)
    if entry.type >= 11 { return try? value.real(0, width) }
    guard let top = try? value.number(0, 4), let bottom = try? value.number(4, 4), bottom > 0 else { return nil }
    guard entry.type == 10 else { return Double(top) / Double(bottom) }
    return Double(Int32(truncatingIfNeeded: top)) / Double(Int32(truncatingIfNeeded: bottom))
  }

  /// The directories that a tag points to.
  func children(_ tag: Int) -> [TIFFDirectory] {
    (0..<min(8, count(tag))).compactMap { number(tag, $0).flatMap(directory(at:)) }
  }

  private func entry(_ tag: Int) -> Entry? { entries.last { $0.tag == tag } }

  private func data(of entry: Entry) -> ByteView { base.view(entry.start, entry.count * Self.typeWidths[entry.type]) }

  private func directory(at offset: Int) -> TIFFDirectory? {
    offset == 0 ? nil : try? TIFFDirectory(base: base, at: offset, offsetWidth: offsetWidth)
  }
}
