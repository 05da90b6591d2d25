import Geometry
import Photos
import Scrolling

// The grid as rows of whole photos.
extension PickerState {
  /// The place that is kept for a photo whose shape is not known. It is drawn whole in it, whatever its shape.
  private static let unknownAspect: Double = 1.5

  /// Takes the uniform grid for the width, the gaps and the usual height. The focused photo was at position `old`.
  mutating func justify(_ grid: ScrollLayout, from old: Int) {
    var ideal: Double = max(2, Double(grid.lanes.length) * display.cell.aspect / (corners == .circle ? 1 : 1.55))
    let room = Double(max(1, grid.viewportLength - 2 * grid.lines.margin - 1))
    if settings.scroll == .paged {
      // Rows vary in height, and one that is a little too tall for its page would leave all its room empty.
      let extra = Double(1 + grid.lines.spacing)
      let count: Double = max(1, ((room + extra) / (ideal + extra)).rounded())
      ideal = max(2, 0.9 * ((room + extra) / count - extra))
    }
    var layout: ScrollLayout = grid
    layout.lanes.margin = min(2, grid.lanes.margin)
    let breaker = RowBreaker(
      width: max(1, grid.viewport.width - 2 * layout.lanes.margin), gap: grid.lanes.spacing, idealHeight: ideal,
      mostHeight: min(room, (1.8 * ideal).rounded()), keepsToCells: !display.drawsPixels)
    viewport.justify(layout, with: breaker, items: rowItems, mode: settings.scroll, from: old, at: now)
  }

  var rowItems: JustifiedRows.Items {
    JustifiedRows.Items(count: arrangement.count) {
      [arrangement, headings = viewport.headings, photos, corners, cell = display.cell] position in
      let photo: PhotoID = arrangement.photo(at: position) ?? 0
      let aspect: Double =
        corners == .circle ? 1 : photos.size(of: photo).known.map { Extent($0).aspect } ?? Self.unknownAspect
      return RowItem(id: photo, aspect: aspect / cell.aspect, beginsSection: headings.begins(at: position))
    }
  }
}
