import Geometry
import Photos
import Wire

/// One version of a photo, for the model to look at.
package struct SearchSubject: Codable, Sendable {
  package let photo: PhotoID
  package let id: Bytes
  /// Nil for a photo that has no file.
  package let version: FileVersion?
  package let header: TableCell<FactRecord>
  private let place: FileFacts.Place?

  package init(_ photo: PhotoID, id: Bytes, file: FileFacts?, header: TableCell<FactRecord>) {
    self.photo = photo
    self.id = id
    self.header = header
    version = file?.version(at: id)
    place = file?.place
  }

  /// Either finds its stored vector. The first outlasts a renaming, and the second a mount that numbers its files anew.
  /// Size, time and fingerprint alone would not do: an archive's pictures can share all three.
  package var keys: (byInode: UInt64, byPath: UInt64) {
    guard let version, let place else { return (id.stableHash(), id.stableHash()) }
    let content: UInt64 = Self.content(of: version, fingerprint: header.known?.fingerprint ?? 0, turn: turn)
    return (Self.key(inode: version.inode, content: content), place.canonicalPath(for: id).stableHash(seed: ~content))
  }

  /// The first of the `keys` that this version of a file has, for each way that a sidecar may have turned it.
  package static func keysByInode(of version: FileVersion, fingerprint: UInt64) -> [UInt64] {
    (1...8).map {
      key(inode: version.inode, content: content(of: version, fingerprint: fingerprint, turn: Orientation(exif: $0)))
    }
  }

  private static func content(of version: FileVersion, fingerprint: UInt64, turn: Orientation) -> UInt64 {
    withUnsafeBytes(of: (version.size, version.modified, turn.rawValue)) { stableHash($0, seed: fingerprint) }
  }

  private static func key(inode: Int, content: UInt64) -> UInt64 {
    withUnsafeBytes(of: inode) { stableHash($0, seed: content) }
  }

  package var turn: Orientation { header.known?.turn ?? .upright }
  package var pixelCount: Double { (header.known?[.width].number ?? 0) * (header.known?[.height].number ?? 0) }
}

package struct FoundVector: Codable, Sendable {
  package let subject: SearchSubject
  package let vector: TableCell<PictureVector>

  package init(_ subject: SearchSubject, _ vector: TableCell<PictureVector>) {
    self.subject = subject
    self.vector = vector
  }
}

extension PhotoTable {
  package func searchSubject(_ photo: PhotoID) -> SearchSubject {
    SearchSubject(
      photo, id: list.id(of: photo), file: files[photo].known, header: headers[photo])
  }

  /// Whether the photo is still as it was then.
  func isCurrent(_ subject: SearchSubject) -> Bool {
    files[subject.photo].known?.version(at: subject.id) == subject.version
      && headers[subject.photo].known?.turn ?? .upright == subject.turn
  }
}
