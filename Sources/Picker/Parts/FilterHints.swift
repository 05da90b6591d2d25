import Querying

/// What the filter prompt can offer.
package struct FilterHints: Sendable {
  /// The latest, which may be for an earlier text.
  package private(set) var suggestions: Suggestions?
  /// The latest last.
  private(set) var pastQueries: [String] = []
  /// Whether the queries of earlier runs have arrived.
  private(set) var hasEarlier: Bool = false

  mutating func suggest(_ next: Suggestions?) { suggestions = next }
  mutating func remember(_ query: String) { pastQueries = pastQueries.filter { $0 != query } + [query] }
  mutating func addEarlier(_ queries: [String]) {
    hasEarlier = true

    pastQueries = queries.filter { !pastQueries.contains($0) } + pastQueries
  }
}
