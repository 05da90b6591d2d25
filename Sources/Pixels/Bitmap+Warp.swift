import Geometry

import enum Host.Math

extension Bitmap {
  /// Draws `source` over this bitmap so that it fills `box`, then applies `effect`. Only `clip` is touched.
  /// `pixel` is the size in points of one of this bitmap's pixels.
  package mutating func draw(_ source: Bitmap, in box: Box, effect: VisualEffect, clip: Rect, pixel: Extent) {
    let visible: Rect = clip.intersection(Rect(size))
    if effect == .identity, box == Box(box.rounded), box.rounded.size == source.size {
      draw(source, at: Point(x: Int(box.x), y: Int(box.y)), clip: visible)
      return
    }
    guard effect.opacity > 0, effect.scale > 0, !source.size.isEmpty else { return }
    let mapping = Homography(size: source.size, box: box, effect: effect, pixel: pixel)
    guard let inverse = mapping.inverse else { return }
    warp(
      effect.hue == 0 ? source : source.hueRotated(by: effect.hue), inverse: inverse,
      over: mapping.bounds(of: source.size).intersection(visible), opacity: UInt32(min(1, effect.opacity) * 256))
  }

  package mutating func draw(_ source: Bitmap, at origin: Point, clip: Rect) {
    let area = Rect(source.size).offset(x: origin.x, y: origin.y).intersection(clip).intersection(Rect(size))
    let stride: Int = width
    pixels.withUnsafeMutableBufferPointer { canvas in
      for y in area.rows {
        let shift: Int = (y - origin.y) * source.width - origin.x
        for x in area.columns { canvas[y * stride + x] = source.pixels[shift + x].over(canvas[y * stride + x]) }
      }
    }
  }

  private mutating func warp(_ source: Bitmap, inverse: Homography, over area: Rect, opacity: UInt32) {
    let stride: Int = width
    let step: SIMD3<Double> = SIMD3(inverse.x.x, inverse.y.x, inverse.w.x)
    let limit = Extent(source.size)
    source.pixels.withUnsafeBufferPointer { texels in
      pixels.withUnsafeMutableBufferPointer { canvas in
        for y in area.rows {
          let start: SIMD3<Double> = SIMD3(Double(area.x) - 0.5, Double(y) + 0.5, 1)
          var place: SIMD3<Double> = SIMD3(
            (inverse.x * start).sum(), (inverse.y * start).sum(), (inverse.w * start).sum())
          for x in area.columns {
            place += step
            let u: Double = place.x / place.z + 0.5
            let v: Double = place.y / place.z + 0.5
            guard u > 0, v > 0, u < limit.width + 1, v < limit.height + 1 else { continue }
            let sample: Pixel = texels.sample(x: Int(u * 256) &- 256, y: Int(v * 256) &- 256, size: source.size)
            canvas[y &* stride &+ x] = sample.faded(to: opacity).over(canvas[y &* stride &+ x])
          }
        }
      }
    }
  }

  /// Turns every colour about the grey axis.
  func hueRotated(by angle: Double) -> Bitmap {
    let shared: Double = (1 - Math.cos(angle)) / 3
    let skew: Double = Math.sin(angle) / 3.0.squareRoot()
    let next = Int((shared - skew) * 256)
    let previous = Int((shared + skew) * 256)
    let same: Int = 256 - next - previous
    var result: Bitmap = self
    result.pixels.withUnsafeMutableBufferPointer { pixels in
      for index in pixels.indices {
        let value = Int(pixels[index])
        let alpha: Int = value >> 24
        func channel(_ a: Int, _ b: Int, _ c: Int) -> Int {
          max(0, min(alpha, ((a & 255) &* same &+ (b & 255) &* next &+ (c & 255) &* previous) >> 8))
        }
        pixels[index] = Pixel(
          truncatingIfNeeded: channel(value, value >> 8, value >> 16) | channel(value >> 8, value >> 16, value) << 8
            | channel(value >> 16, value, value >> 8) << 16 | alpha << 24)
      }
    }
    return result
  }

  /// Drains the colour, and goes half way to the brightness of `ground`.
  package mutating func grey(into ground: Color) {
    for index in pixels.indices {
      let alpha = Int(pixels[index] >> 24)
      let grey = Pixel((Color(pixel: pixels[index]).brightness + ground.brightness * alpha / 255) / 2)
      pixels[index] = pixels[index] & 0xFF00_0000 | grey &* 0x01_0101
    }
  }

  /// Lays black of this opacity over what is there.
  package mutating func darken(by opacity: Double) {
    let kept = UInt32((1 - opacity.clamped(0, 1)) * 256 + 0.5)
    pixels.withUnsafeMutableBufferPointer { pixels in
      for index in pixels.indices {
        pixels[index] = pixels[index].faded(to: kept) & 0x00FF_FFFF | pixels[index] & 0xFF00_0000
      }
    }
  }
}

extension UnsafeBufferPointer<Pixel> {
  /// The blend of the four pixels around a place given in 256ths of a pixel. Beyond the edges all is clear.
  @inline(__always) func sample(x: Int, y: Int, size: Size) -> Pixel {
    @inline(__always) func row(_ y: Int) -> Pixel {
      guard y >= 0, y < size.height else { return 0 }
      let left: Int = x >> 8
      let first: Pixel = left >= 0 && left < size.width ? self[y &* size.width &+ left] : 0
      let second: Pixel = left >= -1 && left &+ 1 < size.width ? self[y &* size.width &+ left &+ 1] : 0
      return first.mixed(with: second, by: UInt32(truncatingIfNeeded: x & 255))
    }
    return row(y >> 8).mixed(with: row(y >> 8 &+ 1), by: UInt32(truncatingIfNeeded: y & 255))
  }
}
