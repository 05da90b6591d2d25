import Catalog
import Host
import LibraryAPI
import Model
import Photos
import Scanning
import Storage

/// Sorts a stored selection into what is selected again, and what is not because something has happened since.
struct ResumedSelection {
  private(set) var kept: [Bytes] = []
  private(set) var spareFrames: SpareFrames = [:]
  private(set) var warnings: [String] = []
  private let run: StoredRun
  private let batch: PathBatch
  /// Whether each photo that has been marked since is a reject.
  private let marked: [Bytes: Bool]
  private let knownSidecars: Set<SidecarVersion>

  /// `keepsOrder` is false for a table, which is read again.
  init(of run: StoredRun, among batch: PathBatch, areFiles: Bool, keepsOrder: Bool, in catalog: Catalog)
    throws(StoreError)
  {
    self.run = run
    self.batch = batch
    let ids: [Bytes] = batch.paths
    let selected: [PhotoID] = run.progress.selection.filter(ids.indices.contains)
    marked = selected.isEmpty || !areFiles ? [:] : try catalog.photosMarked(since: run.stored)
    knownSidecars = selected.isEmpty || !areFiles ? [] : try catalog.sidecarsAccountedFor(since: run.stored)
    let spares: SpareFrames = run.progress.spareFrames
    let isRestacked: Bool = spares.isEmpty ? false : try catalog.haveStacksChanged(since: run.stored)
    var lost: [String: [Bytes]] = [:]
    for photo in selected {
      var reason: String? = areFiles ? objection(to: ids[photo], isHalf: run.progress.halves[photo] != nil) : nil
      if reason == nil, let keeper = spares[photo] {
        if isRestacked { reason = "stacks have been settled, split or joined meanwhile" }
        if !keepsOrder { reason = "the table may have lost the frame that was to stay" }
        if !ids.indices.contains(keeper) || (areFiles && !isUntouched(ids[keeper])) {
          reason = "a frame that was to stay has gone or changed"
        }
      }
      if let reason {
        lost[reason, default: []].append(ids[photo])
        continue
      }
      kept.append(ids[photo])
      spareFrames[photo] = spares[photo]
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
    let isMarked: Bool = files.contains { (!marked.isEmpty && marked[$0.resolved] == false) || hasNewSidecar($0) }
    return isMarked ? "the file has been marked meanwhile" : nil
  }

  private func isUntouched(_ id: Bytes) -> Bool {
    ![id, batch.partners[id]].compactMap { $0 }.contains {
      isGone($0) || hasChanged($0) || hasNewSidecar($0) || (!marked.isEmpty && marked[$0.resolved] != nil)
    }
  }

  /// One that picksel has written or read since, as `--write-sidecars` does, holds no news.
  private func hasNewSidecar(_ path: Bytes) -> Bool {
    [path, path.withoutExtension].map { $0 + Bytes(".xmp") }.filter(hasChanged).contains { sidecar in
      guard let modified = try? FileStatus(of: sidecar).stamp.modified else { return true }
      return !knownSidecars.contains(SidecarVersion(base: sidecar.resolved.withoutExtension, modified: modified))
    }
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
