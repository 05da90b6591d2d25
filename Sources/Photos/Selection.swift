/// The selected items, and the order in which they were picked.
package struct Selection: Sendable {
  /// When each item was picked, or 0.
  private var ranks: [Int] = []
  private var lastRank: Int = 0
  package private(set) var count: Int = 0
  /// Rises with every change.
  package private(set) var revision: Int = 0

  /// What it takes to reverse a change: items with the ranks that they had.
  package typealias Reversal = [(item: Item, rank: Int)]

  package init() {}

  package var isEmpty: Bool { count == 0 }
  /// In the order picked.
  package var items: [Item] { isEmpty ? [] : ranks.indices.filter { ranks[$0] != 0 }.sorted { ranks[$0] < ranks[$1] } }

  package func contains(_ item: Item) -> Bool { item < ranks.count && ranks[item] != 0 }

  @discardableResult
  package mutating func change(adding added: [Item] = [], removing removed: [Item] = []) -> Reversal {
    var steps: Reversal = removed.filter(contains).map { ($0, 0) }
    for item in added where !contains(item) {
      lastRank += 1
      steps.append((item, lastRank))
    }
    return restore(steps)
  }

  /// Keeps the first `count` places in the order for items that are still to arrive.
  package mutating func reserve(_ count: Int) { lastRank = max(lastRank, count) }

  /// Gives items these ranks, and returns the way back.
  @discardableResult
  package mutating func restore(_ steps: Reversal) -> Reversal {
    var reversal: Reversal = []
    for (item, rank) in steps {
      if item >= ranks.count { ranks += repeatElement(0, count: item + 1 - ranks.count) }
      reversal.append((item, ranks[item]))
      count += (rank == 0 ? 0 : 1) - (ranks[item] == 0 ? 0 : 1)
      ranks[item] = rank
    }
    revision += steps.isEmpty ? 0 : 1
    return reversal.reversed()
  }
}
