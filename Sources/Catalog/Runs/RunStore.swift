import Host
import LibraryAPI
import Photos
import Scanning
import Storage

/// Keeps the catalog's record of this run current, for `--resume`. Only the latest state is written.
package final class RunStore: Sendable {
  private struct Record {
    var id: Int?
    /// An earlier run on the same sources whose selection must not be buried by one that has none.
    var unfinished: Int?
    /// How many photos are stored.
    var storedCount: Int
    var storedUnlisted: [Bytes]?
    var partedCount: Int = 0
    var hasBeenStored: Bool = false
  }

  private let inOrder: ThreadPool = ThreadPool(limit: 1)
  private let latest: Guarded<RunSnapshot?> = Guarded(nil)
  private let record: Guarded<Record>
  private let sources: Bytes
  private let placeholders: Int
  private let catalog: SharedCatalog
  private let registry: PhotoRegistry
  private let unlisted: UnlistedFiles
  private let unsaved: UnsavedWork
  private let isRedating: Guarded<Bool> = Guarded(false)

  /// `sources` names what was opened. `resumed` is the run that this one continues.
  package init(
    sources: Bytes, placeholders: Int, resumed: (id: Int, count: Int)?, isResumed: Bool, catalog: SharedCatalog,
    registry: PhotoRegistry,
    unlisted: UnlistedFiles, unsaved: UnsavedWork,
    post: @escaping PostEvent
  ) {
    self.sources = sources
    self.placeholders = placeholders
    self.catalog = catalog
    self.registry = registry
    self.unlisted = unlisted
    self.unsaved = unsaved
    record = Guarded(Record(id: resumed?.id, storedCount: resumed?.count ?? 0))
    guard !isResumed, !sources.isEmpty else { return }
    inOrder.run { [record] in
      let last = try? catalog.use { catalog throws(StoreError) in try catalog.lastRun(on: sources) }
      guard let last, last.progress.isUnfinished else { return }
      record.withLock { $0.unfinished = last.id }
      post(.unfinishedSelection(count: last.progress.selection.count))
    }
  }

  package func record(_ snapshot: RunSnapshot) {
    latest.withLock { $0 = snapshot }
    unsaved.begin()
    inOrder.run { [self] in
      defer { unsaved.end() }
      guard let snapshot = latest.withLock({ $0.take() }) else { return }
      do throws(StoreError) {
        try store(snapshot)
        catalog.report(nil)
      } catch {
        catalog.report(error)
      }
    }
  }

  /// Dates the stored run anew, so that the marks which it has just given do not pass for another's when it is resumed.
  package func noteOwnMarks() {
    guard !isRedating.withLock({ exchange(&$0, with: true) }) else { return }
    unsaved.begin()
    inOrder.run { [self] in
      defer { unsaved.end() }
      isRedating.withLock { $0 = false }
      guard let id = record.withLock({ $0.id }) else { return }
      try? catalog.write { database throws(StoreError) in
        try database.run(
          "UPDATE runs SET stored = NULL, touched = ? WHERE id = ? AND selection != ''", [Clock.calendarTime, id])
      }
    }
  }

  private func store(_ snapshot: RunSnapshot) throws(StoreError) {
    let known = record.withLock { $0 }
    if let earlier = known.unfinished, known.id == nil, snapshot.selection.isEmpty {
      return try catalog.write { database throws(StoreError) in try database.touchRun(earlier) }
    }
    let list = registry.list
    // The stored pairs would take their RAWs back, and the photos after those would get other numbers.
    let isOutdated: Bool = list.partedCount != known.partedCount
    let arrived = min(isOutdated ? 0 : known.storedCount, snapshot.count)..<snapshot.count
    let added = StoredList(arrived, placeholders: placeholders, files: list.files(of:))
    var progress = RunProgress(
      focus: snapshot.focus, selection: snapshot.selection.photos, isAccepted: snapshot.isAccepted,
      extras: snapshot.extras)
    progress.halves = snapshot.halves
    progress.grounds = snapshot.grounds
    progress.spareFrames = snapshot.spareFrames
    progress.rejects = snapshot.rejects
    progress.seen = snapshot.seen
    let leftOut = unlisted.paths
    let stored = try catalog.write { [sources, progress] database throws(StoreError) in
      if isOutdated, let id = known.id { try database.dropItems(ofRun: id) }
      let id = try database.saveRun(
        id: known.id, sources: sources, arrived: added, progress: progress, keepsDate: known.hasBeenStored)
      if let id, leftOut != known.storedUnlisted { try database.setUnlisted(leftOut, ofRun: id) }
      if let id, !snapshot.options.isEmpty { try database.setOptions(snapshot.options, ofRun: id) }
      return id
    }
    guard let id = stored else {
      throw StoreError("this run is no longer stored, because newer runs have taken its place")
    }
    record.withLock {
      $0 = Record(
        id: id, storedCount: snapshot.count, storedUnlisted: leftOut, partedCount: list.partedCount, hasBeenStored: true
      )
    }
  }
}
