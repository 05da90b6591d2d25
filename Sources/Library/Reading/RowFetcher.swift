import Decoding
import Host
import PhotoCollection
import Photos

/// Fetches rows: those that are asked for by name at once, and the rest in the background, in the given order.
final class RowFetcher: Sendable {
  private typealias Wanted = [(photo: PhotoID, sources: Sources)]

  private struct State {
    /// For each photo, what has been delivered or is on its way.
    var asked: [Sources] = []
    var forAll: Sources = []
    /// Every photo before this has been asked for `forAll`.
    var cursor: PhotoID = 0
    var forSome: (sources: Sources, photos: [PhotoID]) = ([], [])
    var someCursor: Int = 0
    /// Those that a refresh has yet to look at.
    var stale: Range<PhotoID> = 0..<0
    var refreshesUnderWay: Int = 0
    var owedRefresh: Int?
    var threads: Int = 0
  }

  private let state: Guarded<State> = Guarded(State())
  private let background: ThreadPool = ThreadPool(limit: threadCount, yieldsToKeys: true)
  /// Each stalled photo holds up one of these until its deadline.
  private let foreground: ThreadPool = ThreadPool(limit: 32)
  private let immediate: ThreadPool = ThreadPool(limit: 32)
  private let source: any PhotoSource
  private let marks: MarksStore
  private let registry: PhotoRegistry
  private let workers: WorkerService
  private let saver: MarksSaver
  private let post: PostEvent

  /// Enough to keep a network mount busy.
  private static let threadCount: Int = 12
  private static let measures: Sources = [.likeness, .sharpness]

  init(
    source: any PhotoSource, marks: MarksStore, registry: PhotoRegistry, workers: WorkerService, saver: MarksSaver,
    post: @escaping PostEvent
  ) {
    self.source = source
    self.marks = marks
    self.registry = registry
    self.workers = workers
    self.saver = saver
    self.post = post
  }

  func fetchForAll(_ sources: Sources) {
    let dropsMeasure = state.withLock { state in
      let dropped = state.forAll.subtracting(sources)
      state.forAll = sources
      state.cursor = 0
      if !sources.contains(.likeness) { state.forSome = ([], []) }
      return !dropped.isDisjoint(with: Self.measures)
    }
    if dropsMeasure { workers.cancelBackground() }
    resume()
  }

  func fetch(_ sources: Sources, of photos: [PhotoID], urgency: Urgency) {
    guard urgency != .background else {
      state.withLock { state in
        state.forSome = (sources.withPrerequisites, photos)
        state.someCursor = 0
      }
      return resume()
    }
    // Even if they are on their way in the background, where thousands may be ahead of them.
    let size = Self.taskSize(for: photos.count)
    for start in stride(from: 0, to: photos.count, by: size) {
      let wanted: Wanted = photos[start...].prefix(size).map { ($0, sources.withPrerequisites) }
      (urgency == .immediate ? immediate : foreground).run { self.read(wanted, urgency: urgency) }
    }
  }

  func refresh(_ number: Int) {
    state.withLock { state in
      state.stale = state.asked.indices
      state.owedRefresh = number
    }
    resume()
  }

  /// Sets another thread to work, since there may be more to do.
  func resume() {
    let hasRoom = state.withLock { state in
      let hasWork = !state.forAll.isEmpty || !state.forSome.photos.isEmpty || state.owedRefresh != nil
      guard hasWork, state.threads < Self.threadCount else { return false }
      state.threads += 1
      return true
    }
    if hasRoom { background.run { self.work() } }
  }

  /// Small enough that a small folder on a network mount is shared among the threads.
  private static func taskSize(for count: Int) -> Int { min(256, max(32, count / threadCount)) }

  private func work() {
    while let (wanted, isRefresh, hasMore) = nextTask() {
      if hasMore { resume() }
      read(wanted, urgency: isRefresh ? .caption : .background)
      guard isRefresh else { continue }
      let finished: Int? = state.withLock { state in
        state.refreshesUnderWay -= 1
        return state.refreshesUnderWay == 0 && state.stale.isEmpty ? state.owedRefresh.take() : nil
      }
      if let finished { post(.refreshed(finished)) }
    }
  }

  /// Nil ends this thread's turn.
  private func nextTask() -> (wanted: Wanted, isRefresh: Bool, hasMore: Bool)? {
    state.withLock { state in
      // Counted under the lock, so that a photo listed from now on is followed by a `resume` that finds room.
      let count = registry.count
      state.asked += repeatElement([], count: count - state.asked.count)
      let size = Self.taskSize(for: count)
      var wanted: Wanted = []
      if !state.stale.isEmpty || (state.owedRefresh != nil && state.refreshesUnderWay == 0) {
        while wanted.count < size, let photo = state.stale.popFirst() {
          if !state.asked[photo].isEmpty { wanted.append((photo, state.asked[photo].withPrerequisites)) }
        }
        state.refreshesUnderWay += 1
        return (wanted, true, !state.stale.isEmpty)
      }
      func want(_ sources: Sources, of photo: PhotoID) {
        let missing = sources.subtracting(state.asked[photo])
        guard !missing.isEmpty else { return }
        state.asked[photo].formUnion(missing)
        wanted.append((photo, missing.withPrerequisites))
      }
      while wanted.count < size, state.cursor < count, !state.forAll.isEmpty {
        want(state.forAll, of: state.cursor)
        state.cursor += 1
      }
      while wanted.count < size, state.someCursor < state.forSome.photos.count {
        want(state.forSome.sources, of: state.forSome.photos[state.someCursor])
        state.someCursor += 1
      }
      guard wanted.isEmpty else { return (wanted, false, wanted.count == size) }
      state.threads -= 1
      return nil
    }
  }

  private func read(_ wanted: Wanted, urgency: Urgency) {
    let saveCount = saver.saveCount
    var delivered = [Sources](repeating: [], count: wanted.count)
    source.inspect(registry.requests(for: wanted), urgency: urgency) { inspections in
      let rows = rows(from: inspections, urgency: urgency)
      for (inspection, row) in zip(inspections, rows) { delivered[inspection.index].formUnion(row.sources) }
      let count = registry.count
      state.withLock { state in
        state.asked += repeatElement([], count: max(0, count - state.asked.count))
        for row in rows { state.asked[row.photo].formUnion(row.sources) }
      }
      post(.rows(rows, saveCount: saveCount))
    }
    let cancelled = zip(wanted, delivered).filter { !$0.sources.isSubset(of: $1) }
    guard !cancelled.isEmpty else { return }
    state.withLock { state in
      for (want, got) in cancelled { state.asked[want.photo].subtract(want.sources.subtracting(got)) }
      state.cursor = 0
      state.someCursor = 0
    }
  }

  private func rows(from inspections: [Inspection], urgency: Urgency) -> [PhotoRow] {
    func wantsMarks(_ inspection: Inspection) -> Bool {
      inspection.isFirstDelivery && inspection.request.sources.contains(.marks)
    }
    let marked = inspections.allSatisfy(wantsMarks) ? inspections : inspections.filter(wantsMarks)
    // Reading marks may take more jobs, and those must not be cancelled.
    var cells = marks.read(marked, urgency: min(urgency, .ahead)).makeIterator()
    return inspections.map { inspection in
      var row = PhotoRow(blank: inspection.request.photo)
      if inspection.isFirstDelivery {
        row.file = inspection.file.facts
        row.header = inspection.file.header
      }
      if wantsMarks(inspection), let cell = cells.next() { row.marks = cell }
      row.likeness = inspection.likeness
      row.sharpness = inspection.sharpness
      return row
    }
  }
}
