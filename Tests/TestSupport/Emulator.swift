import Geometry
import Graphics

/// Enough of a terminal to check what picksel sends, and to answer as various terminals would.
package struct Emulator {
  package struct Spot: Equatable, Sendable {
    package var glyph: UInt64 = 32
    /// `0xRRGGBB`, a palette index plus `Emulator.indexed`, or -1 for the default.
    package var foreground = -1
    package var background = -1
    package var isReversed = false
  }

  package enum Kind: Sendable {
    /// Answers nothing at all.
    case mute
    case plain, sixel, kitty
  }

  package static let indexed = 1 << 24
  package private(set) var size: Size
  package private(set) var spots: [Spot]
  /// The private modes that are set.
  package private(set) var modes: Set<Int> = [7, 25]
  /// Control strings without their first ESC or their ending, with where the cursor was.
  package var strings: [(bytes: [UInt8], cursor: Point)] = []
  package var replies: [UInt8] = []
  /// How many times a cell has changed or a picture has come.
  package private(set) var changes = 0
  package private(set) var scrolls = 0
  package var backdrop = "0000/0000/0000"
  private let kind: Kind
  private var cursor = Point(x: 0, y: 0)
  private var pen = Spot()
  private var region: Range<Int>
  private var pending: [UInt8] = []

  package init(size: Size, kind: Kind = .plain) {
    self.size = size
    self.kind = kind
    spots = Array(repeating: Spot(), count: size.area)
    region = 0..<size.height
  }

  package subscript(x: Int, y: Int) -> Spot { spots[y * size.width + x] }
  package func line(_ y: Int) -> String { (0..<size.width).map { Cell(glyph: self[$0, y].glyph).text }.joined() }
  package var text: String { (0..<size.height).map(line).joined(separator: "\n") }
  package var statusLine: String { line(size.height - 1) }

  package mutating func resize(to next: Size) {
    (size, spots, region) = (next, Array(repeating: Spot(), count: next.area), 0..<next.height)
  }

  package mutating func feed(_ chunk: some Sequence<UInt8>) {
    let searched = pending.count
    pending += chunk
    let bytes = pending
    var index = 0
    while index < bytes.count, let next = step(bytes, at: index, searched: searched) { index = next }
    pending.removeFirst(index)
  }

  /// Where the next thing starts, or nil if this one is incomplete.
  private mutating func step(_ bytes: [UInt8], at index: Int, searched: Int) -> Int? {
    let byte = bytes[index]
    guard byte == 0x1B else {
      let length = byte < 0xC0 ? 1 : (~byte).leadingZeroBitCount
      guard index + length <= bytes.count else { return nil }
      var value = UInt32(length == 1 ? byte : byte & 0x7F >> length)
      for offset in 1..<length { value = value << 6 | UInt32(bytes[index + offset] & 0x3F) }
      put(value)
      return index + length
    }
    guard index + 1 < bytes.count else { return nil }
    switch Unicode.Scalar(bytes[index + 1]) {
    case "[":
      guard let end = bytes[(index + 2)...].firstIndex(where: { $0 >= 0x40 }) else { return nil }
      control(bytes[index + 2..<end], Unicode.Scalar(bytes[end]))
      return end + 1
    case "]", "P", "_":
      var end = max(index + 2, searched - 2)
      while end < bytes.count, bytes[end] != 7, bytes[end] != 0x18,
        !(bytes[end] == 0x5C && bytes[end - 1] == 0x1B && bytes[end - 2] != 0x1B)
      { end += 1 }
      guard end < bytes.count else { return nil }
      string(Array(bytes[index + 1..<end - (bytes[end] == 0x5C ? 1 : 0)]))
      return end + 1
    case "(": return index + 2 < bytes.count ? index + 3 : nil
    default: return index + 2
    }
  }

  private mutating func put(_ value: UInt32) {
    if value == 13 { cursor.x = 0 }
    if value == 10 { cursor.y = min(size.height - 1, cursor.y + 1) }
    guard value >= 32, !size.isEmpty else { return }
    let isNarrow = value < 0x300 || (0x2500..<0x25A0).contains(value) || value == 0x10EEEE
    let width = isNarrow ? 1 : ("a" + String(Unicode.Scalar(value) ?? "?")).columns - 1
    let index = min(cursor.y, size.height - 1) * size.width + min(cursor.x, size.width - 1)
    guard width > 0 else {
      var base = max(0, index - (cursor.x < size.width ? 1 : 0))
      if spots[base].glyph == Cell.continuation { base -= 1 }
      spots[base].glyph |= UInt64(value) << (spots[base].glyph >> 21 == 0 ? 21 : 42)
      return
    }
    var spot = pen
    spot.glyph = UInt64(value)
    if value == 32 && !pen.isReversed { spot.foreground = -1 }
    if spots[index] != spot { changes += 1 }
    spots[index] = spot
    if width == 2, cursor.x + 1 < size.width { spots[index + 1] = Spot(glyph: Cell.continuation) }
    cursor.x += width
  }

  private mutating func control(_ body: ArraySlice<UInt8>, _ final: Unicode.Scalar) {
    var numbers = [0]
    numbers.reserveCapacity(12)
    for byte in body {
      if byte == 0x3B {
        numbers.append(0)
      } else if byte & 0xF0 == 0x30 && byte < 0x3A {
        numbers[numbers.count - 1] = numbers[numbers.count - 1] * 10 + Int(byte & 15)
      }
    }
    let count = max(1, numbers[0])
    let row = min(cursor.y, size.height - 1) * size.width
    switch final {
    case "m": style(numbers)
    case "H": cursor = Point(x: max(1, numbers.count > 1 ? numbers[1] : 1) - 1, y: count - 1)
    case "A": cursor.y = max(0, cursor.y - count)
    case "B": cursor.y += count
    case "C": cursor.x += count
    case "D": cursor.x = max(0, cursor.x - count)
    case "J":
      for index in (numbers[0] == 2 ? 0 : row + min(cursor.x, size.width))..<spots.count { spots[index] = Spot() }
    case "K": for x in min(cursor.x, size.width)..<size.width { spots[row + x] = Spot() }
    case "h": modes.formUnion(numbers)
    case "l":
      modes.subtract(numbers)
      if numbers == [1049] { resize(to: size) }
    case "r": region = numbers.count == 2 ? count - 1..<min(size.height, numbers[1]) : 0..<size.height
    case "L", "M":
      let old = spots
      for y in cursor.y..<region.upperBound {
        let source = y + (final == "M" ? count : -count)
        for x in 0..<size.width {
          spots[y * size.width + x] =
            (cursor.y..<region.upperBound).contains(source) ? old[source * size.width + x] : Spot()
        }
      }
      scrolls += 1
    case "c": answer(kind == .sixel ? "[?63;4c" : "[?62c")
    case "n": answer(numbers[0] == 6 ? "[\(cursor.y + 1);\(cursor.x + 1)R" : "[0n")
    case "t" where numbers[0] == 16: answer("[6;16;8t")
    case "p" where numbers[0] == 2026 && kind == .kitty: answer("[?2026;2$y")
    default: break
    }
  }

  private mutating func style(_ numbers: [Int]) {
    var index = 0
    while index < numbers.count {
      let code = numbers[index]
      var color = code % 10 == 9 ? -1 : Self.indexed + code % 10 + (code >= 90 ? 8 : 0)
      if code == 38 || code == 48, index + 2 < numbers.count {
        let isExact = numbers[index + 1] == 2 && index + 4 < numbers.count
        color =
          isExact
          ? numbers[index + 2] << 16 | numbers[index + 3] << 8 | numbers[index + 4] : Self.indexed + numbers[index + 2]
        index += isExact ? 4 : 2
      }
      switch code {
      case 0: pen = Spot()
      case 7: pen.isReversed = true
      case 30...39, 90...97: pen.foreground = color
      case 40...49, 100...107: pen.background = color
      default: break
      }
      index += 1
    }
  }

  private mutating func string(_ bytes: [UInt8]) {
    let start = String(decoding: bytes.prefix(48), as: UTF8.self)
    if start == "]11;?" { return answer("]11;rgb:\(backdrop)\u{1B}\\") }
    if start.hasPrefix("P$q") { return }
    if start.hasPrefix("_Ga=q") {
      if kind == .kitty && !start.contains("t=s") { answer("_Gi=31;OK\u{1B}\\") }
      return
    }
    strings.append((bytes, cursor))
    changes += 1
  }

  private mutating func answer(_ text: String) {
    if kind != .mute { replies += ("\u{1B}" + text).utf8 }
  }
}
