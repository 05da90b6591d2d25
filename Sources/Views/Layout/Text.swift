import Geometry
import Graphics

/// One line, shortened with an ellipsis if it must be.
struct Text: View {
  private let glyphs: [Glyph]
  private let width: Int
  private let style: TextStyle
  private let keepsEnd: Bool

  /// `keepsEnd` cuts from the middle, for names that differ in their last characters.
  init(_ text: String, _ style: TextStyle = TextStyle(), keepsEnd: Bool = false) {
    glyphs = Glyph.split(text)
    width = glyphs.reduce(0) { $0 + $1.width }
    self.style = style
    self.keepsEnd = keepsEnd
  }

  func size(within proposal: Size) -> Size { Size(width: min(width, proposal.width), height: min(1, proposal.height)) }

  func draw(in rect: Rect, on canvas: inout Canvas) {
    var shown: [Glyph] = glyphs
    if width > rect.width {
      let tail: [Glyph] = Self.prefix(glyphs.reversed(), width: keepsEnd ? (rect.width - 1) * 2 / 3 : 0).reversed()
      let room: Int = tail.reduce(rect.width - 1) { $0 - $1.width }
      shown = Self.prefix(glyphs, width: room) + Glyph.split("…") + tail
    }
    canvas.frame.text.write(shown, at: Point(x: rect.x, y: rect.y), style: style, clip: rect.intersection(canvas.clip))
  }

  private static func prefix(_ glyphs: [Glyph], width: Int) -> [Glyph] {
    var room: Int = width
    return Array(
      glyphs.prefix {
        room -= $0.width
        return room >= 0
      })
  }
}

/// Text wrapped at spaces.
struct Paragraph: View {
  private let text: String
  private let style: TextStyle
  private let alignment: Alignment

  init(_ text: String, _ style: TextStyle = TextStyle(), alignment: Alignment = .topLeading) {
    self.text = String(text.prefix(2000))
    self.style = style
    self.alignment = alignment
  }

  func size(within proposal: Size) -> Size { lines(width: proposal.width).size(within: proposal) }
  func draw(in rect: Rect, on canvas: inout Canvas) { canvas.place(lines(width: rect.width), in: rect, alignment) }

  private func lines(width: Int) -> Column {
    var lines: [String] = []
    for paragraph in text.split(whereSeparator: \.isNewline) {
      lines.append("")
      for word in paragraph.split(separator: " ") {
        let last: String = lines[lines.count - 1]
        let joined: String = last.isEmpty ? String(word) : last + " " + word
        if last.isEmpty || joined.columns <= width {
          lines[lines.count - 1] = joined
        } else {
          lines.append(String(word))
        }
      }
    }
    return Column(alignment: alignment) { for line in lines { Text(line, style) } }
  }
}
