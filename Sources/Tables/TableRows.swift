import Geometry
import Photos

/// The photos' rows, as the bytes that they were read as. A cell is found when it is asked for, so a table costs little
/// more than its size. A copy is a cheap snapshot.
package struct TableRows: Codable, Sendable {
  package private(set) var schema: TableSchema
  /// Rises when the cells of earlier rows may read differently.
  package private(set) var revision: Int = 1
  private var blocks: [RowBlock] = []
  /// The number of each block's first row.
  private var firsts: [Int] = []
  /// Each photo's row or -1, where that is not the photo's own number.
  private var rowOfPhoto: [Int32]?

  private init(schema: TableSchema) { self.schema = schema }

  /// The piece's rows are those of the photos from `first` on.
  package static func append(_ piece: TablePiece, at first: PhotoID, to rows: inout TableRows?) {
    if rows == nil { rows = TableRows(schema: piece.schema) }
    rows?.append(piece, at: first)
  }

  private mutating func append(_ piece: TablePiece, at first: PhotoID) {
    if piece.schema.names.count != schema.names.count || piece.schema.styles != schema.styles { revision += 1 }
    schema = piece.schema
    blocks.append(piece.block)
    firsts.append(first)
  }

  /// Gives its rows, in order, to these photos, in place of an earlier table's.
  package mutating func assign(to photos: [Int32], replacing earlier: TableRows?) {
    var rows = [Int32](repeating: -1, count: Int(photos.max() ?? -1) + 1)
    for (row, photo) in photos.enumerated() { rows[Int(photo)] = Int32(row) }
    rowOfPhoto = rows
    revision = (earlier?.revision ?? 0) + 1
  }

  /// A photo with no row has an empty cell.
  package func withCell<Result>(_ field: Int, of photo: PhotoID, _ body: (FieldCell) -> Result) -> Result {
    withRow(of: photo) { body($0.map { schema.cell(field, inRow: $0) } ?? .empty) }
  }

  package func forEachCell(of photo: PhotoID, _ body: (_ field: Int, FieldCell) -> Void) {
    withRow(of: photo) { row in if let row { schema.forEachCell(inRow: row, body) } }
  }

  package func line(of photo: PhotoID) -> Int? { place(of: photo).map { blocks[$0.block].line(ofRow: $0.row) } }

  /// JSON Lines' own values. Of other tables, numbers where the whole field is numbers, and otherwise text.
  package func json(of photo: PhotoID) -> JSON {
    var members: [(String, JSON)] = []
    forEachCell(of: photo) { field, cell in
      guard schema.format != .jsonLines else {
        return members.append(
          (schema.keys[field].name.withUnsafeBytes(TextEncoding.text(ofValue:)), JSONScanner.strict(cell)))
      }
      let number: String? = schema.isNumeric(field) ? cell.jsonNumber : nil
      let isNull: Bool = cell.bytes.isEmpty || (schema.isNumeric(field) && cell.isMissing)
      members.append((schema.names[field], number.map(JSON.verbatim) ?? .string(isNull ? nil : cell.text)))
    }
    return place(of: photo) == nil ? .string(nil) : .object(members)
  }

  /// Returns the photo's row as it was written, less its line ending.
  func bytes(of photo: PhotoID) -> Bytes? {
    withRow(of: photo) { row in row.map { Bytes($0.prefix(schema.forEachCell(inRow: $0) { _, _ in })) } }
  }

  /// Whether some of it is not UTF-8, and nothing beyond ASCII is.
  var isWindows1252: Bool {
    let lines = blocks.lazy.filter { $0.bytes.reduce(0, |) >= 0x80 }.flatMap {
      $0.bytes.split(whereSeparator: \.endsLine)
    }
    let telling = lines.filter { $0.reduce(0, |) >= 0x80 }
    return !telling.isEmpty && telling.allSatisfy { String(validating: $0, as: UTF8.self) == nil }
  }

  @inline(__always) private func withRow<Result>(of photo: PhotoID, _ body: (UnsafeRawBufferPointer?) -> Result)
    -> Result
  {
    guard let (block, row) = place(of: photo) else { return body(nil) }
    let start = Int(blocks[block].starts[row])
    return blocks[block].bytes.withUnsafeBytes { body(UnsafeRawBufferPointer(rebasing: $0[start...])) }
  }

  @inline(__always) private func place(of photo: PhotoID) -> (block: Int, row: Int)? {
    let number: Int = rowOfPhoto.map { photo < $0.count ? Int($0[photo]) : -1 } ?? photo
    let block: Int = partitionPoint(below: firsts.count) { firsts[$0] > number } - 1
    return block >= 0 && number - firsts[block] < blocks[block].starts.count ? (block, number - firsts[block]) : nil
  }
}
