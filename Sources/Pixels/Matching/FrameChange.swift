import Geometry

import enum Host.Math

/// Measures of what changed from one frame to another of the same scene.
package struct FrameChange {
  /// How far the view moved, as a share of the frame's width or height.
  package let shift: Double
  /// How much the scene was stretched half way between the views. Turning the camera stretches nothing there.
  package let distortion: Double
  /// Of the parts with detail that both frames show, the share that look the same.
  package let agreement: Double
  /// By how many stops the second is brighter.
  package let stops: Double
  /// The shares of the scene that became clearly sharper, and clearly softer.
  package let sharper: Double
  package let softer: Double
  /// Whether something stayed in its place in the frame while the rest went by.
  package let followsSubject: Bool
  /// From 0 to 1, how much the colours of what moved differ. A subject that only moves keeps its colours.
  package let newColors: Double

  /// A square of the first frame that the second shows too.
  private struct Block {
    /// Its middle in each frame, from the top left.
    let first: Point
    let second: Point
    let brightness: SIMD2<Double>
    /// Nil if either frame has no detail there.
    let correlation: Double?

    var agrees: Bool { correlation ?? 0 > 0.7 }
  }

  private static let blockSide: Int = 16
  private static let fewestBlocks: Int = 12

  /// Nil if the frames cannot be laid over each other.
  package init?(from first: FrameSketch, to second: FrameSketch) {
    let alignment: Alignment? = Alignment(from: first, to: second)
    // A frame that is nearly black or white has few corners, but a camera that takes one is usually on a tripod.
    let mapping: Homography = alignment?.mapping ?? .move(0, 0)
    let blocks: [Block] = Self.blocks(first, second, by: mapping)
    let detailed: Int = blocks.count { $0.correlation != nil }
    let agreeing: [Block] = blocks.filter(\.agrees)
    agreement = Double(agreeing.count) / Double(max(1, detailed))
    guard agreeing.count >= Self.fewestBlocks, alignment != nil || agreement > 0.6 else { return nil }
    let moved: SIMD2<Double> = mapping.apply(SIMD2.zero)
    shift = max(abs(moved.x) / first.middle.x, abs(moved.y) / first.middle.y) / 2
    distortion = mapping.distortion(at: -moved / 2)
    // The median of the blocks passes over those that are clipped. Pixels hold about the 2.2nd root of the light.
    let ratios: [Double] = agreeing.map { ($0.brightness.y + 1) / ($0.brightness.x + 1) }.sorted()
    let gain: Double = ratios[ratios.count / 2]
    stops = 2.2 * Math.log(gain) / Math.log(2)
    let detail = Self.changeOfDetail(in: blocks, first, second, gain: gain)
    sharper = detail.sharper
    softer = detail.softer
    followsSubject = alignment.map { Self.holdsStill($0.strays, whileViewMovesBy: moved) } == true
    newColors =
      agreeing.count == detailed && detailed == blocks.count ? 0 : Self.newColors(in: blocks, first, second, gain: gain)
  }

  private static func blocks(_ first: FrameSketch, _ second: FrameSketch, by mapping: Homography) -> [Block] {
    let half: Int = blockSide / 2
    let far = SIMD2(Double(second.luma.size.width - half - 1), Double(second.luma.size.height - half - 1))
    var blocks: [Block] = []
    for y in stride(from: half + 1, to: first.luma.size.height - half, by: blockSide) {
      for x in stride(from: half + 1, to: first.luma.size.width - half, by: blockSide) {
        let point: SIMD2<Double> = SIMD2(Double(x), Double(y)) - first.middle
        let there: SIMD2<Double> = mapping.apply(point) + second.middle
        guard all(there .>= Double(half + 1)), all(there .< far) else { continue }
        // Over so small a square the mapping is as good as linear.
        let across: SIMD2<Double> = mapping.apply(point + SIMD2(1, 0)) + second.middle - there
        let down: SIMD2<Double> = mapping.apply(point + SIMD2(0, 1)) + second.middle - there
        var sums: SIMD2<Double> = .zero
        var squares: SIMD2<Double> = .zero
        var products: Double = 0
        for row in stride(from: -7, through: 7, by: 2) {
          for column in stride(from: -7, through: 7, by: 2) {
            let values = SIMD2(
              Double(first.luma.values[(y + row) * first.luma.size.width + x + column]),
              Double(second.luma.value(near: there + Double(column) * across + Double(row) * down)))
            sums += values
            squares += values * values
            products += values.x * values.y
          }
        }
        let means: SIMD2<Double> = sums / 64
        let variances: SIMD2<Double> = squares / 64 - means * means
        let covariance: Double = products / 64 - means.x * means.y
        blocks.append(
          Block(
            first: Point(x: x, y: y), second: Point(x: Int(there.x.rounded()), y: Int(there.y.rounded())),
            brightness: means,
            correlation: variances.min() > 4 ? covariance / (variances.x * variances.y).squareRoot() : nil))
      }
    }
    return blocks
  }

  private static func changeOfDetail(in blocks: [Block], _ first: FrameSketch, _ second: FrameSketch, gain: Double) -> (
    sharper: Double, softer: Double
  ) {
    func details(_ sketch: FrameSketch, at middles: [Point]) -> (values: [SIMD2<Float>], noise: Float) {
      let luma: Luma = sketch.fineLuma
      let scale = Extent(
        width: Double(luma.size.width) / Double(sketch.luma.size.width),
        height: Double(luma.size.height) / Double(sketch.luma.size.height))
      let values: [SIMD2<Float>] = middles.map { middle in
        let square = Box(Rect(x: middle.x - 6, y: middle.y - 6, width: 12, height: 12)).scaled(by: scale).rounded
        return SIMD2(luma.curvature(in: square, step: 1), luma.curvature(in: square, step: luma.size.width))
      }
      return (values, values.map { $0.min() }.sorted()[values.count / 20])
    }
    let before = details(first, at: blocks.map(\.first))
    let after = details(second, at: blocks.map(\.second))
    let floor: Float = 1 + max(before.noise, after.noise)
    let ratios: [(place: Point, ratio: SIMD2<Float>)] = blocks.indices.filter { blocks[$0].agrees }.map { index in
      let old: SIMD2<Float> = pointwiseMax(before.values[index] - before.noise, .zero) * Float(gain * gain)
      return (blocks[index].first, (pointwiseMax(after.values[index] - after.noise, .zero) + floor) / (old + floor))
    }
    // Focus changes whole areas. A subject that stirs changes a block here and there, so a block needs two neighbours.
    func share(where hasChanged: (SIMD2<Float>) -> Bool) -> Double {
      let places: [Point] = ratios.filter { hasChanged($0.ratio) }.map(\.place)
      let inAreas: Int = places.count { place in
        places.count { max(abs($0.x - place.x), abs($0.y - place.y)) <= blockSide } > 2
      }
      return Double(inAreas) / Double(ratios.count)
    }
    // Shake blurs in one direction, so both must agree.
    return (share { $0.min() > 1.3 }, share { $0.max() < 1 / 1.3 })
  }

  private static func holdsStill(_ strays: [PointPair], whileViewMovesBy moved: SIMD2<Double>) -> Bool {
    let reach: Double = (moved * moved).sum().squareRoot() / 2
    let near: [PointPair] = strays.filter { Homography.move(0, 0).explains($0, within: reach) }
    guard let motion = Alignment.commonestMotion(among: near, within: 4) else { return false }
    return near.count { motion.explains($0, within: 4) } >= 6
  }

  private static func newColors(in blocks: [Block], _ first: FrameSketch, _ second: FrameSketch, gain: Double) -> Double
  {
    var scenery = [Int](repeating: 0, count: 216)
    var moving = [SIMD2<Int>](repeating: .zero, count: 216)
    for block in blocks {
      for y in stride(from: -7, through: 7, by: 2) {
        for x in stride(from: -7, through: 7, by: 2) {
          let one: SIMD3<Double> = channels(first.colors[block.first.x + x, block.first.y + y]) * gain
          let two: SIMD3<Double> = channels(second.colors[block.second.x + x, block.second.y + y])
          if block.agrees || ((one - two) * (one - two)).sum() < 50 * 50 {
            scenery[bin(of: two)] += 1
          } else {
            moving[bin(of: one)].x += 1
            moving[bin(of: two)].y += 1
          }
        }
      }
    }
    // What a subject uncovers has the scenery's colours, and says nothing of the subject.
    let own: [SIMD2<Int>] = zip(moving, scenery).filter { 2 * $0.max() > $1 }.map(\.0)
    let least: Int = 64 * blocks.count / 50
    return Double(own.reduce(0) { $0 + abs($1.x - $1.y) }) / Double(max(least, own.reduce(0) { $0 + $1.x + $1.y }))
  }

  private static func channels(_ pixel: Pixel) -> SIMD3<Double> {
    SIMD3(Double(pixel & 255), Double(pixel >> 8 & 255), Double(pixel >> 16 & 255))
  }

  private static func bin(of color: SIMD3<Double>) -> Int {
    min(5, Int(color.x) / 43) * 36 + min(5, Int(color.y) / 43) * 6 + min(5, Int(color.z) / 43)
  }
}
