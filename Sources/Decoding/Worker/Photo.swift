import Codecs
import Geometry
import Host
import Metadata
import Photos
import Pixels

/// One photo as a worker sees it. The file is opened only for what the cache cannot tell.
package final class Photo {
  var entry: CacheEntry { didSet { isChanged = true } }
  /// How long the storage took over the first thing asked of it.
  private(set) var delay: Double = 0
  private let path: Bytes
  private let status: FileStatus
  private let cache: DiskCache?
  private var opened: (file: PhotoFile, header: Header)?
  private var isChanged: Bool = false

  package init(path: Bytes, cache: DiskCache?) throws(CodecError) {
    let start: Double = Clock.now
    do { status = try FileStatus(of: path) } catch { throw CodecError(error.description) }
    guard status.kind == .file else {
      throw CodecError(status.kind == .folder ? "a folder, not a picture" : "not a regular file")
    }
    guard status.size > 0 else { throw CodecError("the file is empty") }
    self.path = path
    self.cache = cache
    delay = Clock.now - start
    entry = CacheEntry(facts: PhotoFacts())
    if let cached = cache?.entry(for: key) {
      entry = cached
      isChanged = false
    } else {
      let (file, header): (PhotoFile, Header) = try open()
      entry.facts = header.facts
      entry.facts.fingerprint = header.fingerprint
      if header.storedSize == nil && header.format != .raw { entry.facts.error = "the file is damaged or cut short" }
      do { try PictureSource.checkLimit(header.storedSize ?? .zero) } catch { entry.facts.error = error.reason }
      if let failure = file.failure { throw CodecError(failure.description) }
      isChanged = true
    }
  }

  /// The facts of a file that may be no picture at all.
  package static func facts(of path: Bytes) -> PhotoFacts {
    do { return try Photo(path: path, cache: nil).facts } catch { return facts(of: path, failure: error.reason) }
  }

  static func facts(of path: Bytes, failure: String) -> PhotoFacts {
    var facts: PhotoFacts = PhotoFacts(error: failure)
    var status: FileStatus?
    do {
      status = try FileStatus(of: path)
      if status?.kind == .file {
        let file: PhotoFile = try PhotoFile(path: path, size: status?.size ?? 0)
        facts.isUnread = file.count > 0 && file.bytes(in: 0..<1).isEmpty
      }
    } catch {
      facts.isUnread = !error.isMissingFile
    }
    (facts.fileSize, facts.modified, facts.canonicalPath) = (
      status?.size, status?.modified, Files.canonicalPath(of: path)
    )
    return facts
  }

  var facts: PhotoFacts {
    var facts: PhotoFacts = entry.facts
    (facts.fileSize, facts.modified, facts.canonicalPath) = (
      status.size, status.modified, Files.canonicalPath(of: path)
    )
    return facts
  }

  var keepsThumbnails: Bool { cache != nil }

  func open() throws(CodecError) -> (file: PhotoFile, header: Header) {
    if let opened { return opened }
    let start: Double = Clock.now
    let file: PhotoFile
    do { file = try PhotoFile(path: path, size: status.size) } catch { throw CodecError(error.description) }
    _ = file.bytes(in: 0..<1)
    delay = max(delay, Clock.now - start)
    guard let header = Header(of: ByteView(file), hasRawName: FileKind(of: path) == .raw) else {
      throw CodecError(file.failure?.description ?? "not a picture")
    }
    opened = (file, header)
    return (file, header)
  }

  func saveToCache() {
    // Facts alone are not worth an entry where the file answers sooner than an entry could be written.
    let isWorthKeeping: Bool =
      !entry.thumbnail.isEmpty || entry.likeness != nil || entry.sharpness != nil || delay > 0.0003
    if isChanged && isWorthKeeping && opened?.file.failure == nil { cache?.store(entry, for: key) }
  }

  private var key: Bytes { DiskCache.key(for: status, hasRawName: FileKind(of: path) == .raw) }
}
