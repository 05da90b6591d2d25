import Geometry
import Pixels

/// Turns cells into ANSI's escape sequences itself, which is many times quicker than ncurses in 24-bit colour.
final class DirectWriter: RowWriter {
  var shown: CellGrid
  let heldBytes: Int = 0
  private let reducer: CellReducer
  private var pen: (foreground: Pixel, background: Pixel, attributes: TextAttributes) = (0, 0, [])
  private let buffer: UnsafeMutablePointer<UInt8>
  private var length: Int = 0

  /// A move, two colours, every attribute and three scalars fit in this.
  private static let mostBytesPerCell: Int = 96

  /// Makes a writer for a screen that has just been cleared.
  init(size: Size, profile: DisplayProfile) {
    shown = CellGrid(size: size)
    reducer = CellReducer(profile: profile)
    buffer = .allocate(capacity: (size.width + 1) * Self.mostBytesPerCell)
  }

  deinit { buffer.deallocate() }

  func finish(_ output: inout [UInt8]) {
    if pen != (0, 0, []) { output += "\u{1B}[m".utf8 }
    pen = (0, 0, [])
  }

  func write(row y: Int, of grid: CellGrid, to output: inout [UInt8]) {
    let width: Int = grid.size.width
    var cursor: Int = -1
    length = 0
    grid.cells.withUnsafeBufferPointer { cells in
      shown.cells.withUnsafeMutableBufferPointer { shown in
        // A font's blocks may reach a pixel into the cells beside them, so a blank there is wiped when one goes.
        func losesBlock(_ index: Int) -> Bool {
          isBlock(shown[index].glyph) && cells[index].glyph != shown[index].glyph
        }
        var followsLostBlock: Bool = false
        var x: Int = 0
        while x < width {
          let index: Int = y &* width &+ x
          let cell: Cell = cells[index]
          let span: Int = x &+ 1 < width && cells[index &+ 1].glyph == Cell.continuation ? 2 : 1
          defer { x &+= span }
          let isSmudged: Bool = cell.isClear && (followsLostBlock || (x &+ 1 < width && losesBlock(index &+ 1)))
          followsLostBlock = losesBlock(index)
          if !isSmudged && cell == shown[index] && (span == 1 || cells[index &+ 1] == shown[index &+ 1]) { continue }
          shown[index] = cell
          if span == 2 { shown[index &+ 1] = cells[index &+ 1] }
          if cell.glyph >= Cell.continuation { continue }
          if cursor != x { move(x: x, y: y) }
          let reduced: Cell = reducer.reduce(cell, span: span)
          setPen(for: reduced)
          put(glyph: reduced.glyph)
          // Terminals disagree on the width of some text, so the next cell is placed afresh.
          cursor = cell.glyph < 0x80 || cell.attributes.contains(.pictorial) || isBlock(cell.glyph) ? x &+ span : -1
        }
      }
    }
    output += UnsafeBufferPointer(start: buffer, count: length)
  }

  /// Has the terminal move the rows.
  func scroll(rows: Range<Int>, by distance: Int, to output: inout [UInt8]) {
    finish(&output)
    let command: String = distance > 0 ? "M" : "L"
    let top: Int = rows.lowerBound + 1
    output += "\u{1B}[\(top);\(rows.upperBound)r\u{1B}[\(top)H\u{1B}[\(abs(distance))\(command)\u{1B}[r".utf8
    let before: CellGrid = shown
    for y in rows {
      for x in 0..<shown.size.width { shown[x, y] = rows.contains(y + distance) ? before[x, y + distance] : .clear }
    }
  }

  private func isBlock(_ glyph: UInt64) -> Bool { glyph &- 0x2500 < 0xA0 }

  private func move(x: Int, y: Int) {
    put(0x1B, 0x5B)
    put(number: y + 1)
    put(number: x + 1)
    buffer[length - 1] = UInt8(ascii: "H")
  }

  @inline(__always) private func setPen(for cell: Cell) {
    let attributes: TextAttributes = cell.attributes
    // mlterm reads only ten numbers of a sequence, which two colours fill.
    if attributes != pen.attributes {
      put(0x1B, 0x5B)
      put(number: 0)
      if attributes.contains(.bold) { put(number: 1) }
      if attributes.contains(.underline) { put(number: 4) }
      if attributes.contains(.prominent) { put(number: 7) }
      buffer[length &- 1] = UInt8(ascii: "m")
      pen = (0, 0, attributes)
    }
    let start: Int = length
    put(0x1B, 0x5B)
    if cell.foreground != pen.foreground && !(cell.glyph == 0x20 && attributes.isEmpty) {
      put(color: cell.foreground, base: 30)
      pen.foreground = cell.foreground
    }
    if cell.background != pen.background {
      put(color: cell.background, base: 40)
      pen.background = cell.background
    }
    if length == start &+ 2 { length = start } else { buffer[length &- 1] = UInt8(ascii: "m") }
  }

  @inline(__always) private func put(color: Pixel, base: Int) {
    let low = Int(color & 255)
    if color == 0 { return put(number: base + 9) }
    if color >> 24 == 1 && low < 16 { return put(number: base + low % 8 + low / 8 * 60) }
    put(number: base + 8)
    put(number: color >> 24 == 1 ? 5 : 2)
    put(number: low)
    if color >> 24 == 1 { return }
    put(number: Int(color >> 8 & 255))
    put(number: Int(color >> 16 & 255))
  }

  /// Followed by a semicolon, which the caller may turn into the sequence's last byte.
  @inline(__always) private func put(number: Int) {
    let value = UInt32(truncatingIfNeeded: number)
    if value >= 1000 { put(digit: value / 1000 % 10) }
    if value >= 100 { put(digit: value / 100 % 10) }
    if value >= 10 { put(digit: value / 10 % 10) }
    put(UInt8(truncatingIfNeeded: 0x30 &+ value % 10), 0x3B)
  }

  @inline(__always) private func put(glyph: UInt64) {
    var rest: UInt64 = glyph
    while rest != 0 {
      UTF8.encode(Unicode.Scalar(UInt32(rest & 0x1F_FFFF)) ?? "?") { put($0) }
      rest >>= 21
    }
  }

  @inline(__always) private func put(digit: UInt32) { put(UInt8(truncatingIfNeeded: 0x30 &+ digit)) }

  @inline(__always) private func put(_ first: UInt8, _ second: UInt8) {
    put(first)
    put(second)
  }

  @inline(__always) private func put(_ byte: UInt8) {
    buffer[length] = byte
    length &+= 1
  }
}
