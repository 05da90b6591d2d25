import Geometry
import Pixels

/// A picture's checkmark and corners as characters, which are crisper than a fit to their pixels would be.
struct CellMarks {
  let picture: Picture
  let profile: DisplayProfile

  /// A radius of about one cell cannot be traced, and trying leaves chips and scratches.
  var roundsByCells: Bool { picture.style.shape.base.lineCorners == .rounded && picture.effect.isUpright }

  /// Takes a quarter out of each corner's cell, once the picture has been drawn square.
  func cutCorners(in grid: inout CellGrid) {
    guard roundsByCells, profile.colors >= .indexed, profile.characters == .unicode, profile.graphics != .ascii,
      profile.graphics != .halves
    else { return }
    let box: Box = picture.effect.moving(picture.box)
    let rect: Rect = box.rounded
    let slack: Double = max(abs(box.x - Double(rect.x)), abs(box.y - Double(rect.y)), abs(box.maxY - Double(rect.maxY)))
    guard slack < 0.06, rect.height >= 3, rect.width >= 6 else { return }
    // Many fonts' blocks stop short of the cell's top, so the lower corners ink the notch, in the terminal's background.
    for (index, glyph) in BlockGlyphs.codes("▟▙▖▗").enumerated() {
      let point = Point(x: index & 1 == 0 ? rect.x : rect.maxX - 1, y: index < 2 ? rect.y : rect.maxY - 1)
      guard picture.clip.contains(point), Rect(grid.size).contains(point), case let cell = grid[point.x, point.y],
        cell.attributes == .pictorial, cell.background != 0
      else { continue }
      let color: Pixel = cell.foreground == 0 ? cell.background : cell.background.mixed(with: cell.foreground, by: 112)
      grid[point.x, point.y] = Cell(
        glyph: glyph, foreground: color, attributes: index < 2 ? .pictorial : [.pictorial, .inverse])
    }
  }

  /// Draws the border in lines where it cannot be painted with the picture. Returns whether it has.
  func drawBorder(into grid: inout CellGrid) -> Bool {
    guard let border = picture.style.border, profile.colors == .none || profile.graphics == .ascii else { return false }
    let corners: LineCorners? = border.shape.base.lineCorners
    let rect: Rect = picture.effect.moving(picture.box).rounded
    guard rect.width >= 2, rect.height >= 2 else { return true }
    let isHeavy: Bool = corners == .square && border.width >= 2
    let ends: String = corners != .square ? "╭╮╰╯" : isHeavy ? "┏┓┗┛" : "┌┐└┘"
    let sides: String = border.dash == nil ? (isHeavy ? "━┃" : "─│") : (isHeavy ? "┅┇" : "┄┆")
    let symbols: [Unicode.Scalar] = Array((ends + sides).unicodeScalars)
    let color: Color = faded(border.color)
    for y in rect.intersection(picture.clip).rows {
      let isEdge: Bool = y == rect.y || y == rect.maxY - 1
      let row: Int = y == rect.y ? 0 : 2
      put(isEdge ? symbols[row] : symbols[5], color, x: rect.x, y: y, into: &grid)
      put(isEdge ? symbols[row + 1] : symbols[5], color, x: rect.maxX - 1, y: y, into: &grid)
      guard isEdge else { continue }
      for x in rect.x + 1..<rect.maxX - 1 { put(symbols[4], color, x: x, y: y, into: &grid) }
    }
    return true
  }

  func drawCheckmark(into grid: inout CellGrid) {
    guard let checkmark = picture.style.checkmark, picture.effect.scale > 0.25 else { return }
    let cell: Extent = profile.cellExtent
    let extent: Extent = picture.box.scaled(by: cell).extent
    let centre: SIMD2<Double> = SIMD2(Checkmark.centre(in: extent, shape: picture.style.shape))
    let unit = Size(width: 1, height: 1)
    let place: SIMD2<Double> = Homography(size: unit, box: picture.box, effect: picture.effect, pixel: cell)
      .apply(SIMD2(0.5 + (centre.x - 1) / extent.width, 0.5 + centre.y / extent.height))
    let x = Int(place.x.rounded(.down))
    let y = Int(place.y.rounded(.down))
    let color: Color = faded(checkmark.color)
    guard checkmark.scale > 0.6 else { return put("●", color, x: x, y: y, into: &grid) }
    put("✓", .white, on: color, x: x, y: y, into: &grid)
    for (side, symbol) in [(-1, "▐"), (1, "▌")] as [(Int, Unicode.Scalar)] {
      if checkmark.scale > 1.05 || profile.colors == .none || profile.graphics == .ascii {
        put(" ", .white, on: color, x: x + side, y: y, into: &grid)
      } else {
        put(symbol, color, x: x + side, y: y, into: &grid)
      }
    }
  }

  private func faded(_ color: Color) -> Color { profile.backdrop.mixed(with: color, by: picture.effect.opacity) }

  private func put(
    _ symbol: Unicode.Scalar, _ color: Color, on background: Color? = nil, x: Int, y: Int, into grid: inout CellGrid
  ) {
    let point = Point(x: x, y: y)
    guard picture.effect.opacity > 0.1, picture.clip.contains(point), Rect(grid.size).contains(point) else { return }
    guard grid[x, y].isClear || grid[x, y].attributes.contains(.pictorial) else { return }
    grid[x, y] = Cell(
      glyph: UInt64(symbol.value), foreground: color.pixel, background: background?.pixel ?? 0,
      attributes: background == nil ? [.seeThrough, .pictorial] : [.bold, .prominent])
  }
}
