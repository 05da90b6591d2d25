import Model
import Photos

extension SearchIndex {
  /// Returns an error message if the query negates something that no photo has, and that resembles what some have.
  /// `!tag:kep` would otherwise match every photo. The table must have been read to its end.
  package mutating func misspelling(in query: Query, of table: PhotoTable) -> String? {
    if let complaint = unknownPlace(in: query, of: table) { return complaint }
    for term in query.leaves {
      guard let spelling = term.spelling else { continue }
      if term.test.mayBeMeantForPaths && spelling.looksLikePath {
        if let complaint = unlistedPath(spelling, in: term.test, of: table) { return complaint }
      } else if let (typed, meant) = likelySpelling(of: term.test, typedAs: spelling, in: table),
        matchesNothing([term.test], in: table)
      {
        return Self.complaint(about: typed, meaning: meant)
          + (spelling.mayBeQuotedOnPurpose ? " Put it in quotes if it is really spelled so" : "")
      }
    }
    return nil
  }

  private static func complaint(about typed: Bytes, meaning meant: String) -> String {
    "no photo matches '\(typed.escaped)'; did you mean !\(Bytes(meant).escaped)?"
  }

  private func matchesNothing(_ tests: [Query.Test], in table: PhotoTable) -> Bool {
    let judge = TermJudge(table: table, selection: Selection(), index: self) { _, _ in nil }
    let query = Query(anyOf: tests.map(Query.init))
    var scores: [Int32]?
    return judge.verdicts(on: query, for: 0..<table.count, scores: &scores).count(of: .yes) == 0
  }

  /// A path has many spellings, and only the IDs' own can match. So one that leaves out nothing is never taken on trust.
  private mutating func unlistedPath(_ path: String, in test: Query.Test, of table: PhotoTable) -> String? {
    folders.catchUp(with: table.list)
    // A word such as `f/2.8` is no path.
    if case .word(let word) = test, Set(folders.names).isDisjoint(with: word.split(separator: .slash).map(Bytes.init)) {
      return nil
    }
    guard matchesNothing([test], in: table) else { return nil }
    func isUnlisted(_ folder: String) -> Bool { matchesNothing(TermHead.tests(forFolder: folder), in: table) }
    guard let unlisted = Glob.expandingBraces(path[...]).first(where: isUnlisted) else {
      if case .folder = test { return nil }
      return Self.complaint(about: Bytes(path), meaning: "in:" + Self.quotedIfNeeded(Bytes(path)))
    }
    // A guess at the folder could be taken for a correction, and leave out the wrong one.
    let top: String? = folders.folders[folders.top].path.escaped.nonEmpty
    return "no listed folder matches '\(Bytes(unlisted).escaped)'; write !in: and the folder as the IDs spell it"
      + (top.map { ". They begin with '\($0)'" } ?? "")
  }

  /// The gazetteer has no villages, so `!place:zermatt` would match the very photos that it is meant to spare.
  private mutating func unknownPlace(in query: Query, of table: PhotoTable) -> String? {
    guard let gazetteer = table.gazetteer.known else { return nil }
    for case .column(.place, .wholeText(let typed)) in query.leaves.map(\.test) {
      // A list is also tried whole, as one name with commas in it, and a pattern is also tried as it is written.
      guard !typed.contains(0x2C), Glob(typed.text) == nil, !texts(of: .town, in: table).contains(typed),
        !gazetteer.knows(typed)
      else { continue }
      let meant: String? = nearest(to: typed.text, among: gazetteer.areaNames.map { $0.lowercased() }.sorted())
      return "no region, country or town of over 15,000 people is called '\(typed.escaped)'; "
        + (meant.map { "did you mean \($0)? " } ?? "") + "near:LATITUDE,LONGITUDE,KM finds any spot"
    }
    return nil
  }

  private mutating func likelySpelling(of test: Query.Test, typedAs spelling: String, in table: PhotoTable) -> (
    typed: Bytes, meant: String
  )? {
    switch test {
    case .column(let column, .wholeText(let typed)):
      let known: [Bytes] = texts(of: column, in: table)
      // A tag in a tree may be known by its whole path, or by its last level.
      let sameLeaf: Bytes? = column == .tags ? known.first { $0.fileName == typed.fileName } : nil
      return (Self.slip(typed, among: known) ?? sameLeaf).map { (typed, Self.term(column, $0)) }
    case .column(let column, .partOfText(let typed)):
      let words: [Bytes] = texts(of: column, in: table).flatMap { $0.split(separator: 0x20).map(Bytes.init) }
      return Self.slip(typed, among: words).map { (typed, Self.term(column, $0)) }
    case .folder(.partOfText(let typed)):
      let meant: Bytes? = Self.slip(typed, among: folders.names)
      return meant.map { (typed, "in:" + Self.quotedIfNeeded($0)) }
    case .fileExtension("raw"), Glob("*.raw").map(Query.Test.name):
      let files = table.present.lazy.flatMap(table.list.files(of:))
      let used: [String] = Set(files.filter { FileKind(of: $0) == .raw }.map(\.fileExtension)).sorted()
      return used.isEmpty ? nil : (Bytes("raw"), "ext:" + used.joined(separator: ","))
    case .word(let typed):
      // A plain word is looked for in names, titles and notes, and not in these.
      let column: PhotoColumn? = [.tags, .className, .label].first { texts(of: $0, in: table).contains(typed) }
      if let column { return (typed, Self.term(column, typed)) }
      folders.catchUp(with: table.list)
      return folders.names.contains(typed.filter { $0 != .slash }) ? (typed, "in:" + Self.quotedIfNeeded(typed)) : nil
    // A pattern of wildcards alone fits a folder's name by chance.
    case .name(let glob) where spelling.contains(where: { $0.isLetter || $0.isNumber }):
      folders.catchUp(with: table.list)
      return folders.names.contains(where: glob.matches)
        ? (Bytes(spelling), "in:" + Self.quotedIfNeeded(Bytes(spelling))) : nil
    default: return nil
    }
  }

  /// Names that differ in a digit, such as two years, are no slips for each other.
  private static func slip(_ typed: Bytes, among known: [Bytes]) -> Bytes? {
    let letters: String = bareLetters(of: typed.text)
    return known.first { value in
      let other: String = bareLetters(of: value.text)
      let differsInEnding: Bool =
        min(letters.count, other.count) >= 3 && abs(letters.count - other.count) <= 2
        && (letters.hasPrefix(other) || other.hasPrefix(letters))
      return value.filter(\.isDigit) == typed.filter(\.isDigit) && !other.isEmpty
        && (letters == other || differsInEnding || isSlip(letters, for: other))
    }
  }

  private static func term(_ column: PhotoColumn, _ value: Bytes) -> String {
    (column == .tags ? "tag" : column.name) + ":" + quotedIfNeeded(value)
  }

  private static func quotedIfNeeded(_ value: Bytes) -> String {
    value.contains(0x20) ? "\"\(value.text)\"" : value.text
  }
}

extension String {
  /// A slash at an end only says where a name ends.
  var looksLikePath: Bool { dropFirst().dropLast().contains("/") }
  /// People quote a word with a space or a slash in it whatever they mean, so there the quotes vouch for nothing.
  var mayBeQuotedOnPurpose: Bool { !contains(where: " /".contains) }
}

extension Query.Test {
  var mayBeMeantForPaths: Bool {
    switch self {
    case .folder, .word, .fuzzy: true
    default: false
    }
  }
}
