import Foundation
import Geometry
import Graphics
import Host

/// Enough of a terminal to check what picksel sends, and to answer as various terminals would.
package struct Emulator {
  package struct Spot: Equatable, Sendable {
    package var glyph: UInt64 = 32
    /// `0xRRGGBB`, a palette index plus `Emulator.indexed`, or -1 for the default.
    package var foreground = -1
    package var background = -1
    package var isReversed = false
    package var isBold = false
    package var isUnderlined = false
  }

  package enum Kind: Sendable {
    /// Answers nothing at all.
    case mute
    case plain, sixel, kitty
    /// Takes each byte for a character.
    case latin1
    /// Prints control strings, and what follows a `$` in a sequence, as Terminal.app does.
    case careless
    /// DEC's terminal from before ANSI.
    case vt52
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
  /// Whether, as a kitty on the same machine, it takes pictures from shared memory.
  package var readsSharedMemory = false
  package var backdrop = "0000/0000/0000"
  /// What it says in place of its own answers to the probe.
  package var recordedReplies: String?
  /// How many times the cursor has been sent to a row and a column in one sequence.
  package private(set) var absoluteMoves = 0
  /// The escape sequences that a VT52 does not have, and the bytes beyond ASCII that it or a Latin-1 terminal got.
  package private(set) var misunderstood = 0
  private let kind: Kind
  private var lastGlyph: UInt32 = 32
  private var savedCursor = Point(x: 0, y: 0)
  package private(set) var keypadSendsDigits = true
  package private(set) var cursor = Point(x: 0, y: 0)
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
    size = next
    spots = Array(repeating: Spot(), count: next.area)
    region = 0..<next.height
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
      let isNarrow = kind == .latin1 || kind == .vt52
      if isNarrow && byte >= 0x80 { misunderstood += 1 }
      let length = byte < 0xC0 || isNarrow ? 1 : (~byte).leadingZeroBitCount
      guard index + length <= bytes.count else { return nil }
      var value = UInt32(length == 1 ? byte : byte & 0x7F >> length)
      for offset in 1..<length { value = value << 6 | UInt32(bytes[index + offset] & 0x3F) }
      put(value)
      return index + length
    }
    guard index + 1 < bytes.count else { return nil }
    if kind == .vt52 { return stepAsVT52(bytes, at: index) }
    if kind == .careless && "P_".utf8.contains(bytes[index + 1]) { return index + 2 }
    switch Unicode.Scalar(bytes[index + 1]) {
    case "[":
      guard let end = bytes[(index + 2)...].firstIndex(where: { $0 >= 0x40 }) else { return nil }
      if kind == .careless && bytes[end - 1] == 0x24 { return end }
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
    case "7": savedCursor = cursor
    case "8": cursor = savedCursor
    case "D": put(10)
    case "M": moveUp()
    default: break
    }
    return index + 2
  }

  private mutating func stepAsVT52(_ bytes: [UInt8], at index: Int) -> Int? {
    let final = Unicode.Scalar(bytes[index + 1])
    switch final {
    case "Y":
      guard index + 3 < bytes.count else { return nil }
      cursor = Point(x: Int(bytes[index + 3]) - 32, y: Int(bytes[index + 2]) - 32)
      return index + 4
    case "A", "B", "C", "D", "H", "J", "K": control([], final)
    case "I": moveUp()
    case "=", ">": keypadSendsDigits = final == ">"
    case "F", "G": break
    default: misunderstood += 1
    }
    return index + 2
  }

  private mutating func moveUp() {
    if cursor.y == region.lowerBound { scroll(region, by: -1) } else { cursor.y = max(0, cursor.y - 1) }
  }

  private mutating func scroll(_ rows: Range<Int>, by distance: Int) {
    let old = spots
    for y in rows {
      for x in 0..<size.width {
        spots[y * size.width + x] = rows.contains(y + distance) ? old[(y + distance) * size.width + x] : blank
      }
    }
    scrolls += 1
  }

  /// Erasing leaves the background colour.
  private var blank: Spot { Spot(background: pen.background) }

  private mutating func erase(_ range: Range<Int>) {
    for index in range where spots[index] != blank {
      spots[index] = blank
      changes += 1
    }
  }

  private mutating func put(_ value: UInt32) {
    if value == 8 { cursor.x = max(0, min(cursor.x, size.width - 1) - 1) }
    if value == 9 { cursor.x = min(size.width - 1, cursor.x / 8 * 8 + 8) }
    if value == 13 { cursor.x = 0 }
    if value == 10 {
      if cursor.y == region.upperBound - 1 {
        scroll(region, by: 1)
      } else {
        cursor.y = min(size.height - 1, cursor.y + 1)
      }
    }
    guard value >= 32, !size.isEmpty else { return }
    let isNarrow =
      value < 0x300 || (0x2500..<0x25A0).contains(value) || value == 0x10EEEE || (0x1CC00..<0x1CEC0).contains(value)
    let width = isNarrow ? 1 : ("a" + String(Unicode.Scalar(value) ?? "?")).columns - 1
    if width > 0 && cursor.x >= size.width && modes.contains(7) && kind != .vt52 {
      put(13)
      put(10)
    }
    lastGlyph = value
    let index = min(cursor.y, size.height - 1) * size.width + min(cursor.x, size.width - 1)
    guard width > 0 else {
      var base = max(0, index - (cursor.x < size.width ? 1 : 0))
      if spots[base].glyph == Cell.continuation { base -= 1 }
      spots[base].glyph |= UInt64(value) << (spots[base].glyph >> 21 == 0 ? 21 : 42)
      return
    }
    var spot = pen
    spot.glyph = UInt64(value)
    if value == 32 && !pen.isReversed && !pen.isUnderlined { spot = blank }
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
    let column = min(cursor.x, size.width - 1)
    switch final {
    case "m": style(numbers)
    case "H":
      cursor = Point(x: max(1, numbers.count > 1 ? numbers[1] : 1) - 1, y: count - 1)
      absoluteMoves += numbers.count - 1
    case "A": cursor.y = max(0, cursor.y - count)
    case "B": cursor.y += count
    case "C": cursor.x += count
    case "D": cursor.x = max(0, column - count)
    case "G": cursor.x = count - 1
    case "d": cursor.y = count - 1
    case "b": for _ in 0..<count { put(lastGlyph) }
    case "J": erase((numbers[0] == 2 ? 0 : row + min(cursor.x, size.width))..<spots.count)
    case "K": erase(numbers[0] == 1 ? row..<row + column + 1 : row + min(cursor.x, size.width)..<row + size.width)
    case "X": erase(row + column..<row + min(size.width, column + count))
    case "@", "P":
      let old = spots
      for x in column..<size.width {
        let source = x + (final == "P" ? count : -count)
        spots[row + x] = (column..<size.width).contains(source) ? old[row + source] : blank
      }
    case "S" where body.first != 0x3F, "T": scroll(region, by: final == "S" ? count : -count)
    case "h": modes.formUnion(numbers)
    case "l":
      modes.subtract(numbers)
      if numbers == [1049] { resize(to: size) }
    case "r":
      region = numbers.count == 2 ? count - 1..<min(size.height, numbers[1]) : 0..<size.height
      cursor = Point(x: 0, y: 0)
    case "L", "M": scroll(min(cursor.y, region.upperBound)..<region.upperBound, by: final == "M" ? count : -count)
    case "c" where body.isEmpty:
      answer(kind == .sixel ? "[?63;4c" : "[?62c")
      replies += (recordedReplies ?? "").utf8
    case "c" where kind == .kitty && body.first == 0x3E: answer("[>1;4000;26c")
    case "n" where numbers[0] == 5: if kind != .mute { replies += "\u{1B}[0n".utf8 }
    case "n": answer("[\(cursor.y + 1);\(cursor.x + 1)R")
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
      case 1, 22: pen.isBold = code == 1
      case 4, 24: pen.isUnderlined = code == 4
      case 7, 27: pen.isReversed = code == 7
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
    if readsSharedMemory, start.hasPrefix("_G"), start.contains("t=s") {
      guard readShared(named: bytes.drop { $0 != 0x3B }.dropFirst()) else { return }
      if start.hasPrefix("_Ga=q") { answer("_Gi=32;OK\u{1B}\\") }
    }
    if start.hasPrefix("_Ga=q") {
      if kind == .kitty && !start.contains("t=s") { answer("_Gi=31;OK\u{1B}\\") }
      return
    }
    strings.append((bytes, cursor))
    changes += 1
  }

  private func readShared(named payload: ArraySlice<UInt8>) -> Bool {
    let path = "/dev/shm" + String(decoding: Data(base64Encoded: Data(payload)) ?? Data(), as: UTF8.self)
    defer { unlink(path) }
    return (try? Files.read(Array(path.utf8), limit: 1 << 28))?.isEmpty == false
  }

  private mutating func answer(_ text: String) {
    if kind != .mute && recordedReplies == nil { replies += ("\u{1B}" + text).utf8 }
  }
}
