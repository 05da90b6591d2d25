import CSystem

/// What one or two cells show: a character with its combining marks.
package struct Glyph: Equatable, Sendable {
  package var code: UInt64
  package var width: Int

  /// Text as it can safely be shown. Whatever a terminal would act on becomes U+FFFD.
  package static func split(_ text: String) -> [Glyph] {
    var glyphs: [Glyph] = []
    glyphs.reserveCapacity(text.utf8.count)
    for scalar in text.unicodeScalars {
      let value: UInt32 = scalar.value
      if (0x20..<0x7F).contains(value) {
        glyphs.append(Glyph(code: UInt64(value), width: 1))
        continue
      }
      // Terminals disagree on the width of joined and restyled emoji, but not on that of their parts.
      if value == 0x200D || (0xFE00...0xFE0F).contains(value) || (0x1F3FB...0x1F3FF).contains(value) { continue }
      let isFormatting: Bool = scalar.properties.generalCategory == .format || value == 0x2028 || value == 0x2029
      let width: Int = isFormatting || value == 0 ? -1 : Int(picksel_scalar_width(value))
      if width > 0 {
        glyphs.append(Glyph(code: UInt64(value), width: min(2, width)))
      } else if width < 0 || glyphs.isEmpty {
        glyphs.append(Glyph(code: 0xFFFD, width: 1))
      } else if let shift = [21, 42].first(where: { glyphs[glyphs.count - 1].code >> $0 == 0 }) {
        glyphs[glyphs.count - 1].code |= UInt64(value) << shift
      }
    }
    return glyphs
  }

  /// The nearest thing in ASCII.
  static func plain(_ code: UInt64) -> UInt64 {
    code & 0x1F_FFFF < 0x80 ? code & 0x7F : plainForms[code] ?? UInt64(UInt8(ascii: "?"))
  }

  /// The console's fonts have letters, light lines and half blocks, but not the interface's symbols.
  static func onConsole(_ code: UInt64) -> UInt64 {
    consoleSymbols.contains(code) ? code : lightLines[code] ?? plainForms[code] ?? code
  }

  private static let lightLines: [UInt64: UInt64] = Dictionary(
    uniqueKeysWithValues: zip(BlockGlyphs.codes("┏┓┗┛╭╮╰╯━┃┄┆┅┇┣┫"), BlockGlyphs.codes("┌┐└┘┌┐└┘─│─│─│├┤")))
  private static let consoleSymbols: Set<UInt64> = Set(BlockGlyphs.codes("▀▄█▌▐░▒▓┌┐└┘├┤─│·°←→↑↓"))

  private static let plainForms: [UInt64: UInt64] = Dictionary(
    uniqueKeysWithValues: [
      ("-", "─━┄┅–▂▔↕↔"), ("|", "│┃┆┇▐▌▕▏"), ("+", "┌┐└┘┏┓┗┛╭╮╰╯├┤┣┫"), ("*", "★●✓⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"), (".", "☆·…○"),
      ("x", "✕×"), ("<", "‹←"), (">", "›→►▸"), ("^", "↑"), ("v", "↓▾"), ("#", "█▣▇▆▅"), ("_", "▁▃▄"), (" ", "\u{A0}"),
      ("o", "°◎"),
    ].flatMap { (plain: Unicode.Scalar, forms: String) in
      forms.unicodeScalars.map { (UInt64($0.value), UInt64(plain.value)) }
    })
}

extension String {
  /// How many cells wide this is on the screen.
  package var columns: Int { Glyph.split(self).reduce(0) { $0 + $1.width } }
}
