import Host
import Photos

/// One folder's pictures in natural order, and its subfolders.
package struct FolderScan {
  package private(set) var batch: PathBatch = PathBatch()
  /// Links to folders are left out, so that a descent always ends.
  package private(set) var subfolders: [Bytes] = []

  package init(of folder: Bytes, pairsRaws: Bool) throws(SystemError) {
    var names: [Bytes] = []
    var folderNames: [Bytes] = []
    for entry in try Folder.entries(of: folder) where entry.name.first != .dot && entry.name != Bytes("@eaDir") {
      let isPicture: Bool = FileKind(of: entry.name) != nil
      let path: Bytes = folder.joined(with: entry.name)
      if entry.isFolder ?? ((try? FileStatus(of: path).kind) == .folder) {
        if entry.isFolder == true || !Files.isLink(path) { folderNames.append(entry.name) }
      } else if isPicture {
        names.append(entry.name)
      }
    }
    subfolders = naturalOrder(of: folderNames).map { folder.joined(with: folderNames[$0]) }
    let sorted: [Bytes] = naturalOrder(of: names).map { names[$0] }
    var raws: [Bytes: Bytes] =
      pairsRaws
      ? Dictionary(sorted.filter { FileKind(of: $0) == .raw }.map { ($0.withoutExtension, $0) }) { first, _ in first }
      : [:]
    var paired: Set<Bytes> = []
    for name in sorted where !raws.isEmpty && FileKind(of: name) == .companion {
      guard let raw = raws.removeValue(forKey: name.withoutExtension) else { continue }
      batch.partners[folder.joined(with: name)] = folder.joined(with: raw)
      paired.insert(raw)
    }
    for name in sorted where !paired.contains(name) { batch.append(folder.joined(with: name)) }
  }
}
