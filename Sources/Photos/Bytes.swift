import enum Host.Memory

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

  /// The bytes as text, for showing only: invalid ones become U+FFFD.
  package var text: String { String(decoding: self, as: UTF8.self) }

  /// As `withUnsafeBytes`, but the error keeps its type.
  package func withRawBytes<Value, Problem>(_ body: (UnsafeRawBufferPointer) throws(Problem) -> Value) throws(Problem)
    -> Value
  {
    try withUnsafeBytes { bytes in Result { () throws(Problem) in try body(bytes) } }.get()
  }

  /// What follows the last slash.
  package var fileName: Bytes { Bytes(self[nameStart...]) }
  /// Up to and including the last slash.
  package var folderPrefix: Bytes { Bytes(self[..<nameStart]) }
  /// In lower case, without the dot.
  package var fileExtension: String { extensionDot.map { self[($0 + 1)...].map(\.lowercased).text } ?? "" }
  package var withoutExtension: Bytes { Bytes(self[..<(extensionDot ?? count)]) }

  /// Returns the path as it is reached from anywhere, given the folder that it was written in.
  package func absolute(from folder: Bytes) -> Bytes {
    first == .slash
      ? self : folder.joined(with: starts(with: [.dot, .slash]) ? Bytes(dropFirst().drop { $0 == .slash }) : self)
  }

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

extension UnsafeRawBufferPointer {
  package var holdsNewline: Bool { baseAddress.flatMap { Memory.offset(of: .newline, from: $0, count: count) } != nil }

  package var firstNUL: Int? {
    baseAddress.flatMap { Memory.offset(of: 0, from: $0, count: count) }
  }

  /// What follows the last slash.
  package var fileName: UnsafeRawBufferPointer {
    var start = count
    while start > 0, self[start - 1] != .slash { start -= 1 }
    return UnsafeRawBufferPointer(rebasing: self[start...])
  }
}
