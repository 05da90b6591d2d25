import Host
import Photos

/// What is remembered of one version of one file.
package struct CacheEntry: WireValue {
  package var facts: PhotoFacts
  var likeness: UInt64?
  var sharpness: Double?
  /// The whole picture as a JPEG, upright and in sRGB; or nothing.
  package var thumbnail: Bytes = []
  /// A smaller copy of a large thumbnail, which is all that block characters need.
  var miniature: Bytes = []
  /// Whether the file can give nothing sharper than the thumbnail.
  var isSharpest: Bool = false

  package init(facts: PhotoFacts) { self.facts = facts }

  package func write(to bytes: inout Bytes) { bytes.put(facts, likeness, sharpness, thumbnail, miniature, isSharpest) }

  package init(from reader: inout WireReader) throws(Malformed) {
    (facts, likeness, sharpness) = (try reader.next(), try reader.next(), try reader.next())
    (thumbnail, miniature, isSharpest) = (try reader.next(), try reader.next(), try reader.next())
  }
}

/// A file for each entry, so that instances need no locks. Every failure only means a miss.
package struct DiskCache {
  private let folder: Bytes
  private let shardLimit: Int

  /// Changing the entries' format or the way anything in them is measured needs a new number.
  private static let version: Int = 1
  private static let shardCount: Int = 256

  package init(folder: Bytes, limit: Int = Limits.cacheBytes) {
    self.folder = folder
    shardLimit = limit / Self.shardCount
  }

  package static func key(for status: FileStatus, hasRawName: Bool) -> Bytes {
    var key: Bytes = []
    key.put(
      version, status.device, status.inode, status.size, status.modifiedSeconds, status.modifiedNanoseconds, hasRawName)
    return key
  }

  package func entry(for key: Bytes) -> CacheEntry? {
    let path: Bytes = path(for: key)
    guard let bytes = try? Files.read(path, limit: 16 << 20), bytes.count > 8 else { return nil }
    var reader: WireReader = WireReader(bytes[...])
    let checksum: UInt64 = bytes[8...].withUnsafeBytes { stableHash($0) }
    guard (try? UInt64(from: &reader)) == checksum, (try? Bytes(from: &reader)) == key else { return nil }
    Files.touch(path)
    return try? CacheEntry(from: &reader)
  }

  package func store(_ entry: CacheEntry, for key: Bytes) {
    var body: Bytes = []
    body.put(key, entry)
    var bytes: Bytes = []
    bytes.put(body.stableHash())
    bytes += body
    let path: Bytes = path(for: key)
    if (try? Files.replace(path, with: bytes, isDurable: false)) == nil {
      try? Folder.create(Bytes(path.folderPrefix.dropLast()))
      try? Files.replace(path, with: bytes, isDurable: false)
    }
    // Trimming once for about every tenth of a shard written keeps it cheap, and needs no shared count.
    if Int.random(in: 0...shardLimit / 10) < Self.blocks(bytes.count) { trim(path.folderPrefix) }
  }

  /// Removes every entry, and nothing else. Returns the bytes freed.
  package func clear() throws(SystemError) -> Int {
    var freed: Int = 0
    for shard in (0..<Self.shardCount).map(shardPath) {
      for file in files(in: shard) {
        guard Files.remove(file.path) || SystemError().isMissingFile else { throw SystemError() }
        freed += file.status.size
      }
      Files.remove(shard)
    }
    return freed
  }

  /// Drops the least recently used, leaving room for what is written before the next trim.
  private func trim(_ shard: Bytes) {
    var total: Int = 0
    for file in files(in: shard).sorted(by: { $0.status.modified > $1.status.modified }) {
      total += Self.blocks(file.status.size)
      if total > shardLimit * 8 / 10 { Files.remove(file.path) }
    }
  }

  private func files(in shard: Bytes) -> [(path: Bytes, status: FileStatus)] {
    ((try? Folder.entries(of: shard)) ?? []).map { shard.joined(with: $0.name) }
      .compactMap { path in (try? FileStatus(of: path)).map { (path, $0) } }
  }

  private func path(for key: Bytes) -> Bytes {
    let hash: UInt64 = key.stableHash()
    return shardPath(Int(hash % UInt64(Self.shardCount))).joined(with: Bytes(String(hash, radix: 16)))
  }

  private func shardPath(_ shard: Int) -> Bytes { folder.joined(with: Bytes("photos/" + String(shard, radix: 16))) }

  /// What a file takes on a typical disk.
  private static func blocks(_ size: Int) -> Int { (size + 4095) / 4096 * 4096 }
}
