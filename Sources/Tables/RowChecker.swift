import Photos

/// Checks each row of a table whose format is known, and learns what its fields hold.
struct RowChecker {
  var schema: TableSchema
  private var fieldOfKey: [Bytes: Int]
  /// For each field of JSON Lines, the last row that had it, counted from 1.
  private var lastRows: [Int]
  private var twins: [TwinFinder]
  private var rowCount: Int = 0
  private var headerCells: [UInt64] = []

  init(_ schema: TableSchema) {
    self.schema = schema
    fieldOfKey = Dictionary(zip(schema.keys, 0...)) { first, _ in first }
    lastRows = Array(repeating: 0, count: schema.keys.count)
    twins = Array(repeating: TwinFinder(), count: schema.names.count)
    guard let header = schema.header, case .delimited(let separator) = schema.format else { return }
    header.withUnsafeBytes { header in
      var scanner = DelimitedScanner(header, separator: separator)
      _ = scanner.forEachCell { headerCells.append($0.contentHash) }
    }
  }

  /// Gives `take` each whole row that is not blank, by its offset and its cell of paths. Returns where the rest begins.
  mutating func read(
    _ text: UnsafeRawBufferPointer, from start: Int, firstLine: Int, isWhole: Bool, take: (Int, FieldCell) -> Void
  ) throws(TableError) -> Int {
    var offset: Int = start
    func line() -> Int { firstLine + text.lineCount(before: offset) }
    while offset < text.count {
      // Each of some files that were joined with `cat` may have a byte order mark.
      if text[offset] == 0xEF && text[offset...].starts(with: TextEncoding.utf8Mark) { offset += 3 }
      let row: (end: Int, path: FieldCell?)? =
        switch schema.format {
        case .delimited(let separator):
          try readCells(text, at: offset, separator: separator, isWhole: isWhole, line: line)
        case .jsonLines: try readObject(text, at: offset, isWhole: isWhole, line: line)
        }
      guard (row?.end ?? text.count) - offset <= TableLimits.rowBytes else { throw .rowTooLong(line: line()) }
      guard let row else { break }
      if let path = row.path { take(offset, path) }
      offset = row.end
    }
    return offset
  }

  private mutating func readCells(
    _ text: UnsafeRawBufferPointer, at start: Int, separator: UInt8, isWhole: Bool, line: () -> Int
  ) throws(TableError) -> (end: Int, path: FieldCell?)? {
    var scanner = DelimitedScanner(text, separator: separator, isWhole: isWhole, at: start)
    var count: Int = 0
    var path: FieldCell = .empty
    var isBlank: Bool = true
    let pathField: Int = schema.pathField
    if schema.header != nil, let end = try endOfRepeatedHeader(scanner, line: line) { return (end, nil) }
    var isAnyQuoted: Bool = false
    var twins: [TwinFinder] = exchange(&self.twins, with: [])
    defer { self.twins = twins }
    let ending = schema.traits.withUnsafeMutableBufferPointer { traits in
      scanner.forEachCell { cell in
        if count == pathField { path = cell }
        if count < traits.count { traits[count].note(cell, twins: &twins[count]) }
        if isBlank { isBlank = cell.isEmpty }
        if cell.form == .quoted { isAnyQuoted = true }
        count += 1
      }
    }
    switch ending {
    case .incomplete: return nil
    case .unclosedQuote: throw TableError(line: line(), "opens a quote that is never closed")
    case .textAfterQuote:
      throw TableError(line: line(), "has text after a closing quote; a quote inside quotes is written twice")
    case .cell, .row: break
    }
    if isAnyQuoted,
      let taken = swallowedRow(in: UnsafeRawBufferPointer(rebasing: text[start..<scanner.rowEnd]), separator: separator)
    {
      throw TableError(line: line(), "opens a quote that takes in line \(line() + taken), which has the look of a row")
    }
    guard isBlank || count == schema.names.count else {
      let model: String = schema.header == nil ? "the first row" : "the header"
      let isFromR: Bool = count == schema.names.count + 1 && line() == 2
      let hint: String = isFromR ? "; R writes such a table unless it is given row.names=FALSE" : ""
      throw TableError(line: line(), "has \(counted(count, "cell")), but \(model) has \(schema.names.count)\(hint)")
    }
    return (scanner.offset, isBlank ? nil : schema.unpadded(path))
  }

  /// Tables that were joined with `cat` have the header again. With its names in another order, the rows would be misread.
  private func endOfRepeatedHeader(_ start: DelimitedScanner, line: () -> Int) throws(TableError) -> Int? {
    var scanner: DelimitedScanner = start
    guard headerCells.contains(scanner.next().0.contentHash) else { return nil }
    var cells: [UInt64] = []
    scanner = start
    guard scanner.forEachCell({ cells.append($0.contentHash) }) == .row else { return nil }
    if cells == headerCells { return scanner.offset }
    guard Set(cells).isSuperset(of: headerCells) else { return nil }
    throw TableError(line: line(), "is another header, with other fields or in another order")
  }

  /// How many lines into a row there is a second that would be a whole row itself, as after a stray quote.
  private func swallowedRow(in row: UnsafeRawBufferPointer, separator: UInt8) -> Int? {
    guard row.endOfLine(from: 0) < row.count else { return nil }
    let lines = row.split(separator: .newline, omittingEmptySubsequences: false)
    let rowLike: [Int] = lines.indices.filter { index in
      let cells = lines[index].split(separator: separator, omittingEmptySubsequences: false)
      return cells.count == schema.names.count && PathField.isPicture(Bytes(cells[schema.pathField]).text)
    }
    return rowLike.dropFirst().first
  }

  private mutating func readObject(_ text: UnsafeRawBufferPointer, at start: Int, isWhole: Bool, line: () -> Int)
    throws(TableError) -> (end: Int, path: FieldCell?)?
  {
    let end: Int = text.endOfLine(from: start)
    guard isWhole || end + 1 < text.count || (end < text.count && text[end] == .newline) else { return nil }
    let row = UnsafeRawBufferPointer(rebasing: text[start..<end])
    guard let first = row.first(where: { !$0.isBlank }) else { return (text.startOfLine(after: end), nil) }
    if first == UInt8(ascii: "[") || (rowCount == 0 && row.count { !$0.isBlank } == 1) {
      throw TableError(line: line(), "is not an object on a line of its own; jq -c '.[]' makes JSON Lines of a list")
    }
    rowCount += 1
    var scanner = JSONScanner(row)
    var path: FieldCell = .empty
    var repeated: String?
    var field: Int = -1
    do {
      try scanner.forEachMember { key, value in
        field = self.field(of: key, likely: field + 1)
        if exchange(&lastRows[field], with: rowCount) == rowCount { repeated = key.text }
        if field == schema.pathField { path = value }
        schema.traits[field].note(value, twins: &twins[field])
        return repeated == nil && field < TableLimits.fields
      }
      if repeated == nil && field < TableLimits.fields { try scanner.expectEnd() }
    } catch {
      guard case .expected(let what, let offset) = error else {
        throw TableError(line: line(), "nests deeper than \(TableLimits.depth) levels")
      }
      throw TableError(line: line(), "is not JSON: at byte \(offset + 1), expected \(what)")
    }
    guard field < TableLimits.fields else { throw .tooManyFields }
    if let repeated { throw TableError(line: line(), "has the name \"\(repeated)\" twice") }
    return (text.startOfLine(after: end), path)
  }

  /// Most rows have the same names in the same order.
  private mutating func field(of key: FieldCell, likely: Int) -> Int {
    key.withContent { bytes in
      if likely < schema.keys.count, schema.keys[likely].elementsEqual(bytes) { return likely }
      if let field = fieldOfKey[Bytes(bytes)] { return field }
      fieldOfKey[Bytes(bytes)] = schema.keys.count
      schema.keys.append(Bytes(bytes))
      schema.names.append(key.text)
      schema.traits.append([])
      lastRows.append(0)
      twins.append(TwinFinder())
      return schema.keys.count - 1
    }
  }
}

// Rows that have been checked. Each is given by its start, and runs on to the end of its block.
extension TableSchema {
  func cell(_ field: Int, inRow row: UnsafeRawBufferPointer) -> FieldCell {
    var found: FieldCell = .empty
    if case .delimited(let separator) = format {
      var scanner = DelimitedScanner(row, separator: separator)
      for _ in 0...field { found = scanner.next().0 }
      found = unpadded(found)
    } else {
      var scanner = JSONScanner(row)
      try? scanner.forEachMember { key, value in
        guard key.withContent(keys[field].elementsEqual) else { return true }
        found = value
        return false
      }
    }
    found.style = styles[field]
    return found
  }

  /// Returns the row's length. A row of JSON Lines may lack any field.
  @discardableResult
  func forEachCell(inRow row: UnsafeRawBufferPointer, _ body: (Int, FieldCell) -> Void) -> Int {
    var field: Int = -1
    func visit(_ cell: FieldCell) {
      var styled: FieldCell = unpadded(cell)
      if field < styles.count { styled.style = styles[field] }
      body(field, styled)
    }
    guard case .delimited(let separator) = format else {
      var scanner = JSONScanner(row)
      try? scanner.forEachMember { key, value in
        field = key.withContent { bytes in
          keys.dropFirst(field + 1).first?.elementsEqual(bytes) == true
            ? field + 1 : keys.firstIndex(of: Bytes(bytes)) ?? 0
        }
        visit(value)
        return true
      }
      return row.endOfLine(from: 0)
    }
    var scanner = DelimitedScanner(row, separator: separator)
    _ = scanner.forEachCell { cell in
      field += 1
      visit(cell)
    }
    return scanner.rowEnd
  }

  @inline(__always) fileprivate func unpadded(_ cell: FieldCell) -> FieldCell {
    guard isSpaced, cell.form == .bare else { return cell }
    return FieldCell(form: .bare, bytes: UnsafeRawBufferPointer(rebasing: cell.bytes.drop { $0 == .space }))
  }
}
