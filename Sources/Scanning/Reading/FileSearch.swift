import Host
import Photos

/// Looks for a file that has left its path. No call asks where an inode is, so it lists the folders round about: those
/// under the nearest one that is left of the path, and then under the two above that.
package final class FileSearch: Sendable {
  private struct Walk {
    var paths: [UInt64: [Bytes]] = [:]
    var finished: Double = 0
    var seconds: Double = 0
  }

  /// The finished walks by their top folders.
  private let walks: Guarded<[Bytes: Walk]> = Guarded([:])

  private static let mostEntries: Int = 300_000
  private static let mostSeconds: Double = 5
  /// What has gone to a bin is gone, and the rest hold no photos of the user's.
  private static let skipped: Set<Bytes> = Set(
    ["Trash", "#recycle", "$RECYCLE.BIN", "@eaDir", ".cache", ".git", "node_modules"].map { Bytes($0) })

  package init() {}

  /// Returns the file's present canonical paths, other than the last. A listing that was made after `notBefore`, by
  /// `Clock.now`, is used again; without that, so is one that is still young for what it cost.
  package func paths(of file: FileIdentity, lastAt lastPath: Bytes, notBefore: Double? = nil) -> [Bytes] {
    for top in Self.tops(above: lastPath) {
      let candidates = walks.withLock { walks in
        walks = walks.filter { Clock.now < $1.finished + 60 }
        if walks[top].map({ $0.finished < notBefore ?? Clock.now - 10 * $0.seconds }) != false {
          walks[top] = Self.walk(from: top)
        }
        return walks[top]?.paths[UInt64(truncatingIfNeeded: file.inode)] ?? []
      }
      let found = candidates.filter { path in
        path != lastPath && (try? FileStatus(of: path)).map { FileIdentity($0, at: path).isSameFile(as: file) } == true
      }
      if !found.isEmpty { return found }
    }
    return []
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
    var walk = Walk()
    var folders: ArraySlice<Bytes> = [top]
    var count = 0
    while count < mostEntries, Clock.now < start + mostSeconds, let folder = folders.popFirst() {
      guard (try? FileStatus(of: folder).device) == device, let entries = try? Folder.entries(of: folder) else {
        continue
      }
      count += entries.count
      for entry in entries {
        let path = folder + entry.name
        let kind: FileStatus.Kind? =
          entry.isFolder.map { $0 ? .folder : .file }
          ?? path.withUnsafeBytes { try? FileStatus(ofEntry: $0, in: nil).kind }
        if kind == .file { walk.paths[entry.inode, default: []].append(path) }
        if kind == .folder && !skipped.contains(entry.name) && !entry.name.starts(with: ".Trash".utf8) {
          folders.append(path + [.slash])
        }
      }
    }
    walk.finished = Clock.now
    walk.seconds = walk.finished - start
    return walk
  }
}
