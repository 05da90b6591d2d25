import Host
import Model
import Photos
import Storage

/// Finds the vectors that were last asked for: first all that are stored, then the rest in order, on every core.
final class PictureIndexer: Sendable {
  private struct State {
    var order: (photos: [PhotoID], table: PhotoTable)?
    var waiting: ArraySlice<PhotoID> = []
    var table: PhotoTable?
    var underWay: Set<PhotoID> = []
    var threads: Int = 0
    /// When the first picture since the last rest was done, and how many have followed.
    var pace: (start: Double, count: Int)?
    var hasFailed: Bool = false
  }

  private let model: OpenModel
  private let post: @Sendable (SearchNews) -> Void
  private let state: Guarded<State> = Guarded(State())
  private let recalling: ThreadPool = ThreadPool(limit: 1, yieldsToKeys: true)
  /// Each waits for one picture. The spare ones keep the cores busy while storage is slow.
  private let waiters: ThreadPool = ThreadPool(limit: waiterCount)
  private static let waiterCount: Int = 2 * Environment.coreCount
  private static let recalledAtOnce: Int = 2048

  init(model: OpenModel, post: @escaping @Sendable (SearchNews) -> Void) {
    self.model = model
    self.post = post
  }

  /// Replaces the last order.
  func find(_ photos: [PhotoID], in table: PhotoTable) {
    state.withLock {
      $0.order = (photos, table)
      $0.waiting = []
      $0.hasFailed = false
    }
    recalling.run { self.recall() }
  }

  private func recall() {
    guard let (photos, table) = state.withLock({ $0.order.take() }) else { return }
    var missing: [PhotoID] = []
    for start in stride(from: 0, to: photos.count, by: Self.recalledAtOnce) {
      guard state.withLock({ $0.order == nil }) else { return }
      let subjects: [SearchSubject] = photos[start...].prefix(Self.recalledAtOnce).map(table.searchSubject)
      let stored: [PictureVector?] = model.stored?.vectors(for: subjects) ?? subjects.map { _ in nil }
      var found: [FoundVector] = []
      for (subject, vector) in zip(subjects, stored) {
        if let cell = subject.header.failure.map(TableCell.failed) ?? vector.map(TableCell.known) {
          found.append(FoundVector(subject, cell))
        } else {
          missing.append(subject.photo)
        }
      }
      if !found.isEmpty { post(.vectors(found, pace: nil)) }
    }
    let more: Int = state.withLock { state in
      guard state.order == nil else { return 0 }
      state.waiting = missing[...]
      state.table = table
      let more: Int = min(missing.count, Self.waiterCount - state.threads)
      state.threads += more
      return more
    }
    for _ in 0..<more { waiters.run { self.work() } }
  }

  private func work() {
    while let subject = next() {
      do throws(StoreError) {
        let vector = try model.vector(of: subject) { post(.notKept(reason: $0)) }
        post(.vectors([FoundVector(subject, vector)], pace: finish(subject.photo)))
      } catch {
        _ = finish(subject.photo)
        let isFirst: Bool = state.withLock { state in
          state.waiting = []
          return !exchange(&state.hasFailed, with: true)
        }
        if isFirst { post(.modelFailed(error.reason)) }
      }
    }
  }

  private func next() -> SearchSubject? {
    state.withLock { state in
      while let photo = state.waiting.popFirst() {
        if state.underWay.insert(photo).inserted { return state.table?.searchSubject(photo) }
      }
      state.threads -= 1
      if state.threads == 0 {
        state.pace = nil
        state.table = nil
      }
      return nil
    }
  }

  /// Returns the pace. The workers end their pictures at about the same time, so it takes two rounds to tell.
  private func finish(_ photo: PhotoID) -> Double? {
    state.withLock { state in
      state.underWay.remove(photo)
      let (start, count) = state.pace.map { ($0.start, $0.count + 1) } ?? (Clock.now, 0)
      state.pace = (start, count)
      return count < Self.waiterCount ? nil : (Clock.now - start) / Double(count)
    }
  }
}
