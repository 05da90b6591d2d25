import Geometry
import Graphics
import Photos
import Picker
import Scrolling

// The scroll bar. Among photos of several years it has columns of its own, and stays, with the years beside it.
extension Painter {
  func paintIndicator(offset: Double) {
    let scroller: Scroller = state.viewport.scroller
    let mode: IndicatorMode = state.settings.indicator
    guard mode != .never, scroller.maximumOffset > 0, !state.inspector.isLoupeOpen else { return }
    guard state.railWidth == 0 else { return paintRail(offset: offset) }
    let viewport: Rect = scroller.layout.viewport
    let isVertical: Bool = scroller.layout.axis == .vertical
    let track: Rect =
      isVertical
      ? Rect(x: viewport.maxX - 1, y: viewport.y, width: 1, height: viewport.height)
      : Rect(x: viewport.x, y: viewport.maxY - 1, width: viewport.width, height: 1)
    canvas.hotspots.insert((track, .scrollBar), at: 0)
    let fadesAt: Double = scroller.lastMoved + 1
    let isPassing: Bool = (mode == .auto || (mode == .hidden && state.pointer.hasBeenUsed)) && now < fadesAt
    guard mode == .visible || isPassing else { return }
    if isPassing { redraw(at: fadesAt) }
    let room = Double(scroller.layout.viewportLength)
    let length: Int = max(2, Int(room * room / (room + scroller.maximumOffset)))
    let start = Int(((offset / scroller.maximumOffset).clamped(0, 1) * (room - Double(length))).rounded())
    if isVertical {
      canvas.fill(Rect(x: track.x, y: track.y + start, width: 1, height: length), with: "┃", style: theme.faint)
    } else {
      canvas.fill(Rect(x: track.x + start, y: track.y, width: length, height: 1), with: "━", style: theme.faint)
    }
  }

  /// It goes by positions, since justified rows have no true offsets.
  private func paintRail(offset: Double) {
    let layout: ScrollLayout = state.viewport.scroller.layout
    let rail = Rect(
      x: layout.viewport.maxX, y: layout.viewport.y, width: state.railWidth, height: layout.viewport.height)
    let last: Int = max(1, layout.count - 1)
    func row(of position: Int) -> Int { rail.y + (position * (rail.height - 1) + last / 2) / last }
    canvas.hotspots.append((rail, .scrollBar))
    let shown: Range<Int> = layout.positions(inLines: layout.visibleLines(at: offset))
    let (top, bottom) = (row(of: shown.lowerBound), row(of: max(shown.lowerBound, shown.upperBound - 1)))
    canvas.fill(
      Rect(x: rail.maxX - 1, y: rail.y, width: 1, height: rail.height), with: "│", style: TextStyle(theme.shade(0.25)))
    canvas.fill(Rect(x: rail.maxX - 1, y: top, width: 1, height: bottom - top + 1), with: "┃", style: theme.plain)
    let marks: [(position: Int, name: String)] = landmarks
    let current: Int? = marks.last { $0.position <= state.focus }?.position
    var taken: Set<Int> = []
    // Where two fall on one row, that of the focus shows.
    for (position, name) in marks.filter({ $0.position == current }) + marks
    where taken.insert(row(of: position)).inserted {
      canvas.place(
        Text(name, position == current ? theme.plain.bold : theme.faint).hotspot(.landmark(position)),
        in: Rect(x: rail.x, y: row(of: position), width: rail.width - 1, height: 1), .trailing)
    }
  }

  /// The years, or the months of the only one.
  private var landmarks: [(position: Int, name: String)] {
    let months = (state.arrangement.monthStarts ?? []).map { (position: $0, day: state.arrangement.day(at: $0)) }
      .filter { $0.day != .undated }
    let years = months.indices.filter { $0 == 0 || months[$0].day.year != months[$0 - 1].day.year }.map { months[$0] }
    guard years.count == 1 else { return years.map { ($0.position, String($0.day.year)) } }
    return months.filter { $0.day.month > 0 }.map {
      ($0.position, String(Timestamp.months[$0.day.month - 1].prefix(3)))
    }
  }
}
