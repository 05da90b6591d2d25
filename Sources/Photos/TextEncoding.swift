/// How a text file was saved, as told by its byte order mark.
package enum TextEncoding: Sendable {
  case utf8, utf16BigEndian, utf16LittleEndian

  package static let utf8Mark: Bytes = [0xEF, 0xBB, 0xBF]

  package init(of start: Bytes) {
    self =
      start.starts(with: [0xFE, 0xFF])
      ? .utf16BigEndian : start.starts(with: [0xFF, 0xFE]) ? .utf16LittleEndian : .utf8
  }

  /// A whole file as UTF-8, without its mark.
  package static func text(ofFile bytes: Bytes) -> Bytes {
    let text: Bytes = TextEncoding(of: bytes).decode(bytes)
    return text.starts(with: utf8Mark) ? Bytes(text.dropFirst(utf8Mark.count)) : text
  }

  /// To UTF-8. A mark stays a mark.
  package func decode(_ bytes: Bytes) -> Bytes {
    guard self != .utf8 else { return bytes }
    let high: Int = self == .utf16BigEndian ? 0 : 1
    let units: [UInt16] = (0..<bytes.count / 2).map {
      UInt16(bytes[2 * $0 + high]) << 8 | UInt16(bytes[2 * $0 + 1 - high])
    }
    return Bytes(String(decoding: units, as: UTF16.self))
  }

  /// From UTF-8.
  package func encode(_ bytes: Bytes) -> Bytes {
    guard self != .utf8 else { return bytes }
    return bytes.text.utf16.flatMap { unit in
      withUnsafeBytes(of: self == .utf16BigEndian ? unit.bigEndian : unit.littleEndian) { Bytes($0) }
    }
  }
}
