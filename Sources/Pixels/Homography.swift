import Geometry

import enum Host.Math

/// A mapping of the plane that keeps lines straight: scale, rotation and perspective.
package struct Homography {
  var x: SIMD3<Double> = SIMD3(1, 0, 0)
  var y: SIMD3<Double> = SIMD3(0, 1, 0)
  var w: SIMD3<Double> = SIMD3(0, 0, 1)

  /// From the pixels of a bitmap of `size` to those of a canvas, where it fills `box` before `effect`.
  /// `pixel` is a canvas pixel's size in points; turning must happen in points, which are square.
  package init(size: Size, box: Box, effect: VisualEffect, pixel: Extent) {
    let place: Box = effect.moving(box).scaled(by: pixel)
    let eye: Double = 1.8 * max(place.width, place.height)
    self = Homography.move(-Double(size.width) / 2, -Double(size.height) / 2)
      .then(.stretch(place.width / Double(size.width), place.height / Double(size.height)))
      .then(
        Homography(
          x: SIMD3(Math.cos(effect.yaw), 0, 0), y: SIMD3(0, Math.cos(effect.pitch), 0),
          w: SIMD3(Math.sin(effect.yaw) / eye, Math.sin(effect.pitch) / eye, 1))
      )
      .then(
        Homography(
          x: SIMD3(Math.cos(effect.rotation), -Math.sin(effect.rotation), 0),
          y: SIMD3(Math.sin(effect.rotation), Math.cos(effect.rotation), 0))
      )
      .then(.move(place.midX, place.midY))
      .then(.stretch(1 / pixel.width, 1 / pixel.height))
  }

  init(x: SIMD3<Double>, y: SIMD3<Double>, w: SIMD3<Double> = SIMD3(0, 0, 1)) {
    self.x = x
    self.y = y
    self.w = w
  }

  static func move(_ x: Double, _ y: Double) -> Homography { Homography(x: SIMD3(1, 0, x), y: SIMD3(0, 1, y)) }

  static func stretch(_ x: Double, _ y: Double) -> Homography {
    Homography(x: SIMD3(x, 0, 0), y: SIMD3(0, y, 0))
  }

  func then(_ next: Homography) -> Homography {
    func row(_ factors: SIMD3<Double>) -> SIMD3<Double> { factors.x * x + factors.y * y + factors.z * w }
    return Homography(x: row(next.x), y: row(next.y), w: row(next.w))
  }

  /// Nil when the plane is seen edge on, or shrunk to nothing.
  var inverse: Homography? {
    let determinant: Double = (x * cross(y, w)).sum()
    guard abs(determinant) > 1e-6 else { return nil }
    let columns: [SIMD3<Double>] = [cross(y, w), cross(w, x), cross(x, y)].map { $0 / determinant }
    func row(_ index: Int) -> SIMD3<Double> { SIMD3(columns[0][index], columns[1][index], columns[2][index]) }
    return Homography(x: row(0), y: row(1), w: row(2))
  }

  /// Turns a ray about this axis, by as many radians as the axis is long. Rays go right, down and ahead.
  static func rotation(by axis: SIMD3<Double>) -> Homography {
    let angle: Double = (axis * axis).sum().squareRoot()
    let unit: SIMD3<Double> = axis / max(angle, 1e-12)
    func row(_ basis: SIMD3<Double>) -> SIMD3<Double> {
      basis * Math.cos(angle) + cross(basis, unit) * Math.sin(angle) + unit * (unit * basis).sum()
        * (1 - Math.cos(angle))
    }
    return Homography(x: row(SIMD3(1, 0, 0)), y: row(SIMD3(0, 1, 0)), w: row(SIMD3(0, 0, 1)))
  }

  func apply(_ ray: SIMD3<Double>) -> SIMD3<Double> { SIMD3((x * ray).sum(), (y * ray).sum(), (w * ray).sum()) }

  package func apply(_ point: SIMD2<Double>) -> SIMD2<Double> {
    let full: SIMD3<Double> = SIMD3(point, 1)
    return SIMD2((x * full).sum(), (y * full).sum()) / (w * full).sum()
  }

  /// The canvas pixels that a bitmap of `size` can touch.
  package func bounds(of size: Size) -> Rect {
    let far: SIMD2<Double> = SIMD2(Double(size.width), Double(size.height))
    let corners: [SIMD2<Double>] = [.zero, far, SIMD2(far.x, 0), SIMD2(0, far.y)].map(apply)
    let low: SIMD2<Double> = corners.reduce(corners[0], pointwiseMin)
    let span: SIMD2<Double> = corners.reduce(corners[0], pointwiseMax) - low
    return Box(x: low.x, y: low.y, width: span.x, height: span.y).enclosing
  }
}

func cross(_ a: SIMD3<Double>, _ b: SIMD3<Double>) -> SIMD3<Double> {
  SIMD3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x)
}

func normalized(_ ray: SIMD3<Double>) -> SIMD3<Double> { ray / max(1e-12, (ray * ray).sum().squareRoot()) }
