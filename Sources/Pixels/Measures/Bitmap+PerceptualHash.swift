import Geometry

import enum Host.Math

extension Bitmap {
  private static let hashSide: Int = 32
  private static let waves: [[Float]] = (0..<11).map { frequency in
    (0..<hashSide).map { Math.cos((Float($0) + 0.5) * Float(frequency) * .pi / Float(hashSide)) }
  }
  /// One bit for each of the 64 coarsest waves of brightness: whether it is above their median.
  /// Exposure, noise, blur and small shifts leave most bits alone.
  package var perceptualHash: UInt64 {
    let side: Int = Self.hashSide
    let waves: [[Float]] = Self.waves
    let luma: [Float] = Luma(resized(to: Size(width: side, height: side))).values
    // Fading the edges out keeps what enters or leaves the frame from counting.
    let window: [Float] = (0..<side).map { Math.sin((Float($0) + 0.5) * .pi / Float(side)).squareRoot() }
    let mean: Float = luma.reduce(0, +) / Float(luma.count)
    let rows: [[Float]] = waves.map { wave in
      (0..<side).map { (y: Int) -> Float in
        var sum: Float = 0
        for x in 0..<side { sum += (luma[y * side + x] - mean) * wave[x] * window[x] }
        return sum * window[y]
      }
    }
    let frequencies: [(across: Int, down: Int)] = (1...10).flatMap { sum in (0...sum).map { ($0, sum - $0) } }
    let strengths: [Float] = frequencies.prefix(64).map { across, down in
      zip(rows[across], waves[down]).reduce(0) { $0 + $1.0 * $1.1 }
    }
    let median: Float = strengths.sorted()[32]
    return strengths.reduce(0) { $0 << 1 | ($1 > median ? 1 : 0) }
  }
}
