/// A width and a height that need not be whole.
package struct Extent: Hashable, Sendable {
  package var width: Double
  package var height: Double

  package init(width: Double, height: Double) {
    self.width = width
    self.height = height
  }

  package init(_ size: Size) {
    self.init(width: Double(size.width), height: Double(size.height))
  }

  /// Styles are measured in points. A cell is 16 of them tall, whatever the font.
  package static let standardCell: Extent = Extent(width: 8, height: 16)

  package var aspect: Double { width / height }
}

/// A rectangle that may lie between cells or pixels.
package struct Box: Hashable, Sendable {
  package var x: Double
  package var y: Double
  package var width: Double
  package var height: Double

  /// The whole of something, as fractions of it.
  package static let unit: Box = Box(x: 0, y: 0, width: 1, height: 1)

  package init(x: Double, y: Double, width: Double, height: Double) {
    self.x = x
    self.y = y
    self.width = width
    self.height = height
  }

  package init(_ rect: Rect) {
    self.init(x: Double(rect.x), y: Double(rect.y), width: Double(rect.width), height: Double(rect.height))
  }

  package var maxX: Double { x + width }
  package var maxY: Double { y + height }
  package var midX: Double { x + width / 2 }
  package var midY: Double { y + height / 2 }
  package var extent: Extent { Extent(width: width, height: height) }

  /// The nearest whole rectangle. Halves always round up, so its size does not flicker as the box moves.
  package var rounded: Rect {
    func nearest(_ value: Double) -> Int { Int((value + 0.5).rounded(.down)) }
    return Rect(x: nearest(x), y: nearest(y), width: nearest(maxX) - nearest(x), height: nearest(maxY) - nearest(y))
  }

  /// The smallest whole rectangle around this one.
  package var enclosing: Rect {
    let left = Int(x.rounded(.down))
    let top = Int(y.rounded(.down))
    return Rect(x: left, y: top, width: Int(maxX.rounded(.up)) - left, height: Int(maxY.rounded(.up)) - top)
  }

  /// The largest whole rectangle inside this one.
  package var enclosed: Rect {
    let left = Int(x.rounded(.up))
    let top = Int(y.rounded(.up))
    return Rect(x: left, y: top, width: Int(maxX.rounded(.down)) - left, height: Int(maxY.rounded(.down)) - top)
  }

  package func grown(by distance: Double) -> Box {
    Box(x: x - distance, y: y - distance, width: width + 2 * distance, height: height + 2 * distance)
  }

  package func offset(x across: Double, y down: Double) -> Box {
    Box(x: x + across, y: y + down, width: width, height: height)
  }

  package func intersection(_ other: Box) -> Box {
    let left: Double = max(x, other.x)
    let top: Double = max(y, other.y)
    return Box(
      x: left, y: top, width: max(0, min(maxX, other.maxX) - left), height: max(0, min(maxY, other.maxY) - top))
  }

  /// Returns the same rectangle in units of which `unit` make one.
  package func scaled(by unit: Extent) -> Box {
    Box(x: x * unit.width, y: y * unit.height, width: width * unit.width, height: height * unit.height)
  }

  /// A rectangle of another size with the same centre.
  package func resized(to extent: Extent) -> Box {
    Box(x: midX - extent.width / 2, y: midY - extent.height / 2, width: extent.width, height: extent.height)
  }

  /// The largest centred part whose width is `aspect` times its height.
  package func fitting(aspect: Double) -> Box {
    resized(to: Extent(width: min(width, height * aspect), height: min(height, width / aspect)))
  }
}
