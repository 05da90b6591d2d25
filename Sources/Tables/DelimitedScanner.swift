import Photos

/// Cuts CSV and its kin into cells, by RFC 4180 with any line ending.
struct DelimitedScanner {
  enum Ending {
    case cell, row
    /// More bytes must come to tell.
    case incomplete
    case unclosedQuote, textAfterQuote
  }

  private let bytes: UnsafeRawBufferPointer
  private let separator: UInt8
  /// Whether the table ends where the bytes do.
  private let isWhole: Bool
  var offset: Int
  /// Where the last row ended, before its line ending.
  private(set) var rowEnd: Int = 0

  init(_ bytes: UnsafeRawBufferPointer, separator: UInt8, isWhole: Bool = true, at offset: Int = 0) {
    self.bytes = bytes
    self.separator = separator
    self.isWhole = isWhole
    self.offset = offset
  }

  /// A quoted cell's content, in which each quote is written twice.
  static func unescaped(_ content: UnsafeRawBufferPointer) -> Bytes {
    var isKept: Bool = false
    return content.filter { byte in
      if byte == .quote { isKept.toggle() }
      return byte != .quote || isKept
    }
  }

  /// Reads one row. The result is never `.cell`.
  @inline(__always) mutating func forEachCell(_ body: (FieldCell) -> Void) -> Ending {
    while true {
      let (cell, ending) = next()
      if ending == .cell || ending == .row { body(cell) }
      if ending != .cell { return ending }
    }
  }

  @inline(__always) mutating func next() -> (FieldCell, Ending) {
    let start: Int = skippingSpaces(from: offset)
    return start < bytes.count && bytes[start] == .quote ? quotedCell(openedAt: start) : bareCell()
  }

  @inline(__always) private mutating func bareCell() -> (FieldCell, Ending) {
    var end: Int = offset
    while end < bytes.count, bytes[end] != separator, !bytes[end].endsLine { end += 1 }
    let cell = FieldCell(form: .bare, bytes: UnsafeRawBufferPointer(rebasing: bytes[offset..<end]))
    return (cell, finish(at: end))
  }

  private mutating func quotedCell(openedAt open: Int) -> (FieldCell, Ending) {
    var close: Int = open + 1
    var isEscaped: Bool = false
    var spansLines: Bool = false
    while close < bytes.count, bytes[close] != .quote || (close + 1 < bytes.count && bytes[close + 1] == .quote) {
      if bytes[close] == .quote { isEscaped = true }
      if bytes[close].endsLine { spansLines = true }
      close += bytes[close] == .quote ? 2 : 1
    }
    guard close < bytes.count else { return (.empty, isWhole ? .unclosedQuote : .incomplete) }
    let end: Int = skippingSpaces(from: close + 1)
    guard end == bytes.count || bytes[end] == separator || bytes[end].endsLine else {
      // Many programs write TSV with no quoting, so there a quotation that begins a cell is part of its text.
      return separator == .tab && !spansLines && !bytes[open..<close].contains(.tab)
        ? bareCell() : (.empty, .textAfterQuote)
    }
    let content = UnsafeRawBufferPointer(rebasing: bytes[open + 1..<close])
    return (FieldCell(form: .quoted, bytes: content, isEscaped: isEscaped), finish(at: end))
  }

  @inline(__always) private mutating func finish(at end: Int) -> Ending {
    if end < bytes.count, bytes[end] == separator {
      offset = end + 1
      return .cell
    }
    // A CR may be the first half of a line ending.
    guard isWhole || end + 1 < bytes.count || (end < bytes.count && bytes[end] == .newline) else { return .incomplete }
    rowEnd = end
    offset = bytes.startOfLine(after: end)
    return .row
  }

  @inline(__always) private func skippingSpaces(from start: Int) -> Int {
    var end: Int = start
    while end < bytes.count, bytes[end] == .space { end += 1 }
    return end
  }
}

extension UnsafeRawBufferPointer {
  /// Where the line that holds this offset ends, before its line ending.
  func endOfLine(from start: Int) -> Int {
    var end: Int = start
    while end < count, !self[end].endsLine { end += 1 }
    return end
  }

  @inline(__always) func startOfLine(after end: Int) -> Int {
    end + 1 < count && self[end] == .carriageReturn && self[end + 1] == .newline ? end + 2 : Swift.min(count, end + 1)
  }

  /// How many lines end before this offset.
  func lineCount(before end: Int) -> Int {
    var (feeds, returns) = (0, 0)
    for index in 0..<end {
      feeds &+= self[index] == .newline ? 1 : 0
      returns &+= self[index] == .carriageReturn ? 1 : 0
    }
    guard returns > 0 else { return feeds }
    return feeds + (0..<end).count { self[$0] == .carriageReturn && startOfLine(after: $0) == $0 + 1 }
  }
}
