import Geometry

/// Draws round-ended lines with smooth edges. Lengths are in points.
package struct Pen {
  private let color: Color
  private let radius: Float
  private let opacity: Float

  package init(color: Color, width: Float, opacity: Float = 1) {
    self.color = color
    radius = width / 2
    self.opacity = opacity
  }

  /// Each path is a run of joined points; one of a single point is a disc. `pixel` is a pixel's size in points.
  package func draw(_ paths: [[SIMD2<Float>]], on bitmap: inout Bitmap, pixel: Extent) {
    let unit: SIMD2<Float> = SIMD2(Float(pixel.width), Float(pixel.height))
    let edge: Float = unit.sum() / 2
    let segments: [(start: SIMD2<Float>, end: SIMD2<Float>)] = paths.flatMap { path in
      zip(path, path.count == 1 ? path[...] : path.dropFirst()).map { ($0, $1) }
    }
    func pixelsNear(_ points: [SIMD2<Float>]) -> Rect {
      let low: SIMD2<Float> = (points.reduce(points[0], pointwiseMin) - radius - edge) / unit
      let span: SIMD2<Float> = (points.reduce(points[0], pointwiseMax) + radius + edge) / unit - low
      return Box(x: Double(low.x), y: Double(low.y), width: Double(span.x), height: Double(span.y))
        .enclosing.intersection(Rect(bitmap.size))
    }
    guard !segments.isEmpty else { return }
    let area: Rect = pixelsNear(paths.flatMap { $0 })
    var cover = [Float](repeating: 0, count: area.size.area)
    for (start, end) in segments {
      let near: Rect = pixelsNear([start, end])
      let line: SIMD2<Float> = end - start
      let lengthSquared: Float = max(1e-6, (line * line).sum())
      for y in near.rows {
        for x in near.columns {
          let point: SIMD2<Float> = SIMD2(Float(x) + 0.5, Float(y) + 0.5) * unit - start
          let away: SIMD2<Float> = point - line * max(0, min(1, (point * line).sum() / lengthSquared))
          let index: Int = (y - area.y) * area.width + x - area.x
          cover[index] = max(cover[index], min(1, 0.5 - ((away * away).sum().squareRoot() - radius) / edge))
        }
      }
    }
    for y in area.rows {
      for x in area.columns {
        let weight = UInt32(cover[(y - area.y) * area.width + x - area.x] * opacity * 256)
        bitmap[x, y] = bitmap[x, y].mixed(with: color.pixel, by: weight)
      }
    }
  }
}
