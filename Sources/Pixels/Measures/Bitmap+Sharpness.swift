import Geometry

extension Bitmap {
  /// How much of the finest detail's energy pure noise leaves in the band that is measured.
  private static let noiseShare: Float = 0.025

  /// How crisp the crispest region is, from 0 up. It compares frames of one scene, not different scenes.
  ///
  /// In each block, and in each of four directions, fine detail is set against coarse detail. That ratio does not
  /// depend on exposure. The weakest direction counts, which exposes motion blur, and the energy of noise is taken off.
  package var sharpness: Double {
    let luma = Luma(self)
    let smooth: Luma = luma.blurred(step: 1)
    let coarse: Luma = smooth.blurred(step: 2).blurred(step: 3)
    let side: Int = max(16, max(width, height) / 20)
    var blocks: [Energies] = []
    var clipped: [Energies] = []
    for top in stride(from: 8, to: height - side - 8, by: side) {
      for left in stride(from: 8, to: width - side - 8, by: side) {
        let block = Rect(x: left, y: top, width: side, height: side)
        let energies = Energies(in: block, of: luma, smooth: smooth, coarse: coarse)
        if luma.isClipped(in: block) { clipped.append(energies) } else { blocks.append(energies) }
      }
    }
    let count: Int = blocks.count + clipped.count
    // Black and white areas would make whatever is left stand out, and so favour a badly exposed frame.
    if 10 * blocks.count < count { blocks += clipped }
    guard !blocks.isEmpty else { return 0 }
    let noise: Float = Self.noiseShare * blocks.map(\.grain).sorted()[blocks.count / 2]
    let contrast: Float = blocks.map(\.coarse).sorted()[blocks.count * 95 / 100]
    let scores: [Float] = blocks.map { max(0, $0.fine - noise) / ($0.coarse + contrast / 2 + 0.25) }.sorted()
    let best: ArraySlice<Float> = scores.suffix(max(1, count / 25))
    return Double(best.reduce(0, +) / Float(best.count)).squareRoot() * 100
  }

  /// The same measure of one part, such as a face, taken as a single block.
  package func sharpness(ofPart part: Rect) -> Double {
    let luma = Luma(cropped(to: Box(part).grown(by: 8).rounded))
    let (width, height) = (luma.size.width, luma.size.height)
    guard min(width, height) > 20 else { return 0 }
    let block = Rect(x: 8, y: 8, width: width - 16, height: height - 16)
    let smooth: Luma = luma.blurred(step: 1)
    let energies: Energies = Energies(
      in: block, of: luma, smooth: smooth, coarse: smooth.blurred(step: 2).blurred(step: 3))
    return Double(max(0, energies.fine - Self.noiseShare * energies.grain) / (energies.coarse + 0.25)).squareRoot()
      * 100
  }
}

/// How much detail of each size a block has.
private struct Energies {
  /// In the direction that has least.
  let fine: Float
  let coarse: Float
  let grain: Float

  init(in block: Rect, of luma: Luma, smooth: Luma, coarse broad: Luma) {
    let width: Int = luma.size.width
    // Diagonal neighbours lie further apart, which makes their curves look stronger.
    let directions: [(step: Int, weight: Float)] = [(1, 1), (width, 1), (width + 1, 0.3), (width - 1, 0.3)]
    fine = directions.map { smooth.curvature(in: block, step: $0.step) * $0.weight }.min() ?? 0
    coarse = broad.curvature(in: block, step: 4) + broad.curvature(in: block, step: 4 * width)
    grain = min(luma.curvature(in: block, step: 1), luma.curvature(in: block, step: width))
  }
}

extension Luma {
  /// Whether nine tenths of it are black or white.
  fileprivate func isClipped(in block: Rect) -> Bool {
    var spare: Int = block.size.area / 10
    for y in block.rows where spare >= 0 {
      spare -= values[y * size.width + block.x..<y * size.width + block.maxX].count { $0 >= 10 && $0 <= 250 }
    }
    return spare >= 0
  }

  /// The mean squared second difference between values `step` apart.
  func curvature(in block: Rect, step: Int) -> Float {
    var total: Float = 0
    let rows: Range<Int> = block.rows
    let columns: Range<Int> = block.columns
    values.withUnsafeBufferPointer { values in
      for y in rows {
        for index in y * size.width + columns.lowerBound..<y * size.width + columns.upperBound {
          let bend: Float = values[index &- step] + values[index &+ step] - 2 * values[index]
          total += bend * bend
        }
      }
    }
    return total / Float(block.size.area)
  }
}
