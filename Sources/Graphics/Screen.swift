import Geometry
import Pixels

/// A back end that draws real pixels.
protocol PixelBackEnd: AnyObject {
  /// Whether its pieces go before all rows but the urgent ones.
  var precedesText: Bool { get }
  /// Takes the pictures that it can draw, marking their cells in `grid`, and returns those left for block cells.
  func claimPictures(from frame: Frame, marking grid: inout CellGrid) -> [Picture]

  /// What must go before any text, so that no photo is seen under another's name.
  func withdrawStale() -> [UInt8]
  /// The next piece to send, or nil when the pictures are right.
  /// It marks in `shown` any text that it destroys.
  func nextPiece(shown: inout CellGrid) -> [UInt8]?
  /// A piece of an upcoming picture, asked for only when there is nothing else to send.
  func prepareAhead() -> [UInt8]?
  /// What frees everything that it has given the terminal.
  func farewell() -> [UInt8]
}

extension PixelBackEnd {
  var precedesText: Bool { false }
  func withdrawStale() -> [UInt8] { [] }
  func prepareAhead() -> [UInt8]? { nil }
  func farewell() -> [UInt8] { [] }
}

/// Brings a terminal up to date with the newest frame, a chunk at a time, so that a newer frame can abandon the rest.
package final class Screen {
  package let profile: DisplayProfile
  package let size: Size
  /// The newest frame, as cells.
  package private(set) var grid: CellGrid
  package private(set) var hasFrame: Bool = false
  private let compositor: CellCompositor
  private let writer: any RowWriter
  private let backEnd: (any PixelBackEnd)?
  private var pendingRows: [Int] = []
  /// Where the last pass over the rows was abandoned. The next begins there, so that no row starves.
  private var resumeRow: Int = 0
  private var urgentCount: Int = 0
  private var wantedScroll: ScrollHint?
  private var shownScroll: ScrollHint?
  /// Whether to let the terminal scroll, which costs few bytes but can show rows out of place for a moment.
  package var savesBytes: Bool = false
  package var isDistant: Bool = false
  /// Where the last frame has photos, and where earlier ones had photos that have given way since.
  private var photoPlaces: [(rect: Rect, subject: Int)] = []
  private var stalePlaces: [Rect] = []

  /// When text outruns the terminal, tmux drops all output for a while, uploads too. It never does so while a
  /// passthrough is queued, so one follows each row.
  private static let emptyPassthrough: [UInt8] = Array("\u{1B}Ptmux;\u{1B}\\".utf8)

  /// The terminal must just have been cleared. With no writer, the screen writes ANSI itself.
  package init(size: Size, profile: DisplayProfile, writer: (any RowWriter)? = nil) {
    self.size = size
    self.profile = profile
    grid = CellGrid(size: size)
    compositor = CellCompositor(profile: profile)
    self.writer = writer ?? DirectWriter(size: size, profile: profile)
    switch profile.graphics {
    case .kitty:
      backEnd = profile.isInsideTmux ? KittyPlaceholders(profile: profile) : KittyPlacements(profile: profile)
    case .sixel:
      backEnd = InlinePictures(profile: profile, encoder: SixelEncoder(keepsToWholeBands: profile.needsWholeSixelBands))
    case .iterm2: backEnd = InlinePictures(profile: profile, encoder: ITermEncoder())
    case .octants, .blocks, .sextants, .quadrants, .halves, .ascii: backEnd = nil
    }
  }

  package func show(_ frame: Frame) {
    guard frame.text.size == size else { return }
    grid = frame.text
    hasFrame = true
    var affordable: Frame = frame
    if savesBytes { affordable.upcoming = [] }
    affordable.isDistant = isDistant
    notePhotos(in: frame)
    let left: [Picture] = backEnd?.claimPictures(from: affordable, marking: &grid) ?? frame.pictures
    compositor.draw(left, isMoving: frame.isMoving, into: &grid)
    wantedScroll = frame.scrolling
    let urgent: [Int] = frame.urgentRows.filter { (0..<size.height).contains($0) }
    urgentCount = urgent.count
    queueRows(after: urgent)
  }

  /// About `limit` bytes, or nil when the terminal is up to date.
  package func nextChunk(limit: Int) -> [UInt8]? {
    var bytes: [UInt8] = []
    // The terminal moves the photos along with their captions.
    if scrollIfCheaper(&bytes) { stalePlaces = [] }
    bytes += backEnd?.withdrawStale() ?? []
    blankStalePlaces(limit: limit, to: &bytes)
    while bytes.count + writer.heldBytes < limit {
      if urgentCount == 0, backEnd?.precedesText == true, let piece = backEnd?.nextPiece(shown: &writer.shown) {
        bytes += piece
        continue
      }
      if let row = pendingRows.popLast() {
        let before: Int = bytes.count
        writer.write(row: row, of: grid, to: &bytes)
        if profile.isInsideTmux && profile.graphics == .kitty && bytes.count > before { bytes += Self.emptyPassthrough }
        if urgentCount > 0 { urgentCount -= 1 } else { resumeRow = row + 1 }
        continue
      }
      writer.finish(&bytes)
      guard let piece = backEnd?.nextPiece(shown: &writer.shown) ?? (bytes.isEmpty ? backEnd?.prepareAhead() : nil)
      else { break }
      bytes += piece
      queueRows(after: [])
    }
    writer.finish(&bytes)
    if bytes.isEmpty { return nil }
    return profile.hasSynchronizedOutput ? "\u{1B}[?2026h".utf8 + bytes + "\u{1B}[?2026l".utf8 : bytes
  }

  /// What removes this screen's pictures from the terminal.
  package func farewell() -> [UInt8] { backEnd?.farewell() ?? [] }

  private func queueRows(after urgent: [Int]) {
    pendingRows = (urgent + (0..<size.height).map { ($0 + resumeRow) % size.height }).reversed()
  }

  private func notePhotos(in frame: Frame) {
    let places: [(rect: Rect, subject: Int)] = frame.pictures.compactMap { picture in
      picture.content.subject.map { (picture.box.intersection(Box(picture.clip)).rounded.intersection(Rect(size)), $0) }
    }
    for old in photoPlaces
    where !frame.isMoving
      && !places.contains(where: { $0.subject == old.subject && !$0.rect.intersection(old.rect).isEmpty })
    {
      stalePlaces.append(old.rect)
    }
    photoPlaces = places
  }

  /// A name takes a moment to send, and its picture may take seconds. So the photo that was there goes first.
  private func blankStalePlaces(limit: Int, to bytes: inout [UInt8]) {
    defer { stalePlaces = [] }
    let bytesPerCell: Int = profile.graphics.drawsPixels ? profile.cell.area : 30
    let cost: Int = stalePlaces.reduce(0) { $0 + $1.size.area } * bytesPerCell
    // A link that has been fast may slow down at any moment.
    guard isDistant ? cost > min(limit, 16_000) : cost / 8 > limit else { return }
    var blanked: CellGrid = writer.shown
    for rect in stalePlaces { blanked.replace(rect, with: .clear) }
    for row in Set(stalePlaces.flatMap(\.rows)).sorted() { writer.write(row: row, of: blanked, to: &bytes) }
    writer.finish(&bytes)
  }

  private func scrollIfCheaper(_ bytes: inout [UInt8]) -> Bool {
    defer { shownScroll = wantedScroll }
    guard savesBytes, backEnd == nil, let wanted = wantedScroll, let shown = shownScroll, wanted.rows == shown.rows,
      (1..<max(1, wanted.rows.count)).contains(abs(wanted.offset - shown.offset))
    else { return false }
    writer.scroll(rows: wanted.rows, by: wanted.offset - shown.offset, to: &bytes)
    return true
  }
}
