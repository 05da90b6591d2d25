import Geometry

import enum Host.Math

extension Bitmap {
  /// What a camera at the centre of the sphere sees of this equirectangular picture, which covers `coverage` of it.
  /// It aims at `aim`, in fractions of the picture, and `fieldOfView` is its width in radians.
  package func lookingAround(coverage: Box, aim: SIMD2<Double>, fieldOfView: Double, size target: Size) -> Bitmap {
    let tilt = Float((coverage.y + aim.y * coverage.height - 0.5) * .pi)
    let sine: Float = Math.sin(tilt)
    let cosine: Float = Math.cos(tilt)
    let focalLength = Float(Double(target.width) / 2 / Math.tan(fieldOfView / 2))
    let circle = Float(Double(width) / coverage.width)
    let arc = Float(Double(height) / coverage.height)
    let centre = Float(aim.x - aim.x.rounded(.down)) * Float(width)
    let top = Float(coverage.y) * arc
    let wraps: Bool = coverage.width > 0.999
    return pixels.withUnsafeBufferPointer { texels in
      Bitmap(size: target) { output in
        for y in 0..<target.height {
          let down = Float(y) + 0.5 - Float(target.height) / 2
          let below: Float = down * cosine + focalLength * sine
          let ahead: Float = focalLength * cosine - down * sine
          for x in 0..<target.width {
            let right = Float(x) + 0.5 - Float(target.width) / 2
            var u: Float = centre + Math.atan2(right, ahead) / (2 * .pi) * circle
            var v: Float = (0.5 + Math.atan2(below, (right * right + ahead * ahead).squareRoot()) / .pi) * arc - top
            if wraps { u = (u - (u / circle).rounded(.down) * circle).clamped(0.5, Float(width) - 0.5) }
            if coverage.height > 0.999 { v = v.clamped(0.5, Float(height) - 0.5) }
            output[y * target.width + x] = texels.sample(x: Int(u * 256) - 128, y: Int(v * 256) - 128, size: size)
          }
        }
      }
    }
  }
}
