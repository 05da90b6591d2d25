import Decoding
import Host
import LibraryAPI
import Model
import Photos
import Scanning
import Searching

/// Removes from the cache what it holds of photos that are gone: their facts, thumbnails and vectors.
struct CachePurge: Sendable {
  let source: any PhotoSource
  let cache: ThumbnailCache?

  /// Forgets the files that an operation, or its undoing, has taken away.
  func follow(_ report: OperationReport) {
    let moves: [FileMove] = report.items.flatMap { $0.files + $0.companions }.filter {
      FileKind(of: $0.from) != nil && (try? Files.exists($0.from)) == false
    }
    guard let index = source.index, !moves.isEmpty else { return }
    source.flush()
    let gone: [PastVersion] = Dictionary(grouping: moves.map(\.from), by: \.folderPrefix).flatMap { folder, paths in
      index.forget(in: (folder + [.dot]).resolved, names: paths.map(\.fileName), areKept: false)
    }
    remove(gone, sparing: report.kind == .trash && !report.isUndoing ? [] : moves.map(\.to))
  }

  /// Forgets the files that have left the folders in or below `roots`. `listed` are the photos that are there now.
  func sweep(_ roots: [Bytes], listed: [Bytes]) {
    guard let index = source.index else { return }
    source.flush()
    let tops: [Bytes] = roots.map { $0.resolved.joined(with: []) }
    let folders = Set(Set(listed.map(\.folderPrefix)).map { ($0 + [.dot]).resolved })
    let gone: [PastVersion] = index.folders.flatMap { folder, device -> [PastVersion] in
      guard folders.contains(folder) || tops.contains(where: folder.joined(with: []).starts),
        let names = Self.names(in: folder, device: device)
      else { return [] }
      return index.forget(in: folder, names: names, areKept: true)
    }
    remove(gone, sparing: listed)
  }

  /// Returns nil unless it is certain what the folder holds. A share that is not mounted leaves an empty folder, or
  /// none, and what lies above that is on another device.
  private static func names(in folder: Bytes, device: UInt64) -> [Bytes]? {
    guard let nearest = folder.joined(with: []).ancestors.first(where: { (try? Files.exists($0)) != false }),
      let entries = try? Folder.entries(of: nearest), !entries.isEmpty
    else { return nil }
    if nearest == folder.joined(with: []) { return entries.map(\.name) }
    return (try? FileStatus(of: nearest).device) == device ? [] : nil
  }

  /// What also serves a file at one of the `living` paths, after a renaming, stays.
  private func remove(_ gone: [PastVersion], sparing living: [Bytes]) {
    guard let cache, !gone.isEmpty else { return }
    let stamps: [UInt64: [FileStamp]] = Dictionary(
      grouping: living.compactMap { try? FileStatus(of: $0).stamp }, by: \.inode)
    var vectors: Set<UInt64> = []
    for version in gone {
      let stamp: FileStamp = version.stamp
      let same: [FileStamp] =
        stamps[stamp.inode]?.filter { $0.size == stamp.size && $0.modified == stamp.modified } ?? []
      if !same.contains(stamp) { cache.remove(for: stamp) }
      guard same.isEmpty else { continue }
      let file = FileVersion(
        path: [], inode: Int(truncatingIfNeeded: stamp.inode), size: stamp.size, modified: stamp.modified,
        changed: stamp.changed)
      vectors.formUnion(SearchSubject.keysByInode(of: file, fingerprint: version.fingerprint))
    }
    VectorFile.remove(vectors, in: cache.folder)
  }
}
