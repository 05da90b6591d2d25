/// A perceptual hash: pictures that look alike differ in few bits.
package struct Likeness: Hashable, Sendable {
  package var bits: UInt64

  package init(bits: UInt64) { self.bits = bits }

  package func distance(to other: Likeness) -> Int { (bits ^ other.bits).nonzeroBitCount }
}

/// Bursts: groups of frames that are close in time and look alike, or near-duplicates without dates.
package struct Stacks: Sendable {
  /// Each has at least two members, in the given order.
  package private(set) var groups: [[Item]] = []
  private var groupOfItem: [Item: Int] = [:]

  private static let longestPause: Int = 3
  private static let burstDistance: Int = 16
  private static let duplicateDistance: Int = 10
  /// How many earlier frames each one is compared with, which keeps the work linear.
  private static let lookBack: Int = 6

  private struct Frame {
    let item: Item
    let likeness: Likeness
    let seconds: Int?
    let camera: String?
  }

  package init() {}

  package init(from knowledge: Knowledge) {
    let frames: [Frame] = knowledge.likenesses.compactMap { item, likeness in
      guard let likeness, let facts = knowledge.facts[item] else { return nil }
      return Frame(item: item, likeness: likeness, seconds: facts.taken?.seconds, camera: facts.camera)
    }.sorted { ($0.seconds ?? 0, $0.item) < ($1.seconds ?? 0, $1.item) }
    var sets: DisjointSets = DisjointSets(count: frames.count)
    func link(_ run: [Int], where belongTogether: (Frame, Frame) -> Bool) {
      for (place, later) in run.enumerated() {
        for earlier in run[max(0, place - Self.lookBack)..<place] where belongTogether(frames[earlier], frames[later]) {
          sets.join(earlier, later)
        }
      }
    }
    link(frames.indices.filter { frames[$0].seconds != nil }) {
      ($1.seconds ?? 0) - ($0.seconds ?? 0) <= Self.longestPause && $0.camera == $1.camera
        && $0.likeness.distance(to: $1.likeness) <= Self.burstDistance
    }
    let undated: [Int] = frames.indices.filter { frames[$0].seconds == nil }
    link(undated) { $0.likeness.distance(to: $1.likeness) <= Self.duplicateDistance }
    // Duplicates far apart in the list become neighbours when sorted by some rotation of their hash.
    for turn in stride(from: 0, to: 64, by: 8) {
      let keys: [UInt64] = frames.map { $0.likeness.bits << turn | $0.likeness.bits >> (64 - turn) }
      link(undated.sorted { keys[$0] < keys[$1] }) {
        $0.likeness.distance(to: $1.likeness) <= Self.duplicateDistance - 4
      }
    }
    groups = Dictionary(grouping: frames.indices) { sets.root(of: $0) }.values.filter { $0.count > 1 }
      .map { $0.map { frames[$0].item }.sorted() }.sorted { $0[0] < $1[0] }
    for (index, group) in groups.enumerated() {
      for item in group { groupOfItem[item] = index }
    }
  }

  package var memberCount: Int { groupOfItem.count }

  package func index(of item: Item) -> Int? { groupOfItem[item] }
  package func members(with item: Item) -> [Item]? { groupOfItem[item].map { groups[$0] } }

  /// The sharpest of those measured, else the first. A rejected frame gives way to any other.
  package static func cover(of members: [Item], _ knowledge: Knowledge) -> Item? {
    let kept: [Item] = members.filter { !knowledge.annotation(of: $0).isRejected }
    return (kept.isEmpty ? members : kept).max { knowledge.sharpness(of: $0) ?? -1 < knowledge.sharpness(of: $1) ?? -1 }
  }
}

private struct DisjointSets {
  private var parents: [Int]

  init(count: Int) { parents = Array(0..<count) }

  mutating func root(of member: Int) -> Int {
    var current: Int = member
    while parents[current] != current {
      parents[current] = parents[parents[current]]
      current = parents[current]
    }
    return current
  }

  mutating func join(_ first: Int, _ second: Int) {
    let kept: Int = root(of: first)
    parents[root(of: second)] = kept
  }
}
