import enum Host.Iconv

/// The encodings that picksel reads and writes. iconv does the converting, and only this file calls it.
package enum TextEncoding: String, Codable, Sendable {
  case utf8 = "UTF-8"
  case utf16BigEndian = "UTF-16BE"
  case utf16LittleEndian = "UTF-16LE"
  case windows1252 = "WINDOWS-1252"

  package static let utf8Mark: Bytes = Bytes("\u{FEFF}")

  /// The encoding that a file's byte order mark names. A file with no mark stays the bytes that it is.
  package init(ofFile start: Bytes) {
    self = [[0xFE, 0xFF]: .utf16BigEndian, [0xFF, 0xFE]: .utf16LittleEndian][Bytes(start.prefix(2))] ?? .utf8
  }

  /// Returns a whole file as UTF-8, without its byte order mark.
  package static func text(ofFile bytes: Bytes) -> Bytes {
    var stream = TextStream()
    return stream.decode(bytes) + stream.decode([])
  }

  /// Returns a table's cell or a caption as text. One that is not UTF-8 is in Windows-1252, as Excel writes it.
  package static func text(ofValue bytes: some Sequence<UInt8>) -> String {
    String(validating: bytes, as: UTF8.self) ?? windows1252.decode(Bytes(bytes)).text
  }

  /// Converts to UTF-8. A character that is invalid becomes U+FFFD.
  package func decode(_ bytes: Bytes) -> Bytes {
    var rest: ArraySlice<UInt8> = bytes[...]
    return decode(&rest, isEnd: true)
  }

  /// Leaves a character that may be cut short in `rest`, unless the text ends there.
  fileprivate func decode(_ rest: inout ArraySlice<UInt8>, isEnd: Bool) -> Bytes {
    guard self != .utf8 else { return Bytes(exchange(&rest, with: [])) }
    var text: Bytes = []
    while !rest.isEmpty {
      // It goes in pieces, since each call takes room for all that it is given.
      let piece: ArraySlice<UInt8> = rest.prefix(4096)
      let result = Iconv.convert(piece, from: rawValue, to: Self.utf8.rawValue)
      let used: Int = piece.count - result.rest.count
      if used == 0 && rest.count < 4 && !isEnd { break }
      text += used > 0 ? result.converted : Bytes("\u{FFFD}")
      rest = rest.dropFirst(used > 0 ? used : self == .windows1252 ? 1 : 2)
    }
    return text
  }

  /// Converts from UTF-8, as far as this encoding has the characters.
  package func encode(_ text: Bytes) -> Bytes {
    self == .utf8 ? text : Iconv.convert(Bytes(text.text)[...], from: Self.utf8.rawValue, to: rawValue).converted
  }
}

/// Turns a file into UTF-8 as it streams in, without its byte order mark.
package struct TextStream: Sendable {
  /// Nil until the first bytes have arrived.
  package private(set) var encoding: TextEncoding?
  package private(set) var hasMark: Bool = false
  private var undecoded: ArraySlice<UInt8> = []

  package init() {}

  /// Passing no bytes marks the end of the file.
  package mutating func decode(_ bytes: Bytes) -> Bytes {
    if encoding == .utf8 { return bytes }
    undecoded = (Bytes(undecoded) + bytes)[...]
    if let encoding { return encoding.decode(&undecoded, isEnd: bytes.isEmpty) }
    let mayBeHalfAMark: Bool = undecoded.count < 3 && !bytes.isEmpty && undecoded[0] >= 0xEF
    guard !mayBeHalfAMark else { return [] }
    encoding = TextEncoding(ofFile: Bytes(undecoded.prefix(2)))
    let text: Bytes = encoding?.decode(&undecoded, isEnd: bytes.isEmpty) ?? []
    hasMark = text.starts(with: TextEncoding.utf8Mark)
    return hasMark ? Bytes(text.dropFirst(TextEncoding.utf8Mark.count)) : text
  }
}
