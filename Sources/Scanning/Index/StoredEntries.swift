import Decoding
import Host
import Photos

/// A folder's row of the index, read in place: a checksum, then for each entry in order of keys a `Head`, the hashes of its
/// turns if it has a likeness, its contents with their length before them if it has any, and its record.
package final class StoredEntries: Sendable {
  private struct Head: BitwiseCopyable {
    let key: UInt64
    let stamp: FileStamp
    let likeness: UInt64
    let sharpness: Double
    /// Of all that follows the head.
    let recordLength: UInt32
    let flags: UInt32

    static let size: Int = MemoryLayout<Head>.size
    static let isPhoto: UInt32 = 1
    static let hasLikeness: UInt32 = 2
    static let hasSharpness: UInt32 = 4
    static let hasFailedToDecode: UInt32 = 8
    static let hasContents: UInt32 = 16
  }

  let keys: [UInt64]
  private let offsets: [UInt32]
  private let stored: Bytes

  /// Seeds the checksum, so that entries made by other columns or measures fail it.
  private static let signature: UInt64 = FactRecord.version &+ Worker.measuresVersion

  /// Bytes that are not whole, or are another version's, hold no entries.
  package init(_ bytes: Bytes?) {
    var keys: [UInt64] = []
    var offsets: [UInt32] = []
    stored = bytes.flatMap { Self.isSealed($0) ? $0 : nil } ?? []
    stored.withUnsafeBytes { bytes in
      keys.reserveCapacity(bytes.count / 160)
      offsets.reserveCapacity(bytes.count / 160)
      var offset = 8
      while offset + Head.size <= bytes.count {
        let head = bytes.loadUnaligned(fromByteOffset: offset, as: Head.self)
        let end = offset + Head.size + Int(head.recordLength)
        guard end <= bytes.count else { return }
        keys.append(head.key)
        offsets.append(UInt32(offset))
        offset = end
      }
    }
    self.keys = keys
    self.offsets = offsets
  }

  /// Every record in it.
  package var records: [FactRecord] { offsets.compactMap { storedEntry(at: Int($0)).record } }

  func entry(for key: IndexEntry.Key) -> IndexEntry? {
    keys.sortedIndex(of: key.bits).map { storedEntry(at: Int(offsets[$0])) }
  }

  static func encode(keys: [UInt64], entry: (IndexEntry.Key) -> IndexEntry?) -> Bytes {
    var bytes = Bytes(repeating: 0, count: 8)
    for key in keys.sorted().map(IndexEntry.Key.init(bits:)) {
      if let entry = entry(key) { write(entry, for: key, to: &bytes) }
    }
    seal(&bytes)
    return bytes
  }

  /// Puts the checksum in the first eight bytes.
  package static func seal(_ bytes: inout Bytes) {
    let sum = checksum(of: bytes)
    bytes.withUnsafeMutableBytes { $0.storeBytes(of: sum, as: UInt64.self) }
  }

  private static func isSealed(_ bytes: Bytes) -> Bool {
    (8...Int(UInt32.max)).contains(bytes.count)
      && bytes.withUnsafeBytes { $0.loadUnaligned(as: UInt64.self) } == checksum(of: bytes)
  }

  private func head(at offset: Int) -> Head {
    stored.withUnsafeBytes { $0.loadUnaligned(fromByteOffset: offset, as: Head.self) }
  }

  private func storedEntry(at offset: Int) -> IndexEntry {
    let head = head(at: offset)
    let start: Int = offset + Head.size
    let turnsLength: Int = head.flags & Head.hasLikeness != 0 && head.recordLength >= 32 ? 32 : 0
    var rest: ArraySlice<UInt8> = stored[start + turnsLength..<start + Int(head.recordLength)]
    var contents: Contents?
    if head.flags & Head.hasContents != 0, rest.count >= 4 {
      let length = Int(rest.withUnsafeBytes { $0.loadUnaligned(as: UInt32.self) })
      contents = Contents(bytes: rest.dropFirst(4).prefix(length))
      rest = rest.dropFirst(4 + length)
    }
    var entry = IndexEntry(stamp: head.stamp, record: head.flags & Head.isPhoto == 0 ? nil : FactRecord(bytes: rest))
    entry.contents = contents
    if turnsLength > 0 {
      let turned = stored.withUnsafeBytes { $0.loadUnaligned(fromByteOffset: start, as: SIMD4<UInt64>.self) }
      entry.likeness = Likeness(bits: head.likeness, turned: turned)
    }
    if head.flags & Head.hasSharpness != 0, head.sharpness.isFinite { entry.sharpness = head.sharpness }
    entry.hasFailedToDecode = head.flags & Head.hasFailedToDecode != 0
    return entry
  }

  private static func write(_ entry: IndexEntry, for key: IndexEntry.Key, to bytes: inout Bytes) {
    var flags: UInt32 = 0
    if entry.record != nil { flags |= Head.isPhoto }
    if entry.likeness != nil { flags |= Head.hasLikeness }
    if entry.sharpness != nil { flags |= Head.hasSharpness }
    if entry.hasFailedToDecode { flags |= Head.hasFailedToDecode }
    let turns: Bytes = entry.likeness.map { withUnsafeBytes(of: $0.turned) { Bytes($0) } } ?? []
    if entry.contents != nil { flags |= Head.hasContents }
    let contents: Bytes =
      entry.contents.map { withUnsafeBytes(of: UInt32($0.bytes.count)) { Bytes($0) } + $0.bytes } ?? []
    let record = entry.record?.bytes ?? []
    let head = Head(
      key: key.bits, stamp: entry.stamp, likeness: entry.likeness?.bits ?? 0, sharpness: entry.sharpness ?? 0,
      recordLength: UInt32(turns.count + contents.count + record.count), flags: flags)
    withUnsafeBytes(of: head) { bytes += $0 }
    bytes += turns
    bytes += contents
    bytes += record
  }

  private static func checksum(of bytes: Bytes) -> UInt64 {
    bytes[8...].withUnsafeBytes { stableHash($0, seed: signature) }
  }
}
