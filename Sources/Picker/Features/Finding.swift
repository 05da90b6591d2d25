import Input
import Photos

/// The filter being typed.
package struct FilterPrompt: Sendable {
  package var field: TextField
  package var mistake: QueryError?
  /// What Esc goes back to.
  let original: (text: String, focus: Item?)

  init(text: String, focus: Item?) {
    field = TextField(text)
    original = (text, focus)
  }
}

/// What must be learnt of every item before the arrangement is final.
package struct Demand: Equatable, Sendable {
  package var measures: [Measure] = []
  package var needsAnnotations: Bool = false
  /// Whether the members of stacks need their sharpness.
  package var ranksStacks: Bool = false
}

extension PickerState {
  /// Past this many items, a typed word is not worth opening every file to look for a title.
  package static let mostItemsSearchedForTitles: Int = 100_000

  /// `isExhaustive` is for an answer that must be complete, whatever it costs.
  package func demand(isExhaustive: Bool) -> Demand {
    var query: Query = arrangement.query
    if !isExhaustive && items.count > Self.mostItemsSearchedForTitles {
      query.terms.removeAll { if case .word = $0.test { true } else { false } }
    }
    var demand: Demand = Demand(
      needsAnnotations: query.needsAnnotations || settings.sort.needsAnnotations, ranksStacks: isStacking)
    if query.needsFacts || settings.sort.needsFacts || arrangement.showsPanoramasOnly { demand.measures.append(.facts) }
    if isStacking { demand.measures = [.likeness] }
    if settings.sort == .sharpness { demand.measures.append(.sharpness) }
    return demand
  }

  mutating func setQuery(_ query: Query) {
    arrangement.query = query
    effects += query.albumNames.filter { knowledge.albums[$0] == nil }.map(Effect.fetchAlbumMembers)
    rearrange(sorting: false)
  }

  mutating func pressInFilter(_ key: Key, _ prompt: FilterPrompt) {
    switch key {
    case .enter:
      if prompt.mistake == nil { sheet = nil }
      if let name = arrangement.query.albumNames.first(where: { knowledge.albums[$0] == nil }) {
        effects.append(.fetchAlbumMembers(name))
      }
    case .escape:
      typeInFilter(TextField(prompt.original.text), prompt)
      if let position = prompt.original.focus.flatMap(arrangement.position(standingFor:)) { setFocus(position) }
      sheet = nil
    case .arrow(let direction) where direction == .up || direction == .down: moveFocus(direction)
    default: typeInFilter(prompt.field.handling(key), prompt)
    }
  }

  /// While the text has a mistake, the last good results stay.
  mutating func typeInFilter(_ field: TextField, _ old: FilterPrompt) {
    var prompt: FilterPrompt = old
    (prompt.field, prompt.mistake) = (field, nil)
    do {
      let query: Query = try Query(parsing: field.text)
      settings.queryText = field.text.trimmed
      if query != arrangement.query { setQuery(query) }
    } catch {
      prompt.mistake = error
    }
    sheet = .filter(prompt)
  }

  mutating func sort(by key: SortKey, reversed: Bool) {
    (settings.sort, settings.isReversed) = (key, reversed)
    say("Sorted by: \(key == .given ? "given order" : key.rawValue)\(reversed ? ", reversed" : "")")
    rearrange()
  }

  mutating func togglePanoramas() {
    arrangement.showsPanoramasOnly.toggle()
    let next: ViewKind = arrangement.showsPanoramasOnly ? .list : arrangement.viewBeforePanoramas ?? browsing
    arrangement.viewBeforePanoramas = browsing
    comparison = nil
    show(next)
    rearrange(sorting: false)
  }

  mutating func toggleStacking() {
    settings.isStacking.toggle()
    say(
      isStacking
        ? "Bursts are stacked: \(settings.keymap.name(of: .openStack)) opens one, \(settings.keymap.name(of: .compare)) compares it"
        : "Stacks are off")
    rearrange(sorting: false)
  }

  mutating func toggleFocusedStack() {
    guard let members = focusedItem.flatMap(arrangement.stack(with:)) else {
      return warn(
        isStacking ? "This photo is in no stack" : "Press \(settings.keymap.name(of: .stack)) to stack bursts first")
    }
    if arrangement.isOpen(members) {
      arrangement.opened.subtract(members)
    } else {
      arrangement.opened.insert(members[0])
    }
    rearrange(sorting: false)
  }
}
