import Geometry

/// The justified rows within a few screens of the focus. Nothing is known of the rest, so the cost does not grow with
/// the number of items.
package struct JustifiedRows: Equatable, Sendable {
  /// What has become of the rows on the screen.
  package enum Change: Sendable {
    /// The rows down to the focus lie as they did.
    case held
    case rearranged
    /// The focus has gone far, and all rows are new.
    case replaced
  }

  /// The items as they are now.
  package struct Items {
    let count: Int
    let item: (Int) -> RowItem

    package init(count: Int, item: @escaping (Int) -> RowItem) {
      self.count = count
      self.item = item
    }

    func isBoundary(_ position: Int) -> Bool { position <= 0 || position >= count || item(position).beginsSection }
  }

  package let breaker: RowBreaker
  private(set) var rows: [JustifiedRow] = []
  /// Where a row after the last would start.
  private(set) var extent: Int = 0

  /// How many viewports are laid out on each side of the focus.
  private static let reach: Int = 4

  package init(breaker: RowBreaker) { self.breaker = breaker }

  var positions: Range<Int> { (rows.first?.positions.lowerBound ?? 0)..<(rows.last?.positions.upperBound ?? 0) }

  func index(of position: Int) -> Int? {
    guard positions.contains(position) else { return nil }
    return partitionPoint(below: rows.count) { rows[$0].positions.upperBound > position }
  }

  /// Brings the rows up to date. `top` is the first position on the screen. The rows from there to the position `held`
  /// keep the shapes that they were made for, so that what is in them stays where it is.
  mutating func update(_ items: Items, top: Int, focus: Int, held: Int?, in layout: ScrollLayout) -> Change {
    guard items.count > 0 else {
      rows = []
      extent = 0
      return .rearranged
    }
    let batch: Int = 8 * layout.laneCount + 16
    var change: Change = .replaced
    var end: Int = start(before: focus, by: batch, in: items)
    if let focusRow = index(of: focus) {
      let topRow: Int = min(focusRow, index(of: top) ?? focusRow)
      // The first row on the screen may change under a focus that begins it, whose corner then stays put.
      let isAtCorner: Bool = rows[topRow].positions.lowerBound == focus && held ?? focus == focus
      let heldEnd: Int = isAtCorner ? topRow : held.flatMap(index(of:)).map { $0 + 1 } ?? topRow
      let cut: Int? = rows.indices.first {
        isStale(rows[$0], in: items) || ($0 >= heldEnd && isReshaped(rows[$0], in: items))
      }
      let firstFree: Int = isAtCorner && !isStale(rows[focusRow], in: items) ? focusRow : focusRow + 1
      change = cut.map { $0 < firstFree } == true ? .rearranged : .held
      end = cut.map { rows[$0].positions.lowerBound } ?? positions.upperBound
      rows.removeLast(rows.count - (cut ?? rows.count))
      if topRow <= rows.count, rows[..<topRow].contains(where: { isReshaped($0, in: items) }) {
        let above: Range<Int> = positions.lowerBound..<rows[topRow - 1].positions.upperBound
        rows.replaceSubrange(..<topRow, with: makeRows(above, of: items, isOpen: false))
      }
    } else {
      rows = []
    }
    extend(from: end, around: focus, in: items, by: batch, layout: layout)
    place(pageStart: change == .replaced ? nil : top, in: layout)
    return change
  }

  private func isStale(_ row: JustifiedRow, in items: Items) -> Bool {
    guard row.positions.upperBound <= items.count, row.endsSection == items.isBoundary(row.positions.upperBound) else {
      return true
    }
    return zip(row.positions, row.items).contains { position, old in
      let new: RowItem = items.item(position)
      return new.id != old.id || new.beginsSection != old.beginsSection
    }
  }

  private func isReshaped(_ row: JustifiedRow, in items: Items) -> Bool {
    zip(row.positions, row.items).contains { items.item($0).aspect != $1.aspect }
  }

  /// About `batch` before, but at a section's start if that is near, so that no few items are left over there.
  private func start(before position: Int, by batch: Int, in items: Items) -> Int {
    let nearest: Int = max(0, position - batch)
    return (max(0, nearest - 2 * batch)...nearest).last(where: items.isBoundary) ?? nearest
  }

  private mutating func extend(from end: Int, around focus: Int, in items: Items, by batch: Int, layout: ScrollLayout) {
    func length(_ part: ArraySlice<JustifiedRow>) -> Int { part.reduce(0) { $0 + $1.length + layout.lines.spacing } }
    let wanted: Int = Self.reach * layout.viewportLength
    var next: Int = end
    while next < items.count, index(of: focus).map({ length(rows[$0...]) < wanted }) ?? true {
      rows += makeRows(next..<min(items.count, next + batch), of: items, isOpen: true)
      next = positions.upperBound
    }
    while positions.lowerBound > 0, let row = index(of: focus), length(rows[..<row]) < wanted {
      let first: Int = positions.lowerBound
      rows = makeRows(start(before: first, by: batch, in: items)..<first, of: items, isOpen: false) + rows
    }
    guard let row = index(of: focus) else { return }
    if length(rows[row...]) > 3 * wanted { while length(rows[row...].dropLast()) > 2 * wanted { rows.removeLast() } }
    if length(rows[..<row]) > 3 * wanted {
      rows.removeFirst(partitionPoint(below: row) { length(rows[$0..<row]) < 2 * wanted })
    }
  }

  /// If `isOpen`, the items after the range are still to be set, so a last row that they might join is left for them.
  private func makeRows(_ range: Range<Int>, of items: Items, isOpen: Bool) -> [JustifiedRow] {
    var made: [JustifiedRow] = []
    var first: Int = range.lowerBound
    while first < range.upperBound {
      let end: Int = (first + 1..<range.upperBound).first(where: items.isBoundary) ?? range.upperBound
      let endsSection: Bool = items.isBoundary(end)
      made += breaker.rows(
        of: (first..<end).map(items.item), from: first, fillsLast: !endsSection && !isOpen, endsSection: endsSection)
      first = end
    }
    if isOpen && made.count > 1 && made.last?.endsSection == false { made.removeLast() }
    return made
  }

  /// In pages, a row that would be cut begins the next, and so does the one with `pageStart`.
  private mutating func place(pageStart: Int?, in layout: ScrollLayout) {
    let page: Int = layout.viewportLength
    var start: Int = 0
    var pageEnd: Int = page
    for index in rows.indices {
      let isCut: Bool = start + rows[index].length + 2 * layout.lines.margin > pageEnd
      let beginsPage: Bool = isCut || pageStart.map(rows[index].positions.contains) == true
      if layout.isPaged && beginsPage && start > pageEnd - page {
        start = pageEnd
        pageEnd += page
      }
      rows[index].start = start
      start += rows[index].length + layout.lines.spacing
    }
    extent = layout.isPaged ? pageEnd : start
  }
}
