import Host
import Photos
import Wire

/// The pictures that have come from other machines. Each photo has a folder, with a file for each size and part of it.
package struct PictureCache: Sendable {
  struct Entry {
    /// Stands for the version of the photo's file.
    let stamp: UInt64
    let isFromPreview: Bool
    let picture: PackedPicture
  }

  private let folder: Bytes
  private let host: String

  package init(in cacheFolder: Bytes, host: String) {
    folder = cacheFolder.joined(with: Bytes("remote/"))
    self.host = host
  }

  func entry(of path: Bytes, for request: BitmapRequest) -> Entry? {
    let file: Bytes = file(of: path, for: request)
    guard let bytes = try? Files.read(file, limit: 64 << 20) else { return nil }
    Files.touch(file)
    var reader = WireReader(bytes[...])
    // A power cut may have left a part of it.
    guard (try? UInt64(from: &reader)) == Bytes(bytes.dropFirst(8)).stableHash() else { return nil }
    return try? Entry(stamp: reader.next(), isFromPreview: reader.next(), picture: reader.next())
  }

  func store(_ entry: Entry, of path: Bytes, for request: BitmapRequest) {
    var body: Bytes = []
    body.put(entry.stamp, entry.isFromPreview, entry.picture)
    var sum: Bytes = []
    sum.put(body.stableHash())
    try? Folder.create(folder(of: path))
    try? Files.replace(file(of: path, for: request), with: sum + body, isDurable: false)
  }

  func forget(_ path: Bytes) {
    for file in Self.paths(in: folder(of: path)) + [folder(of: path)] { Files.remove(file) }
  }

  /// Removes what was used longest ago, from every host, until the rest fits. Returns the bytes freed.
  @discardableResult
  package func trim(to limit: Int) -> Int {
    let files: [(path: Bytes, stamp: FileStamp)] = Self.paths(in: folder).flatMap { Self.paths(in: $0 + [.slash]) }
      .compactMap { path in (try? FileStatus(ofEntry: path)).map { (path, $0.stamp) } }
    let total: Int = files.reduce(0) { $0 + $1.stamp.size }
    var freed: Int = 0
    for (path, stamp) in files.sorted(by: { $0.stamp.modified < $1.stamp.modified }) where total - freed > limit {
      Files.remove(path)
      Folder.removeIfEmpty(path.folderPrefix)
      freed += stamp.size
    }
    return freed
  }

  private func folder(of path: Bytes) -> Bytes {
    folder + String(path.on(host).stableHash(), radix: 16).utf8 + [.slash]
  }

  private func file(of path: Bytes, for request: BitmapRequest) -> Bytes {
    var key: Bytes = []
    key.put(WantedBitmap(0, request).allowingPreviews.request)
    return folder(of: path) + String(key.stableHash(), radix: 16).utf8
  }

  private static func paths(in folder: Bytes) -> [Bytes] {
    (try? Folder.entries(of: folder))?.map { folder + $0.name } ?? []
  }
}
