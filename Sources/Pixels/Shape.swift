import Geometry

import enum Host.Math

/// An outline that clips a picture and that its border follows. Lengths are in points, from the centre.
package protocol Shape: Hashable, Sendable {
  /// The distance to the outline, negative inside. `half` is half the width and height.
  func distance(to point: SIMD2<Float>, half: SIMD2<Float>) -> Float
  /// How far around the outline the point lies, for dashes.
  func travel(to point: SIMD2<Float>, half: SIMD2<Float>) -> Float
  /// The width over the height that the shape insists on, if any.
  var aspect: Double? { get }
  /// The box-drawing corners that can stand for this shape in cells, if any.
  var lineCorners: LineCorners? { get }
}

package enum LineCorners: Sendable {
  case square, rounded
}

extension Shape {
  package var aspect: Double? { nil }
  package var lineCorners: LineCorners? { nil }

  package func travel(to point: SIMD2<Float>, half: SIMD2<Float>) -> Float {
    half.x - abs(point.x) < half.y - abs(point.y) ? point.y + half.y : point.x + half.x
  }
}

package struct RoundedRectangle: Shape {
  package let radius: Float

  package static let square: RoundedRectangle = RoundedRectangle(radius: 0)

  package init(radius: Float) { self.radius = radius }

  package var lineCorners: LineCorners? { radius == 0 ? .square : radius <= 24 ? .rounded : nil }

  package func distance(to point: SIMD2<Float>, half: SIMD2<Float>) -> Float {
    let corner: Float = min(radius, half.x, half.y)
    let x: Float = abs(point.x) - half.x + corner
    let y: Float = abs(point.y) - half.y + corner
    return (corner > 0 && x > 0 && y > 0 ? (x * x + y * y).squareRoot() : max(x, y)) - corner
  }
}

package struct Circle: Shape {
  package init() {}

  package var aspect: Double? { 1 }

  package func distance(to point: SIMD2<Float>, half: SIMD2<Float>) -> Float {
    (point * point).sum().squareRoot() - half.min()
  }

  package func travel(to point: SIMD2<Float>, half: SIMD2<Float>) -> Float {
    (Math.atan2(point.y, point.x) + .pi) * half.min()
  }
}

/// Any shape, as a value that can be compared and hashed.
package struct AnyShape: Hashable, Sendable {
  package let base: any Shape

  package init(_ base: some Shape) { self.base = base }

  package static func == (left: AnyShape, right: AnyShape) -> Bool {
    func matches<Kind: Shape>(_ shape: Kind) -> Bool { shape == right.base as? Kind }
    return matches(left.base)
  }

  package func hash(into hasher: inout Hasher) { base.hash(into: &hasher) }
}
