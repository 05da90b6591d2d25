import Geometry

/// What layout needs to know of the terminal.
package struct Display: Equatable, Sendable {
  package var size: Size
  /// One cell, in points.
  package var cell: Extent = .standardCell
  /// The picture pixels that one cell can show.
  package var pixelsPerCell: Extent = Extent(width: 2, height: 4)
  /// Whether a picture's edge can lie anywhere in a cell.
  package var drawsPixels: Bool = false
  /// Too slow to animate.
  package var isSlow: Bool = false
  /// Whether every pixel must cross a network, or a slow line, to reach the terminal.
  package var isDistant: Bool = false

  package static let smallest: Size = Size(width: 20, height: 7)

  package init(size: Size) { self.size = size }

  package var isTooSmall: Bool { size.width < Self.smallest.width || size.height < Self.smallest.height }
}
