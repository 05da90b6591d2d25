import Photos

/// Reads JSON in place, by RFC 8259. It also takes the `NaN` and `Infinity` that Python writes.
struct JSONScanner {
  enum Problem: Error {
    /// At this offset, where something else belongs.
    case expected(String, at: Int)
    case tooDeep
  }

  private let bytes: UnsafeRawBufferPointer
  private var offset: Int = 0
  private var depth: Int = 0

  private static let words: [Bytes] = ["true", "false", "null", "NaN", "Infinity", "-Infinity"].map(Bytes.init)

  init(_ bytes: UnsafeRawBufferPointer) { self.bytes = bytes }

  /// Reads an object, for as long as `body` returns true.
  mutating func forEachMember(_ body: (_ key: FieldCell, _ value: FieldCell) -> Bool) throws(Problem) {
    guard try open("{", closedBy: "}") else { return }
    repeat {
      guard skip("\"") else { throw .expected("a name in double quotes", at: offset) }
      let key: FieldCell = try restOfString()
      guard skip(":") else { throw .expected("':'", at: offset) }
      guard body(key, try value()) else { return }
    } while skip(",")
    try close("}")
  }

  mutating func forEachElement(_ body: (FieldCell) -> Void) throws(Problem) {
    guard try open("[", closedBy: "]") else { return }
    repeat { body(try value()) } while skip(",")
    try close("]")
  }

  mutating func expectEnd() throws(Problem) {
    skipBlanks()
    guard offset == bytes.count else { throw .expected("the end of the line", at: offset) }
  }

  /// A string's content. Half a surrogate pair from U+DC80 up is how Python writes a byte of a name that is not UTF-8.
  static func unescaped(_ content: UnsafeRawBufferPointer) -> Bytes {
    let controls: [UInt8: UInt8] = [0x62: 8, 0x66: 12, 0x6E: 10, 0x72: 13, 0x74: 9]
    func unit(at index: Int) -> UInt32? {
      guard index + 6 <= content.count, content[index] == .backslash, content[index + 1] == 0x75 else { return nil }
      return UInt32(String(decoding: content[index + 2..<index + 6], as: UTF8.self), radix: 16)
    }
    var text: Bytes = []
    var index: Int = 0
    while index < content.count {
      guard var code = unit(at: index) else {
        let isEscape: Bool = content[index] == .backslash && index + 1 < content.count
        text.append(isEscape ? controls[content[index + 1]] ?? content[index + 1] : content[index])
        index += isEscape ? 2 : 1
        continue
      }
      index += 6
      if (0xD800..<0xDC00).contains(code), let low = unit(at: index), (0xDC00..<0xE000).contains(low) {
        code = 0x10000 + (code - 0xD800) << 10 + (low - 0xDC00)
        index += 6
      }
      text +=
        (0xDC80...0xDCFF).contains(code) ? [UInt8(code - 0xDC00)] : Bytes(String(Unicode.Scalar(code) ?? "\u{FFFD}"))
    }
    return text
  }

  /// A value that has been read, as any reader takes it and a terminal shows it. NaN is `null`, and an infinity is text.
  static func strict(_ cell: FieldCell) -> JSON {
    var scanner = JSONScanner(cell.bytes)
    switch cell.form {
    case .list:
      var elements: [JSON] = []
      try? scanner.forEachElement { elements.append(strict($0)) }
      return .array(elements)
    case .object:
      var members: [(String, JSON)] = []
      try? scanner.forEachMember { key, value in
        members.append((key.text, strict(value)))
        return true
      }
      return .object(members)
    case .literal where cell.isMissing: return .string(nil)
    case .literal: return cell.bytes.last == UInt8(ascii: "y") ? .string(cell.text) : .verbatim(cell.text)
    case .string, .bare, .quoted: return .string(cell.text)
    }
  }

  mutating func value() throws(Problem) -> FieldCell {
    if skip("\"") { return try restOfString() }
    let start: Int = offset
    var form: FieldCell.Form = .literal
    if next == UInt8(ascii: "{") {
      form = .object
      try forEachMember { _, _ in true }
    } else if next == UInt8(ascii: "[") {
      form = .list
      try forEachElement { _ in }
    } else if !skipNumber() {
      guard let word = Self.words.first(where: bytes[start...].starts(with:)) else {
        throw .expected("a value", at: start)
      }
      offset = start + word.count
    }
    return FieldCell(form: form, bytes: UnsafeRawBufferPointer(rebasing: bytes[start..<offset]))
  }

  private mutating func restOfString() throws(Problem) -> FieldCell {
    let start: Int = offset
    var isEscaped: Bool = false
    while next != .quote {
      guard next >= .space else {
        throw .expected(offset < bytes.count ? "an escape for this control character" : "a closing quote", at: offset)
      }
      if next == .backslash {
        isEscaped = true
        let rest = bytes[(offset + 1)...]
        let isUnit: Bool =
          rest.first == 0x75 && rest.dropFirst().prefix(4).count { Character(Unicode.Scalar($0)).isHexDigit } == 4
        guard isUnit || rest.first.map("\"\\/bfnrt".utf8.contains) == true else {
          throw .expected("a known escape", at: offset)
        }
        offset += 1
      }
      offset += 1
    }
    offset += 1
    return FieldCell(
      form: .string, bytes: UnsafeRawBufferPointer(rebasing: bytes[start..<offset - 1]), isEscaped: isEscaped)
  }

  private mutating func skipNumber() -> Bool {
    if next == 0x2D { offset += 1 }
    if next == 0x30 { offset += 1 } else if !skipDigits() { return false }
    if next == .dot {
      offset += 1
      guard skipDigits() else { return false }
    }
    guard next.lowercased == 0x65 else { return true }
    offset += 1
    if next == 0x2B || next == 0x2D { offset += 1 }
    return skipDigits()
  }

  private mutating func skipDigits() -> Bool {
    let start: Int = offset
    while next.isDigit { offset += 1 }
    return offset > start
  }

  /// Returns false if the list or object is empty, and so closed again.
  private mutating func open(_ opening: Unicode.Scalar, closedBy closing: Unicode.Scalar) throws(Problem) -> Bool {
    guard skip(opening) else { throw .expected("'\(opening)'", at: offset) }
    guard depth < TableLimits.depth else { throw .tooDeep }
    guard !skip(closing) else { return false }
    depth += 1
    return true
  }

  private mutating func close(_ closing: Unicode.Scalar) throws(Problem) {
    guard skip(closing) else { throw .expected("',' or '\(closing)'", at: offset) }
    depth -= 1
  }

  /// 0 at the end.
  @inline(__always) private var next: UInt8 { offset < bytes.count ? bytes[offset] : 0 }

  @inline(__always) private mutating func skipBlanks() { while next.isBlank || next.endsLine { offset += 1 } }

  @inline(__always) private mutating func skip(_ sign: Unicode.Scalar) -> Bool {
    skipBlanks()
    guard next == UInt8(ascii: sign) else { return false }
    offset += 1
    return true
  }
}
