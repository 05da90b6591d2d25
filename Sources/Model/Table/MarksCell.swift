import Geometry
import Photos

/// A photo's marks. Each field is known, pending or failed by itself: a rating that was just set is known at once.
package struct MarksCell: Codable, Sendable {
  /// What the catalog knows of the marks, besides their values.
  package struct Details: Equatable, Codable, Sendable {
    /// When they were last changed here, in seconds since 1970.
    fileprivate var edited: Double?
    /// What albums know each of its files by. Empty if none is in any.
    fileprivate var lineages: [Int?]
    /// The names of the albums that hold it.
    package var albums: [String] = []
    /// What some fields would be without inherited marks, and with those that a copy left behind.
    package var otherwise: Marks = Marks()
    package var hasInheritedAlbums: Bool = false
    /// For a backup: what some fields would be with its original's marks, and the albums that hold the original.
    package var marksOfOriginal: Marks = Marks()
    package var albumsOfOriginal: [String] = []
    /// For each file of a pair, the fields in which it lacks what the user gave the other. Empty if neither lacks any.
    package var ofEachFile: [Marks] = []

    package init(edited: Double? = nil, lineages: [Int?] = []) {
      self.edited = edited
      self.lineages = lineages
    }
  }

  /// Boxed, because most photos have none.
  private final class Said: Codable, Sendable {
    let marks: Marks
    let edited: Double?
    /// One bit for each field that would be blank without inherited marks. After a change of disk most photos have some.
    let inherited: UInt8
    /// Empty unless it has more than those two, since few marked photos do.
    let details: [Details]

    init(marks: Marks, details: Details) {
      self.marks = marks
      edited = details.edited
      inherited =
        details.otherwise.saysNothing
        ? 0 : Marks.Field.allCases.enumerated().reduce(0) { $0 | (details.otherwise[$1.1] == nil ? 0 : 1 << $1.0) }
      self.details = details == Self.details(edited: edited, inherited: inherited) ? [] : [details]
    }

    static func details(edited: Double?, inherited: UInt8) -> Details {
      var details = Details(edited: edited)
      guard inherited != 0 else { return details }
      details.otherwise = Marks.blank.keeping(
        Marks.Field.allCases.enumerated().filter { inherited >> $0.0 & 1 == 1 }.map(\.1))
      return details
    }
  }

  private let said: Said?
  /// How the fields stand of which nothing is said. Known means that the photo has none.
  package var rest: TableCell<Void> { state.map { _ in } }
  /// `rest`, in a form that can be coded.
  private let state: TableCell<Bool>

  package static let unmarked: MarksCell = MarksCell(Marks())
  package static let pending: MarksCell = MarksCell(Marks(), rest: .pending)

  package init(_ marks: Marks, details: Details = Details(), rest: TableCell<Void> = .known(())) {
    said = marks.saysNothing && details == Details() ? nil : Said(marks: marks, details: details)
    state = rest.map { true }
  }

  package var rating: TableCell<Int> { said?.marks.rating.map(TableCell.known) ?? rest.map { 0 } }
  /// Nil until it is known.
  package var turn: Orientation? { said?.marks.turn ?? (state.known == nil ? nil : .upright) }

  /// When they were last changed here, in seconds since 1970.
  package var edited: TableCell<Double?> { rest.map { said?.edited } }
  /// Every field, once all are known.
  package var all: TableCell<Marks> { rest.map { knownFields } }
  /// The fields that are known, where an empty one means none. Nil is not known.
  package var knownFields: Marks { rest.known == nil ? saidFields : saidFields.over(.blank) }
  /// The photo's class, folded, if it is known to have one.
  var classKey: Bytes? { said?.marks.className?.nonEmpty.map { folded($0.utf8) } }
  package var saidFields: Marks { said?.marks ?? Marks() }
  /// What albums know each of its files by. Empty if none is in any.
  package var lineages: [Int?] { said?.details.first?.lineages ?? [] }
  package var details: Details {
    said?.details.first ?? Said.details(edited: said?.edited, inherited: said?.inherited ?? 0)
  }

  func saysTheSame(as other: MarksCell) -> Bool {
    state.isPending == other.state.isPending && state == other.state
      && (said === other.said || (saidFields == other.saidFields && details == other.details))
  }

  package var hasText: Bool { said.map { $0.marks.title?.isEmpty == false || $0.marks.note?.isEmpty == false } == true }

  /// Returns the cell with these fields set to `values`. A field of which `values` says nothing is no longer known.
  package func setting(_ fields: [Marks.Field], to values: Marks) -> MarksCell {
    let isAllGiven = fields.allSatisfy { values[$0] != nil }
    var marks = isAllGiven ? saidFields : knownFields
    for field in fields { marks[field] = values[field] }
    return MarksCell(
      marks, details: details, rest: isAllGiven || rest.failure != nil ? rest : .pending)
  }
}
