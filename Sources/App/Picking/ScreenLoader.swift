import Arranging
import LibraryAPI
import Model
import Photos
import Pixels

/// Asks the library for what the screen shows and will show next, and keeps the bitmaps that come.
struct ScreenLoader {
  /// How far the screen has come: some tiles are empty, all have a picture, or all are sharp.
  enum Stage: Comparable {
    case patchy, rough, sharp
  }

  private(set) var bitmaps: BitmapStore = BitmapStore()
  private(set) var visible: [WantedBitmap] = []
  private(set) var failed: Set<PhotoID> = []
  /// Why frames of clips, previews of series and developed RAWs cannot be shown.
  private var extraFailures: [PhotoID: [(request: BitmapRequest, reason: String)]] = [:]
  /// In the order in which they were last asked for.
  private var ordered: [WantedBitmap] = []
  private var underWay: Set<WantedBitmap> = []
  private var askedRows: [PhotoID: Sources] = [:]
  private var urgentPhoto: PhotoID?
  /// When the screen last changed, or last had bitmaps to wait for.
  private var lastBusy: Double = 0
  private let library: LibraryClient

  /// Rows cannot be cancelled, so a held key on slow storage must not pile them up.
  private static let mostRowsUnderWay: Int = 256
  /// How long the screen must be at rest before previews give way to the pictures' own pixels.
  private static let idleTime: Double = 0.5

  init(library: LibraryClient) { self.library = library }

  /// Whether every bitmap on the screen is as sharp as it will be.
  var hasAllVisible: Bool { visible.allSatisfy { hasFailed($0) || bitmaps.isFinal($0.photo, $0.request) } }

  var stage: Stage {
    if hasAllVisible { return .sharp }
    return visible.allSatisfy { hasFailed($0) || bitmaps.best(for: $0.photo, $0.request) != nil } ? .rough : .patchy
  }

  /// Views ask for a photo as the table has it. This is what a worker must be asked, if the photo has a turn.
  static func turned(_ request: BitmapRequest, of photo: PhotoID, in table: PhotoTable) -> BitmapRequest {
    guard !photo.isCover else { return request }
    var turned = request
    turned.turn = table.turn(of: photo).known ?? .upright
    return turned
  }

  func failure(ofExtra request: BitmapRequest, of photo: PhotoID) -> String? {
    extraFailures[photo]?.first { $0.request.hasSameSource(as: request) }?.reason
  }

  /// The photo's row comes before anything else, since a key may be waiting for it.
  mutating func focus(on photo: PhotoID, in table: PhotoTable) {
    guard photo != urgentPhoto, !table.pending(.description, of: photo).isEmpty else { return }
    urgentPhoto = photo
    askedRows[photo, default: []].formUnion(.description)
    library.send(.fetch(.description, [photo], .immediate))
  }

  /// When `want` should be called again though nothing has happened.
  var nextDeadline: Double? { ordered.isEmpty && firstFromPreview != nil ? lastBusy + Self.idleTime : nil }

  mutating func want(
    visible: [WantedBitmap], ahead: [WantedBitmap], of table: PhotoTable, in arrangement: Arrangement,
    covers: (PhotoID) -> Bytes, at now: Double
  ) {
    func turned(_ want: WantedBitmap) -> WantedBitmap {
      WantedBitmap(want.photo, Self.turned(want.request, of: want.photo, in: table))
    }
    let visible = visible.map(turned)
    var missing = bitmaps.missing(from: visible + ahead.map(turned)).filter { !hasFailed($0) }
    if visible != self.visible || !missing.isEmpty { lastBusy = now }
    self.visible = visible
    // One at a time, which leaves a core for the next key.
    if now >= lastBusy + Self.idleTime, let doubted = firstFromPreview {
      var request = doubted.request
      request.skipsPreviews = true
      missing = [WantedBitmap(doubted.photo, request)]
    }
    if missing != ordered {
      let shown = Set(visible)
      var seen: Set<WantedBitmap> = []
      let orders = missing.filter { seen.insert($0).inserted }.map { want in
        let file: Bytes? =
          want.photo.isCover
          ? covers(want.photo) : want.request.frame == nil ? nil : table.liveVideo(of: want.photo).known.flatMap { $0 }
        return BitmapWish(want: want, file: file, isVisible: shown.contains(want), isNew: !underWay.contains(want))
      }
      library.send(.decode(orders))
      ordered = missing
      underWay = seen
    }
    askedRows = askedRows.filter { !table.pending($0.value, of: $0.key).isEmpty }
    fetch(.description, of: visible.map(\.photo), in: table, urgency: .caption)
    fetch(.description, of: ahead.map(\.photo), in: table, urgency: .ahead)
    fetch(
      .sharpness,
      of: visible.flatMap {
        $0.photo.isCover || arrangement.stacks.kind(of: $0.photo) != .burst
          ? [] : arrangement.stack(with: $0.photo) ?? []
      }, in: table,
      urgency: .caption)
  }

  mutating func apply(_ news: DecodingNews, for want: WantedBitmap) {
    var request = want.request
    request.skipsPreviews = false
    switch news {
    case .bitmap(let bitmap, let part):
      // A true preview stays, or every tile would be sent to the terminal twice.
      let shown: Bitmap? = want.request.skipsPreviews ? bitmaps.best(for: want.photo, request)?.content.bitmap : nil
      if shown?.looksTheSame(as: bitmap) != true { bitmaps.add(bitmap, part: part, for: want.photo, request) }
      if want.request.skipsPreviews { bitmaps.markFinal(want.photo, request) }
      return
    case .finished(let isFromPreview): bitmaps.markFinal(want.photo, request, isFromPreview: isFromPreview)
    case .failed(let failure):
      if !request.isPlain {
        extraFailures[want.photo, default: []].append((request, failure.reason))
      } else {
        failed.insert(want.photo)
      }
    }
    underWay.remove(want)
    ordered.removeAll { $0 == want }
  }

  /// Drops what was decoded of photos whose files may have changed.
  mutating func forget(_ photos: Set<PhotoID>) {
    for photo in photos {
      bitmaps.forget(photo)
      extraFailures[photo] = nil
    }
    failed.subtract(photos)
  }

  private func hasFailed(_ want: WantedBitmap) -> Bool {
    want.request.isPlain ? failed.contains(want.photo) : failure(ofExtra: want.request, of: want.photo) != nil
  }

  private var firstFromPreview: WantedBitmap? {
    visible.first { bitmaps.isFromPreview($0) && !failed.contains($0.photo) }
  }

  private mutating func fetch(_ sources: Sources, of photos: [PhotoID], in table: PhotoTable, urgency: Urgency) {
    var missing: [PhotoID] = []
    for photo in photos where !photo.isCover && askedRows.count < Self.mostRowsUnderWay {
      guard !table.pending(sources, of: photo).isSubset(of: askedRows[photo] ?? []) else { continue }
      askedRows[photo, default: []].formUnion(sources)
      missing.append(photo)
    }
    if !missing.isEmpty { library.send(.fetch(sources, missing, urgency)) }
  }
}
