import Host
import Photos
import Scanning

/// IDs as they were typed, with the folder that they were typed in.
package struct StoredList: Sendable {
  package var folder: Bytes
  /// How many placeholders there were, or 0 for real photos.
  package var placeholders: Int
  package var batch: PathBatch

  /// `files` gives those of a photo that count: its ID, or its RAW, or both.
  package init(_ chosen: some Sequence<PhotoID>, placeholders: Int, files: (PhotoID) -> [Bytes]) {
    folder = Files.workingFolder
    self.placeholders = placeholders
    batch = PathBatch()
    for photo in chosen {
      let paths: [Bytes] = files(photo)
      batch.append(paths[0])
      if paths.count > 1 { batch.partners[paths[0]] = paths[1] }
    }
  }

  init(folder: Bytes, placeholders: Int, ids: Bytes, partners: Bytes) {
    self.folder = folder
    self.placeholders = max(0, placeholders)
    batch = PathBatch()
    batch.bytes = ids.last == 0 || ids.isEmpty ? ids : ids + [0]
    let paths: [Bytes] = partners.split(separator: 0).map(Bytes.init)
    for index in stride(from: 1, to: paths.count, by: 2) { batch.partners[paths[index - 1]] = paths[index] }
  }

  /// The paths as they were typed if this is the same folder, and absolute otherwise.
  package var fromHere: PathBatch {
    guard placeholders == 0, folder != Files.workingFolder else { return batch }
    var moved = PathBatch(batch.paths.map(absolute))
    for (id, partner) in batch.partners { moved.partners[absolute(id)] = absolute(partner) }
    return moved
  }

  /// Each ID that has a partner, then the partner, with a NUL after each.
  var partnerBytes: Bytes { PathBatch(batch.partners.flatMap { [$0.key, $0.value] }).bytes }

  func absolute(_ path: Bytes) -> Bytes { path.absolute(from: folder) }
}
