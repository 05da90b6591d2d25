import Geometry
import Photos

/// Which items are shown, and in what order: sorted, then filtered, then folded into stacks.
package struct Arrangement: Sendable {
  package internal(set) var query: Query = Query()
  package internal(set) var showsPanoramasOnly: Bool = false
  package internal(set) var stacks: Stacks = Stacks()
  package internal(set) var count: Int = 0
  /// The first position of each day, when sorted by date.
  package internal(set) var dayStarts: [Int] = []
  /// For each stack, its members that pass the filter, in order.
  var passingMembers: [Int: [Item]] = [:]
  /// One member of each stack that is open.
  var opened: Set<Item> = []
  /// Nil while every item is shown in the given order.
  var shown: [Item]?
  var sorted: [Item]?
  var names: NameIndex = NameIndex()
  var isStale: Bool = false
  var hasNewLikenesses: Bool = false
  var nextRefresh: Double = 0
  /// The view to go back to when all photos are shown again.
  var viewBeforePanoramas: ViewKind?

  package var allShown: [Item] { shown ?? Array(0..<count) }
  var isPlain: Bool { shown == nil }

  package func item(at position: Int) -> Item? { (0..<count).contains(position) ? shown?[position] ?? position : nil }

  /// The shown members of the item's stack, if it has company there.
  package func stack(with item: Item) -> [Item]? {
    stacks.index(of: item).flatMap { passingMembers[$0] }.flatMap { $0.count > 1 ? $0 : nil }
  }

  package func isOpen(_ members: [Item]) -> Bool { members.contains(where: opened.contains) }

  /// The item's position, or that of its stack's cover.
  func position(standingFor item: Item) -> Int? {
    guard let shown else { return item < count ? item : nil }
    return shown.firstIndex(of: item) ?? stack(with: item).flatMap { shown.firstIndex(where: $0.contains) }
  }
}

extension PickerState {
  package var isStacking: Bool { settings.isStacking || arrangement.query.mentions(.best) }

  /// Every item in the sort order, hidden or not.
  package var sortedItems: [Item] { settings.sort.order(items, by: knowledge, reversed: settings.isReversed) }

  /// Those that pass the filter, with no stack folded.
  package var passingItems: [Item] {
    var query: Query = arrangement.query
    if arrangement.showsPanoramasOnly { query.terms.append(Query.Term(.quality(.panorama))) }
    return Filter(
      items: items, names: arrangement.names, knowledge: knowledge, selection: selection, stacks: arrangement.stacks
    )
    .apply(query, to: arrangement.sorted ?? sortedItems)
  }

  /// Brings the arrangement up to date with all that is known, at once.
  package mutating func settle() { rearrange() }

  /// The focus stays on its photo, or goes to the next one that is still shown.
  mutating func rearrange(sorting: Bool = true) {
    let old: (focus: Int, shown: [Item]?, count: Int) = (focus, arrangement.shown, arrangement.count)
    let focused: Item? = arrangement.item(at: focus)
    if sorting || arrangement.isStale { arrangement.sorted = nil }
    arrangement.isStale = false
    // Pausing in proportion to the work keeps rearranging to a fixed share of the time.
    arrangement.nextRefresh = now + 0.15 + Double(items.count) / (isStacking ? 40_000 : 200_000)
    let isFiltered: Bool = !arrangement.query.terms.isEmpty || arrangement.showsPanoramasOnly
    if isFiltered || isStacking || settings.sort != .given || settings.isReversed {
      if isStacking && arrangement.hasNewLikenesses {
        (arrangement.stacks, arrangement.hasNewLikenesses) = (Stacks(from: knowledge), false)
      }
      if arrangement.query.hasWords { arrangement.names.catchUp(with: items) }
      if arrangement.sorted == nil { arrangement.sorted = sortedItems }
      arrangement.shown = folding(passingItems)
    } else {
      (arrangement.shown, arrangement.passingMembers) = (nil, [:])
    }
    arrangement.count = arrangement.shown?.count ?? items.count
    arrangement.dayStarts = settings.sort == .taken ? dayStarts : []
    focus =
      focused.flatMap(arrangement.position(standingFor:))
      ?? firstShown(from: old.focus, in: old.shown, count: old.count)
    if !arrivals.isFocusChosen { focus = 0 }
    if focus != old.focus { motion.formerFocus = nil }
    relayout(from: old.focus)
    seekStart()
  }

  /// What was learnt may change the arrangement, which follows a moment later.
  mutating func noteLearning() {
    if !arrangement.isPlain { arrangement.isStale = true }
  }

  mutating func learn(_ facts: PhotoFacts, of item: Item) {
    guard let known = knowledge.facts[item] else {
      knowledge.facts[item] = facts
      return noteLearning()
    }
    // The same file again: keep what decoding it has shown.
    guard facts.error == nil, known.modified != facts.modified || known.fileSize != facts.fileSize else { return }
    knowledge.facts[item] = facts
    (knowledge.likenesses[item], knowledge.sharpnesses[item]) = (nil, nil)
    noteLearning()
  }

  /// Forgets what was learnt from a file that may have changed.
  package mutating func forget(_ item: Item) {
    (knowledge.facts[item], knowledge.likenesses[item], knowledge.sharpnesses[item]) = (nil, nil, nil)
  }

  private mutating func folding(_ passing: [Item]) -> [Item] {
    arrangement.passingMembers = [:]
    guard isStacking else { return passing }
    for item in passing {
      if let index = arrangement.stacks.index(of: item) { arrangement.passingMembers[index, default: []].append(item) }
    }
    return passing.flatMap { item -> [Item] in
      guard let members = arrangement.stack(with: item) else { return [item] }
      guard members.first == item else { return [] }
      return arrangement.isOpen(members) ? members : [Stacks.cover(of: members, knowledge) ?? item]
    }
  }

  private var dayStarts: [Int] {
    let days: [Int?] = arrangement.allShown.map { knowledge.facts[$0]?.taken?.day }
    return days.indices.filter { $0 == 0 || days[$0] != days[$0 - 1] }
  }

  private func firstShown(from position: Int, in old: [Item]?, count: Int) -> Int {
    guard let shown = arrangement.shown, position < count else { return 0 }
    var positions: [Int32] = [Int32](repeating: -1, count: items.count)
    for (index, item) in shown.enumerated() { positions[item] = Int32(index) }
    return (position..<count).lazy.map { Int(positions[old?[$0] ?? $0]) }.first { $0 >= 0 } ?? max(0, shown.count - 1)
  }
}
