import Decoding
import Host
import LibraryAPI
import MarkRules
import Model
import Photos

/// Photos in files. What the index has for a file's present stamp is used, and workers read the rest.
package final class DiskPhotos: PhotoSource {
  private struct Changes {
    var folders: [ObjectIdentifier: KnownFolder] = [:]
    var nextWrite: Double = Clock.now + 1
  }

  let workers: WorkerService
  package let index: IndexFile?
  /// Whether what a killed instance left of a sidecar is removed from the folders that are listed.
  private let clearsDrafts: Bool
  package let traits: ListTraits = ListTraits(today: LocalTime.today)
  package let placeholderCount: Int = 0
  private let feed: PathFeed
  private let cache: ThumbnailCache?
  private let stalls: StallGuard = StallGuard()
  private let folders: Guarded<[Bytes: KnownFolder]> = Guarded([:])
  private let changes: Guarded<Changes> = Guarded(Changes())
  /// For each photo whose decoding has failed in this run, or has worked after failing before, whether it failed.
  private let decodings: Guarded<[Bytes: Bool]> = Guarded([:])
  /// Held while rows are on their way to the index, so that a flush at exit waits for one in progress.
  private let writing: Guarded<Void> = Guarded(())

  package init(feed: PathFeed, cache: ThumbnailCache?, workers: WorkerService, clearsDrafts: Bool) {
    self.clearsDrafts = clearsDrafts
    self.feed = feed
    self.cache = cache
    self.workers = workers
    index = cache.map { IndexFile(folder: $0.folder) }
  }

  package var isSlow: Bool { stalls.isStorageSlow }

  package func list(_ send: (PathFeed.Message) -> Void) { list(feed, send) }

  /// Lists another folder's photos in the way that the first one's were.
  package func list(folder: Bytes, _ send: (PathFeed.Message) -> Void) {
    var other: PathFeed = feed
    other.origins = [.folder(folder)]
    list(other, send)
  }

  private func list(_ feed: PathFeed, _ send: (PathFeed.Message) -> Void) {
    var unlisted = PathBatch(feed.storedUnlisted)
    var liveCount = 0
    func pass(_ message: PathFeed.Message) {
      switch message {
      case .paths(let batch) where !feed.isStored: liveCount += checkPairs(in: batch) { send(.paths($0)) }
      case .ended:
        let live = liveVideos(among: Array(unlisted.doubtfulClips))
        send(.unlisted(unlisted.paths.filter { !live.contains($0) }, liveVideos: liveCount + live.count))
        send(message)
      default: send(message)
      }
    }
    feed.run(pass) { scan in
      unlisted.append(contentsOf: scan.unlisted)
      if !scan.batch.bytes.isEmpty { folder(at: scan.prefix).adopt(scan.listing) }
      if clearsDrafts { scan.listing.clearDrafts(in: scan.prefix) }
    }
  }

  package func inspect(
    _ requests: [PhotoRequest], urgency: Urgency, beforeWaiting: () -> Void, deliver: ([Inspection]) -> Void
  ) {
    var stalled: [Inspection] = []
    inspect(requests, urgency: urgency, patience: min(StallGuard.stall, Limits.deadline), beforeWaiting: beforeWaiting)
    { inspections in
      func isStalled(_ inspection: Inspection) -> Bool {
        inspection.file.facts.failure === FileInspector.stalled
          || inspection.partner?.facts.failure === FileInspector.stalled
      }
      guard inspections.contains(where: isStalled) else { return deliver(inspections) }
      stalled += inspections.filter { isStalled($0) && $0.isFirstDelivery }
      deliver(inspections.filter { !isStalled($0) })
    }
    guard !stalled.isEmpty else { return }
    // With the others delivered, these get their whole deadline.
    beforeWaiting()
    inspect(stalled.map(\.request), urgency: urgency, patience: Limits.deadline, beforeWaiting: beforeWaiting) {
      inspections in
      var renumbered = inspections
      for place in renumbered.indices { renumbered[place].index = stalled[renumbered[place].index].index }
      deliver(renumbered)
    }
  }

  package func recall(_ wanted: WantedRows, in list: PhotoList, catalog: CatalogSummary?, verifies: Bool)
    -> IndexRecall.Result
  {
    guard index != nil else { return IndexRecall.Result(rest: wanted) }
    return stalls.run {
      IndexRecall(self, list: list, wantsListings: wanted.contains { $0.sources.contains(.header) }, attempt: $0)
        .recall(
          wanted, catalog: catalog, verifies: verifies)
    }
  }

  package func changed(among recalled: [(photo: PhotoID, stamp: UInt64)], in list: PhotoList) -> [PhotoID] {
    stalls.run { IndexRecall(self, list: list, wantsListings: false, attempt: $0).changed(among: recalled) }
  }

  package func target(ofID id: Bytes) -> Job.Target { .file(id) }

  package func fillCache(_ requests: [PhotoRequest], progress: (Int) -> Void) -> CacheReport {
    guard let cache else { return CacheReport() }
    var report = CacheReport()
    var thumbnails: [UInt64] = []
    var readable: [PhotoRequest] = []
    var done = 0
    for start in stride(from: 0, to: requests.count, by: 1024) {
      let some = Array(requests[start...].prefix(1024))
      let batch = workers.run(some.map { Job(.thumbnail, of: .file($0.id)) }, urgency: .ahead)
      while case let endings = batch.next(), !endings.isEmpty {
        for case (let index, .thumbnail(let name, let bytes)) in endings {
          readable.append(some[index])
          thumbnails.append(name)
          report.thumbnailBytes += bytes
        }
        for case (let index, .failed(let failure)) in endings { noteDecoding(of: some[index].id, failure: failure) }
        done += endings.count
        progress(done)
      }
      inspect(some, urgency: .ahead) { _ in }
    }
    flush()
    cache.trim(to: cache.limit)
    // Counted as the next run will find them, not as they were sent.
    let nextRun = DiskPhotos(feed: feed, cache: cache, workers: workers, clearsDrafts: false)
    report.readable = readable.count
    report.inIndex =
      nextRun.check(readable.map { PhotoRequest(photo: $0.photo, id: $0.id, sources: .header) }).ready.count
    report.withThumbnails = thumbnails.count(where: cache.holds)
    return report
  }

  package func remember(_ contents: Contents, of version: FileVersion) {
    // A file that was new when it was first read has no entry yet.
    _ = inspectAll(paths: [version.path], .header, urgency: .caption)
    let known: KnownFolder = folder(at: version.path.folderPrefix)
    let key = IndexEntry.Key(photo: version.path)
    guard var entry = known.entry(for: key, stamp: FileStamp(version)) else { return }
    entry.contents = contents
    known.remember(entry, for: key)
    noteChange(in: known)
    writeIfDue()
  }

  /// Only damage is remembered. What storage did not give up may come next time, and trying it may take a minute.
  package func noteDecoding(of id: Bytes, failure: ReadFailure?) {
    if failure == nil || failure?.kind == .damaged { decodings.withLock { $0[id] = failure != nil } }
  }

  package func decodeAgainIfFailed(_ photos: [PhotoID], in list: PhotoList) -> [PhotoID: String] {
    let recent: [Bytes: Bool] = decodings.withLock { $0 }
    var doubted: [PhotoID] = []
    var known: KnownFolder?
    list.forEach(among: photos) { photo, id, _ in
      let prefix = id.dropLast(id.fileName.count)
      if known?.prefix.elementsEqual(prefix) != true { known = folder(at: Bytes(prefix)) }
      let key = IndexEntry.Key(photoNamed: stableHash(id.fileName))
      if (recent.isEmpty ? nil : recent[Bytes(id)]) ?? (known?.hasFailedToDecode(key) == true) { doubted.append(photo) }
    }
    let batch = workers.run(doubted.map { Job(.trial, of: .file(list.id(of: $0)), isHeavy: true) }, urgency: .caption)
    var failures: [PhotoID: String] = [:]
    while case let endings = batch.next(), !endings.isEmpty {
      for (index, outcome) in endings {
        if case .failed(let failure) = outcome {
          failures[doubted[index]] = failure.reason
        } else {
          noteDecoding(of: list.id(of: doubted[index]), failure: nil)
        }
      }
    }
    return failures
  }

  package func flush() {
    for (id, hasFailed) in decodings.withLock({ $0 }) {
      let known = folder(at: id.folderPrefix)
      if known.noteDecoding(of: IndexEntry.Key(photo: id), hasFailed: hasFailed) { noteChange(in: known) }
    }
    write(evenIfEarly: true)
  }

  package func folder(at prefix: Bytes) -> KnownFolder {
    folders.withLock { folders in
      if let known = folders[prefix] { return known }
      let folder = KnownFolder(prefix: prefix, clearsDrafts: clearsDrafts)
      folders[prefix] = folder
      return folder
    }
  }

  func noteChange(in folder: KnownFolder) {
    if index != nil { changes.withLock { $0.folders[ObjectIdentifier(folder)] = folder } }
  }

  private func check(_ requests: [PhotoRequest], patience: Double = StallGuard.stall) -> (
    inspector: FileInspector, ready: [Inspection]
  ) {
    stalls.run(patience: patience) { attempt in
      var inspector = FileInspector(self, requests, attempt: attempt)
      let ready = inspector.check()
      return (inspector, ready)
    }
  }

  private func inspect(
    _ requests: [PhotoRequest], urgency: Urgency, patience: Double, beforeWaiting: () -> Void,
    deliver: ([Inspection]) -> Void
  ) {
    var (inspector, ready) = check(requests, patience: patience)
    let batch = workers.run(inspector.jobs, urgency: urgency)
    deliver(exchange(&ready, with: []))
    if !inspector.jobs.isEmpty { beforeWaiting() }
    while case let endings = batch.next(), !endings.isEmpty {
      deliver(inspector.apply(endings))
      if urgency != .immediate { writeIfDue() }
    }
  }

  /// About once a second, so that a run that is killed has not worked for nothing.
  private func writeIfDue() {
    let isDue = changes.withLock { changes in
      guard Clock.now >= changes.nextWrite else { return false }
      changes.nextWrite = Clock.now + 1
      return true
    }
    if isDue { write(evenIfEarly: false) }
  }

  private func write(evenIfEarly: Bool) {
    writing.withLock { _ in
      var rows: [IndexFile.Row] = []
      for folder in changes.withLock({ exchange(&$0.folders, with: [:]) }).values {
        let (row, isWaiting) = folder.dequeueRow(evenIfEarly: evenIfEarly)
        if let row { rows.append(row) }
        if isWaiting { noteChange(in: folder) }
      }
      index?.store(rows)
    }
  }
}
