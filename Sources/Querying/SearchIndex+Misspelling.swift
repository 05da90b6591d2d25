import Model
import Photos

extension SearchIndex {
  /// Returns an error message if the query negates something that no photo has, and that resembles what some have.
  /// `!tag:kep` would otherwise match every photo. The table must have been read to its end.
  package mutating func misspelling(in query: Query, of table: PhotoTable) -> String? {
    if let complaint = unknownPlace(in: query, of: table) ?? unlistedPath(in: query) { return complaint }
    for term in query.leaves where term.mayBeMisspelt {
      guard let (typed, meant) = likelySpelling(of: term.test, in: table) else { continue }
      let judge = TermJudge(table: table, selection: Selection(), index: self) { _, _ in nil }
      var scores: [Int32]?
      guard judge.verdicts(on: Query(term.test), for: 0..<table.count, scores: &scores).count(of: .yes) == 0 else {
        continue
      }
      return "no photo matches '\(typed.escaped)'; did you mean !\(Bytes(meant).escaped)? "
        + "Put it in quotes if it is really spelled so"
    }
    return nil
  }

  /// A path has many spellings, and only the IDs' own can match. So one that leaves out nothing is never taken on trust.
  private func unlistedPath(in query: Query) -> String? {
    for term in query.leaves where term.isNegated {
      guard case .folder(.partOfText(let typed)) = term.test, typed.dropFirst().dropLast().contains(.slash),
        !typed.contains(0x2C)
      else { continue }
      let pattern: Glob? = Glob("*\(typed.text)*")
      guard !folders.folders.contains(where: { $0.searchText.holds(typed) || pattern?.matches($0.searchText) == true })
      else { continue }
      let example: String = folders.folders.last?.path.escaped.nonEmpty.map { ", such as '\($0)'" } ?? ""
      return
        "no listed folder matches '\(typed.escaped)'; spell it as the IDs do\(example)"
    }
    return nil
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

  private mutating func likelySpelling(of test: Query.Test, in table: PhotoTable) -> (typed: Bytes, meant: String)? {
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
      let meant: Bytes? = Self.slip(typed, among: folders.folders.map { folded($0.name) })
      return meant.map { (typed, "in:" + Self.quotedIfNeeded($0)) }
    case .fileExtension("raw"):
      let files = table.present.lazy.flatMap(table.list.files(of:))
      let used: [String] = Set(files.filter { FileKind(of: $0) == .raw }.map(\.fileExtension)).sorted()
      return used.isEmpty ? nil : (Bytes("raw"), "ext:" + used.joined(separator: ","))
    case .word(let typed):
      // A plain word is looked for in names, titles and notes, and not in these.
      let column: PhotoColumn? = [.tags, .className, .label].first { texts(of: $0, in: table).contains(typed) }
      if let column { return (typed, Self.term(column, typed)) }
      folders.catchUp(with: table.list)
      let isFolder: Bool = typed.contains(.slash) || folders.folders.contains { folded($0.name) == typed }
      return isFolder ? (typed, "in:" + typed.text) : nil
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
