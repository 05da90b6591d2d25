import Photos

// Titles and captions from before XMP. XMP wins where a file has both.
extension Header {
  /// Photoshop's run of resources, one of which holds the IPTC records.
  mutating func readPhotoshopResources(_ view: ByteView) throws {
    var rest = view.endian(big: true)
    for _ in 0..<256 where rest.has("8BIM") {
      let nameEnd = 6 + (try rest.number(6, 1) + 2) & ~1
      let length = try rest.number(nameEnd, 4)
      if try rest.number(4, 2) == 0x404 { return try readIPTC(rest.view(nameEnd + 4, length)) }
      rest = rest.view(nameEnd + 4 + (length + 1) & ~1)
    }
  }

  mutating func readIPTC(_ view: ByteView) throws {
    var rest = view.endian(big: true)
    for _ in 0..<1024 where rest.has("\u{1C}") {
      let length = try rest.number(3, 2)
      guard length < 0x8000 else { return }
      switch try rest.number(1, 2) {
      case 0x0205: embedded.title = try embedded.title ?? Self.iptcText(rest.bytes(5, length))
      case 0x0278: embedded.note = try embedded.note ?? Self.iptcText(rest.bytes(5, length))
      default: break
      }
      rest = rest.view(5 + length)
    }
  }

  /// Writers seldom declare their encoding, and text in another is seldom valid as UTF-8.
  private static func iptcText(_ bytes: Bytes) -> String? {
    let text = bytes.prefix { $0 != 0 }
    return (String(validating: text, as: UTF8.self) ?? windows1252(text)).trimmed.nonEmpty
  }

  private static func windows1252(_ bytes: ArraySlice<UInt8>) -> String {
    let from0x80 = Array("€?‚ƒ„…†‡ˆ‰Š‹Œ?Ž??‘’“”•–—˜™š›œ?žŸ".unicodeScalars)
    return String(
      String.UnicodeScalarView(bytes.map { $0 & 0xE0 == 0x80 ? from0x80[Int($0 & 0x1F)] : Unicode.Scalar($0) }))
  }
}
