import Photos

/// The first rows of a table as one separator would cut them, and which of them is the header.
struct DelimitedSample {
  struct Row {
    let range: Range<Int>
    /// Where the next one begins.
    let end: Int
    let cells: [String]
    /// pandas leaves the first cell of its header empty.
    let filled: Int
    let pictureCell: Int?
  }

  let separator: UInt8
  private var rows: [Row] = []
  private(set) var header: Row?
  private(set) var body: ArraySlice<Row> = []
  private var isHeaderNamed: Bool = false

  /// How far down a header is looked for, where no picture's name shows that the rows have begun.
  private static let mostTitles: Int = 20

  init(_ text: UnsafeRawBufferPointer, separator: UInt8, isWhole: Bool, paths: PathField) {
    self.separator = separator
    var scanner = DelimitedScanner(text, separator: separator, isWhole: isWhole)
    while scanner.offset < text.count {
      let start: Int = scanner.offset
      var cells: [String] = []
      let ending = scanner.forEachCell { cells.append($0.text) }
      if ending == .incomplete { break }
      var end: Int = scanner.rowEnd
      if ending != .row {
        // A title may hold any quotes. If this is a row, the reader will say what is wrong with it.
        end = text.endOfLine(from: start)
        scanner.offset = text.startOfLine(after: end)
        cells = text[start..<end].split(separator: separator, omittingEmptySubsequences: false).map(
          TextEncoding.text(ofValue:))
      }
      let isFilled: [Bool] = cells.map { !$0.allSatisfy(\.isWhitespace) }
      guard isFilled.contains(true) else { continue }
      rows.append(
        Row(
          range: start..<end, end: scanner.offset, cells: cells, filled: 1 + isFilled.dropFirst().count { $0 },
          pictureCell: cells.firstIndex(where: PathField.isPicture)))
    }
    findHeader(by: paths)
  }

  var width: Int { (header ?? body.first)?.cells.count ?? 0 }
  var holdsPictures: Bool { body.contains { $0.pictureCell != nil } }

  /// Whether the header names only the paths, and the line above it all the other fields.
  var hasTallHeader: Bool {
    guard let header, width > 1, header.filled == 1, let above = rows.last(where: { $0.end <= header.range.lowerBound })
    else { return false }
    return above.filled == width
  }

  /// Greater for the separator that is more likely the table's own.
  var merit: [Int] {
    let agreeing: Int = body.count { $0.cells.count == width }
    let signs: [Bool] = [
      holdsPictures || isHeaderNamed, isHeaderNamed, header != nil && width > 1, width > 1 && agreeing == body.count,
    ]
    return signs.map { $0 ? 1 : 0 } + [100 * agreeing / max(1, body.count)]
  }

  private mutating func findHeader(by paths: PathField) {
    func isNamed(_ row: Row) -> Bool { row.pictureCell == nil && row.cells.contains(where: paths.isName) }
    // A title may end in a picture's name.
    let titles: Int = rows.prefix { $0.filled == 1 }.count
    let skipped: Int = rows.dropFirst(titles).first.map(isNamed) == true ? titles : 0
    let first: Int? = rows.dropFirst(skipped).firstIndex { $0.pictureCell != nil }
    let data: Row? = first.map { rows[$0] }
    func pathCell(of row: Row) -> String? { data?.pictureCell.flatMap { row.cells.dropFirst($0).first } }
    func merit(_ index: Int) -> [Int] {
      let row: Row = rows[index]
      let isNamedInPlace: Bool =
        data == nil || paths.wanted != nil ? isNamed(row) : pathCell(of: row).map(paths.isName) == true
      let numbers: Int = row.cells.count { NumberReading(typed: $0) != .none }
      return [
        isNamedInPlace ? 1 : 0, row.cells.count == data?.cells.count ? 1 : 0, row.filled, isNamed(row) ? 1 : 0,
        -numbers, -index,
      ]
    }
    let candidates: [Int] = (skipped..<(first ?? min(rows.count, skipped + Self.mostTitles))).filter { index in
      let row: Row = rows[index]
      let isPath: Bool = pathCell(of: row)?.contains { $0 == "/" || $0 == "." } == true
      return isNamed(row) || (!isPath && (row.filled > 1 || data?.cells.count ?? 1 == 1))
    }
    guard let best = candidates.map({ ($0, merit($0)) }).max(by: { $0.1.lexicographicallyPrecedes($1.1) })?.0 else {
      body = rows.drop { $0.filled == 1 && $0.pictureCell == nil && data?.cells.count != 1 }
      return
    }
    header = rows[best]
    isHeaderNamed = isNamed(rows[best])
    body = rows[(best + 1)...]
  }
}
