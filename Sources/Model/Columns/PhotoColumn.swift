import Photos
import Wire

/// One thing that can be known of a photo, declared once. Its filter term, sort key, JSON field, line of the details
/// panel and place in the index all follow from this.
package final class PhotoColumn: Equatable, Sendable {
  /// How values are written in a term, compared and printed.
  package enum Kind: Sendable {
    /// A term may write one of `units` before or after it, as in `f/2.8` and `50mm`.
    case number(example: String, units: [String])
    case byteCount
    case rating
    case time
    case flag
    /// A term gives any part of it, or else the whole.
    case text(example: String, matchesPart: Bool)
    /// A term gives the whole of any one.
    case texts(example: String)
    /// One of these words.
    case choice([String])
    /// Several numbers, which are only shown.
    case numbers
  }

  /// What computes it.
  package enum Origin: Sendable {
    case position
    case fileName
    case path
    case file(@Sendable (FileFacts) -> FactValue)
    /// Read by a worker and kept in the index.
    case header(HeaderFact)
    /// Taken from another column's value.
    case part(of: PhotoColumn, @Sendable (FactValue) -> FactValue)
    case marks(@Sendable (MarksCell) -> TableCell<FactValue>)
    case sharpness
    /// The cells of this name in the rows that `--table` has read.
    case field(String)
    /// Worked out from what these sources have put in the table.
    case derived(Sources, @Sendable (PhotoTable, PhotoID) -> TableCell<FactValue>)
  }

  package enum Use: CaseIterable, Sendable {
    case filter, sort, json
  }

  /// A column's part of the details panel. Columns with the same heading share a line.
  package struct Detail: Sendable {
    package let heading: String
    package let describe: @Sendable (FactValue) -> String?

    init(_ heading: String, describe: @escaping @Sendable (FactValue) -> String?) {
      self.heading = heading
      self.describe = describe
    }
  }

  package let name: String
  package let kind: Kind
  package let origin: Origin
  package let detail: Detail?
  private let uses: [Use]

  init(_ name: String, _ kind: Kind, uses: [Use] = Use.allCases, detail: Detail? = nil, from origin: Origin) {
    self.name = name
    self.kind = kind
    self.origin = origin
    self.detail = detail
    self.uses = uses
  }

  /// What must be fetched to know it.
  package var sources: Sources {
    switch origin {
    case .position, .fileName, .path, .field: []
    case .derived(let sources, _): sources
    case .file: .file
    case .header(.width), .header(.height), .header(.panorama): .shape
    case .header: .header
    case .part(let whole, _): whole.sources
    case .marks: .marks
    case .sharpness: .sharpness
    }
  }

  package static func field(_ name: String) -> PhotoColumn {
    PhotoColumn("@" + name, .number(example: "0.5", units: []), uses: [.filter, .sort], from: .field(name))
  }

  /// Reads `@score`, or `@"model score"` as a query has it.
  package static func field(written text: String) -> PhotoColumn? {
    guard text.first == "@", text.count > 1 else { return nil }
    let name: Substring = text.dropFirst()
    return field(String(name.count > 2 && name.first == "\"" && name.last == "\"" ? name.dropFirst().dropLast() : name))
  }

  package var fieldName: String? { if case .field(let name) = origin { name } else { nil } }

  package static func all(for use: Use) -> [PhotoColumn] { all.filter { $0.uses.contains(use) } }
  package static func named(_ name: String, for use: Use) -> PhotoColumn? { all(for: use).first { $0.name == name } }

  package static func == (left: PhotoColumn, right: PhotoColumn) -> Bool {
    left === right || (left.fieldName != nil && left.fieldName == right.fieldName)
  }
}

/// A column is coded as its name.
package protocol CodedByName: Codable {}

extension PhotoColumn: CodedByName {}

extension CodedByName where Self: PhotoColumn {
  package init(from decoder: any Decoder) throws {
    let name = try String(from: decoder)
    guard let column = PhotoColumn.all.first(where: { $0.name == name }) as? Self else { throw Malformed() }
    self = column
  }

  package func encode(to encoder: any Encoder) throws { try name.encode(to: encoder) }
}
