import Photos

/// Some consecutive rows, with the bytes that they were read from.
package struct TablePiece: Codable, Sendable {
  /// The schema as far as it is known with these rows.
  package let schema: TableSchema
  let block: RowBlock

  package var count: Int { block.starts.count }
  package var bytes: Bytes { block.bytes }

  /// Where in `bytes` it is, with any blank rows after it.
  package func range(ofRow row: Int) -> Range<Int> {
    Int(block.starts[row])..<(row + 1 < count ? Int(block.starts[row + 1]) : block.bytes.count)
  }

  package func line(ofRow row: Int) -> Int { block.line(ofRow: row) }
}

struct RowBlock: Codable, Sendable {
  let bytes: Bytes
  let starts: [UInt32]
  let firstLine: Int

  func line(ofRow row: Int) -> Int { firstLine + bytes.withUnsafeBytes { $0.lineCount(before: Int(starts[row])) } }
}

/// Reads CSV, TSV or JSON Lines as it streams in, however it was saved.
package struct TableReader {
  package struct Batch {
    package let piece: TablePiece
    /// Each row's path as its cell has it, followed by a NUL.
    package let paths: Bytes
  }

  /// The rows that were left out for having no path: how many, and the line of the first.
  package private(set) var pathless: (count: Int, line: Int)?
  private let paths: PathField
  private let decimalSign: DecimalSign?
  private let types: [String: FieldType]
  private var decoder: TextStream = TextStream()
  private var rows: RowChecker?
  private var unread: Bytes = []
  /// The line on which `unread` begins.
  private var line: Int = 1

  package init(pathField: String? = nil, decimalSign: DecimalSign? = nil, types: [String: FieldType] = [:]) {
    paths = PathField(wanted: pathField)
    self.decimalSign = decimalSign
    self.types = types
  }

  /// Whether it holds rows back until it has seen more, which `hurry` may end.
  package var isSampling: Bool { rows == nil && !unread.isEmpty }

  /// The rows that these bytes complete. No bytes means the end of the table.
  package mutating func feed(_ bytes: Bytes) throws(TableError) -> Batch? {
    unread += decoder.decode(bytes)
    return try read(isWhole: bytes.isEmpty, isHurried: false)
  }

  /// Returns the rows so far, for when the writer has paused.
  package mutating func hurry() throws(TableError) -> Batch? { try read(isWhole: false, isHurried: true) }

  private mutating func read(isWhole: Bool, isHurried: Bool) throws(TableError) -> Batch? {
    var offset: Int = 0
    if rows == nil, let start = try TableStart.read(unread, isWhole: isWhole, isHurried: isHurried, paths: paths) {
      var schema: TableSchema = start.schema
      schema.encoding = decoder.encoding ?? .utf8
      schema.hasByteOrderMark = decoder.hasMark
      rows = RowChecker(schema)
      offset = start.offset
    }
    guard var reader = rows.take() else { return nil }
    var starts: [UInt32] = []
    var found: Bytes = []
    let (text, firstLine) = (unread, line)
    let end: Int = try text.withRawBytes { (text) throws(TableError) in
      var strayNUL: Int? = text.firstNUL
      let end: Int = try reader.read(text, from: offset, firstLine: firstLine, isWhole: isWhole) { start, path in
        guard !path.isMissing, !path.isNested, !path.headsTotals else {
          pathless = ((pathless?.count ?? 0) + 1, pathless?.line ?? firstLine + text.lineCount(before: start))
          return
        }
        starts.append(UInt32(start))
        path.withContent { bytes in
          if path.isEscaped && bytes.contains(0) { strayNUL = strayNUL ?? start }
          found += bytes
        }
        found.append(0)
      }
      if let strayNUL { throw .holdsNUL(line: firstLine + text.lineCount(before: strayNUL)) }
      line += text.lineCount(before: end)
      return end
    }
    reader.schema.settleStyles(given: decimalSign, types: types)
    rows = reader
    if end > 0 { unread = Bytes(text[end...]) }
    guard !starts.isEmpty else { return nil }
    // Both are copied, since what grew piece by piece has room to spare.
    let block = RowBlock(bytes: Bytes(text[..<end]), starts: starts.map { $0 }, firstLine: firstLine)
    return Batch(piece: TablePiece(schema: reader.schema, block: block), paths: found)
  }
}
