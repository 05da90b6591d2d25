import Pixels

/// One character cell of the screen.
package struct Cell: Equatable, Sendable {
  /// Up to three scalars of 21 bits: a character and the marks that combine with it.
  package var glyph: UInt64
  /// Colours are pixels, or 0 for the terminal's own.
  package var foreground: Pixel
  package var background: Pixel
  package var attributes: TextAttributes

  /// Nothing is written here, so pictures show.
  package static let clear: Cell = Cell(glyph: 0)
  /// A picture made of real pixels lies here.
  static let covered: Cell = Cell(glyph: .max - 1)
  /// The glyph of the right half of a wide character.
  package static let continuation: UInt64 = .max - 2

  package init(glyph: UInt64, foreground: Pixel = 0, background: Pixel = 0, attributes: TextAttributes = []) {
    self.glyph = glyph
    self.foreground = foreground
    self.background = background
    self.attributes = attributes
  }

  package var isClear: Bool { glyph == 0 }

  /// What the cell shows, as text.
  package var text: String {
    guard glyph < Self.continuation else { return "" }
    let scalars: [Unicode.Scalar] = [0, 21, 42].compactMap { Unicode.Scalar(UInt32(glyph >> $0 & 0x1F_FFFF)) }
    return isClear ? " " : String(String.UnicodeScalarView(scalars.filter { $0.value != 0 }))
  }
}

package struct TextAttributes: OptionSet, Hashable, Sendable {
  package let rawValue: UInt8

  package init(rawValue: UInt8) { self.rawValue = rawValue }

  package static let bold: TextAttributes = TextAttributes(rawValue: 1)
  package static let underline: TextAttributes = TextAttributes(rawValue: 2)
  /// Shown in reverse video where there are no colours to set it apart.
  package static let prominent: TextAttributes = TextAttributes(rawValue: 4)
  /// Takes its background from the picture under it.
  package static let seeThrough: TextAttributes = TextAttributes(rawValue: 8)
  /// The foreground is an image's number, to be sent exactly whatever the colour depth.
  static let imageNumber: TextAttributes = TextAttributes(rawValue: 16)
  /// Drawn by the cell fitter, whose glyph is cheap to send and whose width is certain.
  static let pictorial: TextAttributes = TextAttributes(rawValue: 32)
  /// Always shown in reverse video, which is the only way to ink with the terminal's own background.
  static let inverse: TextAttributes = TextAttributes(rawValue: 64)
}

/// How text looks. A nil colour is the terminal's own, or that of a panel underneath.
package struct TextStyle: Hashable, Sendable {
  package var foreground: Color?
  package var background: Color?
  package var attributes: TextAttributes

  package init(_ foreground: Color? = nil, on background: Color? = nil, _ attributes: TextAttributes = []) {
    self.foreground = foreground
    self.background = background
    self.attributes = attributes
  }

  package var bold: TextStyle { TextStyle(foreground, on: background, attributes.union(.bold)) }
}
