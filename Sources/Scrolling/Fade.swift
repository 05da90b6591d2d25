import Geometry

/// A value that eases from one number to another in a set time.
package struct Fade: Equatable, Sendable {
  package let from: Double
  package let to: Double
  private let start: Double
  private let duration: Double

  package init(from: Double, to: Double, start: Double, duration: Double) {
    self.from = from
    self.to = to
    self.start = start
    self.duration = duration
  }

  package func isFinished(at now: Double) -> Bool { now >= start + duration }

  package func value(at now: Double) -> Double {
    guard !isFinished(at: now) else { return to }
    let left: Double = 1 - ((now - start) / duration).clamped(0, 1)
    return to + (from - to) * left * left
  }
}
