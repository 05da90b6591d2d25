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
    switch self {
    case .string(let value): value.map(Self.quoted) ?? "null"
    case .integer(let value): value.map { String($0) } ?? "null"
    case .real(let value): value.map { String($0, places: 3) } ?? "null"
    case .boolean(let value): value.map { String($0) } ?? "null"
    case .array(let values): "[" + values.map(\.text).joined(separator: ",") + "]"
    case .object(let fields): "{" + fields.map { Self.quoted($0) + ":" + $1.text }.joined(separator: ",") + "}"
    case .verbatim(let text): text
    }
  }

  /// Escapes more than JSON demands, so that the line is safe on a terminal too.
  private static func quoted(_ text: String) -> String {
    var result: String = "\""
    for scalar in text.unicodeScalars {
      switch scalar {
      case "\"", "\\": result += "\\\(scalar)"
      case "\n": result += "\\n"
      case _ where scalar.isControl: result += "\\u" + String(0x10000 + scalar.value, radix: 16).dropFirst()
      default: result.unicodeScalars.append(scalar)
      }
    }
    return result + "\""
  }
}
