import Decoding
import Host
import MarkRules
import Photos
import Storage

/// Hashes the whole of marked files, one at a time and behind all else, so that a copy can be known once they are gone.
package final class DigestQueue: Sendable {
  private struct State {
    /// Photos that were marked in this run. They come first, and the program waits a while for them at its end.
    var recent: ArraySlice<PhotoRecord> = []
    var backlog: ArraySlice<PhotoRecord> = []
    var queued: Set<Int?> = []
    var isWorking: Bool = false
    var isOnRecent: Bool = false
    var patience: Double = 0
  }

  private let state: Guarded<State> = Guarded(State())
  private let thread: ThreadPool = ThreadPool(limit: 1, yieldsToKeys: true)
  private let workers: WorkerService
  private let catalog: SharedCatalog

  package init(workers: WorkerService, catalog: SharedCatalog) {
    self.workers = workers
    self.catalog = catalog
  }

  /// Returns nil if the file cannot be read, or is no longer this one.
  func hashNow(_ path: Bytes, _ identity: FileIdentity, urgency: Urgency, isHeavy: Bool = false) -> Digest? {
    let endings = workers.run([Job(.digest, of: .file(path), isHeavy: isHeavy)], urgency: urgency).next()
    guard case .digest(let digest, identity.inode, identity.modified) = endings.first?.outcome else { return nil }
    return digest
  }

  /// Of these, those that need one: marks that came from a sidecar travel with that.
  /// `finish` waits for them for up to `patience` seconds.
  package func add(_ records: [PhotoRecord], patience: Double) {
    let needy = records.filter {
      $0.id != nil && $0.file != nil && $0.fingerprint != 0 && $0.digest?.file == nil
        && ($0.lineage != nil || $0.edited != nil)
    }
    guard !needy.isEmpty else { return }
    let isIdle = state.withLock { state in
      for record in needy where state.queued.insert(record.id).inserted || patience > 0 {
        if patience > 0 { state.recent.append(record) } else { state.backlog.append(record) }
      }
      state.patience = max(state.patience, patience)
      return !exchange(&state.isWorking, with: true)
    }
    if isIdle { thread.run { self.work() } }
  }

  package func finish() {
    let deadline = Clock.now + state.withLock { $0.patience }
    state.wait(until: deadline) { $0.recent.isEmpty && !$0.isOnRecent }
  }

  private func work() {
    while let record = next() {
      guard let file = record.file,
        (try? catalog.read { database throws(StoreError) in try database.record(withID: record.id) })??.digest?.file
          == nil,
        let digest = hashNow(record.path, file, urgency: .ahead, isHeavy: true)
      else { continue }
      // If it is not stored, the next run takes it again.
      try? catalog.write { database throws(StoreError) in try database.setDigest(digest, of: record) }
    }
  }

  private func next() -> PhotoRecord? {
    state.announce { state in
      state.isOnRecent = !state.recent.isEmpty
      let record = state.recent.popFirst() ?? state.backlog.popFirst()
      state.isWorking = record != nil
      return record
    }
  }
}
