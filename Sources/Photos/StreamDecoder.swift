/// Turns a file into UTF-8 as it streams in, without its byte order mark.
package struct StreamDecoder: Sendable {
  /// Nil until the first bytes have told.
  package private(set) var encoding: TextEncoding?
  package private(set) var hasMark: Bool = false
  private var undecoded: Bytes = []

  package init() {}

  /// It holds back a character that is not yet whole. No bytes means the end.
  package mutating func decode(_ bytes: Bytes) -> Bytes {
    if encoding == .utf8 { return bytes }
    undecoded += bytes
    let isFirst: Bool = encoding == nil
    if isFirst && undecoded.count < 3 && !bytes.isEmpty && undecoded[0] >= 0xEF { return [] }
    let found: TextEncoding = encoding ?? TextEncoding(of: undecoded)
    encoding = found
    var ready: Int = found == .utf8 ? undecoded.count : undecoded.count & ~1
    if found != .utf8, ready > 0, !bytes.isEmpty, undecoded[ready - (found == .utf16BigEndian ? 2 : 1)] & 0xFC == 0xD8 {
      ready -= 2
    }
    let text: Bytes = found.decode(Bytes(undecoded[..<ready]))
    undecoded.removeFirst(ready)
    if isFirst { hasMark = text.starts(with: TextEncoding.utf8Mark) }
    return isFirst && hasMark ? Bytes(text.dropFirst(TextEncoding.utf8Mark.count)) : text
  }
}
