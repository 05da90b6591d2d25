/// What items are ordered by.
package enum SortKey: String, CaseIterable, Sendable {
  case given, name, taken, modified, edited, rating, size, sharpness

  package var needsFacts: Bool { self != .given && self != .name }
  package var needsAnnotations: Bool { self == .edited || self == .rating }

  /// Ties keep the given order and unknowns come last, reversed or not.
  package func order(_ items: ItemList, by knowledge: Knowledge, reversed: Bool) -> [Item] {
    let all: Range<Item> = 0..<items.count
    switch self {
    case .given: return reversed ? all.reversed() : Array(all)
    case .name:
      let names: [Bytes] = all.map { items.id(of: $0).fileName }
      return reversed
        ? naturalOrder(of: names.reversed()).reversed().map { all.count - 1 - $0 } : naturalOrder(of: names)
    default:
      let values: [Double] = all.map { item in value(of: item, knowledge).map { reversed ? -$0 : $0 } ?? .infinity }
      return all.sorted { values[$0] < values[$1] }
    }
  }

  private func value(of item: Item, _ knowledge: Knowledge) -> Double? {
    switch self {
    case .given, .name: nil
    case .taken: knowledge.facts[item]?.taken.map { Double($0.digits) }
    case .modified: knowledge.facts[item]?.modified
    case .edited: knowledge.editTimes[item]
    case .rating: knowledge.annotations[item].map { Double($0.rating ?? 0) }
    case .size: knowledge.facts[item]?.fileSize.map { Double($0) }
    case .sharpness: knowledge.sharpness(of: item)
    }
  }
}
