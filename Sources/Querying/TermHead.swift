import Model
import Photos
import Tables

/// The key and the comparison with which a term begins, as in `rating >=`.
struct TermHead {
  enum Key: Equatable {
    case column(PhotoColumn)
    case field(String)
    case fileExtension, album, quality, folder, fuzzy, month, near, series, picks
  }

  package let name: String
  let key: Key
  let comparison: Query.Comparison
  let isNegated: Bool
  /// Where its value begins.
  package let end: Int

  private static let keys: [String: Key] = Dictionary(
    uniqueKeysWithValues: PhotoColumn.all(for: .filter).map { ($0.name, .column($0)) }
      + [("ext", .fileExtension), ("album", .album), ("is", .quality)] + everydayKeys)
  /// These keys are also common in names, where only a colon or a semicolon makes them look like a term.
  private static let everydayKeys: [(String, Key)] = [
    ("in", .folder), ("fuzzy", .fuzzy), ("tag", .column(.tags)), ("month", .month), ("near", .near),
    ("series", .series), ("picks", .picks),
  ]
  private static let synonyms: [String: String] = [
    "stars": "rating", "star": "rating", "date": "taken", "year": "taken", "color": "label", "colour": "label",
    "extension": "ext",
    "tags": "tag", "keyword": "tag", "folder": "in",
  ]
  /// The longer first.
  private static let signs: [(text: [Character], comparison: Query.Comparison, isNegated: Bool)] = [
    (">= => ≥ ⩾ ≧", Query.Comparison.atLeast, false), ("<= =< ≤ ⩽ ≦", .atMost, false), ("!== != <> ≠", .equal, true),
    ("== = ＝", .equal, false), ("> ＞", .above, false), ("< ＜", .below, false),
  ].flatMap { texts, comparison, isNegated in
    texts.split(separator: " ").map { ([Character]($0), comparison, isNegated) }
  }

  /// Nil if a word begins here. Spaces may stand around the sign only after a key that is known.
  init?(in characters: [Character], at start: Int) throws(QueryError) {
    guard let found = Self.scan(characters, at: start) else {
      let signs = Self.signs.map(\.text)
      guard signs.contains(where: characters[start...].starts(with:)) else { return nil }
      throw QueryError(offset: start, expected: "a key before this, as in rating>=3")
    }
    name = Self.synonyms[found.name] ?? found.name
    guard let key = name.first == "@" ? .field(String(name.dropFirst())) : Self.keys[name] else {
      let names = Self.keys.keys.sorted()
      let meant = nearest(to: name, among: names + Self.synonyms.keys.sorted()).map { "\($0), or else " } ?? ""
      throw QueryError(
        offset: start,
        expected: "\(meant)one of \(names.joined(separator: ", ")); @\(name) for a table's field; or quote the word")
    }
    self.key = key
    comparison = found.comparison
    isNegated = found.isNegated
    end = found.end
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
      if name == "year" || everydayKeys.contains(where: { $0.0 == synonyms[name] ?? name }), after.first != ":",
        after.first != ";"
      {
        continue
      }
      let value = String(after.drop { !$0.isLetter && !$0.isNumber }.prefix { $0.isLetter || $0.isNumber })
      return isKnownKey(in: word, at: start)
        ? String(word[start...].prefix { !")]},;|&".contains($0) }) : value.isEmpty ? "\(name)>3" : "\(name):\(value)"
    }
    return nil
  }

  private static func isKnown(_ name: String) -> Bool { name.first == "@" || keys[synonyms[name] ?? name] != nil }

  /// A key in lower case, or a field's name as it is written, with its `@`.
  private static func name(in characters: [Character], at start: Int) -> (text: String, end: Int) {
    guard characters[start] == "@" else {
      let letters = characters[start...].prefix(while: \.isLetter)
      return (String(letters).lowercased(), letters.endIndex)
    }
    let rest = characters[(start + 1)...]
    if rest.first == "\"", let close = rest.dropFirst().firstIndex(of: "\""), close > start + 2 {
      return ("@" + String(characters[start + 2..<close]), close + 1)
    }
    let plain = rest.prefix { TableSchema.needsNoQuotes(String($0)) }
    return (plain.isEmpty ? "" : "@" + String(plain), plain.endIndex)
  }

  private static func scan(_ characters: [Character], at start: Int) -> (
    name: String, comparison: Query.Comparison, isNegated: Bool, end: Int
  )? {
    guard start < characters.count else { return nil }
    let (name, end) = name(in: characters, at: start)
    var rest = characters[end...]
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
  var isOrdered: Bool {
    if case .field = key { return true }
    guard case .column(let column) = key else { return key == .month }
    switch column.kind {
    case .number, .byteCount, .rating, .time: return true
    case .text, .texts, .choice, .flag, .numbers: return false
    }
  }
}
