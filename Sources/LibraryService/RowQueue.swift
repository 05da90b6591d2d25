import Model
import Photos
import Scanning

/// What is to be fetched in the background, and what has been. It hands the work out in pieces, in the given order.
struct RowQueue {
  enum Task {
    case fetch(WantedRows)
    /// Reads again what has been read.
    case refresh(WantedRows)
    /// Takes the `stat` that was put off for rows that came straight from the index.
    case verify([(photo: PhotoID, stamp: UInt64)])
  }

  private(set) var forAll: Sources = []
  /// For each photo, what has been delivered or is on its way.
  private var asked: [Sources] = []
  /// Every photo before this has been asked for `forAll`.
  private var cursor: PhotoID = 0
  private var forSome: (sources: Sources, photos: [PhotoID]) = ([], [])
  private var someCursor: Int = 0
  /// The photos that a refresh has yet to look at.
  private var stale: Range<PhotoID> = 0..<0
  private var refreshesUnderWay: Int = 0
  /// What to call when the refresh is over.
  private var afterRefresh: [@Sendable () -> Void] = []
  private var unverified: [(photo: PhotoID, stamp: UInt64)] = []
  /// How many rows are in `unverified`, or are being verified now.
  private var unverifiedCount: Int = 0
  /// Verifying would compete with the first screen, so it waits to be asked for.
  var mayVerify: Bool = false

  var hasWork: Bool { !forAll.isEmpty || !forSome.photos.isEmpty || !afterRefresh.isEmpty || !unverified.isEmpty }

  /// Small enough that a small folder on a network mount is shared among the threads.
  static func taskSize(for count: Int) -> Int { min(512, max(32, count / 12)) }

  mutating func fetchForAll(_ sources: Sources) {
    forAll = sources
    cursor = 0
    if !sources.contains(.likeness) { forSome = ([], []) }
  }

  mutating func fetch(_ sources: Sources, of photos: [PhotoID]) {
    forSome = (sources, photos)
    someCursor = 0
  }

  mutating func refresh(then done: @escaping @Sendable () -> Void) {
    stale = asked.indices
    afterRefresh.append(done)
  }

  /// `count` is how many photos there are by now.
  mutating func next(count: Int) -> Task? {
    grow(to: count)
    let size = Self.taskSize(for: count)
    var wanted: WantedRows = []
    if !stale.isEmpty || (!afterRefresh.isEmpty && refreshesUnderWay == 0) {
      while wanted.count < size, let photo = stale.popFirst() {
        if !asked[photo].isEmpty { wanted += askedOf([photo]) }
      }
      refreshesUnderWay += 1
      return .refresh(wanted)
    }
    while wanted.count < size, cursor < count, !forAll.isEmpty {
      ask(forAll, of: cursor, adding: &wanted)
      cursor += 1
    }
    while wanted.count < size, someCursor < forSome.photos.count {
      ask(forSome.sources, of: forSome.photos[someCursor], adding: &wanted)
      someCursor += 1
    }
    if !wanted.isEmpty { return .fetch(wanted) }
    guard mayVerify, !unverified.isEmpty else { return nil }
    defer { unverified.removeLast(min(size, unverified.count)) }
    return .verify(Array(unverified[max(0, unverified.count - size)...]))
  }

  func askedOf(_ photos: [PhotoID]) -> WantedRows { photos.map { ($0, asked[$0].withPrerequisites) } }

  mutating func noteDelivery(of rows: [PhotoRow]) {
    for row in rows {
      if row.photo >= asked.count { grow(to: row.photo + 1) }
      asked[row.photo].formUnion(row.sources)
    }
  }

  /// Cancelled rows are handed out again if they are still wanted.
  mutating func noteCancellation(of wanted: WantedRows) {
    for (photo, sources) in wanted { asked[photo].subtract(sources) }
    cursor = 0
    someCursor = 0
  }

  /// Returns whether all had been verified until now.
  mutating func noteUnverified(_ count: Int) -> Bool {
    unverifiedCount += count
    return count > 0 && unverifiedCount == count
  }

  mutating func verifyLater(_ rows: [(photo: PhotoID, stamp: UInt64)]) { unverified += rows }

  /// Returns whether those were the last.
  mutating func noteVerified(_ count: Int) -> Bool {
    unverifiedCount -= count
    return unverifiedCount == 0
  }

  /// Returns what to call, if that was the refresh's last piece.
  mutating func noteRefreshed() -> [@Sendable () -> Void] {
    refreshesUnderWay -= 1
    return refreshesUnderWay == 0 && stale.isEmpty ? exchange(&afterRefresh, with: []) : []
  }

  private mutating func grow(to count: Int) { asked += repeatElement([], count: max(0, count - asked.count)) }

  private mutating func ask(_ sources: Sources, of photo: PhotoID, adding wanted: inout WantedRows) {
    let missing = sources.subtracting(asked[photo])
    guard !missing.isEmpty else { return }
    asked[photo].formUnion(missing)
    wanted.append((photo, missing.withPrerequisites))
  }
}
