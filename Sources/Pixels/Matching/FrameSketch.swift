import Geometry

/// What is needed of a frame to compare it with its neighbours in a series. Points count from the picture's middle.
package struct FrameSketch {
  /// The longer side of the picture that a sketch is made from. Focus is judged at up to this size, and all else at half of it.
  package static let side: Int = 640

  let colors: Bitmap
  let luma: Luma
  let fineLuma: Luma
  /// The spots that can be found again.
  private(set) var corners: [SIMD2<Double>] = []
  /// For each corner, 64 samples around it, scaled so that they are the same at any exposure.
  private(set) var patches: [Int16] = []

  /// The sum of a patch's squares.
  static let patchEnergy: Float = 1024 * 1024

  package init(_ picture: Bitmap) {
    let scale: Double = Double(Self.side / 2) / Double(max(1, picture.width, picture.height))
    let size = Size(
      width: max(1, Int(Double(picture.width) * scale)), height: max(1, Int(Double(picture.height) * scale)))
    colors = picture.resized(to: size)
    fineLuma = Luma(scale > 1 ? colors : picture)
    luma = Luma(colors).blurred(step: 1)
    findCorners()
  }

  var middle: SIMD2<Double> { SIMD2(Double(luma.size.width), Double(luma.size.height)) / 2 }

  private mutating func findCorners() {
    let width: Int = luma.size.width
    let height: Int = luma.size.height
    let strengths: [Float] = Self.cornerStrengths(in: luma)
    let smooth: Luma = luma.blurred(step: 1)
    let cellSide: Int = 14
    let margin: Int = 8
    // Each cell gives its strongest corner, so that dark and bright parts count alike.
    for top in stride(from: margin, to: height - margin, by: cellSide) {
      for left in stride(from: margin, to: width - margin, by: cellSide) {
        var best: (index: Int, strength: Float) = (0, 0.25)
        for y in top..<min(top + cellSide, height - margin) {
          for index in y * width + left..<y * width + min(left + cellSide, width - margin)
          where strengths[index] > best.strength {
            let around: Float = max(
              max(strengths[index - 1], strengths[index + 1]), max(strengths[index - width], strengths[index + width]))
            if strengths[index] >= around { best = (index, strengths[index]) }
          }
        }
        guard best.index > 0 else { continue }
        let samples: [Float] = (0..<64).map {
          smooth.values[best.index + (2 * ($0 / 8) - 7) * width + 2 * ($0 % 8) - 7]
        }
        let mean: Float = samples.reduce(0, +) / 64
        let energy: Float = samples.reduce(0.01) { $0 + ($1 - mean) * ($1 - mean) }
        let scale: Float = (Self.patchEnergy / energy).squareRoot()
        patches += samples.map { Int16(($0 - mean) * scale) }
        corners.append(SIMD2(Double(best.index % width), Double(best.index / width)) - middle)
      }
    }
  }

  /// How strongly the brightness changes around each pixel, in the direction in which it changes least.
  private static func cornerStrengths(in luma: Luma) -> [Float] {
    let width: Int = luma.size.width
    var across: Luma = luma
    var down: Luma = luma
    var both: Luma = luma
    for index in luma.values.indices {
      let isInside: Bool = index >= width && index < luma.values.count - width
      let slopeX: Float = isInside ? luma.values[index + 1] - luma.values[index - 1] : 0
      let slopeY: Float = isInside ? luma.values[index + width] - luma.values[index - width] : 0
      across.values[index] = slopeX * slopeX
      down.values[index] = slopeY * slopeY
      both.values[index] = slopeX * slopeY
    }
    let sums: [[Float]] = [across, down, both].map { $0.blurred(step: 1).blurred(step: 2).values }
    return zip(zip(sums[0], sums[1]), sums[2]).map { squares, mixed in
      let half: Float = (squares.0 - squares.1) / 2
      return (squares.0 + squares.1) / 2 - (half * half + mixed * mixed).squareRoot()
    }
  }
}
