import Model
import Photos
import Tables

/// What makes terms quick to answer. Each part is made when a query first needs it, and kept current from then on.
package struct SearchIndex {
  private(set) var words: WordIndex = WordIndex()
  private(set) var facets: [Facet] = Facet.columns.map(Facet.init)
  package var folders: FolderTree = FolderTree()
  /// The facets by the fields' numbers.
  package private(set) var fieldFacets: [Int: FieldFacet] = [:]
  private var rowsRevision: Int?

  /// Suggestions come from the first so many fields, and from those that have at most so many values.
  private static let mostSuggested: (fields: Int, values: Int) = (24, 2000)

  func facet(for column: PhotoColumn) -> Facet? { facets.first { $0.column == column } }

  package init() {}

  /// The folded texts that the photos have in a column with few values.
  mutating func texts(of column: PhotoColumn, in table: PhotoTable) -> [Bytes] {
    guard let index = Facet.columns.firstIndex(of: column) else { return [] }
    facets[index].catchUp(with: table)
    let counts: [Int] = facets[index].counts(among: Array(repeating: .yes, count: table.count))
    return zip(facets[index].values, counts).flatMap { $1 > 0 ? $0.words : [] }
  }

  /// Each photo's place among the titles of all places. A town's surroundings follow it, and photos with no place come last.
  package mutating func placeRanks(in table: PhotoTable, isReversed: Bool) -> [Int32] {
    guard let index = Facet.columns.firstIndex(of: .town) else { return [] }
    facets[index].catchUp(with: table)
    let titles: [String?] = facets[index].values.map { value in
      value.cell.known?.integer.flatMap { table.gazetteer.known?.title(of: Place(number: $0)) }
    }
    func key(_ title: String) -> (String, String) { (bareLetters(of: String(title.trimmingPrefix("near "))), title) }
    let ordered: [String] = Set(titles.compactMap { $0 }).map { (key($0), $0) }.sorted { $0.0 < $1.0 }.map(\.1)
    let ranks: [String: Int32] = Dictionary(uniqueKeysWithValues: zip(isReversed ? ordered.reversed() : ordered, 0...))
    return facets[index].each(of: table.count, picking: titles.map { $0.flatMap { ranks[$0] } ?? .max })
  }

  package mutating func catchUp(with table: PhotoTable, for query: Query) {
    if exchange(&rowsRevision, with: table.rows?.revision) != table.rows?.revision { fieldFacets = [:] }
    for term in query.leaves {
      if case .word = term.test { words.catchUp(with: table) }
      if case .folder = term.test { folders.catchUp(with: table.list) }
      if let column = term.test.onOneColumn(of: table)?.column, let index = Facet.columns.firstIndex(of: column) {
        facets[index].catchUp(with: table)
      }
    }
  }

  /// Returns false if the work was superseded first.
  package mutating func catchUpInFull(with table: PhotoTable, unless isSuperseded: () -> Bool) -> Bool {
    words.catchUp(with: table)
    for index in facets.indices {
      guard !isSuperseded() else { return false }
      facets[index].catchUp(with: table)
    }
    folders.catchUp(with: table.list)
    catchUp(with: table, for: Query())
    for field in table.rows?.schema.tellingFields.prefix(Self.mostSuggested.fields) ?? [] {
      guard !isSuperseded() else { return false }
      catchUp(field: field, with: table, mostValues: Self.mostSuggested.values)
    }
    return true
  }

  package mutating func catchUp(field: Int, with table: PhotoTable, mostValues: Int = .max) {
    guard let rows = table.rows else { return }
    fieldFacets[field, default: FieldFacet(field)].catchUp(with: rows, count: table.count, mostValues: mostValues)
  }
}
