/// How an equirectangular picture lies on the sphere around its camera. Angles are in radians.
package struct Sphere: Hashable, Sendable {
  /// The part of the whole sphere that the picture covers, as fractions.
  package var coverage: Box
  /// How far the camera looked above the horizon, and how far it leant to the right.
  package var pitch: Double = 0
  package var roll: Double = 0
  /// Where the first view looks, in fractions of the levelled picture.
  package var firstAim: SIMD2<Double> = SIMD2(0.5, 0.5)
  package var firstFieldOfView: Double = 1.6

  package static let fieldsOfView: ClosedRange<Double> = 0.3...2.2

  package init(coverage: Box = .unit) { self.coverage = coverage }
}

extension Size {
  /// Phones crop ordinary photos to the shapes of their screens, up to 22:9. A whole sphere is exactly 2:1.
  package var isPanoramic: Bool { 2 * max(width, height) >= 5 * min(width, height) || width == 2 * height }
}
