import Photos

/// What a table's first lines tell: its format, its header and its field of paths.
package struct TableStart {
  private(set) var schema: TableSchema
  /// Where the rows begin.
  private(set) var offset: Int = 0

  /// In lines. The sample doubles for as long as it does not tell.
  private static let sampleSizes: [Int] = (0..<7).map { 40 << $0 }
  private static let separators: [UInt8] = [.comma, .tab, .semicolon, UInt8(ascii: "|")]
  private static let otherFormats: [(start: Bytes, name: String)] = [
    (Bytes("PK\u{3}\u{4}"), "a workbook or an archive"), ([0xD0, 0xCF, 0x11, 0xE0], "an Excel workbook"),
    (Bytes("PAR1\u{15}"), "a Parquet file"), ([0x1F, 0x8B], "compressed"), (Bytes("SQLite format 3"), "a database"),
  ]

  /// Nil if more must come to tell. When `isHurried`, a few rows will do in place of a full sample.
  static func read(_ text: Bytes, isWhole: Bool, isHurried: Bool, paths: PathField) throws(TableError) -> TableStart? {
    if let (_, name) = otherFormats.first(where: { text.starts(with: $0.start) }) {
      throw TableError("it is \(name); --table reads CSV, TSV and JSON Lines")
    }
    var (end, lines) = (0, 0)
    for size in sampleSizes {
      text.withUnsafeBytes { text in
        while lines < size, case let next = text.endOfLine(from: end), next + 1 < text.count {
          end = text.startOfLine(after: next)
          lines = lines + 1
        }
      }
      let isFull: Bool = lines == size
      let isLast: Bool = isFull ? size == sampleSizes.last : isWhole || text.count > 2 * TableLimits.rowBytes
      guard isFull || isLast || isHurried else { return nil }
      let sample = Bytes(text[..<(isFull ? end : text.count)])
      let start: TableStart? = try sample.withRawBytes { (sample) throws(TableError) in
        try TableStart(sample, isWhole: isWhole && !isFull, isLast: isLast, paths: paths)
      }
      if start != nil || !isFull { return start }
    }
    return nil
  }

  /// Whether these lines, which were given as paths, have the look of a table.
  package static func isTable(_ lines: [Bytes]) -> Bool {
    guard lines.contains(where: { $0.contains { separators.contains($0) || $0 == UInt8(ascii: "{") } }) else {
      return false
    }
    let text = Bytes(lines.flatMap { $0 + [.newline] })
    return text.withUnsafeBytes { text in
      if isJSON(text) { return (try? jsonStart(text, isWhole: true))?.rows.isEmpty == false }
      guard let sample = try? bestSample(text, isWhole: true, paths: PathField(wanted: nil)), sample.width > 1 else {
        return false
      }
      // Names may hold commas, but then they end as pictures' do.
      return sample.holdsPictures && (sample.header != nil || !lines.contains { PathField.isPicture($0.text) })
    }
  }

  /// Unless it `isLast`, it is nil where no field of paths has shown.
  private init?(_ sample: UnsafeRawBufferPointer, isWhole: Bool, isLast: Bool, paths: PathField) throws(TableError) {
    if let index = sample.firstIndex(of: 0) { throw .holdsNUL(line: 1 + sample.lineCount(before: index)) }
    let rows: [[String]]
    if Self.isJSON(sample) {
      (schema, rows) = try Self.jsonStart(sample, isWhole: isWhole)
    } else {
      let best: DelimitedSample = try Self.bestSample(sample, isWhole: isWhole, paths: paths)
      guard best.width <= TableLimits.fields else { throw .tooManyFields }
      guard !best.hasTallHeader else {
        throw TableError("its header has several lines, as pandas writes a MultiIndex; give each field one name")
      }
      schema = TableSchema(format: .delimited(by: best.separator), header: best.header.map { Bytes(sample[$0.range]) })
      schema.name(fields: best.header?.cells.map(\.trimmed) ?? Array(repeating: "", count: best.width))
      schema.declaresSeparator = Self.declaredSeparator(in: sample) != nil
      schema.isSpaced =
        best.width > 1 && (best.header ?? best.body.first)?.cells.dropFirst().allSatisfy { $0.first == " " } == true
      offset = best.header?.end ?? best.body.first?.range.lowerBound ?? sample.count
      rows = best.body.map { $0.cells + repeatElement("", count: max(0, best.width - $0.cells.count)) }
    }
    let end: Int = sample.endOfLine(from: max(0, offset - 2))
    if end < sample.count { schema.lineEnding = Bytes(sample[end..<sample.startOfLine(after: end)]) }
    guard !rows.isEmpty else {
      guard isLast else { return nil }
      guard isWhole else { throw .rowTooLong(line: 1 + sample.lineCount(before: offset)) }
      return
    }
    guard let field = try paths.find(in: schema, rows: rows) else {
      if isLast { throw paths.failure(in: schema) }
      return nil
    }
    schema.pathField = field
  }

  private static func isJSON(_ text: UnsafeRawBufferPointer) -> Bool {
    let signs: Bytes = Array(text.lazy.filter { $0 > .space }.prefix(2))
    // A comment may have been put above it, which is then refused as such.
    let isOnSecondLine: Bool = text[text.startOfLine(after: text.endOfLine(from: 0))...].starts(with: "{\"".utf8)
    return (isOnSecondLine && "#`/".utf8.contains(signs[0])) || signs.first == UInt8(ascii: "{") || signs == Bytes("[{")
      || signs == Bytes("[[")
  }

  private static func jsonStart(_ text: UnsafeRawBufferPointer, isWhole: Bool) throws(TableError) -> (
    schema: TableSchema, rows: [[String]]
  ) {
    var reader = RowChecker(TableSchema(format: .jsonLines))
    var starts: [UInt32] = []
    _ = try reader.read(text, from: 0, firstLine: 1, isWhole: isWhole) { start, _ in starts.append(UInt32(start)) }
    var schema: TableSchema = reader.schema
    schema.settleStyles(given: nil, types: [:])
    let nested: [Int] = schema.keys.indices.filter(schema.isNested)
    let rows: [[String]] = starts.map { start in
      var texts = [String](repeating: "", count: schema.names.count)
      let row = UnsafeRawBufferPointer(rebasing: text[Int(start)...])
      schema.forEachCell(inRow: row) { texts[$0] = $1.text }
      for field in nested { texts[field] = schema.cell(field, inRow: row).text }
      return texts
    }
    return (schema, rows)
  }

  /// Excel takes its separator from a first line such as `sep=;`.
  private static func declaredSeparator(in text: UnsafeRawBufferPointer) -> UInt8? {
    text.starts(with: "sep=".utf8) && text.endOfLine(from: 0) == 5 ? text[4] : nil
  }

  private static func bestSample(_ text: UnsafeRawBufferPointer, isWhole: Bool, paths: PathField) throws(TableError)
    -> DelimitedSample
  {
    // All that do not occur would read it alike, as one field.
    let unused: UInt8? = separators.first { !text.contains($0) }
    let tried: [UInt8] =
      declaredSeparator(in: text).map { [$0] } ?? separators.filter { $0 == unused || text.contains($0) }
    let samples: [DelimitedSample] = tried.map {
      DelimitedSample(text, separator: $0, isWhole: isWhole, paths: paths)
    }
    let best: DelimitedSample = samples.max { $0.merit.lexicographicallyPrecedes($1.merit) } ?? samples[0]
    let rivals: [DelimitedSample] = samples.filter { $0.merit == best.merit && $0.width > 1 && $0.holdsPictures }
    // Tabs are in no text by chance, and commas are in numbers.
    if let tabbed = rivals.first(where: { $0.separator == .tab }) { return tabbed }
    guard rivals.count > 1 else { return best }
    let signs: String = rivals.map { "'\(Unicode.Scalar($0.separator))'" }.joined(separator: " or ")
    throw TableError("its cells may be separated by \(signs); a header that calls one field path would tell")
  }
}

extension TableError {
  static let tooManyFields: TableError = TableError("it has over \(TableLimits.fields) fields")

  static func rowTooLong(line: Int) -> TableError {
    TableError(line: line, "begins a row of over \(TableLimits.rowBytes >> 20) MiB; is a closing quote missing?")
  }

  static func otherHeader(line: Int) -> TableError {
    TableError(line: line, "is another header, with other fields or in another order")
  }

  static func holdsNUL(line: Int) -> TableError {
    TableError(line: line, "holds a NUL byte, so this is not text, or it is UTF-16 with no byte order mark")
  }
}
