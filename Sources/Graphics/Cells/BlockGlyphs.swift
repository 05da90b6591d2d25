/// Unicode's characters that ink parts of a cell. A table's index is the set of inked parts, numbered across and
/// then down.
package enum BlockGlyphs {
  package static let halves: [UInt64] = codes(" ▀▄█")
  package static let quadrants: [UInt64] = codes(" ▘▝▀▖▌▞▛▗▚▐▜▄▙▟█")
  package static let sextants: [UInt64] = series(from: 0x1FB00, count: 64, older: [0: " ", 21: "▌", 42: "▐", 63: "█"])
  package static let octants: [UInt64] = series(from: 0x1CD00, count: 256, older: olderOctants)
  /// The glyphs by how many eighths are inked.
  package static let lowerEighths: [UInt64] = codes(" ▁▂▃▄▅▆▇█")
  package static let leftEighths: [UInt64] = codes(" ▏▎▍▌▋▊▉█")

  static func codes(_ text: String) -> [UInt64] { text.unicodeScalars.map { UInt64($0.value) } }

  /// Each series leaves out the patterns that had a character already.
  private static func series(from first: UInt64, count: Int, older: [Int: Unicode.Scalar]) -> [UInt64] {
    var next: UInt64 = first
    return (0..<count).map { pattern in
      if let scalar = older[pattern] { return UInt64(scalar.value) }
      next += 1
      return next - 1
    }
  }

  private static var olderOctants: [Int: Unicode.Scalar] {
    var older: [Int: Unicode.Scalar] = [
      0x01: "\u{1CEA8}", 0x02: "\u{1CEAB}", 0x40: "\u{1CEA3}", 0x80: "\u{1CEA0}", 0x14: "\u{1FBE6}", 0x28: "\u{1FBE7}",
      0x03: "\u{1FB82}", 0x3F: "\u{1FB85}", 0xC0: "▂", 0xFC: "▆",
    ]
    for (pattern, glyph) in quadrants.enumerated() {
      older[(pattern & 3) * 0x05 + (pattern >> 2) * 0x50] = Unicode.Scalar(UInt32(glyph))
    }
    return older
  }
}
