import Host
import Photos

/// IDs as they were typed, with the folder that they were typed in.
package struct StoredList: Sendable {
  package var folder: Bytes
  /// How many placeholders there were, or 0 for real photos.
  package var placeholders: Int
  package var batch: PathBatch

  package init(_ chosen: some Sequence<Item>, of items: ItemList) {
    folder = Files.workingFolder
    placeholders = items.arePlaceholders ? items.count : 0
    batch = PathBatch()
    for item in chosen {
      let id: Bytes = items.id(of: item)
      batch.append(id)
      if let partner = items.partner(of: item) { batch.partners[id] = partner }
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

  /// As typed when in the same folder, and absolute from any other.
  package var fromHere: PathBatch {
    guard placeholders == 0, folder != Files.workingFolder else { return batch }
    var moved: PathBatch = PathBatch(batch.paths.map(absolute))
    for (id, partner) in batch.partners { moved.partners[absolute(id)] = absolute(partner) }
    return moved
  }

  /// What the members' facts will give as their paths.
  var canonicalPaths: Set<Bytes> {
    guard placeholders == 0 else { return Set(batch.paths) }
    return Set((batch.paths + batch.partners.values).map { Files.canonicalPath(of: absolute($0)) ?? $0 })
  }

  /// Each ID that has a partner, then the partner, with a NUL after each.
  var partnerBytes: Bytes { PathBatch(batch.partners.flatMap { [$0.key, $0.value] }).bytes }

  private func absolute(_ path: Bytes) -> Bytes {
    path.first == .slash
      ? path
      : folder.joined(with: path.starts(with: [.dot, .slash]) ? Bytes(path.dropFirst().drop { $0 == .slash }) : path)
  }
}
