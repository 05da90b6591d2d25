import Geometry

package enum Axis: Sendable {
  case vertical, horizontal
}

/// Where every item lies, by arithmetic alone, so that a million cost what twenty do.
///
/// Items fill *lines*, which follow one another along the axis; each line has the same *lanes* across it.
/// An *offset* is how many cells the content has moved past the leading edge.
package struct ScrollLayout: Equatable, Sendable {
  /// A run of equal lengths with gaps between them, in cells.
  package struct Track: Equatable, Sendable {
    package var length: Int
    package var spacing: Int
    package var margin: Int

    package init(length: Int, spacing: Int, margin: Int) {
      self.length = max(1, length)
      self.spacing = spacing
      self.margin = margin
    }

    /// The longest track of which `count` fit in `room`, with what is left over split between the margins.
    package init(dividing room: Int, into count: Int, spacing: Int, margin: Int) {
      self.init(length: (room - 2 * margin + spacing) / count - spacing, spacing: spacing, margin: margin)
      self.margin = max(0, (room - count * pitch + spacing) / 2)
    }

    package var pitch: Int { length + spacing }
  }

  package var axis: Axis
  package var viewport: Rect
  package var count: Int
  package var laneCount: Int
  package var lines: Track
  package var lanes: Track
  /// Whether lines are grouped into pages exactly one viewport long, so that none is ever cut.
  package var isPaged: Bool
  /// The first position of every line, where sections make some lines short.
  package private(set) var lineStarts: [Int]?

  package init(axis: Axis, viewport: Rect, count: Int, laneCount: Int, lines: Track, lanes: Track, isPaged: Bool) {
    self.axis = axis
    self.viewport = viewport
    self.count = count
    self.laneCount = max(1, laneCount)
    self.lines = lines
    self.lanes = lanes
    self.isPaged = isPaged
  }

  package var viewportLength: Int { max(1, axis == .vertical ? viewport.height : viewport.width) }
  package var lineCount: Int { lineStarts?.count ?? (count + laneCount - 1) / laneCount }
  /// How many whole lines fit between the margins.
  package var linesInView: Int { max(1, (viewportLength - 2 * lines.margin + lines.spacing) / lines.pitch) }
  package var contentLength: Int { start(ofLine: max(0, lineCount - 1)) + lines.length + lines.margin }

  package var itemSize: Size {
    let size = Size(width: lanes.length, height: lines.length)
    return axis == .vertical ? size : size.transposed
  }

  /// Makes each of these ascending positions, the first of which is 0, begin a line.
  package mutating func breakLines(at sections: [Int]) {
    lineStarts =
      sections.isEmpty
      ? nil : zip(sections, sections.dropFirst() + [count]).flatMap { stride(from: $0, to: $1, by: laneCount) }
  }

  package func line(of position: Int) -> Int {
    guard let lineStarts else { return position / laneCount }
    return max(0, firstLine { lineStarts[$0] > position } - 1)
  }

  package func positions(inLines range: Range<Int>) -> Range<Int> {
    firstPosition(inLine: range.lowerBound)..<firstPosition(inLine: range.upperBound)
  }

  /// The position in `line` nearest to the lane that `position` is in.
  package func position(inLine line: Int, beside position: Int) -> Int {
    let line: Int = line.clamped(0, lineCount - 1)
    return min(firstPosition(inLine: line + 1) - 1, firstPosition(inLine: line) + lane(of: position))
  }

  package func start(ofLine line: Int) -> Int {
    guard isPaged else { return lines.margin + line * lines.pitch }
    return line / linesInView * viewportLength + lines.margin + line % linesInView * lines.pitch
  }

  /// The lines of which any part shows.
  package func visibleLines(at offset: Double) -> Range<Int> {
    let first: Int = firstLine { Double(start(ofLine: $0) + lines.length) > offset }
    return first..<max(first, firstLine { Double(start(ofLine: $0)) >= offset + Double(viewportLength) })
  }

  /// The lines that lie wholly between the margins.
  package func wholeLines(at offset: Double) -> Range<Int> {
    let first: Int = firstLine { Double(start(ofLine: $0) - lines.margin) >= offset }
    return
      first..<max(
        first, firstLine { Double(start(ofLine: $0) + lines.length + lines.margin - viewportLength) > offset })
  }

  /// The offsets at which `line` lies wholly between the margins.
  package func offsets(showing line: Int) -> ClosedRange<Double> {
    let latest: Int = start(ofLine: line) - lines.margin
    return Double(min(latest, latest + 2 * lines.margin + lines.length - viewportLength))...Double(latest)
  }

  /// The item's place on the screen.
  package func frame(of position: Int, at offset: Double) -> Box {
    let along = Double(start(ofLine: line(of: position))) - offset
    let across = Double(lanes.margin + lane(of: position) * lanes.pitch)
    var frame = Box(Rect(itemSize))
    frame.x = Double(viewport.x) + (axis == .vertical ? across : along)
    frame.y = Double(viewport.y) + (axis == .vertical ? along : across)
    return frame
  }

  package func position(at point: Point, offset: Double) -> Int? {
    guard viewport.contains(point) else { return nil }
    return positions(inLines: visibleLines(at: offset)).first { frame(of: $0, at: offset).rounded.contains(point) }
  }

  private func firstPosition(inLine line: Int) -> Int {
    line >= lineCount ? count : line <= 0 ? 0 : lineStarts?[line] ?? line * laneCount
  }

  private func lane(of position: Int) -> Int { position - firstPosition(inLine: line(of: position)) }

  /// The first line that passes `test`, which must keep passing from there on.
  private func firstLine(where test: (Int) -> Bool) -> Int {
    var low: Int = 0
    var high: Int = lineCount
    while low < high {
      let middle: Int = (low + high) / 2
      if test(middle) { high = middle } else { low = middle + 1 }
    }
    return low
  }
}
