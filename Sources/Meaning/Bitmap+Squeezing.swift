import Pixels

extension Bitmap {
  /// Returns the picture as the model was trained on them: made square by a bicubic filter, with red, green and blue
  /// from -1 to 1.
  func squeezed(to side: Int) -> [Float] {
    let (across, down) = (Self.taps(from: width, to: side), Self.taps(from: height, to: side))
    var narrow: [SIMD4<Float>] = []
    narrow.reserveCapacity(side * height)
    var row = [SIMD4<Float>](repeating: .zero, count: width)
    for y in 0..<height {
      for (x, pixel) in pixels[y * width..<(y + 1) * width].enumerated() {
        row[x] = SIMD4(Float(pixel & 255), Float(pixel >> 8 & 255), Float(pixel >> 16 & 255), 0)
      }
      for (first, weights) in across { narrow.append(Self.blend(weights) { row[first + $0] }) }
    }
    var squeezed: [Float] = []
    squeezed.reserveCapacity(3 * side * side)
    for (first, weights) in down {
      for x in 0..<side {
        let color: SIMD4<Float> = Self.blend(weights) { narrow[(first + $0) * side + x] }
        for channel in 0..<3 { squeezed.append(color[channel] / 127.5 - 1) }
      }
    }
    return squeezed
  }

  @inline(__always) private static func blend(_ weights: [Float], of color: (Int) -> SIMD4<Float>) -> SIMD4<Float> {
    var sum: SIMD4<Float> = .zero
    for index in weights.indices { sum += color(index) * weights[index] }
    // The reference keeps bytes between its passes, and in a smooth picture the model can tell.
    return sum.rounded(.toNearestOrEven).clamped(lowerBound: .zero, upperBound: SIMD4(repeating: 255))
  }

  /// For each new pixel, the first old one that it reads, and the weights of those from there on.
  private static func taps(from count: Int, to side: Int) -> [(first: Int, weights: [Float])] {
    let step: Double = Double(count) / Double(side)
    let stretch: Double = max(1, step)
    return (0..<side).map { index in
      let centre: Double = (Double(index) + 0.5) * step
      let window: Range<Int> = max(0, Int(centre - 2 * stretch + 0.5))..<min(count, Int(centre + 2 * stretch + 0.5))
      let heights: [Double] = window.map { old in
        let x: Double = abs(Double(old) + 0.5 - centre) / stretch
        return x < 1 ? (1.5 * x - 2.5) * x * x + 1 : x < 2 ? ((2.5 - 0.5 * x) * x - 4) * x + 2 : 0
      }
      let total: Double = heights.reduce(0, +)
      return (window.lowerBound, heights.map { Float($0 / total) })
    }
  }
}
