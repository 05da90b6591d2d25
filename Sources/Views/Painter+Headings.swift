import Arranging
import Geometry
import Graphics
import Photos
import Picker
import Scrolling

// The headings of groups. That of the first photo on the screen stays at the top, and the photos pass below it.
extension Painter {
  /// Where the first heading lies before any scrolling, unless a wide margin puts that lower.
  private var pinnedRow: Int? {
    let layout: ScrollLayout = state.viewport.scroller.layout
    return state.viewport.headings.starts.isEmpty || state.packsSets || layout.lines.margin == 0
      ? nil : layout.viewport.y + min(2, layout.lines.margin) - 1
  }

  var areaBelowPinnedHeading: Rect {
    let viewport: Rect = state.viewport.scroller.layout.viewport
    return pinnedRow.map { viewport.intersection(viewport.offset(x: 0, y: $0 + 1 - viewport.y)) } ?? viewport
  }

  /// The frame around a photo in the first row lies in the heading's row.
  func reachingPinnedHeading<Result>(from box: Box, _ paint: () -> Result) -> Result {
    let clip: Rect = canvas.clip
    defer { canvas.clip = clip }
    if let pinnedRow, box.y > Double(pinnedRow) + 0.5 {
      canvas.clip = Rect(x: clip.x, y: pinnedRow, width: clip.width, height: clip.maxY - pinnedRow)
    }
    return paint()
  }

  func paintHeadings(among positions: Range<Int>, offset: Double) {
    let layout: ScrollLayout = state.viewport.scroller.layout
    let groups: Groups = state.viewport.headings
    guard let first = groups.index(at: positions.lowerBound), let last = groups.index(at: positions.upperBound) else {
      return
    }
    guard !state.packsSets else { return paintSetHeadings(first...last, offset: offset) }
    let top: Int = pinnedRow ?? layout.viewport.y
    let rows: [Int] = (first...last).map { index in
      let start: Int = groups.starts[index]
      return start < positions.lowerBound ? top : max(top, layout.frame(of: start, at: offset).enclosing.y - 1)
    }
    for (place, y) in rows.enumerated() where place + 1 == rows.count || rows[place + 1] > y {
      let (title, remark) = heading(of: groups.positions(of: first + place), in: groups)
      let x: Int = layout.viewport.x + (state.viewport.isJustified ? min(2, layout.lanes.margin) : layout.lanes.margin)
      let indent: Int = min(1, x - layout.viewport.x)
      let room = Rect(x: x - indent, y: y, width: layout.viewport.maxX - x + indent - 1, height: 1)
      // The focus frame passes through the same row, and gives way to the heading as to a legend.
      let heading = Row {
        Text(String(repeating: " ", count: indent), theme.plain).priority(2)
        Text(title, theme.plain.bold, keepsEnd: true).priority(groups.subject == .copies ? 1 : 0)
        Text("  \(remark) ", theme.muted).priority(1)
      }
      canvas.place(heading, in: room)
    }
  }

  /// Each stands over its own tiles, with a row of air for their frames.
  private func paintSetHeadings(_ sets: ClosedRange<Int>, offset: Double) {
    let layout: ScrollLayout = state.viewport.scroller.layout
    for positions in sets.map(state.viewport.headings.positions(of:)) {
      let tile: Rect = layout.frame(of: positions.lowerBound, at: offset).enclosing
      let width: Int = min(positions.count, layout.laneCount) * layout.lanes.pitch - layout.lanes.spacing
      guard let photo = state.arrangement.photo(at: positions.lowerBound) else { continue }
      let (title, remark) = heading(ofSetWith: photo, width: width)
      let heading = Row(spacing: 1) {
        Text(title, theme.plain.bold).priority(1)
        Text(remark, theme.muted, keepsEnd: true)
      }
      canvas.place(heading, in: Rect(x: tile.x, y: tile.y - 2, width: width, height: 1))
    }
  }

  /// An original that the filter hides is named, since it is what stays.
  private func heading(ofSetWith photo: PhotoID, width: Int) -> (title: String, remark: String) {
    let copies: Copies? = state.arrangement.copies
    let title: String = "\(copies?.members(with: photo).count ?? 0) copies"
    guard let copies, let original = copies.original(of: photo) else { return (title, "the original is not known") }
    let bytes: Int = copies.extraBytes(inSetOf: photo)
    let space: String = bytes > 0 ? "\(ByteCount.describe(bytes)) extra · " : ""
    let room: Int = width - title.count - 2
    let id: Bytes = state.photos.list.id(of: original.photo)
    let label: String = space + "original, \(original.reason.rawValue): "
    if label.count + id.fileName.text.columns + 2 <= room {
      return (title, label + shortened(path: id, to: room - label.count))
    }
    guard state.arrangement.passes(original.photo) else { return ("Copy of", shortened(path: id, to: width - 8)) }
    let reason: String = space + "original: " + original.reason.rawValue
    return (title, reason.count <= room || space.isEmpty ? reason : String(space.dropLast(3)))
  }

  /// What the photos at these positions share, and how many they are.
  func heading(of positions: Range<Int>, in groups: Groups) -> (title: String, remark: String) {
    let count: String = counted(positions.count, "photo")
    guard let subject = groups.subject, let photo = state.arrangement.photo(at: positions.lowerBound) else {
      return ("", count)
    }
    switch subject {
    case .folder: return (folderName(state.photos.list.id(of: photo).folderPrefix), count)
    case .place:
      let place: TableCell<FactValue> = state.photos.cell(.place, of: photo)
      return (place.known?.text ?? (progress == nil && !place.isPending ? "No place" : "No place yet"), count)
    case .field(let name):
      let isKnown: Bool = state.photos.cell(.field(name), of: photo).failure?.kind != .notAPhoto
      return (
        isKnown ? "\(name): \(state.photos.text(ofField: name, of: photo)?.prefix(200) ?? "")" : "No \(name)", count
      )
    case .copies:
      return heading(ofSetWith: photo, width: state.viewport.scroller.layout.viewport.width - 6)
    case .days, .day, .month, .year:
      let ends: [CalendarDay] = [positions.lowerBound, positions.upperBound - 1].map {
        subject.period(of: state.arrangement.day(at: $0))
      }.sorted()
      return (ends[0].name(through: ends[1]) ?? (progress == nil ? "No date" : "No date yet"), count)
    }
  }
}
