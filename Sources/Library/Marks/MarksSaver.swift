import Host
import PhotoCollection
import Photos

/// Saves the user's changes. Each photo's go in order, and no photo waits for another.
/// One that fails is kept and tried again, until the program ends.
final class MarksSaver: Sendable {
  private typealias Queued = (change: MarksChange, identity: PhotoIdentity?)

  /// What a change did to one file's record, so that it can be reversed.
  private struct Replacement {
    let fields: [Marks.Field]
    let before: Marks
    let after: Marks
    /// Whether a sidecar could not be read then, so that `before` may lack what it said.
    let wasInDoubt: Bool
  }

  private struct State {
    /// The first of each is under way.
    var queues: [PhotoID: [Queued]] = [:]
    var replacements: [ChangeID: [Replacement]] = [:]
    var saveCount: Int = 0
    var isFinishing: Bool = false
  }

  private let state: Guarded<State> = Guarded(State())
  /// Each stalled photo holds up one of these until its deadline.
  private let threads: ThreadPool = ThreadPool(limit: 32)
  private let store: MarksStore
  private let catalog: SharedCatalog
  private let registry: PhotoRegistry
  private let unsaved: UnsavedWork
  private let post: PostEvent

  init(
    store: MarksStore, catalog: SharedCatalog, registry: PhotoRegistry, unsaved: UnsavedWork, post: @escaping PostEvent
  ) {
    self.store = store
    self.catalog = catalog
    self.registry = registry
    self.unsaved = unsaved
    self.post = post
  }

  var saveCount: Int { state.withLock { $0.saveCount } }

  func save(_ change: MarksChange, seenAs identity: PhotoIdentity?) {
    unsaved.begin()
    let isFirst = state.withLock { state in
      state.queues[change.photo, default: []].append((change, identity))
      return state.queues[change.photo]?.count == 1
    }
    if isFirst { threads.run { self.saveQueue(of: change.photo) } }
  }

  /// What has been failing gets one more try. It may wait for the catalog.
  func finish() {
    if state.withLock({ !$0.queues.isEmpty }) { catalog.forgetFailures() }
    state.announce { $0.isFinishing = true }
  }

  private func saveQueue(of photo: PhotoID) {
    var next = state.withLock { $0.queues[photo]?.first }
    while let (change, identity) = next {
      let isLastTry = state.withLock { $0.isFinishing }
      do {
        try saveNow(change, seenAs: identity)
        catalog.report(nil)
        next = state.withLock { state in
          state.queues[photo]?.removeFirst()
          if state.queues[photo]?.isEmpty == true { state.queues[photo] = nil }
          return state.queues[photo]?.first
        }
        unsaved.end()
      } catch {
        catalog.report(error)
        if isLastTry { return unsaved.end(state.withLock { $0.queues.removeValue(forKey: photo)?.count ?? 0 }) }
        state.wait(until: Clock.now + SharedCatalog.pause + 0.01) { $0.isFinishing }
      }
    }
  }

  /// The catalog comes first, so that a sidecar that cannot be written loses nothing.
  private func saveNow(_ change: MarksChange, seenAs identity: PhotoIdentity?) throws(StoreError) {
    var before = MarksCell.pending
    var replacements: [Replacement] = []
    let request = registry.requests(for: [change.photo], .description)[0]
    let saved = try store.update(request, seenAs: identity) { marks in
      before = marks.cell
      let now = Clock.calendarTime
      replacements = marks.files.indices.map { apply(change.edit, toFile: $0, of: &marks, at: now) }
    }
    // Where a record says nothing again, its sidecar gets what the photo now shows.
    let shown = saved.cell.knownFields.over(.blank)
    let problem = store.writeSidecars(of: saved, values: replacements.map { $0.after.over(shown).keeping($0.fields) })
    state.withLock { state in
      state.replacements[change.id] = replacements
      state.saveCount += 1
      post(
        .saved(
          SavedChange(change, before: before, after: saved.cell, saveCount: state.saveCount), sidecarProblem: problem))
    }
  }

  private func apply(_ edit: MarksChange.Edit, toFile index: Int, of marks: inout MergedMarks, at now: Double)
    -> Replacement
  {
    let file = marks.files[index]
    var fields: [Marks.Field] = []
    var values = Marks()
    var source = JournalEntry.Source.picksel
    switch edit {
    case .set(let new):
      fields = new.fields
      values = new
    case .revert(let id):
      source = .undo
      guard let earlier = state.withLock({ $0.replacements[id]?.dropFirst(index).first }) else { break }
      // A field that something else has changed since is not ours to put back.
      fields = earlier.fields.filter { file.record.values[$0] == earlier.after[$0] }
      values = earlier.wasInDoubt ? earlier.before.over(file.sidecarsSay) : earlier.before
    }
    marks.files[index].set(fields, to: values, by: source, at: now)
    return Replacement(fields: fields, before: file.record.values, after: values, wasInDoubt: file.problem != nil)
  }
}
