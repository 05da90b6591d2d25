import enum Host.Math

/// Where a camera that only turned was pointing for each frame of a sweep, and how it exposed them.
struct SweepGeometry {
  struct View {
    let frame: Int
    /// From the camera's rays to the level world's.
    var rotation: Homography
    /// What makes it as bright as the others.
    var gain: Double
  }

  /// A frame that overlaps one that was placed before it.
  private struct Link {
    let frame: Int
    /// The place of that other one among the views.
    let parent: Int
    let pairs: [PointPair]
  }

  /// In the sketches' pixels.
  let focalLength: Double
  /// A frame that overlaps no other has none.
  private(set) var views: [View]

  /// Nil unless at least two frames overlap.
  init?(of sketches: [FrameSketch]) {
    let root: Int = sketches.count / 2
    let links: [Link] = Self.links(among: sketches, from: root)
    guard !links.isEmpty else { return nil }
    // The right focal length is the one at which turning alone explains the corners best.
    let trials: [(length: Double, error: Double)] = (0..<24).map { step in
      let length: Double = 120 * Math.pow(1.14, Double(step))
      return (length, links.reduce(0) { $0 + Self.rotation(explaining: $1.pairs, focalLength: length).error })
    }
    focalLength = trials.reduce(trials[0]) { $1.error < $0.error ? $1 : $0 }.length
    views = [View(frame: root, rotation: .move(0, 0), gain: 1)]
    for link in links {
      let parent: View = views[link.parent]
      let theirs: Double = sketches[parent.frame].brightness(at: link.pairs.map(\.first))
      let own: Double = sketches[link.frame].brightness(at: link.pairs.map(\.second))
      let turn: Homography = Self.rotation(explaining: link.pairs, focalLength: focalLength).rotation
      views.append(View(frame: link.frame, rotation: turn.then(parent.rotation), gain: parent.gain * theirs / own))
    }
    level()
  }

  /// Tries the frames that were taken nearest in time first, since those usually overlap.
  private static func links(among sketches: [FrameSketch], from root: Int) -> [Link] {
    var links: [Link] = []
    var placed: [Int] = [root]
    var untried: [(frame: Int, parent: Int)] = sketches.indices.filter { $0 != root }.map { ($0, 0) }
    while let next = untried.min(by: { abs($0.frame - placed[$0.parent]) < abs($1.frame - placed[$1.parent]) }) {
      untried.removeAll { $0 == next }
      guard let alignment = Alignment(from: sketches[placed[next.parent]], to: sketches[next.frame]) else { continue }
      links.append(Link(frame: next.frame, parent: next.parent, pairs: alignment.agreeing))
      placed.append(next.frame)
      untried.removeAll { $0.frame == next.frame }
      untried += sketches.indices.filter { !placed.contains($0) }.map { ($0, placed.count - 1) }
    }
    return links
  }

  /// The turn that takes the second frame's rays to the first's, and the squared pixels by which it misses them.
  private static func rotation(explaining pairs: [PointPair], focalLength: Double) -> (
    rotation: Homography, error: Double
  ) {
    let from: [SIMD3<Double>] = pairs.map { normalized(SIMD3($0.second, focalLength)) }
    let to: [SIMD3<Double>] = pairs.map { normalized(SIMD3($0.first, focalLength)) }
    var rotation: Homography = .move(0, 0)
    for _ in 0..<6 {
      let turned: [SIMD3<Double>] = from.map(rotation.apply)
      let pull: SIMD3<Double> = zip(turned, to).reduce(.zero) { $0 + cross($1.0, $1.1) }
      guard let inverse = spread(of: turned, plus: -Double(pairs.count)).inverse else { break }
      rotation = rotation.then(.rotation(by: -inverse.apply(pull)))
    }
    let error: Double = zip(from, to).reduce(0) { sum, rays in
      let turned: SIMD3<Double> = rotation.apply(rays.0)
      let miss: SIMD3<Double> = focalLength * (turned / turned.z - rays.1 / rays.1.z)
      return sum + (miss * miss).sum()
    }
    return (rotation, error)
  }

  /// The sum of the rays' outer products, with a number added to its diagonal.
  private static func spread(of rays: [SIMD3<Double>], plus diagonal: Double) -> Homography {
    rays.reduce(Homography(x: SIMD3(diagonal, 0, 0), y: SIMD3(0, diagonal, 0), w: SIMD3(0, 0, diagonal))) {
      Homography(x: $0.x + $1.x * $1, y: $0.y + $1.y * $1, w: $0.w + $1.z * $1)
    }
  }

  /// People hold a camera's sides level, so down is across them all. In a column that leaves it open, and the
  /// frames' own average decides.
  private mutating func level() {
    let sides: [SIMD3<Double>] = views.map { $0.rotation.apply(SIMD3(1, 0, 0)) }
    let average: SIMD3<Double> = views.reduce(.zero) { $0 + $1.rotation.apply(SIMD3(0, 1, 0)) }
    let down: SIMD3<Double> = normalized(Self.spread(of: sides, plus: 0.02).inverse?.apply(average) ?? average)
    let ahead: SIMD3<Double> = normalized(cross(sides[0], down))
    let world = Homography(x: cross(down, ahead), y: down, w: ahead)
    let meanGain: Double = Math.exp(views.reduce(0) { $0 + Math.log($1.gain) } / Double(views.count))
    for index in views.indices {
      views[index].rotation = views[index].rotation.then(world)
      views[index].gain /= meanGain
    }
  }
}

extension FrameSketch {
  fileprivate func brightness(at points: [SIMD2<Double>]) -> Double {
    points.reduce(1) { $0 + Double(luma.value(near: $1 + middle)) }
  }
}
