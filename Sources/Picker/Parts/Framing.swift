import Geometry

/// How one photo lies in a pane.
package struct Framing {
  package let pane: Rect
  /// The photo's, in pixels.
  package let size: Size
  package let scale: Double
  /// The scale that shows all of it.
  package let fitScale: Double
  /// Set when it is shown as a look-around view.
  package let sphere: Sphere?
  /// The part that the pane can show, as fractions of the photo. It is more than 1 where the photo leaves room.
  package let window: Extent
  /// How far the followed face lies here from where it is in the focused photo.
  package var faceShift: SIMD2<Double> = .zero

  /// The nearest centre that leaves no needless gap.
  package func confined(_ centre: SIMD2<Double>) -> SIMD2<Double> {
    func axis(_ value: Double, _ span: Double) -> Double { span >= 1 ? 0.5 : value.clamped(span / 2, 1 - span / 2) }
    guard let part = sphere?.coverage else { return SIMD2(axis(centre.x, window.width), axis(centre.y, window.height)) }
    return SIMD2(
      part.width > 0.999 ? centre.x : axis(centre.x, window.width),
      part.height > 0.999 ? centre.y.clamped(0, 1) : axis(centre.y, window.height))
  }

  /// Where the whole photo lies on the screen, in cells.
  package func box(centre wanted: SIMD2<Double>) -> Box {
    let centre: SIMD2<Double> = confined(wanted)
    let width = Double(pane.width) / window.width
    let height = Double(pane.height) / window.height
    return Box(
      x: Box(pane).midX - centre.x * width, y: Box(pane).midY - centre.y * height, width: width, height: height)
  }
}
