import Photos
import Tables

/// Paths on their way into the list.
package struct PathBatch: Sendable {
  /// Each path, followed by a NUL.
  package var bytes: Bytes = []
  /// The RAW files that go with some of them.
  package var partners: [Bytes: Bytes] = [:]
  /// Those that may turn out to be the videos of Live Photos.
  var doubtfulClips: Set<Bytes> = []
  /// One for each, if they come from a table.
  var rows: TablePiece?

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
