import Geometry
import Host
import Photos
import Wire

/// The thumbnails of one version of one file.
package struct CacheEntry: WireValue {
  /// The photo's own, upright.
  package var size: Size?
  /// The whole picture as a JPEG, upright and in sRGB; or nothing.
  package var thumbnail: Bytes = []
  /// A smaller copy of a large thumbnail, which is all that block characters need.
  var miniature: Bytes = []
  /// Whether the file can give nothing sharper than the thumbnail.
  var isSharpest: Bool = false
  /// Whether the thumbnail was made from a preview that an editor may have left stale.
  var isFromPreview: Bool = false
  /// The names of other entries that show this photo among the frames of a series.
  var previews: [UInt64] = []

  package init() {}

  package func write(to bytes: inout Bytes) {
    bytes.put(size, thumbnail, miniature, isSharpest, isFromPreview, previews.count)
    for name in previews { bytes.put(name) }
  }

  package init(from reader: inout WireReader) throws(Malformed) {
    size = try reader.next()
    thumbnail = try reader.next()
    miniature = try reader.next()
    isSharpest = try reader.next()
    isFromPreview = try reader.next()
    for _ in 0..<max(0, try Int(from: &reader)) { previews.append(try reader.next()) }
  }
}

/// A file for each entry, so that instances need no locks. Every failure only means a miss.
package struct ThumbnailCache: Sendable {
  package let folder: Bytes
  /// In bytes.
  package let limit: Int

  /// Changing the entries' format or the way that thumbnails are made needs a new number.
  private static let version: Int = 7
  private static let shardCount: Int = 256
  /// This stands for a frame in the name of the entry that lists the previews in which a photo has a part.
  private static let previewsFrame: Int = -1
  /// A developed RAW is as large as a hundred thumbnails, so all of them take turns in a few entries.
  private static let developedCount: UInt64 = 8

  package init(folder: Bytes, limit: Int = Limits.cacheBytes) {
    self.folder = folder
    self.limit = limit
  }

  /// The name follows from what the index remembers of a photo, so that its entries can be removed once it is gone.
  package struct Key {
    let name: UInt64
    /// What else must agree.
    let check: UInt64

    package init(name: UInt64, check: UInt64 = 0) {
      self.name = name
      self.check = check
    }

    /// `content` is a hash of the file's start, where its stamp may hide an edit.
    package init(_ status: FileStatus, hasRawName: Bool = false, frame: Int? = nil, content: UInt64 = 0) {
      name = ThumbnailCache.name(for: status.stamp, frame: frame)
      var rest: Bytes = []
      // Inodes and times can coincide on two cards, but then the devices differ.
      rest.put(status.device, hasRawName, content)
      check = rest.stableHash(seed: name)
    }
  }

  private static func name(for stamp: FileStamp, frame: Int?) -> UInt64 {
    var key: Bytes = []
    key.put(version, stamp.inode, stamp.size, stamp.modified, stamp.changed, frame)
    return key.stableHash()
  }

  /// The key of a RAW's developed picture, given that of its thumbnail.
  static func key(developing own: Key) -> Key {
    Key(name: Bytes("developed \(own.name % developedCount)").stableHash(), check: own.check)
  }

  /// Has a preview of a series go when this frame of it does. The list lasts as long as the preview, since it is used
  /// whenever that is.
  func tie(preview: Key, to stamp: FileStamp) {
    let key = Key(name: Self.name(for: stamp, frame: Self.previewsFrame))
    var list: CacheEntry = entry(for: key) ?? CacheEntry()
    guard !list.previews.contains(preview.name) else { return }
    list.previews.append(preview.name)
    store(list, for: key)
  }

  /// Removes all that shows this version of a file.
  package func remove(for stamp: FileStamp) {
    let previews: [UInt64] = entry(for: Key(name: Self.name(for: stamp, frame: Self.previewsFrame)))?.previews ?? []
    let developed: Key = Self.key(developing: Key(name: Self.name(for: stamp, frame: nil)))
    for name in previews + [developed.name] { Files.remove(path(ofEntry: name)) }
    for frame in [nil, Self.previewsFrame] + (0..<FrameStrip.count).map(Optional.some) {
      Files.remove(path(ofEntry: Self.name(for: stamp, frame: frame)))
    }
  }

  package func entry(for key: Key) -> CacheEntry? {
    let path = path(ofEntry: key.name)
    guard let bytes = try? Files.read(path, limit: 128 << 20), bytes.count > 8 else { return nil }
    var reader = WireReader(bytes[...])
    guard (try? UInt64(from: &reader)) == bytes[8...].stableHash(), (try? UInt64(from: &reader)) == key.check else {
      return nil
    }
    Files.touch(path)
    return try? CacheEntry(from: &reader)
  }

  package func store(_ entry: CacheEntry, for key: Key) {
    var body: Bytes = []
    body.put(key.check, entry)
    var bytes: Bytes = []
    bytes.put(body.stableHash())
    bytes += body
    let room = Self.roomOnDisk(bytes.count)
    guard room <= limit else { return }
    // Trimming once for about every fiftieth of the limit written keeps it cheap, and needs no shared count.
    if Int.random(in: 0...limit / 50) < room { trim(to: limit - max(room, limit / 20)) }
    let path = path(ofEntry: key.name)
    if (try? Files.replace(path, with: bytes, isDurable: false)) == nil {
      try? Folder.create(Bytes(path.folderPrefix.dropLast()))
      try? Files.replace(path, with: bytes, isDurable: false)
    }
  }

  /// Whether the entry with this name is there.
  package func holds(_ name: UInt64) -> Bool { (try? FileStatus(of: path(ofEntry: name))) != nil }

  /// Drops the least recently used until the rest fit in so many bytes.
  package func trim(to bytes: Int) {
    var total = 0
    for file in files.sorted(by: { $0.status.stamp.modified > $1.status.stamp.modified }) {
      total += Self.roomOnDisk(file.status.size)
      if total > bytes { Files.remove(file.path) }
    }
  }

  /// Removes every entry, and nothing else. Returns the bytes freed.
  package func clear() throws(SystemError) -> Int {
    var freed = 0
    for file in files {
      guard Files.remove(file.path) || SystemError().isMissingFile else { throw SystemError() }
      freed += file.status.size
    }
    for shard in 0..<Self.shardCount { Files.remove(path(ofShard: shard)) }
    return freed
  }

  /// What a file takes on a typical disk.
  static func roomOnDisk(_ size: Int) -> Int { (size + 4095) / 4096 * 4096 }

  private var files: [(path: Bytes, status: FileStatus)] {
    (0..<Self.shardCount).map(path(ofShard:))
      .flatMap { shard in ((try? Folder.entries(of: shard)) ?? []).map { shard.joined(with: $0.name) } }
      .compactMap { path in (try? FileStatus(of: path)).map { (path, $0) } }
  }

  private func path(ofEntry name: UInt64) -> Bytes {
    path(ofShard: Int(name % UInt64(Self.shardCount))).joined(with: Bytes(String(name, radix: 16)))
  }

  private func path(ofShard shard: Int) -> Bytes { folder.joined(with: Bytes("photos/" + String(shard, radix: 16))) }
}
