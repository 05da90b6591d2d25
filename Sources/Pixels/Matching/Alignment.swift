/// How the points of one frame map to those of another, as most of their corners agree.
struct Alignment {
  let mapping: Homography
  /// The corners that were found in both frames: those that the mapping explains, and the others.
  let agreeing: [PointPair]
  let strays: [PointPair]

  /// Unrelated pictures agree on fewer corners than this.
  private static let fewestAgreeing: Int = 10

  /// Nil if the frames have too little in common.
  init?(from first: FrameSketch, to second: FrameSketch) {
    let pairs: [PointPair] = Self.pairs(first, second)
    guard var mapping = Self.commonestMotion(among: pairs, within: 6) else { return nil }
    // A wide lens bends the edges, so each fit takes in corners that the one before missed.
    for distance in [6.0, 5, 4, 3] {
      let agreeing: [PointPair] = pairs.filter { mapping.explains($0, within: distance) }
      if agreeing.count >= Self.fewestAgreeing, let closer = Homography(fitting: agreeing) { mapping = closer }
    }
    self.mapping = mapping
    agreeing = pairs.filter { mapping.explains($0, within: 3) }
    strays = pairs.filter { !mapping.explains($0, within: 3) }
    guard agreeing.count >= Self.fewestAgreeing else { return nil }
  }

  /// The shift and slight turn that explains the most pairs.
  static func commonestMotion(among pairs: [PointPair], within distance: Double) -> Homography? {
    var random = SeededRandom(seed: 1)
    var best: (motion: Homography, count: Int)?
    for _ in 0..<200 {
      guard let one = pairs.randomElement(using: &random), let other = pairs.randomElement(using: &random),
        let motion = Homography(through: one, other), abs(motion.x.x - 1) < 0.25, abs(motion.x.y) < 0.4
      else { continue }
      let count: Int = pairs.count { motion.explains($0, within: distance) }
      if count > best?.count ?? 0 { best = (motion, count) }
      if 10 * count > 9 * pairs.count { break }
    }
    return best?.motion
  }

  /// Pairs each corner with the one that looks most like it, if no other comes near.
  private static func pairs(_ first: FrameSketch, _ second: FrameSketch) -> [PointPair] {
    var taken: [Int: (corner: Int, likeness: Float)] = [:]
    for index in first.corners.indices {
      var best: (index: Int, likeness: Float) = (0, 0)
      var next: Float = 0
      first.patches.withUnsafeBufferPointer { own in
        second.patches.withUnsafeBufferPointer { others in
          for other in second.corners.indices {
            var product: Int32 = 0
            for place in 0..<64 { product &+= Int32(own[64 &* index &+ place]) &* Int32(others[64 &* other &+ place]) }
            let likeness: Float = Float(product) / FrameSketch.patchEnergy
            guard likeness > next else { continue }
            next = min(likeness, best.likeness)
            if likeness > best.likeness { best = (other, likeness) }
          }
        }
      }
      guard best.likeness > 0.8, 1 - best.likeness < 0.7 * (1 - next), best.likeness > taken[best.index]?.likeness ?? 0
      else { continue }
      taken[best.index] = (index, best.likeness)
    }
    return taken.sorted { $0.key < $1.key }.map {
      PointPair(first: first.corners[$1.corner], second: second.corners[$0])
    }
  }
}
