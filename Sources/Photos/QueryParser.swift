/// A mistake in a query: where it is, and what belongs there.
package struct QueryError: Error, Equatable, Sendable {
  /// Counted in characters, from 0.
  package var offset: Int
  package var expected: String
}

extension Query {
  package init(parsing text: String) throws(QueryError) {
    self.init()
    var parser: QueryParser = QueryParser(characters: Array(text))
    while let term = try parser.nextTerm() { terms.append(term) }
  }
}

private struct QueryParser {
  let characters: [Character]
  var offset: Int = 0

  private static let keys: [String] = ["rating", "label", "taken", "camera", "ext", "album", "is"]

  mutating func nextTerm() throws(QueryError) -> Query.Term? {
    while offset < characters.count, characters[offset].isWhitespace { offset += 1 }
    guard offset < characters.count else { return nil }
    var isNegated: Bool = skip("!")
    let start: Int = offset
    let key: String = String(characters[offset...].prefix { $0.isLetter })
    offset += key.count
    if key.isEmpty, let first = characters[offset...].first, "<>=".contains(first) {
      throw QueryError(offset: offset, expected: "no spaces inside a term, as in rating>=3")
    }
    if !key.isEmpty && characters[offset...].starts(with: "!=") { isNegated = skip("!") && !isNegated }
    let hasColon: Bool = !key.isEmpty && skip(":")
    let comparison: Query.Comparison? = key.isEmpty ? nil : Query.Comparison.allCases.first { skip($0.rawValue) }
    guard hasColon || comparison != nil else {
      offset = start
      return Query.Term(.word(folded(try value(expecting: "a word").utf8)), isNegated: isNegated)
    }
    guard Self.keys.contains(key.lowercased()) else {
      throw QueryError(offset: start, expected: "one of \(Self.keys.joined(separator: ", ")); or quote the word")
    }
    if let comparison, comparison != .equal, !["rating", "taken"].contains(key.lowercased()) {
      throw QueryError(offset: start + key.count, expected: "':' after \(key)")
    }
    return Query.Term(try test(key.lowercased(), comparison ?? .equal), isNegated: isNegated)
  }

  private mutating func test(_ key: String, _ comparison: Query.Comparison) throws(QueryError) -> Query.Test {
    switch key {
    case "rating":
      return try value(expecting: "a rating from -1 to 5") {
        Int($0).flatMap { (-1...Annotation.mostStars).contains($0) ? .rating(comparison, $0) : nil }
      }
    case "taken":
      return try value(expecting: "a date such as 2024, 2024-06 or 2024-06-01") { Self.period($0, comparison) }
    case "label": return .label(folded(try value(expecting: "a label such as red").utf8))
    case "camera": return .camera(folded(try value(expecting: "part of a camera's name").utf8))
    case "ext": return .fileExtension(try value(expecting: "an extension such as jpg").drop { $0 == "." }.lowercased())
    case "album": return .album(try value(expecting: "an album's name"))
    default:
      return try value(expecting: "one of " + Query.Quality.allCases.map(\.rawValue).joined(separator: ", ")) {
        Query.Quality(rawValue: $0.lowercased()).map { .quality($0) }
      }
    }
  }

  private static func period(_ text: String, _ comparison: Query.Comparison) -> Query.Test? {
    let parts: [Substring] = text.split(omittingEmptySubsequences: false) { "-:Tt".contains($0) }
    guard parts.count <= 6, parts[0].count == 4, parts.dropFirst().allSatisfy({ (1...2).contains($0.count) }),
      parts.allSatisfy({ $0.utf8.allSatisfy(\.isDigit) })
    else { return nil }
    let numbers: [Int] = parts.compactMap { Int($0) }
    let earliest: [Int] = numbers + [0, 1, 1, 0, 0, 0].dropFirst(numbers.count)
    guard let start = Timestamp(digits: earliest.reduce(0) { $0 * 100 + $1 }), start.isOnCalendar else { return nil }
    let unit: Int = (numbers.count..<6).reduce(1) { total, _ in total * 100 }
    return .taken(comparison, value: start.digits / unit, unit: unit)
  }

  private mutating func value(expecting expected: String, _ read: (String) -> Query.Test?) throws(QueryError)
    -> Query.Test
  {
    let start: Int = offset
    guard let test = read(try value(expecting: expected)) else { throw QueryError(offset: start, expected: expected) }
    return test
  }

  /// Up to the next space outside quotes.
  private mutating func value(expecting expected: String) throws(QueryError) -> String {
    let start: Int = offset
    var text: String = ""
    var isQuoted: Bool = false
    while offset < characters.count, isQuoted || !characters[offset].isWhitespace {
      if "\"“”".contains(characters[offset]) { isQuoted.toggle() } else { text.append(characters[offset]) }
      offset += 1
    }
    if isQuoted { throw QueryError(offset: offset, expected: "a closing quote") }
    if text.isEmpty { throw QueryError(offset: start, expected: expected) }
    return text
  }

  private mutating func skip(_ text: String) -> Bool {
    guard characters[offset...].starts(with: text) else { return false }
    offset += text.count
    return true
  }
}
