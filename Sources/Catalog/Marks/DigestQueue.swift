import Decoding
import Host
import MarkRules
import Photos
import Storage

/// Hashes the whole of marked files, behind all else, so that a copy can be known once they are gone.
package final class DigestQueue: Sendable {
  private struct Entry {
    let id: Int
    let path: Bytes
    let file: FileIdentity
  }

  private struct State {
    /// Photos that were marked in this run. They come first, and the program waits for them at its end.
    var awaited: ArraySlice<Entry> = []
    var backlog: ArraySlice<Entry> = []
    var queued: Set<Int> = []
    var isWorking: Bool = false
    /// How many of the awaited have been added, and how many are done.
    var total: Int = 0
    var done: Int = 0
  }

  private let state: Guarded<State> = Guarded(State())
  private let thread: ThreadPool = ThreadPool(limit: 1, yieldsToKeys: true)
  private let workers: WorkerService
  private let catalog: SharedCatalog

  /// One step takes this many files, or as many as it takes to reach this many bytes.
  private static let filesInStep: Int = 1024
  private static let bytesInStep: Int = 32 << 20

  package init(workers: WorkerService, catalog: SharedCatalog) {
    self.workers = workers
    self.catalog = catalog
  }

  /// A hash is nil if the file cannot be read, or is no longer the one with that identity.
  func hashNow(_ files: [(path: Bytes, identity: FileIdentity?)], urgency: Urgency) -> [Digest?] {
    var digests = [Digest?](repeating: nil, count: files.count)
    let jobs: [Job] = files.map { Job(.digest, of: .file($0), isHeavy: $1?.size ?? 0 > Job.briefBytes) }
    let batch: JobBatch = workers.run(jobs, urgency: urgency)
    while case let endings = batch.next(), !endings.isEmpty {
      for case (let index, .digest(let digest, let inode, let modified)) in endings
      where inode == files[index].identity?.inode && modified == files[index].identity?.modified {
        digests[index] = digest
      }
    }
    return digests
  }

  /// Of these, it takes those that need a hash.
  package func add(_ records: [PhotoRecord], areAwaited: Bool) {
    let needy: [Entry] = records.compactMap { record in
      guard let id = record.id, let file = record.file, record.needsDigest else { return nil }
      return Entry(id: id, path: record.path, file: file)
    }
    guard !needy.isEmpty else { return }
    let isIdle = state.withLock { state in
      let new: [Entry] = needy.filter { state.queued.insert($0.id).inserted || areAwaited }
      if areAwaited {
        state.awaited += new
        state.total += new.count
      } else {
        state.backlog += new
      }
      return !exchange(&state.isWorking, with: true)
    }
    if isIdle { thread.run { self.work() } }
  }

  /// Returns once all that are awaited have been hashed, or have failed.
  package func finish(progress: (_ done: Int, _ total: Int) -> Void) {
    var reported: Int = -1
    while true {
      let (done, total) = state.wait { $0.done != reported ? ($0.done, $0.total) : nil }
      guard done < total else { return }
      progress(done, total)
      reported = done
    }
  }

  private func work() {
    while let (step, isAwaited) = nextStep() {
      let open: [Entry] =
        (try? catalog.read { database throws(StoreError) in
          var open: [Entry] = []
          for entry in step where try !database.hasDigest(ofRecord: entry.id) { open.append(entry) }
          return open
        }) ?? step
      let hashed = zip(open, hashNow(open.map { ($0.path, $0.file) }, urgency: .ahead)).filter { $1 != nil }
      // If they are not stored, a later run takes them again.
      if !hashed.isEmpty {
        try? catalog.write { database throws(StoreError) in
          for case (let entry, let digest?) in hashed {
            try database.setDigest(digest, ofRecord: entry.id, for: entry.file)
          }
        }
      }
      if isAwaited { state.announce { $0.done += step.count } }
    }
  }

  private func nextStep() -> (entries: [Entry], isAwaited: Bool)? {
    func takeStep(from queue: inout ArraySlice<Entry>) -> [Entry] {
      var step: [Entry] = []
      var bytes: Int = 0
      while step.count < Self.filesInStep, bytes < Self.bytesInStep, let entry = queue.popFirst() {
        step.append(entry)
        bytes += min(entry.file.size, Self.bytesInStep)
      }
      return step
    }
    return state.withLock { state in
      let isAwaited: Bool = !state.awaited.isEmpty
      let step: [Entry] = isAwaited ? takeStep(from: &state.awaited) : takeStep(from: &state.backlog)
      state.isWorking = !step.isEmpty
      return step.isEmpty ? nil : (step, isAwaited)
    }
  }
}
