import Photos

/// A query that is being typed, cut where suggestions would replace it.
struct Draft {
  /// All that stays.
  let head: String
  /// The plain words at the end, or the one value after `key`.
  let words: [String]
  let key: TermHead.Key?

  /// Nil unless it ends in a plain word or in a term's value, which may be empty.
  init?(_ text: String, mostWords: Int = 4) {
    let characters = [Character](text)
    var starts: [Int] = []
    var isQuoted: Bool = false
    for (index, character) in characters.enumerated() {
      if !isQuoted && !character.isWhitespace && (index == 0 || characters[index - 1].isWhitespace) {
        starts.append(index)
      }
      if character == "\"" { isQuoted.toggle() }
    }
    guard var start = starts.popLast(), isQuoted || characters.last?.isWhitespace == false else { return nil }
    let isNegated: Bool = characters[start] == "!"
    if isNegated { start += 1 }
    if TermHead.isKnownKey(in: characters, at: start) {
      guard let term = try? TermHead(in: characters, at: start), term.comparison == .equal, !term.isNegated else {
        return nil
      }
      head = String(characters[..<start])
      key = term.key
      words = [String(characters[term.end...].filter { $0 != "\"" })]
      return
    }
    guard var found = Self.plainWord(characters[start...]).map({ [$0] }) else { return nil }
    while !isNegated, found.count < mostWords, let earlier = starts.popLast(),
      let word = Self.plainWord(characters[earlier..<start]),
      // In `NOT a b` and `camera: a b`, the first word belongs to what is before it.
      !["NOT", "!", ":", ",", "=", "<", ">"].contains(where: String(characters[..<earlier]).trimmed.hasSuffix)
    {
      found.insert(word, at: 0)
      start = earlier
    }
    head = String(characters[..<start])
    words = found
    key = nil
  }

  /// Returns the value as a term takes it.
  static func quoted(_ value: String) -> String {
    let isPlain: Bool = value.allSatisfy { $0.isLetter || $0.isNumber || "-_./".contains($0) }
    return isPlain ? value : "\"\(value)\""
  }

  private static func plainWord(_ characters: ArraySlice<Character>) -> String? {
    let text: String = String(characters).trimmed
    let word: String = text.filter { $0 != "\"" }
    let whole: String = text.count { $0 == "\"" } == 1 ? text + "\"" : text
    // A path is refused as a word, and is just what a folder or a fuzzy match is offered for.
    let isPath: Bool = word.contains("/") && word.count > 1 && quoted(word) == word
    return isPath || (try? Query(parsing: whole)) == Query(.word(folded(word.utf8))) ? word : nil
  }
}
