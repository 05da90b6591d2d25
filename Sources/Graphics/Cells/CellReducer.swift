import Pixels

/// Turns a cell into what one terminal can show of it. Both writers go through it, so they show the same.
package struct CellReducer {
  private let depth: ColorDepth
  private let characters: CharacterSupport
  private let backdrop: Color
  private let allowedAttributes: TextAttributes

  /// Marks a colour as a palette index.
  package static let exactIndex: Pixel = 0x0100_0000

  package init(profile: DisplayProfile) {
    depth = profile.colors
    characters = profile.graphics == .ascii ? .ascii : profile.characters
    backdrop = profile.backdrop
    // Among few colours, bold changes the colour.
    allowedAttributes = depth == .none ? [.bold, .underline, .prominent] : depth.isFew ? [] : .bold
  }

  /// Each colour is itself, a palette index marked with `exactIndex`, or 0. A plain blank has no foreground.
  @inline(__always) package func reduce(_ cell: Cell, span: Int) -> Cell {
    var shown = Cell(
      glyph: glyph(for: cell.glyph, span: span), background: reduced(cell.background),
      attributes: cell.attributes.intersection(allowedAttributes))
    if cell.attributes.contains(.inverse) { shown.attributes.insert(.prominent) }
    if shown.glyph == 0x20 && shown.attributes.isEmpty { return shown }
    shown.foreground = cell.attributes.contains(.imageNumber) ? cell.foreground : reduced(cell.foreground)
    if depth.isFew && !cell.attributes.contains(.pictorial) { makeLegible(&shown) }
    return shown
  }

  @inline(__always) private func glyph(for code: UInt64, span: Int) -> UInt64 {
    if code < 0x80 || characters == .unicode { return code == 0 ? 0x20 : code }
    if characters == .console { return Glyph.onConsole(code) }
    let plain: UInt64 = Glyph.plain(code)
    return span == 2 ? plain | plain << 21 : plain
  }

  @inline(__always) private func reduced(_ color: Pixel) -> Pixel {
    if color == 0 { return 0 }
    switch depth {
    case .truecolor: return color
    case .indexed: return Self.exactIndex | Pixel(Palette.indexed(color))
    case .basic: return Self.exactIndex | Pixel(Palette.basic(color, among: 16))
    case .eight: return Self.exactIndex | Pixel(Palette.basic(color, among: 8))
    case .none: return 0
    }
  }

  /// Quiet text falls to the colour of its ground, or to dark grey, which many themes make nearly black.
  private func makeLegible(_ cell: inout Cell) {
    guard cell.foreground != 0 else { return }
    let ink = Int(cell.foreground & 255)
    let ground: Color = cell.background == 0 ? backdrop : Palette.basicColors[Int(cell.background & 15)]
    let isLost: Bool = ground.isLight ? ink == 7 || ink == 15 : ink == 0 || ink == 8
    if isLost || cell.foreground == cell.background { cell.foreground = Self.exactIndex | (ground.isLight ? 0 : 7) }
  }
}
