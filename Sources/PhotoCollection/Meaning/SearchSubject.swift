import Geometry
import Photos

/// One version of a photo, for the model to look at.
package struct SearchSubject: Sendable {
  package let photo: PhotoID
  package let id: Bytes
  package let turn: Orientation
  /// Nil for a placeholder.
  package let version: FileVersion?
  package let header: TableCell<FactRecord>
  private let place: FileFacts.Place?

  package init(_ photo: PhotoID, id: Bytes, file: FileFacts?, header: TableCell<FactRecord>) {
    (self.photo, self.id, self.header) = (photo, id, header)
    (version, place, turn) = (file?.version(at: id), file?.place, header.known?.turn ?? .upright)
  }

  /// Either finds its stored vector. The first outlasts a renaming, and the second a mount that numbers its files anew.
  /// Size, time and fingerprint alone would not do: an archive's pictures can share all three.
  package var keys: (byInode: UInt64, byPath: UInt64) {
    guard let version, let place else { return (id.stableHash(), id.stableHash()) }
    let content: UInt64 = withUnsafeBytes(of: (version.size, version.modified, turn.rawValue)) {
      stableHash($0, seed: header.known?.fingerprint ?? 0)
    }
    return (
      withUnsafeBytes(of: version.inode) { stableHash($0, seed: content) },
      place.canonicalPath(for: id).stableHash(seed: ~content)
    )
  }

  package var pixelCount: Double { (header.known?[.width].number ?? 0) * (header.known?[.height].number ?? 0) }
}

extension PhotoTable {
  package func searchSubject(_ photo: PhotoID) -> SearchSubject {
    SearchSubject(
      photo, id: list.id(of: photo), file: list.arePlaceholders ? nil : files[photo].known, header: headers[photo])
  }

  /// Whether the photo is still as it was then.
  func isCurrent(_ subject: SearchSubject) -> Bool {
    list.arePlaceholders
      || (files[subject.photo].known?.version(at: subject.id) == subject.version
        && headers[subject.photo].known?.turn ?? .upright == subject.turn)
  }
}
