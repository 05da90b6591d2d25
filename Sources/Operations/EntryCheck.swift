import Host
import Photos

/// Recognises a photo that is already where it should go, so that nothing is done with it. It may miss one, and so no
/// removal rests on it.
final class EntryCheck {
  private var sameFolders: [[Bytes]: Bool] = [:]

  /// A share that is mounted twice shows one file with two devices and two inodes. So where the names agree, a file is
  /// made in the first one's folder and looked for in the other's.
  func isSameEntry(_ path: Bytes, _ other: Bytes, mayWrite: Bool = true) -> Bool {
    let resolved: Bytes = Files.canonicalPath(of: other) ?? other
    guard folded(path.fileName) == folded(resolved.fileName) else { return false }
    let folders: [Bytes] = [path.folderPrefix, resolved.folderPrefix]
    if let known = sameFolders[folders] { return known }
    let statuses: [FileStatus] = folders.compactMap { try? FileStatus(of: $0) }
    guard statuses.count == 2 else { return false }
    var isSame: Bool = statuses[0].device == statuses[1].device && statuses[0].stamp.inode == statuses[1].stamp.inode
    if !isSame && mayWrite { isSame = Folder.isShown(folders[0], in: folders[1]) == true }
    if isSame || mayWrite { sameFolders[folders] = isSame }
    return isSame
  }
}
