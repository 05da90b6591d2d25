import Geometry

import enum Host.Math

extension Bitmap {
  /// A bracket's frames as one picture, which takes each part from the frames that expose it best. Coarse and fine
  /// detail are blended apart, as Mertens, Kautz and Van Reeth describe, so that no halos show.
  package init?(fusing frames: [Bitmap]) {
    let sorted: [Bitmap] = frames.map { ($0, $0.meanBrightness) }.sorted { $0.1 < $1.1 }.map(\.0)
    guard sorted.count > 1, sorted.allSatisfy({ $0.size == sorted[0].size }) else { return nil }
    let planes: [ColorPlane] = zip(sorted, Self.mappings(fromMiddleOf: sorted)).map { $0.weighted(through: $1) }
    var totals = [Float](repeating: 0, count: sorted[0].size.area)
    for plane in planes { for index in totals.indices { totals[index] += plane.values[index].w } }
    var levels: [ColorPlane] = []
    for var plane in planes {
      for index in totals.indices { plane.values[index].w /= totals[index] }
      Self.addDetail(of: plane, to: &levels)
    }
    for depth in levels.indices.dropLast().reversed() {
      let coarser: ColorPlane = levels[depth + 1]
      let size: Size = levels[depth].size
      for y in 0..<size.height {
        for x in 0..<size.width { levels[depth].values[y * size.width + x] += coarser.doubled(x: x, y: y) }
      }
    }
    self.init(size: levels[0].size) { _ = $0.initialize(from: levels[0].values.lazy.map(ColorPlane.pixel(of:))) }
  }

  /// For each frame, where the middle exposure's pixels lie in it. Frames are aligned with their neighbours, which
  /// they resemble most.
  private static func mappings(fromMiddleOf sorted: [Bitmap]) -> [Homography] {
    let sketches: [FrameSketch] = sorted.map(FrameSketch.init)
    let middle: Int = sorted.count / 2
    var mappings = [Homography](repeating: .move(0, 0), count: sorted.count)
    for index in sorted.indices.sorted(by: { abs($0 - middle) < abs($1 - middle) }).dropFirst() {
      let inner: Int = index + (middle - index).signum()
      mappings[index] = mappings[inner].then(
        Alignment(from: sketches[inner], to: sketches[index])?.mapping ?? .move(0, 0))
    }
    let half: SIMD2<Double> = SIMD2(Double(sorted[0].width), Double(sorted[0].height)) / 2
    let scale: Double = half.x / sketches[0].middle.x
    return mappings.map {
      Homography.move(-half.x, -half.y).then(.stretch(1 / scale, 1 / scale)).then($0).then(.stretch(scale, scale))
        .then(.move(half.x, half.y))
    }
  }

  /// The frame in the middle exposure's place, with a weight that favours the middle tones.
  private func weighted(through mapping: Homography) -> ColorPlane {
    let weights: [Float] = (0..<256).map { Math.exp(-Float(($0 - 128) * ($0 - 128)) / 5200) }
    let far = SIMD2(Double(width - 1), Double(height - 1))
    var plane = ColorPlane(size: size)
    pixels.withUnsafeBufferPointer { texels in
      for index in plane.values.indices {
        let point: SIMD2<Double> = mapping.apply(SIMD2(Double(index % width), Double(index / width)))
        let x: Double = point.x > 0 ? min(point.x, far.x) : 0
        let y: Double = point.y > 0 ? min(point.y, far.y) : 0
        let pixel: Pixel = texels.sample(x: Int(x * 256), y: Int(y * 256), size: size)
        let isInside: Bool = abs(x - point.x) + abs(y - point.y) < 1
        plane.values[index] = ColorPlane.channels(
          of: pixel, weight: isInside ? weights[Color(pixel: pixel).brightness] : 1e-6)
      }
    }
    return plane
  }

  /// Adds what each halving takes from the plane to that level, by the weight at that level.
  private static func addDetail(of whole: ColorPlane, to levels: inout [ColorPlane]) {
    var plane: ColorPlane? = whole
    var depth: Int = 0
    while let fine = plane {
      plane = min(fine.size.width, fine.size.height) > 8 ? fine.halved : nil
      if depth == levels.count { levels.append(ColorPlane(size: fine.size)) }
      for y in 0..<fine.size.height {
        for x in 0..<fine.size.width {
          let value: SIMD4<Float> = fine.values[y * fine.size.width + x]
          levels[depth].values[y * fine.size.width + x] += (value - (plane?.doubled(x: x, y: y) ?? .zero)) * value.w
        }
      }
      depth += 1
    }
  }
}
