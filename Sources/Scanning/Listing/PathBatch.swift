import Host
import Model
import Photos
import Tables

/// Paths on their way into the list.
package struct PathBatch: Sendable {
  /// Each path, followed by a NUL.
  package var bytes: Bytes = []
  /// The RAW files that go with some of them.
  package var partners: [Bytes: Bytes] = [:]
  /// The clips that may turn out to be the videos of Live Photos.
  var doubtfulClips: Set<Bytes> = []
  /// One for each, if they come from a table.
  package var rows: TablePiece?

  package init(_ paths: [Bytes] = []) {
    for path in paths { append(path) }
  }

  package var paths: [Bytes] { bytes.split(separator: 0).map(Bytes.init) }

  mutating func append(contentsOf other: PathBatch) {
    bytes += other.bytes
    partners.merge(other.partners) { first, _ in first }
    doubtfulClips.formUnion(other.doubtfulClips)
  }

  package mutating func append(_ path: some Sequence<UInt8>) {
    bytes += path
    bytes.append(0)
  }
}

extension PathBatch {
  /// A file that is among the photos under another spelling gets the ID that it has there.
  package func spelled(as photos: PhotoList, isListed: (Bytes) -> Bool) -> PathBatch {
    let strangers: Set<Bytes> = Set(paths.filter { !isListed($0) }.map(\.fileName))
    guard !strangers.isEmpty else { return self }
    let here: Bytes = Files.workingFolder
    func steps(_ path: Bytes) -> [ArraySlice<UInt8>] { path.steps(from: here) }
    let namesakes = (0..<photos.count).lazy.flatMap(photos.files(of:)).filter { strangers.contains($0.fileName) }
    let spellings: [[ArraySlice<UInt8>]: Bytes] = Dictionary(namesakes.map { (steps($0), $0) }) { first, _ in first }
    var batch = PathBatch(paths.map { spellings[steps($0)] ?? $0 })
    batch.partners = partners.filter { spellings[steps($0.key)] == nil }
    return batch
  }
}
