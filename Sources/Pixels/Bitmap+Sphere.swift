import Geometry

import enum Host.Math

extension Bitmap {
  /// What a level camera at the centre of the sphere sees of this equirectangular picture. It aims at `aim`, in
  /// fractions of the levelled picture, and `fieldOfView` is its width in radians.
  package func lookingAround(in sphere: Sphere, aim: SIMD2<Double>, fieldOfView: Double, size target: Size) -> Bitmap {
    let coverage: Box = sphere.coverage
    let camera: Homography = Homography.rotation(by: SIMD3((0.5 - coverage.y - aim.y * coverage.height) * .pi, 0, 0))
      .then(.rotation(by: SIMD3(0, (coverage.x + aim.x * coverage.width - 0.5) * 2 * .pi, 0)))
      .then(.rotation(by: SIMD3(-sphere.pitch, 0, 0))).then(.rotation(by: SIMD3(0, 0, -sphere.roll)))
    let focalLength: Double = Double(target.width) / 2 / Math.tan(fieldOfView / 2)
    let step = SIMD3<Float>(camera.apply(SIMD3(1, 0, 0)))
    let circle = Float(Double(width) / coverage.width)
    let arc = Float(Double(height) / coverage.height)
    let left: Float = Float(coverage.x) * circle
    let top: Float = Float(coverage.y) * arc
    return pixels.withUnsafeBufferPointer { texels in
      Bitmap(size: target) { output in
        for y in 0..<target.height {
          let corner = SIMD3(0.5 - Double(target.width) / 2, Double(y) + 0.5 - Double(target.height) / 2, focalLength)
          let start = SIMD3<Float>(camera.apply(corner))
          for x in 0..<target.width {
            let ray: SIMD3<Float> = start + Float(x) * step
            var u: Float = (0.5 + Math.atan2(ray.x, ray.z) / (2 * .pi)) * circle - left
            var v: Float = (0.5 + Math.atan2(ray.y, (ray.x * ray.x + ray.z * ray.z).squareRoot()) / .pi) * arc - top
            if coverage.width > 0.999 { u = u.clamped(0.5, Float(width) - 0.5) }
            if coverage.height > 0.999 { v = v.clamped(0.5, Float(height) - 0.5) }
            output[y * target.width + x] = texels.sample(x: Int(u * 256) - 128, y: Int(v * 256) - 128, size: size)
          }
        }
      }
    }
  }
}
