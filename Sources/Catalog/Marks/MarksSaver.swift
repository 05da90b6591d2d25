import Checking
import Host
import LibraryAPI
import MarkRules
import Model
import Photos
import Scanning
import Storage

/// Saves the user's changes. Each photo's go in order, and no photo waits for any but those marked with it.
/// One that fails is kept and tried again, until the program ends.
package final class MarksSaver: Sendable {
  /// `half` is set if only that file of a pair is to be marked.
  typealias Queued = (change: MarksChange, identity: PhotoIdentity?, half: Bytes?)

  private struct State {
    /// The first of each is under way.
    var queues: [PhotoID: [Queued]] = [:]
    var replacements: [ChangeID: [AppliedEdit]] = [:]
    var saveCount: Int = 0
    var isFinishing: Bool = false
    var failure: String?
    var givenUp: Set<PhotoID> = []
  }

  private let state: Guarded<State> = Guarded(State())
  /// Each stalled photo holds up one of these until its deadline.
  private let threads: ThreadPool = ThreadPool(limit: 32)
  /// Saves changes of thousands, which would otherwise take every thread from the keys that follow.
  private let bulkThreads: ThreadPool = ThreadPool(limit: 4, yieldsToKeys: true)
  private let store: MarksStore
  private let catalog: SharedCatalog
  private let registry: PhotoRegistry
  private let unsaved: UnsavedWork
  private let post: PostEvent

  private static let batchSize: Int = 1000

  package init(
    store: MarksStore, catalog: SharedCatalog, registry: PhotoRegistry, unsaved: UnsavedWork, post: @escaping PostEvent
  ) {
    self.store = store
    self.catalog = catalog
    self.registry = registry
    self.unsaved = unsaved
    self.post = post
  }

  package var saveCount: Int { state.withLock { $0.saveCount } }

  /// Whether the screen shows marks of this photo that are not on disk.
  package func hasUnsavedChanges(_ photo: PhotoID) -> Bool {
    state.withLock { $0.queues[photo] != nil || $0.givenUp.contains(photo) }
  }

  /// Returns true once every change is on disk, or false as soon as one has failed.
  package func waitUntilSaved() -> Bool { state.wait { $0.failure != nil ? false : $0.queues.isEmpty ? true : nil } }

  /// Why the last try to save failed.
  package var failure: String? { state.withLock { $0.failure } }

  /// Each change is for another photo. Those that have no earlier change to wait for are saved together.
  package func save(_ all: [MarksChange], of checked: CheckedPhotos) {
    let allowed = Set(checked.photos)
    let changes: [Queued] = all.filter { allowed.contains($0.photo) }.map {
      ($0, checked.seenIdentity(of: $0.photo), checked.markedHalf(of: $0.photo))
    }
    unsaved.begin(changes.count)
    let ready: [Queued] = state.withLock { state in
      changes.filter { queued in
        state.queues[queued.change.photo, default: []].append(queued)
        return state.queues[queued.change.photo]?.count == 1
      }
    }
    let batches: [[Queued]] = ready.batches(of: Self.batchSize)
    for batch in batches {
      (batches.count > 1 ? bulkThreads : threads).run { self.saveQueues(from: batch) }
    }
  }

  /// What has been failing gets one more try. It may wait for the catalog.
  package func finish() {
    if state.withLock({ !$0.queues.isEmpty }) { catalog.forgetFailures() }
    state.announce { $0.isFinishing = true }
  }

  private func saveQueues(from first: [Queued]) {
    var next: [Queued] = first
    while !next.isEmpty {
      let isLastTry = state.withLock { $0.isFinishing }
      let photos: [PhotoID] = next.map(\.change.photo)
      do {
        try saveNow(next)
        catalog.report(nil)
        next = state.announce { state in
          state.failure = nil
          return photos.compactMap { photo in
            state.queues[photo]?.removeFirst()
            if state.queues[photo]?.isEmpty == true { state.queues[photo] = nil }
            return state.queues[photo]?.first
          }
        }
        unsaved.end(photos.count)
      } catch {
        catalog.report(error)
        state.announce { $0.failure = error.reason }
        guard !isLastTry else {
          state.withLock { $0.givenUp.formUnion(photos) }
          return unsaved.end(
            state.withLock { state in photos.compactMap { state.queues.removeValue(forKey: $0) }.joined().count })
        }
        state.wait(until: Clock.now + SharedCatalog.pause + 0.01) { $0.isFinishing }
      }
    }
  }

  /// The catalog comes first, so that a sidecar that cannot be written loses nothing.
  private func saveNow(_ queued: [Queued]) throws(StoreError) {
    let changes = Dictionary(uniqueKeysWithValues: queued.map { ($0.change.photo, $0.change) })
    let evidence = DiskEvidence(store: store, urgency: .immediate)
    let openFolder: Bytes = registry.commonFolder
    let seen = Dictionary(
      uniqueKeysWithValues: queued.compactMap { change, identity, _ in identity.map { (change.photo, $0) } })
    var outcomes: [PhotoID: (before: MarksCell, replacements: [AppliedEdit])] = [:]
    let requests: [PhotoRequest] = zip(registry.requests(for: queued.map(\.change.photo), .description), queued).map {
      whole, one in
      one.half.map { PhotoRequest(photo: whole.photo, id: $0, sources: .description) } ?? whole
    }
    let saved = try store.update(requests, seenAs: seen) { marks in
      guard let change = changes[marks.request.photo] else { return }
      evidence.noteMarking(of: &marks, in: openFolder)
      let before: MergedMarks = marks
      let now = Clock.calendarTime
      var reverted: [AppliedEdit] = []
      if case .revert(let id) = change.edit { reverted = state.withLock { $0.replacements[id] } ?? [] }
      let applied: [AppliedEdit] = marks.files.indices.map {
        marks.files[$0].apply(
          change.edit, of: before, reverting: reverted.dropFirst($0).first, isFromCopy: change.isFromCopy, at: now)
      }
      outcomes[marks.request.photo] = (before.cell, applied)
    }
    store.digests.add(saved.flatMap { $0.files.map(\.record) }, areAwaited: true)
    let problems: [String?] = store.writeSidecars(
      of: saved.map { marks in
        // Where a record says nothing again, its sidecar gets what the photo now shows.
        let shown: Marks = marks.shown.over(.blank)
        return (
          marks, outcomes[marks.request.photo]?.replacements.map { $0.after.over(shown).keeping($0.fields) } ?? []
        )
      })
    state.withLock { state in
      for (index, marks) in saved.enumerated() {
        guard let (before, replacements) = outcomes[marks.request.photo] else { continue }
        state.replacements[queued[index].change.id] = replacements
        state.saveCount += 1
        var news = SavedChange(queued[index].change, before: before, after: marks.cell, saveCount: state.saveCount)
        news.isInCatalogAlone =
          store.mode == .existing && marks.files[0].file.identity != nil && marks.files.allSatisfy(\.sidecars.isEmpty)
          && marks.stored.over(.blank) != .blank
        post(.saved(news, sidecarProblem: problems[index]))
      }
    }
  }

}
