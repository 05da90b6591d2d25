import Codecs
import Geometry
import Host
import Metadata
import Photos
import Pixels
import Wire

/// Makes the costly renderings: a developed RAW, and the preview of a series. Each is made whole and cached, so that
/// other sizes and parts of it come quickly.
struct Renderer {
  let request: BitmapRequest
  let cache: ThumbnailCache?
  let mayWorkHard: Bool
  let send: (Reply) -> Void

  /// Nil if it needs to be run again as heavy work.
  func develop(_ photo: WorkerPhoto) throws(CodecError) -> JobOutcome? {
    guard mayWorkHard else { return nil }
    let key: ThumbnailCache.Key = ThumbnailCache.key(developing: photo.cacheKey)
    if showCached(key, turn: request.turn) { return .finished }
    let (file, header) = try photo.open()
    try header.checkLimit()
    let source = try BitmapSource(main: file, header: header)
    let whole: Bitmap = try source.render(.unit, at: source.size)
    show(whole.turned(request.turn))
    if let failure = file.failure { throw CodecError(failure.description) }
    if photo.isSettled { store(whole, for: key) }
    return .finished
  }

  /// Returns the last reply. `combine` makes one picture of the frames.
  func preview(_ frames: [SeriesFrame], combine: ([Bitmap]) -> Bitmap?) throws(ReadFailure) -> Reply {
    let timer = StorageTimer()
    var photos: [WorkerPhoto] = []
    for frame in frames { photos.append(try WorkerPhoto(path: frame.path, opensFirst: false)) }
    var sources: Bytes = []
    sources.put(request.rendering == .stitched(frames))
    for (photo, frame) in zip(photos, frames) { sources.put(photo.cacheKey.check, frame.turn.rawValue) }
    let key = ThumbnailCache.Key(name: sources.stableHash(), check: sources.stableHash(seed: 1))
    send(.answered(delay: timer.delay / Double(max(1, frames.count))))
    if !showCached(key, turn: .upright) {
      guard mayWorkHard else { return .needsHeavyWork(isHuge: false) }
      var pictures: [Bitmap] = []
      for frame in frames {
        let side: Int = frames.count > 9 ? FrameSketch.side : 960
        pictures.append(try ComparedSide(frame.path).pixels(side: side, orPreview: true).turned(frame.turn))
        send(.advanced)
      }
      guard let whole = combine(pictures) else { throw ReadFailure(.damaged, "the frames do not fit together") }
      show(whole)
      if photos.allSatisfy(\.isSettled) { store(whole, for: key) }
    }
    for photo in photos { cache?.tie(preview: key, to: photo.status.stamp) }
    return .ended(.finished)
  }

  private func show(_ whole: Bitmap) {
    let part: Box = request.part(of: whole.size)
    send(.bitmap(whole.resized(to: request.outputSize(for: whole.size), part: part), part: part))
  }

  private func showCached(_ key: ThumbnailCache.Key, turn: Orientation) -> Bool {
    guard let entry = cache?.entry(for: key), let source = BitmapSource(cached: entry.thumbnail)?.turned(turn),
      case let part = request.part(of: source.size),
      let bitmap = try? source.render(part, at: request.outputSize(for: source.size))
    else { return false }
    send(.bitmap(bitmap, part: part))
    return true
  }

  private func store(_ whole: Bitmap, for key: ThumbnailCache.Key) {
    guard let cache else { return }
    var entry = CacheEntry()
    entry.thumbnail = JPEG.encode(whole, quality: 95, halvesColor: false)
    cache.store(entry, for: key)
  }
}
