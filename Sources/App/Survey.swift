import Decoding
import Photos
import Picker

/// Hands out the background measuring that the filter, the sort order and the stacks need.
struct Survey {
  /// Items to measure first, such as those about to be printed.
  var urgent: ArraySlice<(item: Item, goal: Job.Goal)> = []
  /// The items on the screen, whose stacks are ranked first.
  var visible: [Item] = []
  private var cursors: [Measure: Item] = [:]
  private var askedForSharpness: Set<Item> = []
  private var stackCursor: Int = 0
  private var stackedCount: Int = 0

  mutating func next(for state: PickerState, demand: Demand) -> (Item, Job.Goal)? {
    if let first = urgent.popFirst() { return first }
    if demand.ranksStacks,
      let item = visible.compactMap(state.arrangement.stack(with:)).joined().first(where: { isUnranked($0, state) })
    {
      return askForSharpness(item)
    }
    for measure in demand.measures {
      var item: Item = cursors[measure] ?? 0
      while item < state.items.count, state.knowledge.has(measure, of: item) { item += 1 }
      cursors[measure] = min(item + 1, state.items.count)
      if item < state.items.count { return (item, .measure(measure)) }
    }
    guard demand.ranksStacks else { return nil }
    let groups: [[Item]] = state.arrangement.stacks.groups
    if stackedCount != state.arrangement.stacks.memberCount {
      (stackCursor, stackedCount) = (0, state.arrangement.stacks.memberCount)
    }
    while stackCursor < groups.count {
      if let item = groups[stackCursor].first(where: { isUnranked($0, state) }) { return askForSharpness(item) }
      stackCursor += 1
    }
    return nil
  }

  /// Starts over, after some items have been forgotten.
  mutating func restart() { (cursors, askedForSharpness, stackCursor) = ([:], [], 0) }

  /// The first thing that is not yet done.
  static func progress(of state: PickerState, demand: Demand) -> (task: String, done: Int, total: Int)? {
    let knowledge: Knowledge = state.knowledge
    let total: Int = state.items.count
    var stages: [(task: String, done: Int, total: Int)] = demand.measures.map { measure in
      switch measure {
      case .facts: ("reading", demand.needsAnnotations ? knowledge.annotations.count : knowledge.facts.count, total)
      case .likeness: ("grouping", knowledge.likenesses.count, total)
      case .sharpness: ("measuring", knowledge.sharpnesses.count, total)
      }
    }
    if demand.ranksStacks {
      stages.append(("ranking", knowledge.sharpnesses.count, state.arrangement.stacks.memberCount))
    }
    return stages.first { $0.done < $0.total }
  }

  private func isUnranked(_ item: Item, _ state: PickerState) -> Bool {
    !askedForSharpness.contains(item) && !state.knowledge.has(.sharpness, of: item)
  }

  private mutating func askForSharpness(_ item: Item) -> (Item, Job.Goal) {
    askedForSharpness.insert(item)
    return (item, .measure(.sharpness))
  }
}
