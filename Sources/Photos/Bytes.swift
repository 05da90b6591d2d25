import Glibc

/// A path. `String` cannot hold one: it repairs invalid UTF-8, and equates composed and decomposed names.
package typealias Bytes = [UInt8]

/// A photo's place in the order in which the photos were given, from 0. It never changes during a run.
package typealias PhotoID = Int

// Inlinable, since other modules ask them of every byte.
extension UInt8 {
  @inlinable package static var slash: UInt8 { 0x2F }
  @inlinable package static var dot: UInt8 { 0x2E }
  @inlinable package static var newline: UInt8 { 0x0A }

  @inlinable package var isDigit: Bool { self &- 0x30 < 10 }
  @inlinable package var lowercased: UInt8 { self &- 0x41 < 26 ? self | 0x20 : self }
}

extension [UInt8] {
  package init(_ text: String) { self.init(text.utf8) }

  /// For showing only: invalid bytes become U+FFFD.
  package var text: String { String(decoding: self, as: UTF8.self) }

  /// What follows the last slash.
  package var fileName: Bytes { Bytes(self[nameStart...]) }
  /// Up to and including the last slash.
  package var folderPrefix: Bytes { Bytes(self[..<nameStart]) }
  /// In lower case, without the dot.
  package var fileExtension: String { extensionDot.map { self[($0 + 1)...].map(\.lowercased).text } ?? "" }
  package var withoutExtension: Bytes { Bytes(self[..<(extensionDot ?? count)]) }

  package func joined(with name: Bytes) -> Bytes { isEmpty || last == .slash ? self + name : self + [.slash] + name }

  /// Safe to print on a terminal: control characters and invalid bytes are written as escapes.
  package var escaped: String {
    func hex(_ byte: UInt8) -> String { (byte < 16 ? "\\x0" : "\\x") + String(byte, radix: 16) }
    guard let valid = String(validating: self, as: UTF8.self) else {
      return map { (0x20..<0x7F).contains($0) ? String(Unicode.Scalar($0)) : hex($0) }.joined()
    }
    return valid.unicodeScalars.map { scalar in
      scalar == "\n" ? "\\n" : scalar.isControl ? String(scalar).utf8.map(hex).joined() : String(scalar)
    }.joined()
  }

  private var nameStart: Int { count - withUnsafeBytes { $0.fileName.count } }
  private var extensionDot: Int? { lastIndex(of: .dot).flatMap { $0 > nameStart ? $0 : nil } }
}

extension Unicode.Scalar {
  /// Whether a terminal would act on it, or reorder the text around it.
  package var isControl: Bool {
    value < 0x20 || (0x7F...0x9F).contains(value) || (0x2028...0x202E).contains(value)
      || (0x2066...0x2069).contains(value)
  }
}

extension String {
  package var trimmed: String {
    let start: Substring = drop(while: \.isWhitespace)
    return start.lastIndex { !$0.isWhitespace }.map { String(start[...$0]) } ?? ""
  }

  package var capitalizedStart: String { prefix(1).uppercased() + dropFirst() }
  package var nonEmpty: String? { isEmpty ? nil : self }

  package init(_ number: Int, digits: Int) {
    let text = String(number)
    self = String(repeating: "0", count: Swift.max(0, digits - text.count)) + text
  }

  /// With exactly so many decimal places.
  package init(_ number: Double, fixed places: Int) { self.init(format: "%.*f", places, number) }

  /// With at most so many digits that tell, but with all of a whole part that is not huge.
  package init(_ number: Double, significant digits: Int) {
    let isLong: Bool = (pow(10, Double(digits - 1))..<1e9).contains(abs(number))
    self.init(format: isLong ? "%.*f" : "%.*g", isLong ? 0 : digits, number)
  }

  private init(format: String, _ precision: Int, _ number: Double) {
    var text = [CChar](repeating: 0, count: 400)
    let length: Int32 = withVaList([Int32(precision), number]) { vsnprintf(&text, text.count, format, $0) }
    self.init(decoding: text.prefix(Int(length)).map(UInt8.init), as: UTF8.self)
  }

  /// With at most so many decimal places, and no trailing zeros.
  package init(_ number: Double, places: Int) {
    let scale: Int = (0..<places).reduce(1) { total, _ in total * 10 }
    let whole = Int(exactly: (abs(number) * Double(scale)).rounded()) ?? 0
    var fraction: String = whole % scale == 0 ? "" : "." + String(whole % scale, digits: places)
    while fraction.last == "0" { fraction.removeLast() }
    self = (number < 0 && whole > 0 ? "-" : "") + String(whole / scale) + fraction
  }
}

/// `3 photos`, `1 photo`.
package func counted(_ count: Int, _ noun: String) -> String { "\(count) \(noun)\(count == 1 ? "" : "s")" }

/// `2:05 left`, or `9:02:05 left`
package func timeLeft(_ seconds: Double) -> String {
  let whole = Int(min(seconds, 1e7) + 0.5)
  let minutes: String = whole < 3600 ? String(whole / 60) : "\(whole / 3600):\(String(whole / 60 % 60, digits: 2))"
  return "\(minutes):\(String(whole % 60, digits: 2)) left"
}

extension UnsafeRawBufferPointer {
  package var holdsNewline: Bool { baseAddress.flatMap { memchr($0, Int32(UInt8.newline), count) } != nil }

  package var firstNUL: Int? {
    baseAddress.flatMap { base in memchr(base, 0, count).map { UnsafeRawPointer($0) - base } }
  }

  /// What follows the last slash.
  package var fileName: UnsafeRawBufferPointer {
    var start = count
    while start > 0, self[start - 1] != .slash { start -= 1 }
    return UnsafeRawBufferPointer(rebasing: self[start...])
  }
}
