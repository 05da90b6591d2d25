import Geometry
import Pixels

/// A screenful of cells.
package struct CellGrid: Equatable, Sendable {
  package let size: Size
  package var cells: [Cell]

  package init(size: Size) {
    self.size = size
    cells = [Cell](repeating: .clear, count: size.area)
  }

  package subscript(x: Int, y: Int) -> Cell {
    get { cells[y * size.width + x] }
    set { cells[y * size.width + x] = newValue }
  }

  package mutating func fill(_ rect: Rect, with symbol: Unicode.Scalar = " ", style: TextStyle) {
    let area: Rect = rect.intersection(Rect(size))
    for y in area.rows {
      for x in area.columns { put(UInt64(symbol.value), x: x, y: y, style: style) }
    }
  }

  package mutating func write(_ glyphs: some Sequence<Glyph>, at origin: Point, style: TextStyle, clip: Rect) {
    let area: Rect = clip.intersection(Rect(size))
    guard area.rows.contains(origin.y) else { return }
    var x: Int = origin.x
    for glyph in glyphs {
      if x >= area.x && x + glyph.width <= area.maxX {
        put(glyph.code, x: x, y: origin.y, style: style)
        if glyph.width == 2 { put(Cell.continuation, x: x + 1, y: origin.y, style: style) }
      }
      x += glyph.width
    }
  }

  mutating func replace(_ rect: Rect, with cell: Cell) {
    let area: Rect = rect.intersection(Rect(size))
    for y in area.rows {
      for x in area.columns { self[x, y] = cell }
    }
  }

  private mutating func put(_ glyph: UInt64, x: Int, y: Int, style: TextStyle) {
    let index: Int = y * size.width + x
    // Half of a wide character cannot stand alone.
    if glyph != Cell.continuation && cells[index].glyph == Cell.continuation && x > 0 { cells[index - 1].glyph = 0x20 }
    if x + 1 < size.width && cells[index + 1].glyph == Cell.continuation { cells[index + 1].glyph = 0x20 }
    let below: Cell = cells[index]
    cells[index] = Cell(
      glyph: glyph, foreground: style.foreground?.pixel ?? 0, background: style.background?.pixel ?? below.background,
      attributes: style.background == nil
        ? style.attributes.union(below.attributes.intersection(.prominent)) : style.attributes)
  }
}
