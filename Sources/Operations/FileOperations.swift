import Catalog
import Checking
import Decoding
import Host
import LibraryAPI
import Model
import Photos
import Scanning
import Storage

/// Copies, moves, exports and trashes, undoes that, and mends what was cut short. Every call blocks. One instance of the
/// program is at this at a time, so a group that is recorded as begun belongs to one that has died.
package final class FileOperations: Sendable {
  package let store: MarksStore
  let registry: PhotoRegistry
  let workers: WorkerService
  /// Nil if no sidecar may be written.
  let sidecarNames: SidecarNames?
  private let isStopped: Guarded<Bool> = Guarded(false)
  private let post: PostEvent

  private static let groupsInBatch: Int = 64

  package init(
    store: MarksStore, registry: PhotoRegistry, workers: WorkerService, options: LibrarySettings,
    post: @escaping PostEvent
  ) {
    self.store = store
    self.registry = registry
    self.workers = workers
    self.post = post
    sidecarNames = options.sidecars == .never ? nil : options.sidecarNames
  }

  /// It returns at once. What has been copied by then is still put in place.
  package func setStopped(_ isOn: Bool) { isStopped.withLock { $0 = isOn } }

  /// The check reads the disk only once the lock is held, so a run that has had to wait sees what happened meanwhile.
  /// Like `undo`, it returns nil if it is stopped before its turn.
  package func perform(_ operation: FileOperation, checkedBy check: ChoiceCheck) -> OperationReport? {
    change(by: operation.kind) { () throws(TransferError) in
      try OperationRun(operation, check: check, parts: self).run()
    }
  }

  /// Runs `work` under the lock, once what was cut short has been mended.
  func change(by kind: FileOperation.Kind, _ work: () throws(TransferError) -> OperationReport) -> OperationReport? {
    whileAlone {
      var report = OperationReport(kind)
      report.notices = mend()
      do throws(TransferError) {
        let done: OperationReport = try work()
        report.add(done)
        report.id = done.id
      } catch {
        report.problems = [error.reason]
      }
      return report
    }
  }

  /// With no ID, it undoes the last operation that has not been undone. If it `skips`, that is only taken off the
  /// record. `originals` are as for `Reversal`.
  package func undo(_ id: Int?, skips: Bool, originals: Set<Bytes>? = nil) -> OperationReport? {
    whileAlone {
      var report = OperationReport(nil, isUndoing: true)
      do throws(StoreError) {
        let entries: [UndoEntry]? = try store.catalog.read { database throws(StoreError) in
          guard let id else { return try database.undoEntry(withID: nil).map { [$0] } ?? [] }
          return try database.undoEntries("WHERE id = ?", [id])
        }
        guard let entry = entries?.first else { return report }
        // What was cut short of this one is for the undoing itself to put back, and to report.
        report.notices = mend(leaving: skips ? nil : entry.id)
        report.id = entry.id
        report.started = entry.started
        switch entry.subject {
        case .files(let kind):
          report.kind = kind
          report.folder = entry.target
          if !skips { try undo(StoredOperation(entry, of: kind), originals: originals, into: &report) }
        case .album where skips:
          report.albumNews =
            "the album \(entry.target.escaped) stays as it is, and the next --undo reverses what came before it"
        case .album: try undo(album: entry, into: &report)
        case .nothing: break
        case .journey: throw StoreError("another run has just begun an operation; try again")
        }
        guard !store.isReadOnly && !report.canBeRetried && !report.wasStopped else { return report }
        try store.catalog.write { database throws(StoreError) in try database.forgetOperation(entry.id) }
      } catch {
        report.problems.append(error.reason)
      }
      return report
    }
  }

  /// Returns what the user should know of it.
  package func mendInterrupted() -> [String] {
    let isNeeded = try? store.catalog.read { database throws(StoreError) in
      try !database.operationsWithPendingGroups().isEmpty
    }
    return isNeeded == true ? whileAlone { mend() } ?? [] : []
  }

  func newTrash(isDryRun: Bool = false) -> Trash {
    Trash(dataFolder: store.catalog.folder, isDryRun: isDryRun || store.isReadOnly)
  }

  /// The progress of what crosses to another machine is told by whoever leads the two libraries through it.
  func pace(for operation: FileOperation, photos: Int, work: Int) -> Pace {
    let tell: PostEvent = { [post] in if !operation.crossesMachines { post($0) } }
    return Pace(operation.kind.task, photos: photos, work: work, isStopped: isStopped, post: tell)
  }

  /// Undoes groups that are not done. Those that are not `settled` must stay on record, to be tried again.
  func putBack(_ groups: [StoredGroup], of operation: StoredOperation) -> (settled: [StoredGroup], notices: [String]) {
    let outcomes = Reversal(
      operation: operation, store: store, isUndoing: false, trash: newTrash(), advance: { _ in true }
    ).reverse(groups)
    var result: (settled: [StoredGroup], notices: [String]) = ([], [])
    for (group, outcome) in zip(groups, outcomes) {
      if case .failed = outcome { continue }
      if case .abandoned(let reason) = outcome { result.notices.append(reason) }
      result.settled.append(group)
    }
    return result
  }

  /// Runs `body` under the lock that every instance takes before it changes files. Returns nil if it is stopped while it
  /// waits for that. Where locks cannot be had, it runs all the same.
  private func whileAlone<Value>(_ body: () -> Value) -> Value? {
    guard !store.isReadOnly, let folder = store.catalog.folder else { return body() }
    try? Folder.create(folder)
    store.catalog.forgetFailures()
    let waiting = OperationProgress(task: "waiting for another run", done: 0, total: 0, fraction: 0, secondsLeft: nil)
    var lock: Descriptor?
    do throws(SystemError) {
      lock = try Files.lock(folder.joined(with: Bytes("operations.lock"))) {
        post(.operating(waiting))
        return !isStopped.withLock { $0 }
      }
    } catch {
      if error == .cancelled { return nil }
    }
    defer { lock?.close() }
    return body()
  }

  /// A group that got to its end is done. Any other is put back whole, for the next run to find and do again.
  private func mend(leaving undone: Int? = nil) -> [String] {
    guard !store.isReadOnly else { return [] }
    var notices: [String] = []
    let operations = try? store.catalog.read { database throws(StoreError) in
      try database.operationsWithPendingGroups().map { operation throws(StoreError) in
        (operation, try database.groups(of: operation.id).filter { !$0.isDone })
      }
    }
    for (operation, pending) in operations ?? [] {
      let folders = Set(pending.flatMap { $0.transfers.flatMap { [$0.source.folderPrefix, $0.target.folderPrefix] } })
      let stillAside: [String] = pending.compactMap { SetAside(operation: operation) { _ in true }.putBack($0)?.reason }
      notices += stillAside
      // A file that is still set aside would pass for a source that has been removed.
      guard stillAside.isEmpty else { continue }
      for folder in folders { try? FolderListing.read(folder).0.clearDrafts(in: folder) }
      // Nothing can be told of a card that is not in.
      let reachable: [StoredGroup] = pending.filter {
        $0.transfers[0].source.isElsewhere || (try? Files.exists($0.transfers[0].source.folderPrefix)) == true
      }
      var done: [StoredGroup] = []
      var partial: [StoredGroup] = []
      for group in reachable {
        if Self.hasEnded(group) { done.append(group.asDone) } else if operation.id != undone { partial.append(group) }
      }
      let begun: Int = partial.count {
        $0.transfers.contains { $0.makesTarget && (try? Files.exists($0.target)) == true }
      }
      let (settled, refusals) = putBack(partial, of: operation)
      try? store.catalog.settle(operation, done: done, forgetting: settled)
      notices += refusals
      if begun > 0 && settled.count == partial.count && refusals.isEmpty {
        notices.append("put back \(counted(begun, "photo")) whose \(operation.kind.task) had been cut short")
      }
    }
    return notices
  }

  private static func hasEnded(_ group: StoredGroup) -> Bool {
    group.transfers.allSatisfy {
      (try? Files.exists($0.target)) == true && (!$0.removesSource || (try? Files.exists($0.source)) == false)
    }
  }

  private func undo(album entry: UndoEntry, into report: inout OperationReport) throws(StoreError) {
    let name: String = entry.target.escaped
    let hadOne: Bool? = try store.catalog.read { database throws(StoreError) in try database.hasFormerAlbum(entry) }
    let news: (done: String, supposed: String) =
      hadOne == true
      ? ("brought back the album \(name) as it was before", "would bring back the album \(name) as it was before")
      : ("removed the album \(name) that was saved", "would remove the album \(name) that was saved")
    report.albumNews = store.isReadOnly ? news.supposed : news.done
    guard !store.isReadOnly,
      try !store.catalog.write({ database throws(StoreError) in try database.undoAlbumChange(entry) })
    else { return }
    report.albumNews = nil
    report.problems.append("another album is called \(name) now; rename that, and the former one can come back")
    report.canBeRetried = true
  }

  private func undo(_ operation: StoredOperation, originals: Set<Bytes>?, into report: inout OperationReport)
    throws(StoreError)
  {
    let all: [StoredGroup] =
      try store.catalog.read { database throws(StoreError) in try database.groups(of: operation.id) } ?? []
    let groups: [StoredGroup] = all.filter { $0.number > 0 }.reversed()
    report.backupFolder = groups.lazy.compactMap { [folder = report.folder] in $0.backupFolder(beside: folder) }.first
    func work(_ groups: [StoredGroup]) -> Int {
      groups.flatMap(\.transfers).reduce(0) { $0 + Pace.workPerFile + 2 * min($1.file.size, 1 << 40) }
    }
    let pace = Pace("undoing", photos: groups.count, work: work(groups), isStopped: isStopped, post: post)
    let reversal = Reversal(
      operation: operation, store: store, isUndoing: true, trash: newTrash(), advance: pace.advance,
      originalsElsewhere: originals)
    for batch in groups.batches(of: Self.groupsInBatch) where !report.wasStopped {
      let outcomes = reversal.reverse(batch, isDryRun: store.isReadOnly) { places throws(StoreError) in
        let begun = places.map { StoredGroup(number: batch[$0].number, transfers: batch[$0].transfers, isDone: false) }
        try store.catalog.settle(operation, done: begun, forgetting: [])
      }
      var settled: [StoredGroup] = []
      for (group, outcome) in zip(batch, outcomes) {
        switch outcome {
        case .undone(let items): report.items += items.reversed()
        case .abandoned(let reason): report.problems.append(reason)
        case .failed(let error):
          if !error.isCancellation { report.problems.append(error.reason) }
          report.canBeRetried = true
          continue
        }
        settled.append(group)
      }
      if !store.isReadOnly { try store.catalog.settle(operation, done: [], forgetting: settled, isComplete: true) }
      pace.finish(photos: batch.count, work: work(batch))
      report.wasStopped = !pace.advance(0)
    }
    report.items.reverse()
    let folders: [Bytes] = all.filter { $0.number == 0 && !store.isReadOnly }.flatMap { $0.transfers.map(\.target) }
    for folder in folders.sorted(by: { $0.count > $1.count }) { Folder.removeIfEmpty(folder) }
  }
}
