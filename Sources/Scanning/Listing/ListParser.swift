import CSystem
import Photos

/// Splits a list of paths as it streams in, however an editor saved it.
package struct ListParser {
  package enum Problem: Error, Equatable {
    case strayNUL
    case endlessLine

    package var reason: String {
      self == .strayNUL
        ? "the list holds a NUL byte; for a NUL-separated list use --read0"
        : "a line is too long to be a path; is this a list of paths?"
    }
  }

  private let separator: UInt8
  private var decoder: TextStream = TextStream()
  private var unfinished: Bytes = []
  private var endsLinesWithCR: Bool = false

  private static let longestLine: Int = 65_536

  package init(isNULSeparated: Bool) { separator = isNULSeparated ? 0 : .newline }

  /// The paths that these bytes complete. No bytes means the end of the list.
  package mutating func feed(_ bytes: Bytes) throws(Problem) -> PathBatch {
    var text: Bytes = unfinished.isEmpty ? decoder.decode(bytes) : unfinished + decoder.decode(bytes)
    // No path is this long, so these are lines that end in CR alone.
    if separator != 0 && unfinished.count > 4096 && unfinished.contains(0x0D) { endsLinesWithCR = true }
    if endsLinesWithCR { text = text.map { $0 == 0x0D ? .newline : $0 } }
    if bytes.isEmpty { text.append(separator) }
    let end: Int = text.lastIndex(of: separator).map { $0 + 1 } ?? 0
    unfinished = Bytes(text[end...])
    text.removeLast(unfinished.count)
    if separator != 0 && unfinished.contains(0) { throw .strayNUL }
    if unfinished.count > Self.longestLine && !unfinished.contains(0x0D) || unfinished.count > 4 * Self.longestLine {
      throw .endlessLine
    }
    if separator != 0 { try Self.endLinesWithNUL(&text) }
    var batch = PathBatch()
    batch.bytes = text
    return batch
  }

  /// Blank lines become empty paths, which no list takes in.
  private static func endLinesWithNUL(_ text: inout Bytes) throws(Problem) {
    if text.withUnsafeBytes(\.firstNUL) != nil { throw .strayNUL }
    // Nearly every list needs no more.
    guard picksel_end_lines(&text, text.count) else { return }
    var start: Int = 0
    for end in text.indices where text[end] == 0 {
      if end > start && text[end - 1] == 0x0D { text[end - 1] = 0 }
      if text[start..<end].allSatisfy({ $0 == 0x20 || $0 == 0x09 || $0 == 0 }) {
        for index in start..<end { text[index] = 0 }
      }
      start = end + 1
    }
  }
}
