import Geometry

// Aids for judging a photo by eye.
extension Bitmap {
  /// For red, green and blue, how many pixels fall in each of `count` equal ranges.
  package func histograms(bins count: Int) -> [[Int]] {
    (0..<3).map { channel in
      sampledPixels.reduce(into: [Int](repeating: 0, count: count)) {
        $0[Int($1 >> (8 * channel) & 255) * count / 256] += 1
      }
    }
  }

  /// From 0 to 255.
  package var meanBrightness: Double {
    let samples: [Pixel] = sampledPixels
    return Double(samples.reduce(0) { $0 + Color(pixel: $1).brightness }) / Double(max(1, samples.count))
  }

  private var sampledPixels: [Pixel] {
    stride(from: 0, to: pixels.count, by: pixels.count / 50_000 | 1).map { pixels[$0] }
  }

  /// `peaking` paints crisp edges green. `clipping` paints blown highlights red and crushed shadows blue.
  package func marked(peaking: Bool, clipping: Bool) -> Bitmap {
    var result: Bitmap = self
    if peaking {
      let luma = Luma(self)
      let smooth: [Float] = luma.blurred(step: 1).values
      result.darken(by: 0.3)
      for y in 0..<height {
        for index in y * width + 1..<max(y * width + 1, (y + 1) * width - 1)
        where abs(luma.values[index] - smooth[index]) > 11 {
          result.pixels[index] = 0xFF30_FF30
        }
      }
    }
    for index in pixels.indices where clipping {
      let color = Color(pixel: pixels[index])
      let brightest: Int = max(color.red, color.green, color.blue)
      if brightest >= 254 && color.brightness >= 245 { result.pixels[index] = 0xFF20_20FF }
      if brightest <= 3 { result.pixels[index] = 0xFFFF_6020 }
    }
    return result
  }
}
