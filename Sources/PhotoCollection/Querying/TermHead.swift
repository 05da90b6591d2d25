import Photos

/// The key and the comparison with which a term begins, as in `rating >=`.
struct TermHead {
  private enum Key {
    case column(PhotoColumn)
    case fileExtension, album, quality
  }

  private let name: String
  private let key: Key
  private let comparison: Query.Comparison
  private let isNegated: Bool
  /// Where its value begins.
  let end: Int

  private static let keys: [String: Key] = Dictionary(
    uniqueKeysWithValues: PhotoColumn.all(for: .filter).map { ($0.name, .column($0)) }
      + [("ext", .fileExtension), ("album", .album), ("is", .quality)])
  private static let synonyms: [String: String] = [
    "stars": "rating", "star": "rating", "date": "taken", "color": "label", "colour": "label", "extension": "ext",
  ]
  /// The longer first.
  private static let signs: [(text: [Character], comparison: Query.Comparison, isNegated: Bool)] = [
    (">= => ≥ ⩾ ≧", Query.Comparison.atLeast, false), ("<= =< ≤ ⩽ ≦", .atMost, false), ("!== != <> ≠", .equal, true),
    ("== = ＝", .equal, false), ("> ＞", .above, false), ("< ＜", .below, false),
  ].flatMap { texts, comparison, isNegated in
    texts.split(separator: " ").map { ([Character]($0), comparison, isNegated) }
  }
  private static let commonExtensions: [String] = ["jpg", "jpeg", "png", "heic", "webp"]
  /// Each is a name for the others.
  private static let extensionFamilies: [[String]] = [
    ["jpg", "jpeg", "jpe", "jfif"], ["tif", "tiff"], ["heic", "heif", "hif"],
  ]

  /// Nil if a word begins here. Spaces may stand around the sign only after a key that is known.
  init?(in characters: [Character], at start: Int) throws(QueryError) {
    guard let found = Self.scan(characters, at: start) else {
      let signs = Self.signs.map(\.text)
      guard signs.contains(where: characters[start...].starts(with:)) else { return nil }
      throw QueryError(offset: start, expected: "a key before this, as in rating>=3")
    }
    name = Self.synonyms[found.name] ?? found.name
    guard let key = Self.keys[name] else {
      let names = Self.keys.keys.sorted()
      let meant = nearest(to: name, among: names + Self.synonyms.keys.sorted()).map { "\($0), or else " } ?? ""
      throw QueryError(offset: start, expected: "\(meant)one of \(names.joined(separator: ", ")); or quote the word")
    }
    self.key = key
    (comparison, isNegated, end) = (found.comparison, found.isNegated, found.end)
    if comparison != .equal && !isOrdered {
      throw QueryError(offset: start + found.name.count, expected: "':' after \(name)")
    }
  }

  static func isKnownKey(in characters: [Character], at start: Int) -> Bool {
    scan(characters, at: start).map { isKnown($0.name) } == true
  }

  /// The term that a word looks like a slip for, such as `rating~4`, `[is:best]` or `3<rating`.
  static func resembled(by word: [Character]) -> String? {
    for start in word.indices where word[start].isLetter && (start == 0 || !word[start - 1].isLetter) {
      let name = String(word[start...].prefix(while: \.isLetter)).lowercased()
      let after = word[(start + word[start...].prefix(while: \.isLetter).count)...]
      let isAfterSign = start > 0 && "<>=≥≤≠".contains(word[start - 1])
      guard isKnown(name), isAfterSign || (after.count > 1 && ":;~^<>=≥≤≠!".contains(after[after.startIndex])) else {
        continue
      }
      let value = String(after.drop { !$0.isLetter && !$0.isNumber }.prefix { $0.isLetter || $0.isNumber })
      return isKnownKey(in: word, at: start)
        ? String(word[start...].prefix { !")]},;|&".contains($0) }) : value.isEmpty ? "\(name)>3" : "\(name):\(value)"
    }
    return nil
  }

  /// `whole` is all the values as they were typed, since a name may have a comma in it.
  func query(for values: [QueryText], whole: String) throws(QueryError) -> Query {
    if values.count > 1 && comparison != .equal {
      throw QueryError(
        offset: values[1].offset - 1, expected: "one value after \(comparison.rawValue); a decimal takes a point")
    }
    var tests: [Query.Test] = []
    let isPlainList = values.count > 1 && !values.contains(where: \.isQuoted)
    if case .album = key, isPlainList {
      tests = [.album(whole)]
    } else {
      for value in values { tests += try self.tests(for: value, isListed: values.count > 1) }
    }
    if isPlainList, case .column(let column) = key, case .text = column.kind {
      tests += try self.tests(for: QueryText(text: whole, isQuoted: true, offset: end), isListed: false)
    }
    let query = Query(anyOf: tests.map(Query.init))
    return isNegated ? query.negated : query
  }

  private static func isKnown(_ name: String) -> Bool { keys[synonyms[name] ?? name] != nil }

  private static func scan(_ characters: [Character], at start: Int) -> (
    name: String, comparison: Query.Comparison, isNegated: Bool, end: Int
  )? {
    guard start < characters.count else { return nil }
    let letters = characters[start...].prefix(while: \.isLetter)
    let name = String(letters).lowercased()
    var rest = characters[letters.endIndex...]
    func skipSpace() { if isKnown(name) { rest = rest.drop(while: \.isWhitespace) } }
    skipSpace()
    let hasColon = rest.first == ":" || rest.first == "："
    if hasColon {
      rest = rest.dropFirst()
      skipSpace()
    }
    let sign = signs.first { rest.starts(with: $0.text) }
    guard !name.isEmpty, hasColon || sign != nil else { return nil }
    rest = rest.dropFirst(sign?.text.count ?? 0)
    let isNegated = sign == nil && rest.first == "!"
    if isNegated { rest = rest.dropFirst() }
    skipSpace()
    return (name, sign?.comparison ?? .equal, sign?.isNegated ?? isNegated, rest.startIndex)
  }

  /// Whether `<` and `>` mean anything for it.
  private var isOrdered: Bool {
    guard case .column(let column) = key else { return false }
    switch column.kind {
    case .number, .byteCount, .rating, .time: return true
    case .text, .flag, .numbers: return false
    }
  }

  /// Any of them may hold.
  private func tests(for value: QueryText, isListed: Bool) throws(QueryError) -> [Query.Test] {
    if !value.isQuoted,
      value.text.contains(where: "|;".contains) || value.text.first == "(" && value.text.contains(",")
        || isListed && value.text.first == "("
    {
      throw QueryError(offset: value.offset, expected: "commas alone between values, as in label:red,green")
    }
    if !value.isQuoted, value.text.last == ")", !value.text.contains("(") {
      throw QueryError(offset: value.offset, expected: "a '(' before this term, for the ')' after it")
    }
    if !value.isQuoted, !isOrdered, let meant = Self.resembled(by: [Character](value.text)) {
      throw QueryError(offset: value.offset, expected: "a value, and a space before \(meant)")
    }
    switch key {
    case .column(let column): return try conditions(on: column, value, isListed: isListed).map { .column(column, $0) }
    case .album: return [.album(try value.read(expecting: "an album's name") { $0 })]
    case .fileExtension:
      let text = try value.read(expecting: "an extension such as jpg") { text in
        let bare = text.hasPrefix("*.") ? text.dropFirst(2) : text.drop { $0 == "." }
        return bare.contains(where: "./()".contains) ? nil : bare.lowercased().nonEmpty
      }
      if !value.isQuoted, !Self.commonExtensions.contains(text),
        let meant = Self.commonExtensions.first(where: { Set($0) == Set(text) })
      {
        throw QueryError(
          offset: value.offset, expected: "\(meant); or quotes, for an extension that is really spelled so")
      }
      if let glob = Glob(text).flatMap({ _ in Glob("*." + text) }) { return [.name(glob)] }
      return (Self.extensionFamilies.first { $0.contains(text) } ?? [text]).map(Query.Test.fileExtension)
    case .quality:
      let names = Query.Quality.allCases.map(\.rawValue)
      let meant = nearest(to: value.text.lowercased(), among: names).map { "\($0), or else " } ?? ""
      return [
        .quality(
          try value.read(expecting: "\(meant)one of " + names.joined(separator: ", ")) {
            Query.Quality(rawValue: $0.lowercased())
          })
      ]
    }
  }

  private func conditions(on column: PhotoColumn, _ value: QueryText, isListed: Bool) throws(QueryError) -> [Query
    .Condition]
  {
    switch column.kind {
    case .number(let example, let units):
      // `aperture:2,8` may be two numbers, or one with a decimal comma.
      let isDecimal = isListed && example.contains(".") && !value.text.contains(".")
      let expected = isDecimal ? "a point in each number, such as " : "a number such as "
      return [
        .number(
          comparison, try value.read(expecting: expected + example) { isDecimal ? nil : Self.number($0, units: units) })
      ]
    case .byteCount:
      return [
        .number(
          comparison, try value.read(expecting: "a size such as 800K or 5M") { isListed ? nil : ByteCount.parse($0) })
      ]
    case .rating:
      let stars = try value.read(expecting: "a rating from -1 to 5") { text in
        Int(text).flatMap { (Marks.rejected...Marks.mostStars).contains($0) ? $0 : nil }
      }
      return [.number(comparison, Double(stars))]
    case .time:
      return [try value.read(expecting: "a date such as 2024, 2024-06 or 2024-06-01") { Self.period($0, comparison) }]
    case .flag:
      return [.number(comparison, try value.read(expecting: "yes or no") { ["no": 0, "yes": 1][$0.lowercased()] })]
    case .text(let example, let matchesPart):
      let text = try value.read(expecting: example) { $0 }
      if column == .label && !value.isQuoted { try Self.refuseMisspeltColor(value) }
      let bytes = folded(text.utf8)
      let glob = Glob(text).flatMap { matchesPart ? Glob("*\(text)*") : $0 }
      return [matchesPart ? .partOfText(bytes) : .wholeText(bytes)] + (glob.map { [.glob($0)] } ?? [])
    case .numbers: throw QueryError(offset: value.offset, expected: "a term that has one value")
    }
  }

  /// A label may be any text, but one that is a letter away from a colour is more likely a slip.
  private static func refuseMisspeltColor(_ value: QueryText) throws(QueryError) {
    let typed = value.text.lowercased()
    let colors = ColorLabel.allCases.map { $0.rawValue.lowercased() }
    let parts = typed.split { !$0.isLetter }.map(String.init)
    if parts.count > 1 && parts.allSatisfy(colors.contains) || typed == "none" {
      let meant = parts.count > 1 ? "label:" + parts.joined(separator: ",") : "!label:*"
      throw QueryError(offset: value.offset, expected: "\(meant); or quotes, for a label that is really spelled so")
    }
    guard !colors.contains(typed), Glob(typed) == nil,
      let meant = colors.first(where: { editDistance(typed, $0) == 1 })
    else { return }
    throw QueryError(offset: value.offset, expected: "\(meant); or quotes, for a label that is really spelled so")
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
    let parts: [Substring] = text.split(omittingEmptySubsequences: false) { "-/.:Tt ".contains($0) }
    guard parts.count <= 6, parts[0].count == 4, parts.dropFirst().allSatisfy({ (1...2).contains($0.count) }),
      parts.allSatisfy({ $0.utf8.allSatisfy(\.isDigit) })
    else { return nil }
    let numbers: [Int] = parts.compactMap { Int($0) }
    let earliest: [Int] = numbers + [0, 1, 1, 0, 0, 0].dropFirst(numbers.count)
    guard let start = Timestamp(digits: earliest.reduce(0) { $0 * 100 + $1 }), start.isOnCalendar else { return nil }
    let unit: Int = (numbers.count..<6).reduce(1) { total, _ in total * 100 }
    return .period(comparison, value: start.digits / unit, unit: unit)
  }
}

extension QueryText {
  fileprivate func read<Value>(expecting expected: String, _ read: (String) -> Value?) throws(QueryError) -> Value {
    guard let value = text.nonEmpty.flatMap(read) else { throw QueryError(offset: offset, expected: expected) }
    return value
  }
}
