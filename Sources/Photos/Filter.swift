/// Answers queries over what is known. A term on something not yet learnt holds for no item, negated or not.
package struct Filter {
  private let items: ItemList
  private let names: NameIndex
  private let knowledge: Knowledge
  private let selection: Selection
  private let stacks: Stacks

  package init(items: ItemList, names: NameIndex, knowledge: Knowledge, selection: Selection, stacks: Stacks) {
    self.items = items
    self.names = names
    self.knowledge = knowledge
    self.selection = selection
    self.stacks = stacks
  }

  package func apply(_ query: Query, to order: [Item]) -> [Item] {
    query.terms.reduce(order) { passing, term in
      guard case .word(let word) = term.test else { return passing.filter { holds(term.test, $0) == !term.isNegated } }
      let found: [Bool] = matches(of: word)
      return passing.filter { found[$0] != term.isNegated }
    }
  }

  private func matches(of word: Bytes) -> [Bool] {
    var found: [Bool] = names.matches(of: word)
    for (item, annotation) in knowledge.annotations where annotation.title != nil || annotation.note != nil {
      found[item] = found[item] || [annotation.title, annotation.note].contains { Self.text($0, holds: word) }
    }
    return found
  }

  private static func text(_ text: String?, holds word: Bytes) -> Bool {
    let bytes: Bytes = folded((text ?? "").utf8)
    return bytes.indices.contains { bytes[$0...].starts(with: word) }
  }

  private func holds(_ test: Query.Test, _ item: Item) -> Bool? {
    switch test {
    case .word: return nil
    case .rating(let comparison, let bound):
      return knowledge.annotations[item].map { comparison.holds($0.rating ?? 0, bound) }
    case .label(let label): return knowledge.annotations[item].map { folded(($0.label ?? "").utf8) == label }
    case .taken(let comparison, let value, let unit):
      return knowledge.facts[item].map { $0.taken.map { comparison.holds($0.digits / unit, value) } ?? false }
    case .camera(let word): return knowledge.facts[item].map { Self.text($0.camera, holds: word) }
    case .fileExtension(let wanted): return items.files(of: item).contains { $0.fileExtension == wanted }
    case .album(let name):
      guard let album = knowledge.albums[name], let facts = knowledge.facts[item] else { return nil }
      return album.paths.contains(facts.canonicalPath ?? items.id(of: item))
        || facts.fingerprint.map(album.moved.contains) == true
    case .quality(let quality): return has(quality, item)
    }
  }

  private func has(_ quality: Query.Quality, _ item: Item) -> Bool? {
    switch quality {
    case .selected: selection.contains(item)
    case .rejected: knowledge.annotations[item]?.isRejected
    case .unrated: knowledge.annotations[item].map { $0.rating ?? 0 == 0 }
    case .panorama: knowledge.facts[item].map { $0.isPanorama == true }
    case .portrait: knowledge.facts[item].map { $0.aspect ?? 1 < 1 }
    case .landscape: knowledge.facts[item].map { $0.aspect ?? 1 > 1 }
    case .best: stacks.members(with: item).map { Stacks.cover(of: $0, knowledge) == item } ?? true
    }
  }
}
