import Photos

struct QueryToken {
  enum Kind: Equatable {
    case open, close, or, and, not
    case term(Query)
  }

  package let kind: Kind
  let offset: Int
  /// Set on a word that is probably meant as syntax. It would match nothing, and so its negation every photo.
  var mistakeIfNegated: QueryError?
}

/// A word or a value as it was typed, less its quotes.
struct QueryText {
  package let text: String
  let isQuoted: Bool
  let offset: Int
  /// Set if it is `@name` or `@"a name"`.
  var fieldName: String?

  /// The likely spelling of a word such as `rejected` or `cat,dog`, for someone who has negated it.
  var meaningIfNegated: String? {
    guard !isQuoted else { return nil }
    let word: String = text.lowercased()
    if word.hasPrefix("*."), let meant = TermHead.likelyExtension(for: String(word.dropFirst(2))) {
      return "!*." + meant
    }
    guard !text.contains("*"), !text.looksLikePath else { return nil }
    // These are the signs of a hashtag and of a regular expression.
    if word.count > 2, word.first == "#" { return "!tag:" + text.dropFirst() }
    if word.count > 2, word.first == "^" { return "!" + text.filter { !"^$".contains($0) } }
    let singular = String(word.hasSuffix("s") ? word.dropLast() : word[...])
    if let quality = [word, singular, singular + "ed"].lazy.compactMap(Query.Quality.init(rawValue:)).first {
      return "!is:\(quality.rawValue)"
    }
    let isInParentheses: Bool = text.hasPrefix("(") && text.hasSuffix(")") && Int(text.dropFirst().dropLast()) == nil
    guard isInParentheses || text.contains(where: ",;".contains) else { return nil }
    return text.split { ",;(){}/".contains($0) }.map { "!" + $0 }.joined(separator: " ").nonEmpty
  }
}

/// Cuts a query into tokens. File names hold parentheses, dashes and apostrophes, so each of those is syntax only where
/// it could not have been meant as part of a word.
struct QueryScanner {
  private let characters: [Character]
  private var offset: Int = 0
  private var tokens: [QueryToken] = []
  /// Where the groups that are open will close.
  private var closings: [Int] = []

  private static let longest: Int = 20_000
  private static let deepest: Int = 40
  private static let keywords: [String: QueryToken.Kind] = [
    "OR": .or, "|": .or, "||": .or, "AND": .and, "&&": .and, "NOT": .not,
  ]
  /// Words that people write for those.
  private static let nearKeywords: [String: String] = [
    "or": "OR", "/": "OR", ",": "OR", "and": "AND", "&": "AND", "+": "AND", "not": "NOT", "-": "NOT",
  ]
  /// Double quotes count anywhere in a word.
  private static let doubleQuotes: String = "\"“”„"
  /// Other quotes count only around a whole word. Each opening mark has its closing ones.
  private static let otherQuotes: [Character: String] = [
    "'": "'’", "‘": "’'", "’": "’", "‚": "‘’", "`": "`'", "´": "´", "«": "»", "»": "«»", "‹": "›", "「": "」", "『": "』",
    "＂": "＂",
  ]

  static func tokens(of text: String) throws(QueryError) -> [QueryToken] {
    var scanner = QueryScanner(characters: Array(text))
    try scanner.refuseExcess()
    var lastWasKeyed = false
    while true {
      scanner.offset = scanner.skippingSpace(from: scanner.offset)
      guard scanner.offset < scanner.characters.count else { return scanner.tokens }
      lastWasKeyed = try scanner.scanToken(afterKeyedTerm: lastWasKeyed)
    }
  }

  /// Telling a group from a word takes time for each parenthesis, so the limits are checked before anything else.
  private func refuseExcess() throws(QueryError) {
    guard characters.count <= Self.longest else {
      throw QueryError(offset: Self.longest, expected: "a shorter query, of at most \(Self.longest) characters")
    }
    var depth: Int = 0
    for (index, character) in characters.enumerated() {
      depth = max(0, depth + (character == "(" ? 1 : character == ")" ? -1 : 0))
      guard depth <= Self.deepest else {
        throw QueryError(offset: index, expected: "fewer parentheses, nested at most \(Self.deepest) deep")
      }
    }
  }

  /// Returns whether the token was a term with a key, or the end of a group.
  private mutating func scanToken(afterKeyedTerm: Bool) throws(QueryError) -> Bool {
    let start = offset
    if closings.last == offset {
      closings.removeLast()
      _ = add(.close, length: 1)
      return true
    }
    if let (keyword, length) = keyword(at: offset) { return add(keyword, length: length) }
    if "!！¬".contains(characters[offset]) && character(at: offset + 1) != "=" { return add(.not, length: 1) }
    if "-−–".contains(characters[offset]) && beginsSyntax(at: offset + 1) { return add(.not, length: 1) }
    if characters[offset] == "(", let closing = try closingOfGroup(at: offset) {
      closings.append(closing)
      return add(.open, length: 1)
    }
    if let head = try TermHead(in: characters, at: offset) {
      offset = head.end
      var values = [try scanText(endingAtComma: true, keepsEscapedSpaces: head.key == .fuzzy)]
      while character(at: offset) == "," {
        // After a comma and a space, another term may begin as well as another value.
        let next = skippingSpace(from: offset + 1)
        let endsList =
          next == characters.count || next == closings.last || keyword(at: next) != nil || beginsSyntax(at: next)
        offset = next
        if endsList { break }
        values.append(try scanText(endingAtComma: true, keepsEscapedSpaces: head.key == .fuzzy))
      }
      let whole = String(characters[values[0].offset..<offset]).trimmed
      tokens.append(QueryToken(kind: .term(try head.query(for: values, whole: whole)), offset: start))
      return true
    }
    let word = try scanText(endingAtComma: false)
    try refuseNearSyntax(word, afterKeyedTerm: afterKeyedTerm)
    let query: Query = try Query(word: word).changingLeaves {
      $0.spelling = word.isQuoted && word.text.mayBeQuotedOnPurpose ? nil : word.text
    }
    let mistake: QueryError? = word.meaningIfNegated.map {
      QueryError(offset: start, expected: "\($0); or quotes, to look for '\(word.text)'")
    }
    tokens.append(QueryToken(kind: .term(query), offset: start, mistakeIfNegated: mistake))
    return false
  }

  private mutating func add(_ kind: QueryToken.Kind, length: Int) -> Bool {
    tokens.append(QueryToken(kind: kind, offset: offset))
    offset += length
    return false
  }

  private func keyword(at start: Int) -> (kind: QueryToken.Kind, length: Int)? {
    let word = String(characters[start...].prefix(4).prefix { !$0.isWhitespace && $0 != "(" && $0 != "!" })
    guard let kind = Self.keywords[word] else { return nil }
    // `OR(1).jpg` is a name.
    let next = start + word.count
    return character(at: next)?.isWhitespace != false || beginsSyntax(at: next) ? (kind, word.count) : nil
  }

  /// Whether a term with a key, a pattern or a group of such begins here, perhaps negated.
  private func beginsSyntax(at start: Int) -> Bool {
    guard start < characters.count else { return false }
    let first = start + characters[start...].prefix { "!(".contains($0) }.count
    if characters[start] == "(", let closing = matchingParenthesis(of: start) {
      return holdsSyntax(start + 1..<closing)
    }
    return TermHead.isKnownKey(in: characters, at: first) || character(at: first) == "*"
  }

  /// Nil if the parenthesis is part of a word, as in `IMG (1).jpg`.
  private func closingOfGroup(at start: Int) throws(QueryError) -> Int? {
    guard let closing = matchingParenthesis(of: start) else {
      guard holdsSyntax(start + 1..<characters.count) else { return nil }
      throw QueryError(offset: characters.count, expected: "a closing parenthesis")
    }
    if holdsSyntax(start + 1..<closing) { return closing }
    // After a negation the parentheses are a group, as in `!(beach)`, unless they are part of a name such as `(1)`.
    let inside = String(characters[start + 1..<closing])
    let endsWord: Bool = character(at: closing + 1).map { $0.isWhitespace || $0 == ")" } != false
    guard tokens.last?.kind == .not, Int(inside) == nil, endsWord else { return nil }
    guard inside.trimmed.contains(where: \.isWhitespace) else { return closing }
    throw QueryError(
      offset: start,
      expected: "OR or AND between the words; or quotes, as in \"(\(inside))\", for the parentheses themselves")
  }

  private func matchingParenthesis(of start: Int) -> Int? {
    var depth = 0
    var index = start
    while index < characters.count {
      if let end = endOfQuotation(at: index) { index = end }
      depth += characters[index] == "(" ? 1 : characters[index] == ")" ? -1 : 0
      if depth == 0 { return index }
      index += 1
    }
    return nil
  }

  private func holdsSyntax(_ range: Range<Int>) -> Bool {
    let inside = characters[range]
    let words = inside.split { $0.isWhitespace || $0 == "(" || $0 == ")" }
    return inside.contains { "*<>=≥≤≠|".contains($0) || Self.doubleQuotes.contains($0) }
      || words.contains {
        Self.keywords[String($0)] != nil || $0.first == "!"
          || $0.dropFirst().drop(while: \.isLetter).first == ":" && $0.first?.isNumber == false
      }
      || range.contains {
        !characters[$0 - 1].isLetter && (TermHead.isKnownKey(in: characters, at: $0) || endOfQuotation(at: $0) != nil)
      }
  }

  /// Where the closing mark is, if a quotation opens here.
  private func endOfQuotation(at start: Int) -> Int? {
    if Self.doubleQuotes.contains(characters[start]) {
      return characters[(start + 1)...].firstIndex(where: Self.doubleQuotes.contains)
    }
    guard let marks = Self.otherQuotes[characters[start]],
      start == 0 || !(characters[start - 1].isLetter || characters[start - 1].isNumber)
    else { return nil }
    return characters.indices.dropFirst(start + 1).first { index in
      marks.contains(characters[index])
        && character(at: index + 1).map { $0.isWhitespace || ",)".contains($0) } != false
    }
  }

  /// Up to the next space outside quotes, or the end of the group.
  private mutating func scanText(endingAtComma: Bool, keepsEscapedSpaces: Bool = false) throws(QueryError) -> QueryText
  {
    let start = offset
    var text = ""
    var isQuoted = false
    var braces = 0
    while let next = character(at: offset), !next.isWhitespace, offset != closings.last,
      !(endingAtComma && next == "," && braces <= 0)
    {
      if keepsEscapedSpaces && next == "\\" && character(at: offset + 1) == " " {
        text += "\\ "
        offset += 2
        continue
      }
      let isDouble = Self.doubleQuotes.contains(next)
      if isDouble || offset == start, let end = endOfQuotation(at: offset) {
        text += characters[offset + 1..<end]
        isQuoted = true
        offset = end + 1
        continue
      }
      if isDouble
        || (endingAtComma && offset == start && Self.otherQuotes[next] != nil
          && character(at: offset + 1)?.isNumber != true)
      {
        throw QueryError(offset: characters.count, expected: "a closing quote")
      }
      braces += next == "{" ? 1 : next == "}" ? -1 : 0
      text.append(next)
      offset += 1
    }
    let fieldName: String? = character(at: start) == "@" ? String(text.dropFirst()).nonEmpty : nil
    return QueryText(text: text, isQuoted: isQuoted, offset: start, fieldName: fieldName)
  }

  /// Taken as a word, each of these would match nothing, and so its negation everything.
  private func refuseNearSyntax(_ word: QueryText, afterKeyedTerm: Bool) throws(QueryError) {
    let letters = [Character](word.text)
    if word.isQuoted {
      guard !Self.doubleQuotes.contains(characters[word.offset]), TermHead.isKnownKey(in: letters, at: 0) else {
        return
      }
      throw QueryError(
        offset: word.offset, expected: "\(word.text) without quotes; or double quotes, to look for that text")
    }
    let next = skippingSpace(from: offset)
    if let meant = Self.nearKeywords[word.text.lowercased()], beginsSyntax(at: next), afterKeyedTerm || meant == "NOT" {
      throw QueryError(offset: word.offset, expected: "\(meant), in capitals; or quotes, to look for '\(word.text)'")
    }
    if let name = word.fieldName, name.contains(where: "~^;<>=".contains) {
      throw QueryError(
        offset: word.offset, expected: "a term such as @score<0.5 or @\"a name\":dog; or quotes, to look for that text")
    }
    if let meant = TermHead.resembled(by: letters) {
      throw QueryError(offset: word.offset, expected: "a term such as \(meant); or quotes, to look for that text")
    }
    let parts = word.text.lowercased().split { !$0.isLetter }
    if parts.count == 2, word.text.count == parts[1].count + 3, parts[0] == "is",
      Query.Quality(rawValue: String(parts[1])) != nil
    {
      throw QueryError(offset: word.offset, expected: "is:\(parts[1]); or quotes, to look for that text")
    }
    if letters.contains("/") && !letters.contains("*") && FileKind(of: Bytes(word.text)) != nil {
      throw QueryError(offset: word.offset, expected: "a file's name without its folder, or the folder after in:")
    }
    if letters.contains("|") && !letters.contains("*") {
      throw QueryError(offset: word.offset, expected: "OR between words; or quotes, to look for that text")
    }
    if afterKeyedTerm && letters.first == "," {
      throw QueryError(offset: word.offset, expected: "no space before a comma")
    }
  }

  private func character(at index: Int) -> Character? { index < characters.count ? characters[index] : nil }

  private func skippingSpace(from start: Int) -> Int {
    start + characters[start...].prefix(while: \.isWhitespace).count
  }
}

extension Query {
  /// A word with a pattern's signs is looked for both ways, since `what?` and `[1]` are also text.
  fileprivate init(word: QueryText) throws(QueryError) {
    guard !word.text.isEmpty else { throw QueryError(offset: word.offset, expected: "a word") }
    let literal = Query(.word(folded(word.text.utf8)))
    let isSignsAlone = word.isQuoted && word.text.allSatisfy("*?".contains)
    guard !isSignsAlone, let glob = Glob(word.text) else {
      self = literal
      return
    }
    let hasStar = word.text.contains("*") && !word.isQuoted
    if hasStar && word.text.contains("/") {
      throw QueryError(
        offset: word.offset, expected: "a pattern without '/', since it is matched against the file's name")
    }
    let listed =
      hasStar && !word.text.contains("{") ? word.text.split { ",;|".contains($0) }.compactMap { Glob(String($0)) } : []
    let names = ([glob] + (listed.count > 1 ? listed : [])).map { Query(.name($0)) }
    // `*.jpg` asks about the name alone, and so does not wait for titles and notes.
    self.init(anyOf: hasStar && word.text.contains(".") ? names : names + [literal])
  }
}
