import Codecs
import Geometry
import Metadata
import Photos
import Pixels

/// Meets a request from the cheapest source that has enough pixels.
struct BitmapFinder {
  let photo: WorkerPhoto
  let request: BitmapRequest
  let mayWorkHard: Bool
  /// Whether what is decoded is also left in the photo's cache entry.
  let keepsThumbnail: Bool
  /// Gets the bitmap, perhaps a rougher one first, with the part of the photo that it shows.
  let deliver: (Bitmap, Box) -> Void
  /// In place of the checkerboard.
  var isOverWhite: Bool = false
  /// Whether a rough picture at once is worth more than a sharp one a little sooner, as on a screen of empty tiles.
  var hurries: Bool = false

  /// The longer side of a thumbnail that was costly to make, so that it serves other tile sizes too. It is no more
  /// than an eighth of a phone's 4,000 pixels.
  static let thumbnailSide: Int = 500
  /// The shorter side of a miniature.
  private static let miniatureSide: Int = 72
  private static let largestThumbnail: Int = 1_200_000
  /// Below this, decoding the picture itself is as quick as finding a preview.
  static let lightPixels: Int = 2_500_000

  /// Nil if what was delivered, if anything, needs heavy work to be sharp.
  func run() throws(CodecError) -> JobOutcome? {
    let trustsCache: Bool = !(request.skipsPreviews && photo.entry.isFromPreview)
    let asCached: JobOutcome = photo.entry.isFromPreview ? .finishedFromPreview : .finished
    if trustsCache, let small = BitmapSource(cached: photo.entry.miniature), isEnough(small), (try? show(small)) != nil
    {
      return asCached
    }
    let cached: BitmapSource? = trustsCache ? BitmapSource(cached: photo.entry.thumbnail) : nil
    if let cached, photo.entry.isSharpest || isEnough(cached), (try? show(cached)) != nil { return asCached }
    let (file, header) = try photo.open()
    try header.checkLimit()
    // Nobody edits a RAW's pixels, so its previews cannot be left behind.
    let mayBeStale: Bool = header.format != .raw
    var rough: [BitmapSource] = []
    for preview in request.skipsPreviews && mayBeStale ? [] : header.previews {
      guard let source = BitmapSource(preview: preview, of: header) else { continue }
      let mostPixels: Int = hurries && !rough.isEmpty ? Self.lightPixels / 4 : 2 * Self.lightPixels
      if isEnough(source) && (mayWorkHard || source.size.area < mostPixels) {
        if showPreview(source, of: header, isSharpest: false) { return mayBeStale ? .finishedFromPreview : .finished }
      } else {
        rough.append(source)
      }
    }
    let isLarge = header.storedSize.map { $0.area >= Self.lightPixels } == true
    let isLight = header.format == .jpeg && !isLarge
    guard mayWorkHard || isLight else {
      if let source = cached ?? rough.first(where: { $0.size.area < Self.lightPixels }) { try? show(source) }
      return nil
    }
    if let frame = request.frame {
      try show(
        BitmapSource(clip: photo.clip, in: file, header: header, frame: frame), remembering: true, isSharpest: true)
    } else if header.format == .raw {
      try showRaw(file, header, previews: rough)
    } else {
      try showPicture(file, header, isLarge: isLarge, hasShownRough: cached != nil || !rough.isEmpty)
    }
    return .finished
  }

  private func showPicture(_ file: PhotoFile, _ header: Header, isLarge: Bool, hasShownRough: Bool) throws(CodecError) {
    if header.format == .heif, isLarge,
      let source = try? BitmapSource(
        .heif(file, header, thumbnail: true), orientation: .upright, profile: header.profile),
      abs(Extent(source.size).aspect / Extent(header.size ?? source.size).aspect - 1) < 0.03
    {
      if isEnough(source) { return try show(source, remembering: true) }
      if !hasShownRough { try show(source) }
    }
    // Below a quarter, so that the cache does not take this for the sharpest that there is.
    if isLarge, let size = header.size, request.scale(for: request.turn.turning(size)) < 0.24,
      max(size.width, size.height) > 5 * Self.thumbnailSide, let quarter = try BitmapSource(quarterOf: header)
    {
      return try show(quarter, remembering: true, isSharpest: true)
    }
    let main: BitmapSource = try BitmapSource(main: file, header: header)
    if header.format == .jpeg, isLarge, !hasShownRough, !request.skipsPreviews, let layout = JPEGLayout(ByteView(file)),
      layout.isProgressive, request.scale(for: main.size) > 0.125
    {
      deliver(try main.render(.unit, at: main.size.scaled(by: 0.125)).turned(request.turn), .unit)
    }
    try show(main, remembering: true, isSharpest: true)
    if let failure = file.failure { throw CodecError(failure.description) }
  }

  /// A RAW is developed only when it has no preview worth the name.
  private func showRaw(_ file: PhotoFile, _ header: Header, previews: [BitmapSource]) throws(CodecError) {
    var candidates: [BitmapSource] = previews + BitmapSource.jpegXLPreviews(of: header)
    if !candidates.contains(where: { $0.size.width >= 1000 }),
      let found = BitmapSource(preview: ByteView(JPEG.preview(inRaw: file.libraryPath)), of: header)
    {
      candidates.append(found)
    }
    let best: BitmapSource? = candidates.max { $0.size.area < $1.size.area }
    if let best, max(best.size.width, best.size.height) >= 500 || isEnough(best),
      showPreview(best, of: header, isSharpest: true)
    {
      return
    }
    do {
      try show(BitmapSource(main: file, header: header), remembering: true, isSharpest: true)
    } catch {
      if best == nil && !header.jpegXLPreviews.isEmpty { try Decoder.jpegXL.require() }
      let small: RowReader? = best == nil ? try? RowReader(vips: file.libraryPath, with: .tiff) : nil
      guard let last = best ?? small.flatMap({ try? BitmapSource($0, orientation: header.orientation, profile: nil) })
      else { throw error }
      // Why it cannot be developed says more than why a stand-in has failed too.
      guard (try? show(last)) != nil else { throw error }
    }
  }

  /// Returns false if the preview is damaged, or is the black one that some programs put in a RAW.
  private func showPreview(_ source: BitmapSource, of header: Header, isSharpest: Bool) -> Bool {
    let isRaw: Bool = header.format == .raw
    let before: Bytes = photo.entry.thumbnail
    guard (try? show(source, remembering: true, isSharpest: isSharpest, rejectingBlack: isRaw)) != nil else {
      return false
    }
    if !isRaw && photo.entry.thumbnail != before { photo.entry.isFromPreview = true }
    return true
  }

  private func isEnough(_ source: BitmapSource) -> Bool {
    let full: Size = request.turn.turning(photo.entry.size ?? source.size.scaled(by: 100))
    return Double(request.turn.turning(source.size).width + 2) >= Double(full.width) * request.scale(for: full) * 0.98
  }

  private func show(
    _ unturned: BitmapSource, remembering: Bool = false, isSharpest: Bool = false, rejectingBlack: Bool = false
  ) throws(CodecError) {
    let source: BitmapSource = unturned.turned(request.turn)
    let part: Box = request.part(of: source.size)
    let target: Size = request.outputSize(for: source.size)
    var generous: Double =
      isSharpest ? Double(Self.thumbnailSide) / Double(max(source.size.width, source.size.height)) : 0
    if source.hasQuickEighth && source.size.area >= Self.lightPixels && request.scale(for: source.size) <= 0.125 {
      generous = min(generous, 0.125)
    }
    let whole: Size = source.size.scaled(by: min(1, max(request.scale(for: source.size), generous)))
    let keeps: Bool =
      remembering && keepsThumbnail && request.region == .unit && whole.area <= Self.largestThumbnail
    let bitmap: Bitmap = try source.render(keeps ? .unit : part, at: keeps ? whole : target, overWhite: isOverWhite)
    if rejectingBlack && request.region == .unit && bitmap.meanBrightness < 0.2 {
      throw CodecError("the preview is black")
    }
    guard keeps else { return deliver(bitmap, part) }
    let crop: Rect = Box(Rect(whole)).resized(to: Extent(target)).rounded
    let isSameScale: Bool = generous <= request.scale(for: source.size) && crop.intersection(Rect(whole)) == crop
    deliver(isSameScale ? bitmap.cropped(to: crop) : bitmap.resized(to: target, part: part), part)
    // The cache holds the picture as its own file has it, so that a sidecar can change without it.
    remember(bitmap.turned(request.turn.inverse), isSharpest: isSharpest && whole == source.size)
  }

  private func remember(_ whole: Bitmap, isSharpest: Bool) {
    let isReplacing: Bool = request.skipsPreviews && photo.entry.isFromPreview
    if !isReplacing, let cached = BitmapSource(cached: photo.entry.thumbnail), cached.size.area >= whole.size.area {
      return
    }
    photo.entry.isFromPreview = false
    let shrink = Double(Self.miniatureSide) / Double(min(whole.width, whole.height))
    photo.entry.thumbnail = JPEG.encode(whole, quality: 90)
    photo.entry.miniature =
      shrink < 0.6 ? JPEG.encode(whole.resized(to: whole.size.scaled(by: shrink)), quality: 90) : []
    photo.entry.isSharpest = isSharpest
  }
}
