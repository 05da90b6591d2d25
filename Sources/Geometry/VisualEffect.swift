/// How an item is drawn differently from how it is laid out. Angles are in radians.
package struct VisualEffect: Hashable, Sendable {
  package var scale: Double
  package var opacity: Double
  /// Clockwise, in the plane of the screen.
  package var rotation: Double
  /// About the vertical axis, in perspective: positive turns the right edge away.
  package var yaw: Double
  /// About the horizontal axis, in perspective: positive turns the bottom edge away.
  package var pitch: Double
  /// In fractions of the item's own size.
  package var offset: SIMD2<Double>
  package var hue: Double

  package static let identity: VisualEffect = VisualEffect()

  package init(
    scale: Double = 1, opacity: Double = 1, rotation: Double = 0, yaw: Double = 0, pitch: Double = 0,
    offset: SIMD2<Double> = .zero, hue: Double = 0
  ) {
    self.scale = scale
    self.opacity = opacity
    self.rotation = rotation
    self.yaw = yaw
    self.pitch = pitch
    self.offset = offset
    self.hue = hue
  }

  /// Whether a rectangle stays a rectangle with level sides.
  package var isUpright: Bool { rotation == 0 && yaw == 0 && pitch == 0 }

  package func combined(with other: VisualEffect) -> VisualEffect {
    VisualEffect(
      scale: scale * other.scale, opacity: opacity * other.opacity, rotation: rotation + other.rotation,
      yaw: yaw + other.yaw, pitch: pitch + other.pitch, offset: offset + other.offset, hue: hue + other.hue)
  }

  /// This effect at `strength` 1, and none at 0.
  package func weakened(to strength: Double) -> VisualEffect {
    VisualEffect(
      scale: 1 + (scale - 1) * strength, opacity: 1 + (opacity - 1) * strength, rotation: rotation * strength,
      yaw: yaw * strength, pitch: pitch * strength, offset: offset * strength, hue: hue * strength)
  }

  /// Where scale and offset put `box`, before any turning.
  package func moving(_ box: Box) -> Box {
    var moved: Box = box.resized(to: Extent(width: box.width * scale, height: box.height * scale))
    moved.x += offset.x * box.width
    moved.y += offset.y * box.height
    return moved
  }
}
