import Photos

/// A photo's marks. Each field is known, pending or failed by itself: a rating that was just set is known at once.
package struct MarksCell: Codable, Sendable {
  /// Boxed, because most photos have none.
  private final class Said: Codable, Sendable {
    let marks: Marks
    let edited: Double?
    let lineages: [Int?]

    init(marks: Marks, edited: Double?, lineages: [Int?]) {
      self.lineages = lineages
      self.marks = marks
      self.edited = edited
    }
  }

  private let said: Said?
  /// How the fields stand of which nothing is said. Known means that the photo has none.
  package var rest: TableCell<Void> { state.map { _ in } }
  /// `rest`, in a form that can be coded.
  private let state: TableCell<Bool>

  package static let pending: MarksCell = MarksCell(Marks(), rest: .pending)

  package init(_ marks: Marks, edited: Double? = nil, lineages: [Int?] = [], rest: TableCell<Void> = .known(())) {
    said =
      marks.saysNothing && edited == nil && lineages.isEmpty
      ? nil : Said(marks: marks, edited: edited, lineages: lineages)
    state = rest.map { true }
  }

  package var rating: TableCell<Int> { said?.marks.rating.map(TableCell.known) ?? rest.map { 0 } }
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
  package var lineages: [Int?] { said?.lineages ?? [] }
  package var hasText: Bool { said.map { $0.marks.title?.isEmpty == false || $0.marks.note?.isEmpty == false } == true }

  /// Returns the cell with these fields set to `values`. A field of which `values` says nothing is no longer known.
  package func setting(_ fields: [Marks.Field], to values: Marks) -> MarksCell {
    let isAllGiven = fields.allSatisfy { values[$0] != nil }
    var marks = isAllGiven ? saidFields : knownFields
    for field in fields { marks[field] = values[field] }
    return MarksCell(
      marks, edited: said?.edited, lineages: lineages, rest: isAllGiven || rest.failure != nil ? rest : .pending)
  }
}
