import Host
import PhotoCollection
import Photos

/// IDs as they were typed, with the folder that they were typed in.
package struct StoredList: Sendable {
  package var folder: Bytes
  /// How many placeholders there were, or 0 for real photos.
  package var placeholders: Int
  package var batch: PathBatch

  package init(_ chosen: some Sequence<PhotoID>, of list: PhotoList) {
    folder = Files.workingFolder
    placeholders = list.arePlaceholders ? list.count : 0
    batch = PathBatch()
    for photo in chosen {
      let id: Bytes = list.id(of: photo)
      batch.append(id)
      if let partner = list.partner(of: photo) { batch.partners[id] = partner }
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
    var moved = PathBatch(batch.paths.map(absolute))
    for (id, partner) in batch.partners { moved.partners[absolute(id)] = absolute(partner) }
    return moved
  }

  /// The same, but a file that is among the photos under another spelling has the ID that it has there.
  func spelled(as photos: PhotoList, isListed: (Bytes) -> Bool) -> PathBatch {
    let stored: PathBatch = fromHere
    let strangers: Set<Bytes> = Set(stored.paths.filter { !isListed($0) }.map(\.fileName))
    guard placeholders == 0, !strangers.isEmpty else { return stored }
    let here: Bytes = Files.workingFolder
    func steps(_ path: Bytes) -> [ArraySlice<UInt8>] {
      (path.first == .slash ? path : here.joined(with: path)).split(separator: .slash).reduce(into: []) { steps, step in
        if step == [.dot, .dot] { _ = steps.popLast() } else if step != [.dot] { steps.append(step) }
      }
    }
    let namesakes = (0..<photos.count).lazy.flatMap(photos.files(of:)).filter { strangers.contains($0.fileName) }
    let spellings: [[ArraySlice<UInt8>]: Bytes] = Dictionary(namesakes.map { (steps($0), $0) }) { first, _ in first }
    var batch = PathBatch(stored.paths.map { spellings[steps($0)] ?? $0 })
    batch.partners = stored.partners.filter { spellings[steps($0.key)] == nil }
    return batch
  }

  /// A member whose path is gone is known by its fingerprint, so that a renamed keeper does not fall out of the album.
  /// If the saving was cut short before the fingerprints, such a member could be any photo, and it throws.
  func members(fingerprints: [UInt64]) throws(StoreError) -> AlbumMembers {
    var members = AlbumMembers()
    guard placeholders == 0 else {
      members.paths = Set(batch.paths)
      return members
    }
    for (index, id) in batch.paths.enumerated() {
      let path = Files.canonicalPath(of: absolute(id))
      members.paths.insert(path ?? id)
      if let partner = batch.partners[id], let path = Files.canonicalPath(of: absolute(partner)) {
        members.paths.insert(path)
      }
      guard path == nil else { continue }
      guard index < fingerprints.count else {
        throw StoreError("the album's \(id.escaped) is gone, and its saving was cut short; save it again")
      }
      members.moved.insert(fingerprints[index])
    }
    return members
  }

  /// Each ID that has a partner, then the partner, with a NUL after each.
  var partnerBytes: Bytes { PathBatch(batch.partners.flatMap { [$0.key, $0.value] }).bytes }

  func absolute(_ path: Bytes) -> Bytes {
    path.first == .slash
      ? path
      : folder.joined(with: path.starts(with: [.dot, .slash]) ? Bytes(path.dropFirst().drop { $0 == .slash }) : path)
  }
}
