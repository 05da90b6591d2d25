import enum Host.Math

/// A critically damped spring, solved exactly, so that its path does not depend on the frame rate.
package struct Spring: Equatable, Sendable {
  package private(set) var target: Double
  private var startDistance: Double = 0
  private var startVelocity: Double = 0
  private var startTime: Double = 0
  private var stiffness: Double = Spring.snappy

  /// Natural frequencies, in radians a second.
  package static let snappy: Double = 22
  package static let gliding: Double = 7

  package init(at value: Double) { target = value }

  package func value(at now: Double) -> Double { isResting(at: now) ? target : target + motion(at: now).distance }
  package func velocity(at now: Double) -> Double { isResting(at: now) ? 0 : motion(at: now).velocity }

  package func isResting(at now: Double) -> Bool {
    let (distance, velocity): (Double, Double) = motion(at: now)
    return abs(distance) < 0.03 && abs(velocity) < 1
  }

  /// Heads for `newTarget` from where it is, at the speed it has. From beyond `reach`, it skips to that distance.
  package mutating func retarget(
    _ newTarget: Double, at now: Double, reach: Double = .infinity, velocity: Double? = nil,
    stiffness newStiffness: Double = Spring.snappy
  ) {
    let distance: Double = max(-reach, min(reach, value(at: now) - newTarget))
    let speed: Double = velocity ?? self.velocity(at: now)
    // Any faster towards the target, and it would swing past.
    startVelocity = speed * distance < 0 && abs(speed) > abs(distance) * newStiffness ? -distance * newStiffness : speed
    startDistance = distance
    startTime = now
    stiffness = newStiffness
    target = newTarget
  }

  /// Moves the whole path, as when the content under it moves.
  package mutating func shift(by distance: Double) { target += distance }

  private func motion(at now: Double) -> (distance: Double, velocity: Double) {
    let time: Double = max(0, now - startTime)
    let slope: Double = startVelocity + stiffness * startDistance
    let decay: Double = Math.exp(-stiffness * time)
    return ((startDistance + slope * time) * decay, (startVelocity - stiffness * slope * time) * decay)
  }
}
