/// What Western programs wrote before UTF-8, and Excel still does.
package enum Windows1252 {
  /// Where it differs from Latin-1: the bytes from 0x80 to 0x9F.
  private static let extras: [Unicode.Scalar] = Array(
    "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8D}Ž\u{8F}\u{90}‘’“”•–—˜™š›œ\u{9D}žŸ".unicodeScalars)

  /// Bytes that are valid UTF-8 are taken for that.
  package static func textUnlessUTF8(_ bytes: some Sequence<UInt8>) -> String {
    String(validating: bytes, as: UTF8.self)
      ?? String(String.UnicodeScalarView(bytes.map { $0 & 0xE0 == 0x80 ? extras[Int($0) - 0x80] : Unicode.Scalar($0) }))
  }

  /// Nil if it has no byte for some character.
  package static func encode(_ text: String) -> Bytes? {
    let bytes: Bytes = text.unicodeScalars.compactMap { scalar in
      extras.firstIndex(of: scalar).map { UInt8(0x80 + $0) } ?? UInt8(exactly: scalar.value)
    }
    return bytes.count == text.unicodeScalars.count ? bytes : nil
  }
}
