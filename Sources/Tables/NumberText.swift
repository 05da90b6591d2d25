import Photos

package enum DecimalSign: String, CaseIterable, Codable, Sendable {
  case point, comma

  var other: DecimalSign { self == .point ? .comma : .point }
}

package enum NumberReading: Equatable, Codable, Sendable {
  /// It is not exact if it is a whole number of more digits than a `Double` holds.
  case value(Double, isExact: Bool)
  /// Such as `1,234`, where nothing tells a fraction from thousands.
  case ambiguous
  case none

  package var value: Double? { if case .value(let value, _) = self { value } else { nil } }

  package static func excess(of text: String) -> Double {
    guard let whole = Int128(text), let near = Int128(exactly: Double(whole)) else { return 0 }
    return Double(whole - near)
  }

  /// A number as it is typed in a query, where the decimal sign is a point.
  package init(typed text: String) {
    self =
      Bytes(text).withUnsafeBytes {
        $0.contains(.comma) ? nil : NumberText($0)?.reading(by: NumberStyle(decimal: .point))
      } ?? .none
  }
}

/// What the one sign in the likes of `1.234` and `1,234` means in a field. Nil is not known.
struct NumberStyle: Equatable, Codable, Sendable {
  var isPointDecimal: Bool?
  var isCommaDecimal: Bool?
  /// Whether the likes of `1,2` are lists, and no numbers.
  var hasLists: Bool = false
  /// As `TwinFinder` has them.
  var hasTwins: Bool = false
  var type: FieldType?
}

extension NumberStyle {
  init(decimal: DecimalSign) {
    self.init(isPointDecimal: decimal == .point, isCommaDecimal: decimal == .comma, hasLists: decimal == .point)
  }
}

/// A number as people and spreadsheets write one: `-1.5e3`, `0,93`, `1 234,5`, `1,234.5`, `45%` or `inf`.
struct NumberText {
  private let bytes: UnsafeRawBufferPointer
  private var isNegative: Bool = false
  private var isInfinite: Bool = false
  private var isPercent: Bool = false
  /// The digits and the signs among them. An exponent may follow.
  private var body: Range<Int> = 0..<0
  private var exponent: Range<Int> = 0..<0
  /// Where the sign is that is a decimal one, or may be.
  private var decimalAt: Int?
  private var isAmbiguous: Bool = false
  /// The decimal sign that it shows to be in use.
  private(set) var evidence: DecimalSign?

  private static let exactDigits: Int = 15
  private static let powersOfTen: [Double] = Array(sequence(first: 1.0) { $0 * 10 }.prefix(exactDigits + 1))

  init?(_ bytes: UnsafeRawBufferPointer) {
    guard let first = bytes.first, first <= 0x39 || first.lowercased == 0x69 || first == 0xE2 else { return nil }
    self.bytes = bytes
    let start: Int = first == 0x2D || first == 0x2B ? 1 : first == 0xE2 && bytes.starts(with: "−".utf8) ? 3 : 0
    isNegative = start > 0 && first != 0x2B
    if start < bytes.count, bytes[start].lowercased == 0x69 {
      let word = bytes[start...].lazy.map(\.lowercased)
      guard word.elementsEqual("inf".utf8) || word.elementsEqual("infinity".utf8) else { return nil }
      isInfinite = true
      return
    }
    guard readBody(from: start), readEnding() else { return nil }
    // No number with an exponent has thousands.
    if isAmbiguous && !exponent.isEmpty, let decimalAt {
      isAmbiguous = false
      evidence = Self.sign(bytes[decimalAt])
    }
  }

  /// Whether nothing is lost if it is written as JSON writes numbers, as the zeros of `007` would be.
  var isPlain: Bool {
    guard !isInfinite else { return true }
    return !isPercent && !(body.count > 1 && bytes[body.lowerBound] == 0x30 && bytes[body.lowerBound + 1].isDigit)
      && bytes[0] != 0x2B
  }

  var hasExponent: Bool { !exponent.isEmpty }

  /// Itself less the zeros by which labels differ, as in `07` and `1.10`, and a number that says which those are.
  /// Those after `7.` are not among them. Nil for what is no such label: `0.50`, `-1`, `1e3` or `45%`.
  var unpadded: (core: UnsafeRawBufferPointer, padding: Int)? {
    guard body == bytes.indices else { return nil }
    let point: Int = decimalAt ?? bytes.count
    var (start, end) = (0, bytes.count)
    while start < point, bytes[start] == 0x30 { start += 1 }
    while end > point + 1, bytes[end - 1] == 0x30 { end -= 1 }
    let isWhole: Bool = end <= point + 1
    guard start < point || isWhole else { return nil }
    let core = UnsafeRawBufferPointer(rebasing: bytes[start..<(isWhole ? point : end)])
    return (core, start + (isWhole ? 0 : bytes.count - end) << 24)
  }

  /// Whether they differ in those zeros alone.
  func isTwin(of other: NumberText) -> Bool {
    guard let one = unpadded, let two = other.unpadded else { return false }
    return one.padding != two.padding && one.core.elementsEqual(two.core)
  }

  func reading(by style: NumberStyle) -> NumberReading {
    guard !isInfinite else { return .value(isNegative ? -.infinity : .infinity, isExact: true) }
    guard !isList(by: style) else { return .none }
    guard let end = endOfWholePart(by: style) else { return .ambiguous }
    var (whole, count, places) = (0, 0, isPercent ? 2 : 0)
    for index in body where bytes[index].isDigit {
      whole = whole &* 10 &+ Int(bytes[index] - 0x30)
      count += 1
      if index > end { places += 1 }
    }
    // Both sides of this division are exact, so it rounds as a full conversion would.
    if exponent.isEmpty && max(count, places) <= Self.exactDigits {
      return .value((isNegative ? -1 : 1) * Double(whole) / Self.powersOfTen[places], isExact: true)
    }
    guard let value = spelled(by: style).flatMap(Double.init), value.isFinite else { return .none }
    return .value(isPercent ? value / 100 : value, isExact: end < body.upperBound || count <= Self.exactDigits)
  }

  /// Returns the number as JSON writes it, with the same digits. Returns nil if it is ambiguous or infinite.
  func spelled(by style: NumberStyle) -> String? {
    guard !isInfinite, !isList(by: style), let end = endOfWholePart(by: style) else { return nil }
    return String(unsafeUninitializedCapacity: bytes.count + 2) { text in
      var length: Int = 0
      func put(_ byte: UInt8) {
        text[length] = byte
        length += 1
      }
      if isNegative { put(0x2D) }
      if end == body.lowerBound { put(0x30) }
      for index in body {
        if bytes[index].isDigit { put(bytes[index]) } else if index == end && index + 1 < body.upperBound { put(.dot) }
      }
      for index in exponent { put(bytes[index]) }
      return length
    }
  }

  private func isList(by style: NumberStyle) -> Bool { style.hasLists && evidence == .comma }

  private func endOfWholePart(by style: NumberStyle) -> Int? {
    guard let decimalAt, isAmbiguous else { return decimalAt ?? body.upperBound }
    return (bytes[decimalAt] == .dot ? style.isPointDecimal : style.isCommaDecimal).map {
      $0 ? decimalAt : body.upperBound
    }
  }

  private mutating func readBody(from start: Int) -> Bool {
    var end: Int = endOfDigits(from: start)
    let mayLeadThousands: Bool = (1...3).contains(end - start) && bytes[start] != 0x30
    var thousands: (sign: UInt8, at: Int, count: Int)?
    while mayLeadThousands, let length = lengthOfThousandsSign(at: end), bytes[end] == thousands?.sign ?? bytes[end],
      endOfDigits(from: end + length) == end + length + 3
    {
      thousands = (bytes[end], end, (thousands?.count ?? 0) + 1)
      end += length + 3
    }
    if end < bytes.count, let sign = Self.sign(bytes[end]), bytes[end] != thousands?.sign {
      decimalAt = end
      evidence = sign
      let wholeDigits: Int = end - start
      end = endOfDigits(from: end + 1)
      guard end - start > wholeDigits + 1 || (wholeDigits > 0 && sign == .point) else { return false }
    } else if let thousands, let sign = Self.sign(thousands.sign) {
      if thousands.count == 1 {
        decimalAt = thousands.at
        isAmbiguous = true
      } else {
        evidence = sign.other
      }
    }
    body = start..<end
    return end > start
  }

  private mutating func readEnding() -> Bool {
    var end: Int = body.upperBound
    if end + 1 < bytes.count, bytes[end].lowercased == 0x65 {
      let digits: Int = end + (bytes[end + 1] == 0x2D || bytes[end + 1] == 0x2B ? 2 : 1)
      exponent = end..<endOfDigits(from: digits)
      end = exponent.upperBound
      // More digits than any `Double` needs make it a hash that happens to hold an `e`.
      guard (1...3).contains(end - digits) else { return false }
    }
    guard end < bytes.count else { return true }
    isPercent = bytes.last == 0x25 && end + (lengthOfThousandsSign(at: end) ?? 0) == bytes.count - 1
    return isPercent
  }

  private func endOfDigits(from start: Int) -> Int {
    var end: Int = start
    while end < bytes.count, bytes[end].isDigit { end += 1 }
    return end
  }

  private func lengthOfThousandsSign(at index: Int) -> Int? {
    guard index < bytes.count else { return nil }
    if bytes[index] >= 0x80 {
      return ["\u{A0}", "\u{202F}", "’"].first { bytes[index...].starts(with: $0.utf8) }?.utf8.count
        ?? (bytes[index] == 0xA0 ? 1 : nil)
    }
    return Self.sign(bytes[index]) != nil || bytes[index] == .space || bytes[index] == 0x27 ? 1 : nil
  }

  private static func sign(_ byte: UInt8) -> DecimalSign? { byte == .dot ? .point : byte == .comma ? .comma : nil }
}
