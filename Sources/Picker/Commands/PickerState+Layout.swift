import Arranging
import Geometry
import Scrolling

// Where each view puts its photos. A photo is a picture with one row of caption under it.
extension PickerState {
  /// Between the header and the status line, and between the panels.
  package var content: Rect {
    let top: Int = 1 + headerLines.count
    return Rect(
      x: foldersWidth, y: top, width: display.size.width - foldersWidth - detailsWidth,
      height: display.size.height - top - 1 - classes.legend.count)
  }

  /// The lines of `--header` that there is room for.
  package var headerLines: ArraySlice<String> { settings.headerLines.prefix(max(0, (display.size.height - 7) / 3)) }

  package var detailsWidth: Int {
    let room: Int = display.size.width - foldersWidth
    return appearance.showsDetails && room >= 40 ? min(38, room / 2) : 0
  }

  /// Where the grid and the list scroll.
  private var page: Rect { Rect(x: content.x, y: content.y, width: content.width - railWidth, height: content.height) }

  /// Where the loupe shows its photo.
  package var stage: Rect {
    Rect(x: content.x, y: content.y, width: content.width, height: content.height - filmstripHeight - closeUpRows)
  }

  /// In a low window the close-ups take its place.
  package var filmstripHeight: Int { content.height < (closeUpRows > 0 ? 28 : 16) ? 0 : content.height < 36 ? 5 : 7 }

  package var corners: Corners {
    settings.corners ?? (view == .grid || view == .loupe ? .square : .rounded(radius: Corners.standardRadius))
  }

  /// Tiles across the grid, or cards in the carousel.
  package var columnCount: Int {
    let usual: Int =
      appearance.browsing == .carousel
      ? usualCardCount
      : rule.groupsCopies && !rule.query.seeksExtras
        ? pairedColumnCount : content.width > 100 ? max(4, content.width / 33) : 3
    return min(appearance.columns ?? usual, mostColumns)
  }

  /// Most sets of copies are pairs, which fill an even number of columns.
  private var pairedColumnCount: Int { content.width < 70 ? 2 : max(4, 2 * ((content.width + 16) / 64)) }

  /// Whether sets of copies stand side by side, each under a heading of its own.
  package var packsSets: Bool { view == .grid && settings.layout == .uniform && viewport.headings.subject == .copies }

  /// How many cards can have the whole height and still be as wide as a photo.
  private var usualCardCount: Int {
    max(1, Int(0.8 * Double(content.width) * display.cell.aspect / (1.4 * Double(max(1, content.height - 4)))))
  }

  /// Whether the list's rows are tall enough to be all picture, with a caption under it.
  package var hasTallRows: Bool { viewport.scroller.layout.lines.length >= 7 }

  var mostColumns: Int { max(1, content.width / (appearance.browsing == .carousel ? 12 : 8)) }

  /// Lays the photos out afresh, keeping the focused one where it is. It was at position `old`.
  mutating func relayout(from old: Int? = nil) {
    let old: Int = old ?? focus
    viewport.place(at: max(focus, -subfolderTileCount))
    if hasClasses { classes.layOutLegend(on: display.size) }
    // Every row of a list has its date, so days need no headings there.
    let all: Groups = view == .grid || view == .list ? arrangement.groups(rowLength: columnCount) : Groups()
    let omitsHeadings: Bool =
      view == .list && (all.subject == .days || settings.rule.grouping == nil && all.subject == .folder)
    viewport.prepareLayout(headings: omitsHeadings ? Groups() : all, isAnimated: isAnimated)
    var layout: ScrollLayout =
      switch view {
      case .grid: gridLayout
      case .list: listLayout
      case .carousel: carouselLayout
      case .loupe: filmstripLayout
      }
    layout.leadingCount = subfolderTileCount
    if view == .grid && settings.layout == .justified { return justify(layout, from: old) }
    if view == .grid {
      layout.breakLines(
        at: packsSets ? viewport.headings.rowStarts(packingInto: layout.laneCount) : viewport.headings.starts)
    }
    viewport.use(layout, mode: view == .loupe ? .aligned : settings.scroll, from: old)
  }

  /// A tile's width over its height: what is aimed at, and what filling the viewport with whole rows may make of it.
  private var tileAspects: (ideal: Double, range: ClosedRange<Double>) {
    corners == .circle ? (1.1, 1...1.6) : (1.5, 1.2...1.65)
  }

  /// A row for the heading, and one above it.
  private var headingRoom: Int { viewport.headings.starts.isEmpty ? 0 : 2 }

  private var gridLayout: ScrollLayout {
    let gap: Int = min(settings.spacing ?? 2, page.width / columnCount - 4)
    var lanes: ScrollLayout.Track = ScrollLayout.Track(
      dividing: page.width, into: columnCount, spacing: max(0, gap), margin: 2)
    let width: Double = Double(lanes.length) * display.cell.aspect
    var lines: ScrollLayout.Track = rows(
      ideal: width / tileAspects.ideal + 1, spacing: max(headingRoom + (packsSets ? 1 : 0), settings.spacing ?? 1),
      margin: max(headingRoom + (packsSets ? 1 : 0), settings.margin ?? 1))
    let least = Int((width / tileAspects.range.upperBound).rounded(.up))
    let height: Int = max(2, least, min(lines.length - 1, Int(width / tileAspects.range.lowerBound)))
    lines.length = max(1, min(height + 1, content.height - 2 * lines.margin))
    if lines.length <= least && settings.layout == .uniform {
      // The screen is too low for tiles so wide.
      lanes.length = max(1, Int(Double(lines.length - 1) * tileAspects.range.upperBound / display.cell.aspect))
      lanes.margin = (page.width - columnCount * lanes.pitch + lanes.spacing) / 2
    }
    return layout(.vertical, in: page, laneCount: columnCount, lines: lines, lanes: lanes)
  }

  private var listLayout: ScrollLayout {
    let usual: Int = appearance.showsPanoramasOnly ? (content.height / 4).clamped(8, 12) : content.height < 30 ? 3 : 4
    let ideal: Int = max(2, usual + 2 * appearance.listScale)
    let lanes: ScrollLayout.Track = ScrollLayout.Track(dividing: page.width, into: 1, spacing: 0, margin: 2)
    var lines: ScrollLayout.Track = rows(
      ideal: Double(ideal), spacing: max(headingRoom, settings.spacing ?? 1),
      margin: max(headingRoom, settings.margin ?? 1))
    if ideal < 7 { lines.length = max(1, min(ideal, content.height - 2 * lines.margin)) }
    return layout(.vertical, in: page, laneCount: 1, lines: lines, lanes: lanes)
  }

  private var carouselLayout: ScrollLayout {
    // On a wide screen the margins grow, so that a card stays the shape of a photo.
    let widest = Int(Double(content.height - 3) * 1.6 / display.cell.aspect)
    let usual: Int = max(3, content.width / 8, (content.width - columnCount * (widest + 3) + 3) / 2)
    let margin: Int = min(settings.margin ?? usual, (content.width - 6 * columnCount) / 2)
    let spacing: Int = min(settings.spacing ?? 3, (content.width - 2 * margin) / columnCount - 5)
    let lines: ScrollLayout.Track = ScrollLayout.Track(
      dividing: content.width, into: columnCount, spacing: max(0, spacing), margin: max(0, margin))
    let height: Int = min(content.height - 2, Int(Double(lines.length) * display.cell.aspect) + 1)
    let lanes: ScrollLayout.Track = ScrollLayout.Track(
      length: max(3, height), spacing: 0, margin: (content.height - max(3, height)) / 2)
    return layout(.horizontal, in: content, laneCount: 1, lines: lines, lanes: lanes)
  }

  private var filmstripLayout: ScrollLayout {
    let strip = Rect(x: 0, y: content.maxY - filmstripHeight, width: content.width, height: filmstripHeight)
    let length = Int(Double(max(3, strip.height - 2)) * 1.5 / display.cell.aspect)
    // Margins that leave room for one tile keep the focus in the middle.
    let lines: ScrollLayout.Track = ScrollLayout.Track(
      length: length, spacing: 2, margin: max(0, (strip.width - length) / 2))
    return layout(
      .horizontal, in: strip, laneCount: 1, lines: lines,
      lanes: ScrollLayout.Track(length: strip.height - 1, spacing: 0, margin: 1))
  }

  /// Rows of about the ideal height that fill the viewport, leaving room for the next to peek in unless paged.
  private func rows(ideal: Double, spacing wantedSpacing: Int, margin wantedMargin: Int) -> ScrollLayout.Track {
    let margin: Int = wantedMargin.clamped(0, (content.height - 3) / 2)
    let spacing: Int = wantedSpacing.clamped(0, content.height / 2)
    let peek: Int = settings.scroll == .paged || content.height < 12 ? 0 : spacing + (content.height / 14).clamped(2, 4)
    let room: Int = content.height - margin - max(margin, min(peek, content.height - margin - 3)) + spacing
    let count = Int((Double(room) / (max(3, ideal) + Double(spacing))).rounded()).clamped(1, room / (3 + spacing))
    return ScrollLayout.Track(length: room / count - spacing, spacing: spacing, margin: margin)
  }

  private func layout(
    _ axis: Axis, in viewport: Rect, laneCount: Int, lines: ScrollLayout.Track, lanes: ScrollLayout.Track
  ) -> ScrollLayout {
    ScrollLayout(
      axis: axis, viewport: viewport, count: arrangement.count, laneCount: laneCount, lines: lines, lanes: lanes,
      isPaged: settings.scroll == .paged && view != .loupe)
  }
}
