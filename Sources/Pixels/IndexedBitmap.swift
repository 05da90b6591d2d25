import Geometry

/// A picture in at most 256 colours, chosen by splitting where the error is largest, and dithered.
package struct IndexedBitmap {
  package let palette: [Color]
  package let indices: [UInt8]

  package init(_ bitmap: Bitmap) {
    palette = Self.palette(for: bitmap)
    indices = Self.dither(bitmap, to: palette)
  }

  private typealias Channels = SIMD4<Int32>

  /// A run of sampled colours that will share a palette entry.
  private struct Cluster {
    let range: Range<Int>
    let mean: SIMD4<Float>
    let spread: SIMD4<Float>

    init(_ range: Range<Int>, of samples: [SIMD4<Float>]) {
      var sum: SIMD4<Float> = .zero
      var squares: SIMD4<Float> = .zero
      for index in range { sum += samples[index] }
      mean = sum / Float(max(1, range.count))
      for index in range { squares += (samples[index] - mean) * (samples[index] - mean) }
      self.range = range
      spread = squares
    }

    var error: Float { spread.x + spread.y + spread.z }
  }

  private static func palette(for bitmap: Bitmap) -> [Color] {
    var samples: [SIMD4<Float>] = stride(from: 0, to: bitmap.pixels.count, by: bitmap.pixels.count / 12000 | 1).map {
      let color: Channels = channels(bitmap.pixels[$0])
      return SIMD4(Float(color.x), Float(color.y), Float(color.z), 0)
    }
    // The corner is often the backdrop, which must match the terminal's exactly.
    let corner: [Color] = bitmap.pixels.prefix(1).map { Color(pixel: $0) }
    var clusters: [Cluster] = [Cluster(samples.indices, of: samples)]
    while clusters.count < 255, let worst = clusters.indices.max(by: { clusters[$0].error < clusters[$1].error }),
      clusters[worst].error > 1
    {
      let cluster: Cluster = clusters[worst]
      let axis: Int = (0..<3).max { cluster.spread[$0] < cluster.spread[$1] } ?? 0
      let middle: Int = samples[cluster.range].partition { $0[axis] > cluster.mean[axis] }
      clusters[worst] = Cluster(cluster.range.lowerBound..<middle, of: samples)
      clusters.append(Cluster(middle..<cluster.range.upperBound, of: samples))
    }
    // Sixel gives colours in percent, so dithering must aim at what the terminal will really show.
    func shown(_ value: Float) -> Int { (Int(value / 2.55 + 0.5) * 255 + 50) / 100 }
    return corner + clusters.map { Color(red: shown($0.mean.x), green: shown($0.mean.y), blue: shown($0.mean.z)) }
  }

  /// Passes half of each pixel's error on, which hides bands without much noise.
  private static func dither(_ bitmap: Bitmap, to palette: [Color]) -> [UInt8] {
    let colors: [Channels] = palette.map { channels($0.pixel) }
    let search = NearestColor(palette)
    let width: Int = bitmap.width
    var nearest = [Int16](repeating: -1, count: 1 << 18)
    var above = [Channels](repeating: .zero, count: width + 1)
    return [UInt8](unsafeUninitializedCapacity: bitmap.pixels.count) { indices, count in
      count = bitmap.pixels.count
      for y in 0..<bitmap.height {
        var left: Channels = .zero
        for x in 0..<width {
          let pixel: Pixel = bitmap.pixels[y * width + x]
          if pixel == palette[0].pixel {
            indices[y * width + x] = 0
            left = .zero
            above[x] = .zero
            continue
          }
          let sum: Channels = channels(pixel) &+ (left &* 2 &+ above[x] &+ above[x + 1] &+ 4) &>> 3
          let wanted = Channels(sum.x.clamped(0, 255), sum.y.clamped(0, 255), sum.z.clamped(0, 255), 0)
          let key = Int(wanted.x >> 2 | (wanted.y >> 2) << 6 | (wanted.z >> 2) << 12) & 0x3FFFF
          if nearest[key] < 0 { nearest[key] = search.index(near: wanted & ~3 | 2) }
          indices[y * width + x] = UInt8(truncatingIfNeeded: nearest[key])
          left = wanted &- colors[Int(nearest[key])]
          above[x] = left
        }
      }
    }
  }

  @inline(__always) private static func channels(_ pixel: Pixel) -> Channels {
    Channels(Int32(pixel & 255), Int32(pixel >> 8 & 255), Int32(pixel >> 16 & 255), 0)
  }
}

/// Searches a palette outwards from the wanted green, and stops when green alone is too far off.
private struct NearestColor {
  private let sorted: [SIMD4<Int32>]
  private let starts: [Int]

  init(_ palette: [Color]) {
    let entries: [SIMD4<Int32>] = palette.enumerated()
      .map { SIMD4(Int32($1.red), Int32($1.green), Int32($1.blue), Int32($0)) }.sorted { $0.y < $1.y }
    sorted = entries
    starts = (0..<256).map { green in entries.firstIndex { $0.y >= green } ?? entries.count }
  }

  func index(near color: SIMD4<Int32>) -> Int16 {
    var best: (index: Int32, error: Int32) = (0, .max)
    @inline(__always) func consider(_ entry: SIMD4<Int32>) -> Bool {
      let red: Int32 = entry.x &- color.x
      let green: Int32 = entry.y &- color.y
      let blue: Int32 = entry.z &- color.z
      let error: Int32 = red &* red &+ green &* green &+ blue &* blue
      if error < best.error { best = (entry.w, error) }
      return green &* green < best.error
    }
    var above: Int = starts[Int(color.y)]
    var below: Int = above - 1
    while above < sorted.count || below >= 0 {
      if above < sorted.count { above = consider(sorted[above]) ? above + 1 : sorted.count }
      if below >= 0 { below = consider(sorted[below]) ? below - 1 : -1 }
    }
    return Int16(best.index)
  }
}
