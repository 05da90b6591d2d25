import Geometry

/// Where an item is on its way through the viewport.
package struct TransitionPhase: Equatable, Sendable {
  /// -1 gone past the leading edge, 0 wholly in view, +1 beyond the trailing edge.
  package var value: Double
  /// The item's centre: -1 on the leading edge, 0 in the middle of the viewport, +1 on the trailing edge.
  package var position: Double
  package var axis: Axis

  package init(value: Double, position: Double, axis: Axis) {
    self.value = value
    self.position = position
    self.axis = axis
  }

  /// An offset along the axis, in fractions of the item.
  func along(_ distance: Double) -> SIMD2<Double> { axis == .vertical ? SIMD2(0, distance) : SIMD2(distance, 0) }

  /// Shrinks towards the side that is in view, so that a peeking item keeps peeking.
  func scaling(to scale: Double) -> VisualEffect {
    VisualEffect(scale: scale, offset: along((value < 0 ? 1 : -1) * (1 - scale) / 2))
  }
}

/// A function from phase to visual effect. It never changes layout.
package enum Transition: String, CaseIterable, Sendable {
  case scale, shrink, fade, rotate, helix, coverflow, hue, none

  package func effect(at phase: TransitionPhase) -> VisualEffect {
    let away: Double = abs(phase.value)
    switch self {
    case .scale: return phase.scaling(to: 1 - 0.2 * away)
    case .shrink: return phase.scaling(to: 1 - away)
    case .fade: return VisualEffect(opacity: 1 - away)
    case .rotate: return VisualEffect(rotation: phase.value * .pi)
    case .helix: return VisualEffect(yaw: phase.position.clamped(-1.4, 1.4) * .pi / 3)
    case .coverflow:
      let side: Double = phase.position.clamped(-1, 1)
      let turn: Double = -side * .pi / 3.4
      return VisualEffect(
        scale: 1 - 0.14 * abs(side), yaw: phase.axis == .horizontal ? turn : 0,
        pitch: phase.axis == .vertical ? turn : 0,
        offset: phase.along(-0.3 * side * abs(side)))
    case .hue:
      let travelled: Double = ((phase.position + 1) / 2).clamped(0, 1)
      return VisualEffect(scale: 0.5 + travelled / 2, opacity: min(1, travelled * 4), hue: travelled * 2 * .pi)
    case .none: return .identity
    }
  }
}
