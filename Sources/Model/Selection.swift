import Photos
import Wire

/// The selected photos, and the order in which they were picked. A copy is a cheap snapshot.
package struct Selection: Sendable {
  /// When each photo was picked, or 0.
  private var ranks: PagedArray<Int> = PagedArray(unwritten: 0)
  private var lastRank: Int
  package private(set) var count: Int = 0
  /// Rises with every change.
  package private(set) var revision: Int = 0

  /// Photos, each with its place in the order of picking, or 0 if it is not selected.
  package typealias Ranks = [(photo: PhotoID, rank: Int)]

  /// The first `reserved` places in the order are kept for preselected photos, which may still be to arrive.
  package init(reserving reserved: Int = 0) { lastRank = reserved }

  package var isEmpty: Bool { count == 0 }

  /// In the order picked.
  package var photos: [PhotoID] {
    let ranked: Ranks = photos(changedSince: nil).joined().compactMap { contains($0) ? ($0, ranks[$0]) : nil }
    return ranked.sorted { $0.rank < $1.rank }.map(\.photo)
  }

  package func contains(_ photo: PhotoID) -> Bool { ranks[photo] != 0 }

  /// Returns the way back.
  @discardableResult
  package mutating func change(adding added: [PhotoID] = [], removing removed: [PhotoID] = []) -> Ranks {
    var steps: Ranks = removed.filter(contains).map { ($0, 0) }
    for photo in added where !contains(photo) {
      lastRank += 1
      steps.append((photo, lastRank))
    }
    return restore(steps)
  }

  /// Each preselected ID's place in the order of picking. A repeated one keeps its first.
  package static func ranks(ofPreselected ids: [Bytes]) -> [Bytes: Int] {
    Dictionary(zip(ids, 1...)) { first, _ in first }
  }

  /// The error for a preselection that is over the limit, or nil.
  package func preselectionError(limit: Int?) -> String? {
    guard let limit, count > limit else { return nil }
    return "\(count) photos are preselected, but --limit is \(limit)"
  }

  /// Of two ranks for one photo, such as from both files of a pair, the first holds.
  package mutating func preselect(_ ranks: Ranks) {
    for step in ranks where !contains(step.photo) { restore([step]) }
  }

  /// Gives photos these ranks, and returns the way back.
  @discardableResult
  package mutating func restore(_ steps: Ranks) -> Ranks {
    var reversal: Ranks = []
    for (photo, rank) in steps {
      reversal.append((photo, ranks[photo]))
      if contains(photo) { count -= 1 }
      if rank != 0 { count += 1 }
      ranks[photo] = rank
    }
    if !steps.isEmpty { revision += 1 }
    return reversal.reversed()
  }

  package func photos(changedSince earlier: Selection?) -> [Range<PhotoID>] {
    ranks.photos(changedSince: earlier?.ranks)
  }
}

extension Selection: Codable {
  package init(from decoder: any Decoder) throws {
    self.init()
    let photos = try [PhotoID](from: decoder)
    guard photos.allSatisfy((0..<1 << 30).contains) else { throw Malformed() }
    change(adding: photos)
  }

  package func encode(to encoder: any Encoder) throws { try photos.encode(to: encoder) }
}
