import Model
import Photos

/// A term that the end of a query may have meant.
package struct Suggestion: Equatable, Sendable {
  package let terms: String
  /// The whole query once it is taken.
  package let text: String
  /// How many photos are known to pass that.
  package let count: Int
  /// Whether more may, once they have been read.
  package let isPartial: Bool
  /// Set if it is no term but a search by meaning for these words, among what `text` lets through.
  package var search: String?
}

package struct Suggestions: Equatable, Sendable {
  /// What they are for.
  package let typed: String
  /// The likeliest first.
  package let offers: [Suggestion]
  /// Whether every photo had been read.
  package let isFinal: Bool

  /// Whether the text ends in plain words, which may have been meant as something else. A negated or a quoted
  /// word never was.
  package static func canStandIn(for text: String) -> Bool {
    text.last != "\"" && Draft(text).map { $0.key == nil && $0.head.last != "!" } == true
  }

  package static func areFinal(in table: PhotoTable) -> Bool {
    table.isListComplete && table.settledCount(of: .description) == table.count
  }
}

/// Offers what is typed as each thing that it could be. Every count is the filter's own, of the query as it would stand.
package struct Suggester {
  private let judge: TermJudge
  /// What narrows the photos besides the typed query.
  private let besides: [Verdict]
  private let isSuperseded: () -> Bool
  private var wasSuperseded: Bool = false
  private var known: [(term: Query.Term, verdicts: [Verdict])] = []

  private static let most: Int = 8
  /// Terms that take a search of their own, and so are offered before their count is known.
  private static let costly: [Query.Quality] = [.duplicate, .extra, .best]

  package init(judge: TermJudge, besides: [Verdict], isSuperseded: @escaping () -> Bool) {
    self.isSuperseded = isSuperseded
    self.judge = judge
    self.besides = besides
  }

  package mutating func suggestions(for typed: String) -> Suggestions? {
    var found: [Suggestion] = Draft(typed).map { offers(for: $0) } ?? []
    if let draft = Draft(typed, mostWords: .max), draft.key == nil, (try? Query(parsing: draft.head)) != nil,
      draft.head.last != "!", case let words = draft.words.joined(separator: " "), words.count > 1
    {
      found.append(Suggestion(terms: "\\" + words, text: draft.head.trimmed, count: 0, isPartial: false, search: words))
    }
    return wasSuperseded
      ? nil : Suggestions(typed: typed, offers: found, isFinal: Suggestions.areFinal(in: judge.table))
  }

  /// Several words are tried as one phrase, then each as a term of its own, then as a fuzzy match.
  private mutating func offers(for draft: Draft) -> [Suggestion] {
    let phrase: String = draft.words.joined(separator: " ")
    var offers: [Suggestion] = self.offers(for: phrase, key: draft.key, after: draft.head)
    guard draft.key == nil else { return Array(offers.prefix(Self.most)) }
    // `4 stars` is one term, though it is two words.
    let lastTwo: String = draft.words.suffix(2).joined(separator: " ")
    let endsInStars: Bool = draft.words.count > 1 && Readings.rating(in: lastTwo) != nil
    if draft.words.count > (endsInStars ? 2 : 1), let last = endsInStars ? lastTwo : draft.words.last {
      var earlier: String = ""
      for word in draft.words.dropLast(endsInStars ? 2 : 1) {
        let best: Suggestion? = self.offers(for: word, key: nil, after: draft.head + earlier).first
        earlier += (best?.terms ?? Draft.quoted(word)) + " "
      }
      offers += self.offers(for: last, key: nil, after: draft.head + earlier).map {
        Suggestion(terms: earlier + $0.terms, text: $0.text, count: $0.count, isPartial: $0.isPartial)
      }
    }
    let fuzzy: Suggestion? = phrase.count > 1 ? offer("fuzzy:" + Draft.quoted(phrase), after: draft.head) : nil
    return offers.prefix(Self.most - 1) + (fuzzy.map { [$0] } ?? [])
  }

  private mutating func offers(for text: String, key: TermHead.Key?, after head: String) -> [Suggestion] {
    let passing: [Verdict] = verdicts(on: head) ?? besides
    var seen: Set<String> = []
    let terms: [String] = Readings(of: text, key: key, in: judge.index, table: judge.table, passing: passing).terms
    var offers: [Suggestion] = []
    for term in terms where offers.count < Self.most && seen.insert(term.lowercased()).inserted {
      if let offer = offer(term, after: head) { offers.append(offer) }
    }
    return offers
  }

  private mutating func offer(_ term: String, after head: String) -> Suggestion? {
    // Leaving out what no photo has would be no help.
    let isNegated: Bool = head.last == "!"
    if isNegated && offer(term, after: String(head.dropLast())) == nil { return nil }
    guard let verdicts = verdicts(on: head + term) else { return nil }
    let count: Int = verdicts.count(of: .yes)
    let isPartial: Bool = verdicts.count(of: .pending) > 0
    let isCostly: Bool =
      Self.costly.contains { term == "is:" + $0.rawValue }
      || (try? Query(parsing: term))?.sources.contains(.faces) == true
    guard count > 0 || (isPartial && isCostly) else { return nil }
    return Suggestion(terms: (isNegated ? "!" : "") + term, text: head + term, count: count, isPartial: isPartial)
  }

  private mutating func verdicts(on text: String) -> [Verdict]? {
    wasSuperseded = wasSuperseded || isSuperseded()
    guard !wasSuperseded, let query = try? Query(parsing: text) else { return nil }
    return query.terms.reduce(besides) { all, term in
      if let found = known.first(where: { $0.term == term }) { return all.and(found.verdicts) }
      var single = Query()
      single.terms = [term]
      var scores: [Int32]?
      let verdicts: [Verdict] = judge.verdicts(on: single, for: 0..<judge.table.count, scores: &scores)
      known.append((term, verdicts))
      return all.and(verdicts)
    }
  }
}
