import Photos

/// A mistake in a query: where it is, and what belongs there.
package struct QueryError: Error, Equatable, Sendable {
  /// Counted in characters, from 0.
  package var offset: Int
  package var expected: String
}

extension Query {
  package init(parsing text: String) throws(QueryError) {
    self.init()
    var parser = QueryParser(characters: Array(text))
    while let term = try parser.nextTerm() { terms.append(term) }
  }
}

/// What comes before the colon or the comparison in a term.
private enum TermKey {
  case column(PhotoColumn)
  case fileExtension, album, quality

  static let all: [(name: String, key: TermKey)] =
    PhotoColumn.all(for: .filter).map { ($0.name, .column($0)) }
    + [("ext", .fileExtension), ("album", .album), ("is", .quality)]

  /// Whether `<` and `>` mean anything for it.
  var isOrdered: Bool {
    guard case .column(let column) = self else { return false }
    switch column.kind {
    case .number, .byteCount, .rating, .time: return true
    case .text, .flag, .numbers: return false
    }
  }
}

private struct QueryParser {
  let characters: [Character]
  var offset: Int = 0

  mutating func nextTerm() throws(QueryError) -> Query.Term? {
    while offset < characters.count, characters[offset].isWhitespace { offset += 1 }
    guard offset < characters.count else { return nil }
    var isNegated = skip("!")
    let start = offset
    let name = String(characters[offset...].prefix { $0.isLetter })
    offset += name.count
    if name.isEmpty, let first = characters[offset...].first, "<>=".contains(first) {
      throw QueryError(offset: offset, expected: "no spaces inside a term, as in rating>=3")
    }
    if !name.isEmpty && characters[offset...].starts(with: "!=") {
      offset += 1
      isNegated.toggle()
    }
    let hasColon = !name.isEmpty && skip(":")
    let comparison = name.isEmpty ? nil : Query.Comparison.allCases.first { skip($0.rawValue) }
    guard hasColon || comparison != nil else {
      offset = start
      return Query.Term(.word(folded(try value(expecting: "a word").utf8)), isNegated: isNegated)
    }
    guard let key = TermKey.all.first(where: { $0.name == name.lowercased() })?.key else {
      let names = TermKey.all.map(\.name).sorted().joined(separator: ", ")
      throw QueryError(offset: start, expected: "one of \(names); or quote the word")
    }
    if let comparison, comparison != .equal, !key.isOrdered {
      throw QueryError(offset: start + name.count, expected: "':' after \(name)")
    }
    return Query.Term(try test(key, comparison ?? .equal), isNegated: isNegated)
  }

  private mutating func test(_ key: TermKey, _ comparison: Query.Comparison) throws(QueryError) -> Query.Test {
    switch key {
    case .column(let column): return .column(column, try condition(on: column.kind, comparison))
    case .fileExtension:
      return .fileExtension(try value(expecting: "an extension such as jpg").drop { $0 == "." }.lowercased())
    case .album: return .album(try value(expecting: "an album's name"))
    case .quality:
      let names = Query.Quality.allCases.map(\.rawValue).joined(separator: ", ")
      return .quality(try value(expecting: "one of " + names) { Query.Quality(rawValue: $0.lowercased()) })
    }
  }

  private mutating func condition(on kind: PhotoColumn.Kind, _ comparison: Query.Comparison) throws(QueryError)
    -> Query.Condition
  {
    switch kind {
    case .number(let example, let units):
      return .number(comparison, try value(expecting: "a number such as " + example) { Self.number($0, units: units) })
    case .byteCount: return .number(comparison, try value(expecting: "a size such as 800K or 5M", ByteCount.parse))
    case .rating:
      let stars = try value(expecting: "a rating from -1 to 5") { text in
        Int(text).flatMap { (Marks.rejected...Marks.mostStars).contains($0) ? $0 : nil }
      }
      return .number(comparison, Double(stars))
    case .time:
      return try value(expecting: "a date such as 2024, 2024-06 or 2024-06-01") { Self.period($0, comparison) }
    case .flag:
      return .number(comparison, try value(expecting: "yes or no") { ["no": 0, "yes": 1][$0.lowercased()] })
    case .text(let example, let matchesPart):
      let text = folded(try value(expecting: example).utf8)
      return matchesPart ? .partOfText(text) : .wholeText(text)
    case .numbers: throw QueryError(offset: offset, expected: "a term that has one value")
    }
  }

  private static func number(_ text: String, units: [String]) -> Double? {
    var digits = text.lowercased()[...]
    if let unit = units.first(where: digits.hasPrefix) {
      digits = digits.dropFirst(unit.count)
    } else if let unit = units.first(where: digits.hasSuffix) {
      digits = digits.dropLast(unit.count)
    }
    // `Double` alone would also read "nan" and hexadecimal.
    return digits.utf8.allSatisfy { $0.isDigit || $0 == .dot } ? Double(digits) : nil
  }

  private static func period(_ text: String, _ comparison: Query.Comparison) -> Query.Condition? {
    let parts: [Substring] = text.split(omittingEmptySubsequences: false) { "-:Tt".contains($0) }
    guard parts.count <= 6, parts[0].count == 4, parts.dropFirst().allSatisfy({ (1...2).contains($0.count) }),
      parts.allSatisfy({ $0.utf8.allSatisfy(\.isDigit) })
    else { return nil }
    let numbers: [Int] = parts.compactMap { Int($0) }
    let earliest: [Int] = numbers + [0, 1, 1, 0, 0, 0].dropFirst(numbers.count)
    guard let start = Timestamp(digits: earliest.reduce(0) { $0 * 100 + $1 }), start.isOnCalendar else { return nil }
    let unit: Int = (numbers.count..<6).reduce(1) { total, _ in total * 100 }
    return .period(comparison, value: start.digits / unit, unit: unit)
  }

  private mutating func value<Value>(expecting expected: String, _ read: (String) -> Value?) throws(QueryError) -> Value
  {
    let start: Int = offset
    guard let value = read(try value(expecting: expected)) else { throw QueryError(offset: start, expected: expected) }
    return value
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
