import Catalog
import Decoding
import Host
import LibraryAPI
import Model
import Photos
import Scanning

/// Fetches rows: those that are asked for by name at once, and the rest in the background, in the given order.
final class RowFetcher: Sendable {
  private struct State {
    var queue: RowQueue = RowQueue()
    var threads: Int = 0
    /// How many of the threads use no core, since they wait for workers.
    var waiting: Int = 0
    /// Counts the times that files may have been changed. A row that was read before the last of those is out of date.
    var changeCount: Int = 0

    /// More threads than cores would only take turns, and delay the keys.
    func hasRoom(onSlowStorage isSlow: Bool) -> Bool { threads < mostThreads && (isSlow || threads - waiting < cores) }
  }

  private let state: Guarded<State> = Guarded(State())
  private let background: ThreadPool = ThreadPool(limit: mostThreads, yieldsToKeys: true)
  /// Each stalled photo holds up one of these until its deadline.
  private let foreground: ThreadPool = ThreadPool(limit: 32)
  private let immediate: ThreadPool = ThreadPool(limit: 32)
  private let source: any PhotoSource
  private let marks: MarksStore
  private let registry: PhotoRegistry
  private let workers: WorkerService
  private let saver: MarksSaver
  private let verifiesLater: Bool
  private let waitForRoom: @Sendable () -> Void
  private let post: PostEvent

  /// Enough to keep a network mount busy.
  private static let mostThreads: Int = 12
  private static let cores: Int = Environment.coreCount

  /// If it `verifiesLater`, background rows may come straight from the index, with their `stat` taken afterwards.
  init(
    source: any PhotoSource, marks: MarksStore, registry: PhotoRegistry, workers: WorkerService, saver: MarksSaver,
    verifiesLater: Bool, waitForRoom: @escaping @Sendable () -> Void, post: @escaping PostEvent
  ) {
    self.source = source
    self.marks = marks
    self.registry = registry
    self.workers = workers
    self.saver = saver
    self.verifiesLater = verifiesLater
    self.waitForRoom = waitForRoom
    self.post = post
  }

  func fetchForAll(_ sources: Sources) {
    let dropped = state.withLock { state in
      defer { state.queue.fetchForAll(sources) }
      return state.queue.forAll.subtracting(sources)
    }
    if !dropped.measures.isEmpty { workers.cancelBackground() }
    resume()
  }

  func fetch(_ sources: Sources, of photos: [PhotoID], urgency: Urgency) {
    guard urgency != .background else {
      state.withLock { $0.queue.fetch(sources.withPrerequisites, of: photos) }
      return resume()
    }
    // Even if they are on their way in the background, where thousands may be ahead of them.
    let size = RowQueue.taskSize(for: photos.count)
    for start in stride(from: 0, to: photos.count, by: size) {
      let wanted: WantedRows = photos[start...].prefix(size).map { ($0, sources.withPrerequisites) }
      (urgency == .immediate ? immediate : foreground).run {
        self.inspect(wanted, urgency: urgency, areOnScreen: true, collect: { _ in }, beforeWaiting: {})
      }
    }
  }

  /// `done` is called once everything that had been fetched has been looked at again.
  func refresh(then done: @escaping @Sendable () -> Void) {
    noteChangeOfFiles()
    state.withLock { $0.queue.refresh(then: done) }
    resume()
  }

  /// Rows that are on their way will be read again, or they might arrive after newer ones and take their place.
  func noteChangeOfFiles() { state.withLock { $0.changeCount += 1 } }

  /// Reads the photos' descriptions, delivers them, and returns them too.
  @discardableResult
  func reread(_ photos: [PhotoID]) -> [PhotoRow] {
    let batches: [[PhotoID]] = photos.batches(of: 2048)
    let done: Guarded<[Int: [PhotoRow]]> = Guarded([:])
    @Sendable func readBatch(_ index: Int) {
      var rows: [PhotoRow] = []
      read(batches[index].map { ($0, .description) }, urgency: .caption, verifies: true) { rows += $0 }
      done.announce { $0[index] = rows }
    }
    // The caller takes every other batch, so a small choice waits for no thread.
    for index in stride(from: 1, to: batches.count, by: 2) { foreground.run { readBatch(index) } }
    for index in stride(from: 0, to: batches.count, by: 2) { readBatch(index) }
    return done.wait { done in done.count < batches.count ? nil : batches.indices.flatMap { done[$0] ?? [] } }
  }

  func verify() {
    state.withLock { $0.queue.mayVerify = true }
    resume()
  }

  /// Sets another thread to work, since there may be more to do.
  func resume() {
    let hasRoom = state.withLock { state in
      guard state.queue.hasWork, state.hasRoom(onSlowStorage: source.isSlow) else { return false }
      state.threads += 1
      return true
    }
    if hasRoom { background.run { self.work() } }
  }

  private func work() {
    while let task = nextTask() {
      resume()
      switch task {
      case .fetch(let wanted): read(wanted, urgency: .background, verifies: !verifiesLater)
      case .refresh(let wanted):
        read(wanted, urgency: .caption, verifies: true)
        for done in state.withLock({ $0.queue.noteRefreshed() }) { done() }
      case .verify(let recalled):
        let changed = source.changed(among: recalled, in: registry.list)
        read(state.withLock { $0.queue.askedOf(changed) }, urgency: .caption, verifies: true)
        state.withLock { if $0.queue.noteVerified(recalled.count) { post(.verifying(false)) } }
      }
    }
  }

  /// Nil ends this thread's turn.
  private func nextTask() -> RowQueue.Task? {
    state.withLock { state in
      // Counted under the lock, so that a photo listed from now on is followed by a `resume` that finds room.
      let isSpare = !source.isSlow && state.threads - state.waiting > Self.cores
      let task = isSpare ? nil : state.queue.next(count: registry.count)
      if task == nil { state.threads -= 1 }
      return task
    }
  }

  private func read(_ wanted: WantedRows, urgency: Urgency, verifies: Bool, collect: ([PhotoRow]) -> Void = { _ in }) {
    guard !wanted.isEmpty else { return }
    let saveCount = saver.saveCount
    let summary = wanted.contains { $0.sources.contains(.marks) } ? marks.summary(forLookingUp: wanted.count) : nil
    var isWaiting = false
    let changeCount: Int = state.withLock { $0.changeCount }
    let recalled = source.recall(wanted, in: registry.list, catalog: summary, verifies: verifies)
    // The flag goes up before the rows that it is about, and they are on their way before any is verified.
    state.withLock { if $0.queue.noteUnverified(recalled.unverified.count) { post(.verifying(true)) } }
    if deliver(recalled.rows, saveCount: saveCount, unlessChangedSince: changeCount) {
      collect(recalled.rows)
    } else {
      let stale = Set(recalled.rows.map(\.photo))
      read(wanted.filter { stale.contains($0.photo) }, urgency: urgency, verifies: true, collect: collect)
    }
    state.withLock { $0.queue.verifyLater(recalled.unverified) }
    inspect(recalled.rest, urgency: urgency, areOnScreen: false, collect: collect) {
      guard !exchange(&isWaiting, with: true) else { return }
      state.withLock { $0.waiting += 1 }
      resume()
    }
    if isWaiting { state.withLock { $0.waiting -= 1 } }
  }

  private func inspect(
    _ wanted: WantedRows, urgency: Urgency, areOnScreen: Bool, collect: ([PhotoRow]) -> Void, beforeWaiting: () -> Void
  ) {
    guard !wanted.isEmpty else { return }
    let saveCount = saver.saveCount
    let changeCount: Int = state.withLock { $0.changeCount }
    var owed = wanted
    var isOutOfDate: Bool = false
    var requests = registry.requests(for: wanted)
    for index in requests.indices { requests[index].wantsNeighbours = requests[index].sources.contains(.header) }
    source.inspect(requests, urgency: urgency, beforeWaiting: beforeWaiting) { inspections in
      let rows = rows(from: inspections, urgency: urgency, areOnScreen: areOnScreen)
      guard deliver(rows, saveCount: saveCount, unlessChangedSince: changeCount) else {
        isOutOfDate = true
        return
      }
      for (inspection, row) in zip(inspections, rows) { owed[inspection.index].sources.subtract(row.sources) }
      collect(rows)
    }
    owed.removeAll(where: \.sources.isEmpty)
    guard !isOutOfDate else {
      return inspect(owed, urgency: urgency, areOnScreen: areOnScreen, collect: collect, beforeWaiting: beforeWaiting)
    }
    if !owed.isEmpty { state.withLock { $0.queue.noteCancellation(of: owed) } }
  }

  /// Returns false, with nothing delivered, if the rows are out of date.
  private func deliver(_ rows: [PhotoRow], saveCount: Int, unlessChangedSince changeCount: Int) -> Bool {
    guard !rows.isEmpty else { return true }
    waitForRoom()
    return state.withLock { state in
      guard state.changeCount == changeCount else { return false }
      state.queue.noteDelivery(of: rows)
      post(.rows(rows, saveCount: saveCount))
      return true
    }
  }

  private func rows(from inspections: [Inspection], urgency: Urgency, areOnScreen: Bool) -> [PhotoRow] {
    func wantsMarks(_ inspection: Inspection) -> Bool {
      inspection.isFirstDelivery && inspection.request.sources.contains(.marks)
    }
    let marked = inspections.allSatisfy(wantsMarks) ? inspections : inspections.filter(wantsMarks)
    // Reading marks and neighbours may take more jobs, and those must not be cancelled.
    var cells = marks.read(marked, urgency: min(urgency, .ahead), areOnScreen: areOnScreen).makeIterator()
    let headers = source.amendedHeaders(of: inspections, urgency: min(urgency, .ahead))
    return zip(inspections, headers).map { inspection, header in
      var row = PhotoRow(blank: inspection.request.photo)
      if inspection.isFirstDelivery {
        row.file = inspection.file.facts
        if let raw = inspection.partner {
          row.raw = raw.facts.map {
            PhotoIdentity(canonicalPath: raw.catalogPath, file: $0.identity, header: raw.header)
          }
        }
        // The index may offer a header that was not asked for, and then nothing has amended it.
        if inspection.request.wantsNeighbours || header.known == nil { row.header = header }
      }
      if wantsMarks(inspection), let cell = cells.next() { row.marks = cell }
      row.likeness = inspection.likeness
      row.sharpness = inspection.sharpness
      row.contents = inspection.contents
      return row
    }
  }
}
