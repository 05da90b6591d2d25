import Photos

/// The little of JSON that output needs. A nil value is `null`.
package enum JSON {
  case string(String?)
  case integer(Int?)
  case real(Double?)
  case boolean(Bool?)
  case array([JSON])
  case object([(String, JSON)])
  /// Text that is JSON already.
  case verbatim(String)

  package var text: String {
    var writer = JSONWriter()
    writer.write(self)
    return String(decoding: writer.bytes, as: UTF8.self)
  }
}

/// Gathers JSON as bytes, which is many times quicker than joining strings.
package struct JSONWriter {
  package private(set) var bytes: [UInt8] = []
  private var isInObject: Bool = false

  package init(capacity: Int = 0) { bytes.reserveCapacity(capacity) }

  /// Adds a member to the object on the current line, and begins that if need be.
  package mutating func add(_ name: String, _ value: JSON) {
    bytes.append(UInt8(ascii: isInObject ? "," : "{"))
    isInObject = true
    write(member: name, value)
  }

  package mutating func endLine() {
    bytes.append(UInt8(ascii: "}"))
    bytes.append(UInt8(ascii: "\n"))
    isInObject = false
  }

  fileprivate mutating func write(_ value: JSON) {
    switch value {
    case .string(let text?): write(quoted: text)
    case .integer(let number?): write(plain: String(number))
    case .real(let number?): write(plain: String(number, places: 3))
    case .boolean(let flag?): write(plain: flag ? "true" : "false")
    case .string, .integer, .real, .boolean: write(plain: "null")
    case .verbatim(let text): write(plain: text)
    case .array(let values):
      bytes.append(UInt8(ascii: "["))
      for (index, value) in values.enumerated() {
        if index > 0 { bytes.append(UInt8(ascii: ",")) }
        write(value)
      }
      bytes.append(UInt8(ascii: "]"))
    case .object(let fields):
      bytes.append(UInt8(ascii: "{"))
      for (index, field) in fields.enumerated() {
        if index > 0 { bytes.append(UInt8(ascii: ",")) }
        write(member: field.0, field.1)
      }
      bytes.append(UInt8(ascii: "}"))
    }
  }

  private mutating func write(member name: String, _ value: JSON) {
    write(quoted: name)
    bytes.append(UInt8(ascii: ":"))
    write(value)
  }

  private mutating func write(plain text: consuming String) { text.withUTF8 { bytes.append(contentsOf: $0) } }

  /// Escapes more than JSON demands, so that the line is safe on a terminal too.
  private mutating func write(quoted text: String) {
    bytes.append(UInt8(ascii: "\""))
    var text: String = text
    let isPlain: Bool = text.withUTF8 { utf8 in
      var odd: UInt8 = 0
      for byte in utf8 { odd |= (byte &- 0x20 >= 0x5F ? 1 : 0) | (byte == 0x22 ? 1 : 0) | (byte == 0x5C ? 1 : 0) }
      if odd == 0 { bytes.append(contentsOf: utf8) }
      return odd == 0
    }
    if !isPlain { write(escaped: text) }
    bytes.append(UInt8(ascii: "\""))
  }

  private mutating func write(escaped text: String) {
    for scalar in text.unicodeScalars {
      switch scalar {
      case "\"", "\\": write(plain: "\\\(scalar)")
      case "\n": write(plain: "\\n")
      case _ where scalar.isControl: write(plain: "\\u" + String(0x10000 + scalar.value, radix: 16).dropFirst())
      default: bytes += scalar.utf8
      }
    }
  }
}
