import Geometry

import enum Host.Math

extension Bitmap {
  private static let mostStitchedPixels: Double = 2_500_000

  /// A quick panorama of a sweep's frames, on a sphere and cropped to what they cover. Nil if they do not overlap.
  package init?(stitching frames: [Bitmap]) {
    let sketches: [FrameSketch] = frames.map(FrameSketch.init)
    guard frames.count > 1, let geometry = SweepGeometry(of: sketches) else { return nil }
    let lengths: [Double] = geometry.views.map {
      geometry.focalLength * Double(frames[$0.frame].width) / (2 * sketches[$0.frame].middle.x)
    }
    let spans: [Box] = Self.spans(of: geometry, sketches)
    let left: Double = spans.map(\.x).min() ?? 0
    let top: Double = spans.map(\.y).min() ?? 0
    let whole = Box(
      x: left, y: top, width: (spans.map(\.maxX).max() ?? 0) - left, height: (spans.map(\.maxY).max() ?? 0) - top)
    guard whole.width * whole.height > 1e-6 else { return nil }
    let scale: Double = min(lengths[0], (Self.mostStitchedPixels / (whole.width * whole.height)).squareRoot())
    let unit = Extent(width: scale, height: scale)
    var canvas = ColorPlane(size: whole.scaled(by: unit).enclosing.size)
    for (index, view) in geometry.views.enumerated() {
      let area: Rect = spans[index].offset(x: -left, y: -top).scaled(by: unit).enclosing.intersection(Rect(canvas.size))
      frames[view.frame].project(view, focalLength: lengths[index], over: area, of: &canvas) {
        SIMD2(left, top) + SIMD2(Double($0), Double($1)) / scale
      }
    }
    let blended = Bitmap(size: canvas.size) {
      _ = $0.initialize(from: canvas.values.lazy.map { ColorPlane.pixel(of: $0 / max($0.w, 1e-30)) })
    }
    self = blended.cropped(to: Self.coveredPart(of: canvas))
  }

  /// The longitudes and latitudes that each view spans. The circle is cut open at the widest gap between them.
  private static func spans(of geometry: SweepGeometry, _ sketches: [FrameSketch]) -> [Box] {
    func angles(of ray: SIMD3<Double>) -> SIMD2<Double> {
      SIMD2(Double(Math.atan2(Float(ray.x), Float(ray.z))), Math.asin(normalized(ray).y.clamped(-1, 1)))
    }
    let middles: [Double] = geometry.views.map { angles(of: $0.rotation.apply(SIMD3(0, 0, 1))).x }
    let sorted: [Double] = middles.sorted()
    let gaps: [Double] = zip([sorted[sorted.count - 1] - 2 * .pi] + sorted, sorted).map { $1 - $0 }
    let first: Double = sorted[gaps.firstIndex(of: gaps.max() ?? 0) ?? 0]
    return zip(geometry.views, middles).map { view, wrapped in
      let middle: Double = wrapped < first ? wrapped + 2 * .pi : wrapped
      var low: SIMD2<Double> = SIMD2(repeating: .infinity)
      var high: SIMD2<Double> = -low
      for spot in 0..<25 {
        let point: SIMD2<Double> = (SIMD2(Double(spot % 5), Double(spot / 5)) / 2 - 1) * sketches[view.frame].middle
        var place: SIMD2<Double> = angles(of: view.rotation.apply(SIMD3(point, geometry.focalLength)))
        place.x = middle + (place.x - middle).remainder(dividingBy: 2 * .pi)
        low = pointwiseMin(low, place)
        high = pointwiseMax(high, place)
      }
      return Box(x: low.x, y: low.y, width: high.x - low.x, height: high.y - low.y)
    }
  }

  /// Adds this frame to the canvas, with a weight that falls steeply towards its edges, so that seams are narrow and
  /// soft. `angles` gives the longitude of a column and the latitude of a row.
  private func project(
    _ view: SweepGeometry.View, focalLength: Double, over area: Rect, of canvas: inout ColorPlane,
    angles: (Int, Int) -> SIMD2<Double>
  ) {
    guard let toCamera = view.rotation.inverse else { return }
    let bearings: [SIMD3<Double>] = area.columns.map {
      toCamera.apply(SIMD3(Math.sin(angles($0, 0).x), 0, Math.cos(angles($0, 0).x)))
    }
    let half: SIMD2<Double> = SIMD2(Double(width - 1), Double(height - 1)) / 2
    let gain = SIMD4<Float>(SIMD3(repeating: Float(view.gain)), 1)
    pixels.withUnsafeBufferPointer { texels in
      for y in area.rows {
        let down: SIMD3<Double> = toCamera.apply(SIMD3(0, Math.sin(angles(0, y).y), 0))
        let reach: Double = Math.cos(angles(0, y).y)
        for x in area.columns {
          let ray: SIMD3<Double> = bearings[x - area.x] * reach + down
          let point: SIMD2<Double> = SIMD2(ray.x, ray.y) * (focalLength / ray.z)
          let depth: SIMD2<Double> = 1 - (point * point) / (half * half)
          guard ray.z > 0, depth.x > 0, depth.y > 0 else { continue }
          let square = Float(depth.x * depth.x * depth.y * depth.y)
          let pixel: Pixel = texels.sample(
            x: Int((point.x + half.x) * 256), y: Int((point.y + half.y) * 256), size: size)
          canvas.values[y * canvas.size.width + x] +=
            ColorPlane.channels(of: pixel, weight: 1) * gain * (square * square * square * square + 1e-20)
        }
      }
    }
  }

  /// Takes off the emptiest edge until none has a gap. Frames that leave no large rectangle are shown whole.
  private static func coveredPart(of canvas: ColorPlane) -> Rect {
    var part = Rect(canvas.size)
    while part.width > 2, part.height > 2, 4 * part.size.area > canvas.size.area {
      let edges: [Rect] = [
        Rect(x: part.x, y: part.y, width: part.width, height: 1),
        Rect(x: part.x, y: part.maxY - 1, width: part.width, height: 1),
        Rect(x: part.x, y: part.y, width: 1, height: part.height),
        Rect(x: part.maxX - 1, y: part.y, width: 1, height: part.height),
      ]
      let gaps: [Double] = edges.map { edge in
        let count: Int = edge.rows.reduce(0) { sum, y in
          sum + edge.columns.count { canvas.values[y * canvas.size.width + $0].w == 0 }
        }
        return Double(count) / Double(edge.size.area)
      }
      guard let widest = gaps.max(), widest > 0, let side = gaps.firstIndex(of: widest) else { return part }
      if side == 0 { part.y += 1 }
      if side == 2 { part.x += 1 }
      if side < 2 { part.height -= 1 } else { part.width -= 1 }
    }
    return Rect(canvas.size)
  }
}
