import Host
import Photos

/// What is remembered of one version of one file.
struct IndexEntry {
  /// A hash of the file's name, whose lowest bit tells a sidecar's entry from a photo's.
  struct Key: Hashable {
    let bits: UInt64

    init(bits: UInt64) { self.bits = bits }
    init(photoNamed hash: UInt64) { bits = hash & ~1 }
    init(photo path: Bytes) { self.init(photoNamed: path.withUnsafeBytes { stableHash($0.fileName) }) }
    init(sidecar path: Bytes) { bits = path.withUnsafeBytes { stableHash($0.fileName) } | 1 }
  }

  package let stamp: FileStamp
  /// Nil if the file is not a photo.
  let record: FactRecord?
  package var likeness: Likeness?
  package var sharpness: Double?
  var contents: Contents?
  /// The reason is not kept, since installing a library may end it. Whoever wants it tries again.
  var hasFailedToDecode: Bool = false

  private static let notAPicture: ReadFailure = ReadFailure(.notAPhoto, "not a picture")

  init(stamp: FileStamp, record: FactRecord?) {
    self.stamp = stamp
    self.record = record
  }

  /// Nil unless the header says something that holds for as long as the stamp does.
  init?(stamp: FileStamp, header: TableCell<FactRecord>) {
    guard header.known?.lacksLibrary == false || header.failure == Self.notAPicture else { return nil }
    self.init(stamp: stamp, record: header.known)
  }

  var header: TableCell<FactRecord> { record.map(TableCell.known) ?? .failed(Self.notAPicture) }
}
