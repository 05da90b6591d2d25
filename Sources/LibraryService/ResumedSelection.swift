import Catalog
import Host
import LibraryAPI
import Photos
import Scanning
import Storage

/// Sorts a stored selection into what is selected again, and what is not because something has happened since.
struct ResumedSelection {
  private(set) var kept: [Bytes] = []
  /// The places in `kept`, counted from 1, of the photos that were chosen under `!is:best`.
  private(set) var spareRanks: Set<Int> = []
  private(set) var warnings: [String] = []
  private let run: StoredRun
  private let batch: PathBatch
  private let marked: Set<Bytes>

  init(of run: StoredRun, among batch: PathBatch, areFiles: Bool, in catalog: Catalog) throws(StoreError) {
    self.run = run
    self.batch = batch
    let ids: [Bytes] = batch.paths
    let selected: [PhotoID] = run.progress.selection.filter(ids.indices.contains)
    marked = selected.isEmpty || !areFiles ? [] : try catalog.photosMarked(since: run.stored, rejected: false)
    let spares: Set<PhotoID> = run.progress.spareFrames.intersection(selected)
    var shakenFolders: Set<Bytes> = []
    if !spares.isEmpty && areFiles {
      let folders = Set(spares.map { ids[$0].folderPrefix })
      let others: [Bytes] = Set(ids.indices).subtracting(spares).map { ids[$0] }.filter {
        folders.contains($0.folderPrefix)
      }
      let rejects: Set<Bytes> = try catalog.photosMarked(since: run.stored, rejected: true)
      shakenFolders = Set(
        others.filter { isGone($0) || hasChanged($0) || isMarked($0, among: rejects) }.map(\.folderPrefix))
    }
    let isRestacked: Bool = spares.isEmpty ? false : try catalog.haveStacksChanged(since: run.stored)
    var lost: [String: [Bytes]] = [:]
    for photo in selected {
      var reason: String? = areFiles ? objection(to: ids[photo], isHalf: run.progress.halves[photo] != nil) : nil
      if reason == nil && spares.contains(photo) {
        if isRestacked { reason = "stacks have been settled, split or joined meanwhile" }
        if shakenFolders.contains(ids[photo].folderPrefix) { reason = "a frame that was to stay has gone or changed" }
      }
      if let reason {
        lost[reason, default: []].append(ids[photo])
        continue
      }
      kept.append(ids[photo])
      if spares.contains(photo) { spareRanks.insert(kept.count) }
    }
    warnings = lost.sorted { $0.key < $1.key }.map { reason, ids in
      "\(counted(ids.count, "photo")), such as \(ids[0].escaped), \(ids.count == 1 ? "is" : "are") not selected again, since \(reason)"
    }
  }

  private func objection(to id: Bytes, isHalf: Bool) -> String? {
    let files: [Bytes] = [id] + [batch.partners[id]].compactMap { $0 }
    if files.contains(where: mayBeRenamed) { return "the file may have been renamed" }
    if isHalf && files.contains(where: isGone) { return "the other file of the pair has gone" }
    guard run.progress.grounds != .hand else { return nil }
    if files.contains(where: hasChanged) { return "the file has changed" }
    return files.contains { isMarked($0, among: marked) } ? "the file has been marked meanwhile" : nil
  }

  /// A sidecar that has changed may hold any mark.
  private func isMarked(_ path: Bytes, among marked: Set<Bytes>) -> Bool {
    (!marked.isEmpty && marked.contains(path.resolved))
      || [path, path.withoutExtension].contains { hasChanged($0 + Bytes(".xmp")) }
  }

  private func hasChanged(_ path: Bytes) -> Bool {
    (try? FileStatus(of: path)).map { seconds($0.stamp.changed) > run.stored } == true
  }

  /// A rename moves the change time and no other, but so does `chmod`.
  private func mayBeRenamed(_ path: Bytes) -> Bool {
    hasChanged(path) && (try? FileStatus(of: path)).map { seconds($0.stamp.modified) <= run.stored } == true
  }

  private func isGone(_ path: Bytes) -> Bool { (try? Files.exists(path)) == false }
}
