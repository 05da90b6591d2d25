import Model
import Photos

/// The terms that some text could stand for, the likeliest first. After a key, only that key's, and more of them.
struct Readings {
  private let text: String
  private let word: Bytes
  private let key: TermHead.Key?
  private let index: SearchIndex
  private let passing: [Verdict]
  private let fields: FieldReadings
  private let gazetteer: Gazetteer?

  /// Other words for a term.
  private static let aliases: KeyValuePairs<String, String> = [
    "duplicates": "is:duplicate", "copies": "is:duplicate", "extras": "is:extra", "screenshots": "is:screenshot",
    "videos": "is:video", "movies": "is:video", "panoramas": "is:panorama", "portraits": "is:portrait",
    "landscapes": "is:landscape", "rejects": "is:rejected", "favourites": "rating>=4", "favorites": "rating>=4",
    "faces": "faces>=1", "people": "faces>=1", "blinks": "eyes:closed", "stars": "rating>=1", "starred": "rating>=1",
    "rated": "rating>=1",
  ]

  init(of text: String, key: TermHead.Key?, in index: SearchIndex, table: PhotoTable, passing: [Verdict]) {
    self.text = text
    word = folded(text.utf8)
    self.key = key
    self.index = index
    self.passing = passing
    gazetteer = table.gazetteer.known
    fields = FieldReadings(table: table, facets: index.fieldFacets, passing: passing)
  }

  var terms: [String] {
    let kinds: [(key: TermHead.Key, terms: () -> [String])] = [
      (.column(.taken), dates), (.month, months), (.column(.place), places), (.folder, folders),
      (.column(.tags), { values(of: .tags, "tag") }),
      (.column(.camera), { values(of: .camera, "camera") }), (.quality, qualities),
      (.column(.label), { values(of: .label, "label") }), (.column(.lens), { values(of: .lens, "lens") }),
      (.column(.className), { values(of: .className, "class") }), (.column(.rating), ratings), (.column(.eyes), eyes),
    ]
    return fields.terms(for: text, key: key) + kinds.filter { key == nil || key == $0.key }.flatMap { $0.terms() }
  }

  /// Ranks the values that match: the very word first, then those that it begins, then the commonest.
  static func likeliest(of values: some Sequence<(folded: Bytes, text: String, count: Int)>, for word: Bytes)
    -> [String]
  {
    var found: [Bytes: (text: String, count: Int)] = [:]
    for value in values where matches(value.folded, word) {
      found[value.folded, default: (value.text, 0)].count += value.count
    }
    func rank(_ entry: (key: Bytes, value: (text: String, count: Int))) -> (Int, Int, String) {
      (entry.key == word ? 0 : entry.key.starts(with: word) ? 1 : 2, -entry.value.count, entry.value.text)
    }
    return found.sorted { rank($0) < rank($1) }.map(\.value.text)
  }

  private static func matches(_ value: Bytes, _ word: Bytes) -> Bool {
    word.count < 2 ? value.starts(with: word) : value.holds(word)
  }

  private func dates() -> [String] {
    let ends: [Period?] = text.split(separator: "..").map { Period(String($0)) }
    if !ends.isEmpty, ends.allSatisfy({ $0?.isLikely == true }) { return ["taken:" + Draft.quoted(text)] }
    guard key != nil, let days = index.facet(for: .day) else { return [] }
    let years = Set(days.values.compactMap { $0.cell.known?.time?.clock.year }).sorted(by: >).map { String($0) }
    return years.filter { $0.hasPrefix(text) }.map { "taken:" + $0 }
  }

  private func months() -> [String] {
    guard key != nil || text.count >= 3 else { return [] }
    return Timestamp.months.map { $0.lowercased() }.filter { $0.hasPrefix(text.lowercased()) }.map { "month:" + $0 }
  }

  /// The text itself, and after the key the fullest folders that it is in the name of.
  private func folders() -> [String] {
    let typed: [String] = text.isEmpty ? [] : ["in:" + Draft.quoted(text)]
    guard key != nil else { return typed }
    let tree: FolderTree = index.folders
    let counts: [Int] = tree.counts(among: passing)
    let named: [Int] = tree.folders.indices.dropFirst(tree.top + 1).filter { number in
      let folder: FolderTree.Folder = tree.folders[number]
      return counts[number] > 0
        && (word.isEmpty || folder.searchTexts[0].holds(word) && folded(folder.name).holds(word))
    }
    return typed
      + named.sorted { counts[$0] > counts[$1] }.prefix(8).map { "in:" + Draft.quoted(tree.folders[$0].name.text) }
  }

  private func values(of column: PhotoColumn, _ name: String) -> [String] {
    guard let facet = index.facet(for: column),
      facet.values.contains(where: { $0.words.contains { Self.matches($0, word) } })
    else { return [] }
    let values = zip(facet.values, facet.counts(among: passing)).lazy.filter { $1 > 0 }.flatMap { value, count in
      zip(value.words, value.cell.known?.texts ?? []).map { (folded: $0, text: $1, count: count) }
    }
    return Self.likeliest(of: values, for: word).prefix(key == nil ? 3 : 8).map {
      "\(name):" + Draft.quoted(column == .tags || column == .label ? $0.lowercased() : $0)
    }
  }

  /// Any spelling finds a place, and its main one is offered.
  private func places() -> [String] {
    guard let gazetteer, let facet = index.facet(for: .town), key != nil || text.count >= 3 else { return [] }
    var counts: [String: Int] = [:]
    for (value, count) in zip(facet.values, facet.counts(among: passing))
    where count > 0 && value.words.contains(where: { $0.starts(with: word) }) {
      let names: [[String]] = value.cell.known?.integer.map { gazetteer.names(of: Place(number: $0)) } ?? []
      for name in Set(names.filter { $0.contains { folded($0.utf8).starts(with: word) } }.map { $0[0] }) {
        counts[name, default: 0] += count
      }
    }
    return counts.sorted { ($1.value, $0.key) < ($0.value, $1.key) }.prefix(key == nil ? 3 : 8).map {
      "place:" + Draft.quoted($0.key)
    }
  }

  private func eyes() -> [String] {
    let states: [String] = Face.Eyes.allCases.map(\.rawValue)
    let isMeant: Bool = key == nil && text.count >= 3 && "eyes".hasPrefix(text.lowercased())
    return states.filter { isMeant || (key != nil && $0.hasPrefix(text.lowercased())) }.map { "eyes:" + $0 }
  }

  private func qualities() -> [String] {
    guard key != nil || text.count >= 3 else { return [] }
    let typed: String = text.lowercased()
    var terms: [String] = Query.Quality.names.filter { $0.hasPrefix(typed) }.map { "is:" + $0 }
    if key == nil { terms += Self.aliases.filter { $0.key.hasPrefix(typed) }.map(\.value) }
    // Whoever looks for duplicates most often wants to clear them.
    return terms.flatMap { $0 == "is:duplicate" ? [$0, "is:extra"] : [$0] }
  }

  private func ratings() -> [String] { key == nil ? [Self.rating(in: text)].compactMap { $0 } : [] }

  /// Reads `4`, `4 stars` or `4+ stars`. Only the last takes in more, since whoever types `1 star` may be about to delete
  /// the answer.
  static func rating(in text: String) -> String? {
    guard let stars = text.first?.wholeNumberValue, (0...Marks.mostStars).contains(stars) else { return nil }
    let takesMore: Bool = text.dropFirst().first == "+"
    guard "stars".hasPrefix(String(text.dropFirst(takesMore ? 2 : 1)).trimmed.lowercased()) else { return nil }
    return "rating\(takesMore ? ">=" : "=")\(stars)"
  }
}
