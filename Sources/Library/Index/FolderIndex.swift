import Decoding
import Host
import PhotoCollection
import Photos

/// What is remembered of one version of one file.
struct IndexEntry {
  /// A hash of the file's name, whose lowest bit tells a sidecar's entry from a photo's.
  struct Key: Hashable {
    let bits: UInt64

    init(bits: UInt64) { self.bits = bits }
    init(photo path: Bytes) { bits = path[path.nameStart...].stableHash() & ~1 }
    init(sidecar path: Bytes) { bits = path[path.nameStart...].stableHash() | 1 }
  }

  let stamp: FileStamp
  /// Nil if it is not a photo.
  let record: FactRecord?
  var likeness: Likeness?
  var sharpness: Double?

  private static let notAPicture: ReadFailure = ReadFailure(.notAPhoto, "not a picture")

  init(stamp: FileStamp, record: FactRecord?) {
    self.stamp = stamp
    self.record = record
  }

  /// Nil unless the header says something that holds for as long as the stamp does.
  init?(stamp: FileStamp, header: TableCell<FactRecord>) {
    guard header.known != nil || header.failure == Self.notAPicture else { return nil }
    self.init(stamp: stamp, record: header.known)
  }

  var header: TableCell<FactRecord> { record.map(TableCell.known) ?? .failed(Self.notAPicture) }
}

/// One folder's entries. Those that were stored stay in the bytes that they came in: a checksum, then for each a `Head`
/// and its record.
package struct FolderIndex {
  private struct Head: BitwiseCopyable {
    let key: UInt64
    let stamp: FileStamp
    let likeness: UInt64
    let sharpness: Double
    let recordLength: UInt32
    let flags: UInt32

    static let size: Int = MemoryLayout<Head>.size
    static let isPhoto: UInt32 = 1
    static let hasLikeness: UInt32 = 2
    static let hasSharpness: UInt32 = 4
  }

  private var stored: Bytes = []
  private var offsets: [IndexEntry.Key: UInt32] = [:]
  private var added: [IndexEntry.Key: IndexEntry] = [:]

  /// Seeds the checksum, so that entries made by other columns or measures fail it.
  private static let signature: UInt64 = FactRecord.signature &+ Worker.measuresVersion

  /// Bytes that are not whole, or are another version's, give an empty index.
  package init(stored bytes: Bytes?) {
    guard let bytes, bytes.count >= 8, bytes.count <= UInt32.max,
      bytes.withUnsafeBytes({ $0.loadUnaligned(as: UInt64.self) }) == Self.checksum(of: bytes)
    else { return }
    adopt(bytes)
  }

  var hasChanged: Bool { !added.isEmpty }

  /// Every record in it.
  package var records: [FactRecord] { offsets.values.compactMap { storedEntry(at: Int($0)).record } }

  func entry(for key: IndexEntry.Key, stamp: FileStamp) -> IndexEntry? {
    let entry = added[key] ?? offsets[key].map { storedEntry(at: Int($0)) }
    return entry?.stamp == stamp ? entry : nil
  }

  /// Measures that another thread has taken of the same version are kept.
  mutating func add(_ entry: IndexEntry, for key: IndexEntry.Key) {
    var merged = entry
    if let known = self.entry(for: key, stamp: entry.stamp) {
      merged.likeness = entry.likeness ?? known.likeness
      merged.sharpness = entry.sharpness ?? known.sharpness
    }
    added[key] = merged
  }

  /// Returns the bytes to store. Earlier entries are dropped unless their names have one of these hashes.
  mutating func consolidate(keeping nameHashes: [UInt64]?) -> Bytes {
    let present = offsets.isEmpty ? nil : nameHashes.map { Set($0.lazy.map { $0 | 1 }) }
    var bytes = Bytes(repeating: 0, count: 8)
    for (key, offset) in offsets where added[key] == nil && present?.contains(key.bits | 1) != false {
      Self.write(storedEntry(at: Int(offset)), for: key, to: &bytes)
    }
    for (key, entry) in added { Self.write(entry, for: key, to: &bytes) }
    Self.seal(&bytes)
    added = [:]
    adopt(bytes)
    return bytes
  }

  /// Puts the checksum in the first eight bytes.
  package static func seal(_ bytes: inout Bytes) {
    let sum = checksum(of: bytes)
    bytes.withUnsafeMutableBytes { $0.storeBytes(of: sum, as: UInt64.self) }
  }

  private mutating func adopt(_ bytes: Bytes) {
    stored = bytes
    offsets = Dictionary(minimumCapacity: bytes.count / 160)
    var offset = 8
    while offset + Head.size <= bytes.count {
      let head = head(at: offset)
      let end = offset + Head.size + Int(head.recordLength)
      if end <= bytes.count { offsets[IndexEntry.Key(bits: head.key)] = UInt32(clamping: offset) }
      offset = end
    }
  }

  private func head(at offset: Int) -> Head {
    stored.withUnsafeBytes { $0.loadUnaligned(fromByteOffset: offset, as: Head.self) }
  }

  private func storedEntry(at offset: Int) -> IndexEntry {
    let head = head(at: offset)
    let record = FactRecord(bytes: stored[offset + Head.size..<offset + Head.size + Int(head.recordLength)])
    var entry = IndexEntry(stamp: head.stamp, record: head.flags & Head.isPhoto == 0 ? nil : record)
    if head.flags & Head.hasLikeness != 0 { entry.likeness = Likeness(bits: head.likeness) }
    if head.flags & Head.hasSharpness != 0, head.sharpness.isFinite { entry.sharpness = head.sharpness }
    return entry
  }

  private static func write(_ entry: IndexEntry, for key: IndexEntry.Key, to bytes: inout Bytes) {
    var flags: UInt32 = 0
    if entry.record != nil { flags |= Head.isPhoto }
    if entry.likeness != nil { flags |= Head.hasLikeness }
    if entry.sharpness != nil { flags |= Head.hasSharpness }
    let record = entry.record?.bytes ?? []
    let head = Head(
      key: key.bits, stamp: entry.stamp, likeness: entry.likeness?.bits ?? 0, sharpness: entry.sharpness ?? 0,
      recordLength: UInt32(record.count), flags: flags)
    withUnsafeBytes(of: head) { bytes += $0 }
    bytes += record
  }

  private static func checksum(of bytes: Bytes) -> UInt64 {
    bytes[8...].withUnsafeBytes { stableHash($0, seed: signature) }
  }
}
