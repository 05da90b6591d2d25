import Host
import PhotoCollection
import Photos

/// IDs as they were typed, with the folder that they were typed in.
package struct StoredList: Sendable {
  package var folder: Bytes
  /// How many placeholders there were, or 0 for real photos.
  package var placeholders: Int
  package var batch: PathBatch

  /// `files` gives those of a photo that count: its ID, or its RAW, or both.
  package init(_ chosen: some Sequence<PhotoID>, of list: PhotoList, files: ((PhotoID) -> [Bytes])? = nil) {
    folder = Files.workingFolder
    placeholders = list.arePlaceholders ? list.count : 0
    batch = PathBatch()
    for photo in chosen {
      let paths: [Bytes] = files?(photo) ?? list.files(of: photo)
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

  /// As typed when in the same folder, and absolute from any other.
  package var fromHere: PathBatch {
    guard placeholders == 0, folder != Files.workingFolder else { return batch }
    var moved = PathBatch(batch.paths.map(absolute))
    for (id, partner) in batch.partners { moved.partners[absolute(id)] = absolute(partner) }
    return moved
  }

  /// A file that is among the photos under another spelling gets the ID that it has there.
  static func spell(_ stored: PathBatch, as photos: PhotoList, isListed: (Bytes) -> Bool) -> PathBatch {
    let strangers: Set<Bytes> = Set(stored.paths.filter { !isListed($0) }.map(\.fileName))
    guard !photos.arePlaceholders, !strangers.isEmpty else { return stored }
    let here: Bytes = Files.workingFolder
    func steps(_ path: Bytes) -> [ArraySlice<UInt8>] { path.steps(from: here) }
    let namesakes = (0..<photos.count).lazy.flatMap(photos.files(of:)).filter { strangers.contains($0.fileName) }
    let spellings: [[ArraySlice<UInt8>]: Bytes] = Dictionary(namesakes.map { (steps($0), $0) }) { first, _ in first }
    var batch = PathBatch(stored.paths.map { spellings[steps($0)] ?? $0 })
    batch.partners = stored.partners.filter { spellings[steps($0.key)] == nil }
    return batch
  }

  /// Each ID that has a partner, then the partner, with a NUL after each.
  var partnerBytes: Bytes { PathBatch(batch.partners.flatMap { [$0.key, $0.value] }).bytes }

  package func absolute(_ path: Bytes) -> Bytes {
    path.first == .slash
      ? path
      : folder.joined(with: path.starts(with: [.dot, .slash]) ? Bytes(path.dropFirst().drop { $0 == .slash }) : path)
  }
}
