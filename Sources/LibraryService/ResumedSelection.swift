import Catalog
import Host
import LibraryAPI
import Photos
import Scanning
import Storage

/// Sorts a stored selection into what is selected again, and what is not because something has happened since.
struct ResumedSelection {
  private(set) var kept: [Bytes] = []
  private(set) var warnings: [String] = []
  private let run: StoredRun
  private let batch: PathBatch
  private let marked: Set<Bytes>

  init(of run: StoredRun, among batch: PathBatch, areFiles: Bool, in catalog: Catalog) throws(StoreError) {
    self.run = run
    self.batch = batch
    let ids: [Bytes] = batch.paths
    let selected: [PhotoID] = run.progress.selection.filter(ids.indices.contains)
    marked = selected.isEmpty || !areFiles ? [] : try catalog.photosMarked(since: run.stored)
    let countsOnCovers: Bool = [.otherFrames, .partlyOtherFrames].contains(run.progress.grounds)
    var shakenFolders: Set<Bytes> = []
    if countsOnCovers && areFiles {
      let folders = Set(selected.map { ids[$0].folderPrefix })
      let others: [Bytes] = Set(ids.indices).subtracting(selected).map { ids[$0] }.filter {
        folders.contains($0.folderPrefix)
      }
      shakenFolders = Set(others.filter { isGone($0) || hasChanged($0) }.map(\.folderPrefix))
    }
    let isRestacked: Bool =
      countsOnCovers ? try catalog.haveStacksChanged(since: run.stored) : false
    var lost: [String: [Bytes]] = [:]
    for photo in selected {
      let reason: String? =
        !areFiles
        ? nil
        : objection(to: ids[photo], isHalf: run.progress.halves[photo] != nil)
          ?? (shakenFolders.contains(ids[photo].folderPrefix) ? "a frame that was to stay has gone or changed" : nil)
          ?? (isRestacked ? "stacks have been split or joined meanwhile" : nil)
      if let reason { lost[reason, default: []].append(ids[photo]) } else { kept.append(ids[photo]) }
    }
    warnings = lost.sorted { $0.key < $1.key }.map { reason, ids in
      "\(counted(ids.count, "photo")), such as \(ids[0].escaped), \(ids.count == 1 ? "is" : "are") not selected again, since \(reason)"
    }
  }

  private func objection(to id: Bytes, isHalf: Bool) -> String? {
    let files: [Bytes] = [id] + [batch.partners[id]].compactMap { $0 }
    if files.contains(where: mayBeRenamed) { return "they may have been renamed" }
    if isHalf && files.contains(where: isGone) { return "the other file of the pair has gone" }
    guard run.progress.grounds != .hand else { return nil }
    if files.contains(where: hasChanged) { return "they have changed" }
    let sidecars: [Bytes] = files.flatMap { [$0, $0.withoutExtension] }.map { $0 + Bytes(".xmp") }
    let isMarked: Bool =
      (!marked.isEmpty && files.contains { marked.contains($0.resolved) }) || sidecars.contains(where: hasChanged)
    return isMarked ? "they have been marked meanwhile" : nil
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
