import Codecs
import Host
import Metadata
import Photos

/// One photo as a worker sees it. The file is opened only for what the cache cannot tell.
final class WorkerPhoto {
  var entry: CacheEntry = CacheEntry()
  let status: FileStatus
  private let path: Bytes
  /// Where the photo's video lies in the file, once that is open.
  private(set) var clip: Range<Int> = 0..<0
  private let frame: Int?
  let isSettled: Bool
  private let file: PhotoFile?
  private var opened: (file: PhotoFile, header: Header)?
  /// The header as our own readers left it. Catalogs hold its fingerprint and its shot, so no library may change them.
  private var ownHeader: Header?
  /// Whether a library that would have told more of it is not installed.
  private var lacksLibrary: Bool = false
  private var openingFailure: ReadFailure?
  private var cachedThumbnail: Bytes = []

  /// A file that is known to be a regular one can be opened first, which spares walking its path twice.
  /// With a `frame`, it stands for that frame of its clip.
  init(path: Bytes, opensFirst: Bool, frame: Int? = nil) throws(ReadFailure) {
    self.frame = frame
    let now = Clock.calendarTime
    do {
      file = opensFirst ? try PhotoFile(path: path) : nil
      status = if let file { file.status } else { try FileStatus(of: path) }
    } catch { throw ReadFailure(error) }
    if let failure = ReadFailure(ifNoPhotoHas: status) { throw failure }
    self.path = path
    isSettled = status.stamp.isSettled(at: now)
  }

  private(set) lazy var cacheKey: ThumbnailCache.Key = {
    let showsEdits: Bool = FileSystem.holding(status, at: path).showsEveryEdit(in: status.stamp)
    let start: Bytes? = showsEdits ? nil : (file ?? (try? PhotoFile(path: path)))?.head
    return ThumbnailCache.Key(
      status, hasRawName: FileKind(of: path) == .raw, frame: frame, content: start?.stableHash() ?? 0)
  }()
  var isHuge: Bool { entry.size.map { $0.area > Limits.hugePixels } == true }

  /// Returns false if the cache has nothing.
  func load(from cache: ThumbnailCache?) -> Bool {
    guard let cached = cache?.entry(for: cacheKey) else { return false }
    entry = cached
    cachedThumbnail = cached.thumbnail
    return true
  }

  func save(to cache: ThumbnailCache?) {
    guard entry.thumbnail != cachedThumbnail, isSettled, opened?.file.failure == nil else { return }
    cache?.store(entry, for: cacheKey)
  }

  /// `failure(for:)` explains the errors that this throws.
  @discardableResult
  func open() throws(CodecError) -> (file: PhotoFile, header: Header) {
    if let opened { return opened }
    let file: PhotoFile
    do { file = if let early = self.file { early } else { try PhotoFile(path: path) } } catch {
      throw refuse(ReadFailure(error))
    }
    guard var header = Header(of: ByteView(file), named: path.fileName) else {
      throw refuse(file.failure.map(ReadFailure.init) ?? ReadFailure(.notAPhoto, "not a picture"))
    }
    clip = 0..<file.count
    if frame != nil && header.format != .video {
      guard let video = header.motionVideo, let inner = Header(of: video) else { throw CodecError("it holds no video") }
      clip = video.range
      header = inner
    }
    ownHeader = header
    complete(&header, of: file)
    entry.size = header.size
    opened = (file, header)
    return (file, header)
  }

  func record() throws(CodecError) -> FactRecord {
    let (file, header) = try open()
    var problem: String? = header.isSoundOnly ? VideoReader.noPictures.reason : header.problem
    if header.storedSize == nil && header.format != .raw { problem = problem ?? "the file is damaged or cut short" }
    do { try header.checkLimit() } catch { problem = error.reason }
    let own: Header = ownHeader ?? header
    let record = FactRecord(
      header.withEnd(of: ByteView(file)), fingerprint: own.fingerprint, shot: own.shot, problem: problem,
      lacksLibrary: lacksLibrary)
    if let failure = file.failure { throw CodecError(failure.description) }
    return record
  }

  func holdings() throws(CodecError) -> FactRecord {
    let (file, header) = try open()
    var record = FactRecord()
    record.add(header.withEnd(of: ByteView(file)).allHoldings)
    // File managers keep their users' comments, tags and ratings beside the bytes.
    let kinds: KeyValuePairs<String, Holding.Kind> = ["comment": .comment, "tags": .tags, "rating": .stars]
    for (name, value) in file.descriptor.extendedAttributes where !value.isEmpty {
      guard let kind = kinds.first(where: { name.map(\.lowercased).holds(Bytes($0.key)) })?.value else {
        continue
      }
      record.add([Holding(kind, bytes: name + value)])
    }
    if let failure = file.failure { throw CodecError(failure.description) }
    return record
  }

  /// Tells a fault of the storage, which may pass, from one of the file.
  func failure(for error: CodecError) -> ReadFailure {
    openingFailure ?? opened?.file.failure.map(ReadFailure.init) ?? ReadFailure(.damaged, error.reason)
  }

  /// Asks a library for what our own readers cannot tell.
  private func complete(_ header: inout Header, of file: PhotoFile) {
    let isUnmeasuredClip: Bool =
      header.format == .video && (header.storedSize == nil || header.duration == nil) && header.problem == nil
      && !header.isSoundOnly
    do throws(CodecError) {
      if header.isUnknownRaw {
        header.fill(from: try RawFacts(path: file.libraryPath))
      } else if header.format == .svg {
        header.storedSize = try RowReader(svg: ByteView(file).view(0, Limits.svgBytes).all).size
      } else if isUnmeasuredClip || header.mayHideShape {
        let reader: VideoReader = try VideoReader.open(clip, in: file, header)
        let facts = try reader.facts()
        header.storedSize = header.mayHideShape ? facts.size ?? header.storedSize : header.storedSize ?? facts.size
        header.duration = header.duration ?? facts.duration
        if header.orientation == .upright, (try? reader.decodeFrame(at: 0, tolerance: .infinity, isCut: false)) != nil {
          header.orientation = reader.orientation
        }
      }
    } catch {
      lacksLibrary = error.needsInstalling
      // Without FFmpeg, the container's word for a clip's shape stands.
      if header.format == .video && !isUnmeasuredClip { return }
      // A RAW that LibRaw refuses may still have a preview.
      if lacksLibrary || header.storedSize == nil { header.problem = error.reason }
    }
  }

  private func refuse(_ failure: ReadFailure) -> CodecError {
    openingFailure = failure
    return CodecError(failure.reason)
  }
}

extension Header {
  /// An SVG is drawn at a size of our choosing.
  func checkLimit() throws(CodecError) {
    if format != .svg { try BitmapSource.checkLimit(storedSize ?? .zero) }
  }
}

extension ReadFailure {
  package convenience init(_ error: SystemError) {
    self.init(error.namesNoFile ? .notAPhoto : .unreadable, error.description)
  }

  /// Nil if the file may be a photo, as far as `stat` can tell.
  package convenience init?(ifNoPhotoHas status: FileStatus) {
    switch status.kind {
    case .file where status.size > 0: return nil
    case .file: self.init(.notAPhoto, "the file is empty")
    case .folder: self.init(.notAPhoto, "a folder, not a picture")
    case .stream, .device, .link: self.init(.notAPhoto, "not a regular file")
    }
  }
}
