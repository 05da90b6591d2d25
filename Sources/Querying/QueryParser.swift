import Photos

/// A mistake in a query: where it is, and what belongs there.
package struct QueryError: Error, Equatable, Sendable {
  /// Counted in characters, from 0.
  package var offset: Int
  package var expected: String
}

extension Query {
  package init(parsing text: String) throws(QueryError) {
    var parser = QueryParser(try QueryScanner.tokens(of: text), end: text.count)
    self = try parser.whole().changingLeaves { if !$0.isNegated { $0.spelling = nil } }
    // The opposite would be used to delete from a card, and a record of a copy is no proof that the copy is there.
    guard !leaves.contains(where: { $0.test == .quality(.uncopied) && $0.isNegated }) else {
      throw QueryError(
        offset: 0, expected: "is:uncopied with no negation; to remove only what has a copy, use --move-to or is:extra")
    }
  }

  /// The text of a query that holds where both of these do. Nil if they would read differently side by side.
  package static func conjunction(_ first: String, _ second: String) -> String? {
    guard !first.isEmpty, !second.isEmpty else { return first + second }
    let text = [first, second].map { text in
      (try? QueryScanner.tokens(of: text))?.contains { $0.kind == .or } == true ? "(\(text))" : text
    }.joined(separator: " ")
    let meant = try? Query(allOf: [Query(parsing: first), Query(parsing: second)])
    return meant != nil && meant == (try? Query(parsing: text)) ? text : nil
  }
}

/// Joins terms. NOT binds tightest, then AND or a space, then OR.
private struct QueryParser {
  private var tokens: ArraySlice<QueryToken>
  private let end: Int
  /// Whether the group that is being read lies under an odd number of negations.
  private var isInNegation: Bool = false

  init(_ tokens: [QueryToken], end: Int) {
    self.tokens = tokens[...]
    self.end = end
  }

  mutating func whole() throws(QueryError) -> Query {
    guard !tokens.isEmpty else { return Query() }
    let query = try alternatives()
    if let stray = tokens.first { throw QueryError(offset: stray.offset, expected: "a '(' before this") }
    return query
  }

  private mutating func alternatives() throws(QueryError) -> Query {
    var all = [try conjunction()]
    while skip(.or) { all.append(try conjunction()) }
    return Query(anyOf: all)
  }

  private mutating func conjunction() throws(QueryError) -> Query {
    var all = [try operand()]
    while let next = tokens.first?.kind, next != .or, next != .close {
      _ = skip(.and)
      all.append(try operand())
    }
    return Query(allOf: all)
  }

  private mutating func operand() throws(QueryError) -> Query {
    var isNegated = false
    while skip(.not) { isNegated.toggle() }
    let wasInNegation: Bool = exchange(&isInNegation, with: isInNegation != isNegated)
    defer { isInNegation = wasInNegation }
    if isInNegation, let mistake = tokens.first?.mistakeIfNegated { throw mistake }
    let offset = tokens.first?.offset ?? end
    let query: Query
    switch tokens.popFirst()?.kind {
    case .term(let term): query = term
    case .open:
      query = try alternatives()
      guard skip(.close) else { throw QueryError(offset: end, expected: "a closing parenthesis") }
    default: throw QueryError(offset: offset, expected: "a word or a term; OR, AND and NOT are words only in quotes")
    }
    return isNegated ? query.negated : query
  }

  private mutating func skip(_ kind: QueryToken.Kind) -> Bool {
    guard tokens.first?.kind == kind else { return false }
    tokens.removeFirst()
    return true
  }
}
