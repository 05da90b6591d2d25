import Geometry
import Host
import Photos

/// Looks for a file that has left its path. No call asks where an inode is, so it lists the folders round about: those
/// under the nearest one that is left of the path, and then under the two above that.
package final class FileSearch: Sendable {
  /// The files under one folder. There may be 300,000, so their names share one buffer.
  private struct Walk {
    var folders: [Bytes] = []
    /// Each name ends with NUL.
    var names: Bytes = []
    /// In the order of their inodes.
    var files: [(inode: UInt64, folder: Int32, name: Int32)] = []
    var finished: Double = 0
    var seconds: Double = 0

    func paths(ofInode inode: UInt64) -> [Bytes] {
      files[partitionPoint(below: files.count) { files[$0].inode >= inode }...].prefix { $0.inode == inode }.map {
        folders[Int($0.folder)] + names[Int($0.name)...].prefix { $0 != 0 }
      }
    }
  }

  /// The finished walks by their top folders.
  private let walks: Guarded<[Bytes: Walk]> = Guarded([:])

  private static let mostEntries: Int = 300_000
  private static let mostSeconds: Double = 5
  /// These hold no photos of the user's. Bins are skipped too, since what has gone to one is gone.
  private static let skipped: Set<Bytes> = Set(["Trash", "@eaDir", ".cache", ".git", "node_modules"].map { Bytes($0) })

  package init() {}

  /// Returns the file's present canonical paths that pass the test, other than the last.
  /// A listing that was made after `notBefore`, by `Clock.now`, is used again. Without that, so is one that is still
  /// young for what it cost.
  package func paths(
    of file: FileIdentity, lastAt lastPath: Bytes, notBefore: Double? = nil,
    where counts: (Bytes) -> Bool = { _ in true }
  ) -> [Bytes] {
    for top in Self.tops(above: lastPath) {
      let candidates: [Bytes] = walks.withLock { walks in
        if walks[top].map({ $0.finished < notBefore ?? Clock.now - 10 * $0.seconds }) != false {
          walks = walks.filter { $0 != top && Clock.now < $1.finished + 60 }
          walks[top] = Self.walk(from: top)
        }
        return walks[top]?.paths(ofInode: UInt64(truncatingIfNeeded: file.inode)) ?? []
      }
      let found = candidates.filter { path in
        path != lastPath && counts(path) && !Self.isBackup(path.fileName, of: lastPath.fileName)
          && (try? FileStatus(of: path)).map { FileIdentity($0, at: path).isSameFile(as: file) } == true
      }
      if !found.isEmpty { return found }
    }
    return []
  }

  /// An editor's backup, such as `a.jpg_original`, is not where the photo has gone.
  private static func isBackup(_ name: Bytes, of photo: Bytes) -> Bool {
    name.count > photo.count && name.starts(with: photo) && FileKind(of: name) == nil
  }

  /// It never climbs to the likes of `/home`, which hold other people's files.
  private static func tops(above path: Bytes) -> [Bytes] {
    let existing = path.ancestors.lazy.drop { (try? FileStatus(of: $0).kind) != .folder }.prefix(3)
    return existing.enumerated().filter { $1.count(where: { $0 == .slash }) > ($0 == 0 ? 1 : 2) }.map(\.element)
  }

  /// Nearest first, within one file system.
  private static func walk(from top: Bytes) -> Walk {
    let start = Clock.now
    let device = try? FileStatus(of: top).device
    var walk = Walk(folders: [top])
    // Pages that stay unused cost nothing, whereas growing holds two copies at once.
    walk.files.reserveCapacity(mostEntries + mostEntries / 8)
    walk.names.reserveCapacity(16 * mostEntries)
    var next: Int = 0
    var count: Int = 0
    while count < mostEntries, Clock.now < start + mostSeconds, next < walk.folders.count {
      let folder: Bytes = walk.folders[next]
      defer { next += 1 }
      guard (try? FileStatus(of: folder).device) == device, let entries = try? Folder.entries(of: folder) else {
        continue
      }
      count += entries.count
      for entry in entries.prefix(4 * mostEntries) {
        let kind: FileStatus.Kind? =
          entry.isFolder.map { $0 ? .folder : .file } ?? (try? FileStatus(ofEntry: folder + entry.name).kind)
        if kind == .file {
          walk.files.append((entry.inode, Int32(next), Int32(walk.names.count)))
          walk.names += entry.name
          walk.names.append(0)
        } else if kind == .folder && !skipped.contains(entry.name) && !SpecialFolder.isSkipped(entry.name) {
          walk.folders.append(folder + entry.name + [.slash])
        }
      }
    }
    walk.files.sort { $0.inode < $1.inode }
    walk.finished = Clock.now
    walk.seconds = walk.finished - start
    return walk
  }
}
