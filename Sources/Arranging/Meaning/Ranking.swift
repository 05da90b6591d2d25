import Model
import Photos

/// Each photo's place under a search. It scores again only those whose vectors have changed.
struct Ranking {
  private var target: SearchTarget?
  private var scored: PhotoTable?
  /// The best is the least, and the two that follow come after every score.
  private var keys: [UInt32] = []
  private static let pending: UInt32 = .max - 1
  private static let failed: UInt32 = .max

  /// With no target, all that have a vector rank alike.
  mutating func update(to next: SearchTarget?, from table: PhotoTable) {
    if next != target {
      target = next
      scored = nil
    }
    keys += repeatElement(Self.pending, count: table.count - keys.count)
    let changed: [Range<PhotoID>] =
      target?.seeksPerson == true
      ? table.photos(changedSince: scored, in: [.header, .faces])
      : scored.map { table.vectors.photos(changedSince: $0.vectors) } ?? [0..<table.count]
    for photo in changed.merged(below: table.count).joined() {
      keys[photo] =
        switch table.score(of: photo, for: target) {
        case .pending: Self.pending
        case .failed: Self.failed
        case .known(let score): UInt32((1 - score) * Double(1 << 24))
        }
    }
    scored = table
  }

  func sorted(_ photos: [Int32]) -> [Int32] { photos.sorted(byKey: { [keys] in UInt64(keys[$0]) }) }

  func coverage(of photos: [Int32], in table: PhotoTable) -> Coverage {
    var coverage = Coverage(total: photos.count, done: photos.count)
    for photo in photos where keys[Int(photo)] >= Self.pending {
      if keys[Int(photo)] == Self.failed {
        coverage.failed.append(Int(photo))
        continue
      }
      coverage.done -= 1
      if target?.seeksPerson != true && !table.headers[Int(photo)].isPending { coverage.wanted.append(photo) }
    }
    return coverage
  }
}
