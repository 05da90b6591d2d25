import Geometry

/// A picture in floating point: red, green and blue from 0 to 255, and a weight.
struct ColorPlane {
  let size: Size
  var values: [SIMD4<Float>]

  init(size: Size) {
    self.size = size
    values = Array(repeating: .zero, count: size.area)
  }

  static func channels(of pixel: Pixel, weight: Float) -> SIMD4<Float> {
    SIMD4(Float(pixel & 255), Float(pixel >> 8 & 255), Float(pixel >> 16 & 255), weight)
  }

  static func pixel(of value: SIMD4<Float>) -> Pixel {
    func byte(_ channel: Float) -> Pixel { channel > 0 ? Pixel(min(255, channel + 0.5)) : 0 }
    return byte(value.x) | byte(value.y) << 8 | byte(value.z) << 16 | 0xFF00_0000
  }

  /// Smoothed, at half the width and height.
  var halved: ColorPlane {
    var half = ColorPlane(size: Size(width: (size.width + 1) / 2, height: (size.height + 1) / 2))
    for y in 0..<half.size.height {
      for x in 0..<half.size.width {
        func row(_ line: Int) -> SIMD4<Float> {
          let start: Int = max(0, min(size.height - 1, line)) * size.width
          return values[start + max(0, 2 * x - 1)] + 2 * values[start + 2 * x]
            + values[start + min(size.width - 1, 2 * x + 1)]
        }
        half.values[y * half.size.width + x] = (row(2 * y - 1) + 2 * row(2 * y) + row(2 * y + 1)) / 16
      }
    }
    return half
  }

  /// Returns what lies at this place of the plane that this one was halved from.
  func doubled(x: Int, y: Int) -> SIMD4<Float> {
    let right: Int = min(size.width - 1, (x + 1) / 2)
    let top: Int = y / 2 * size.width
    let bottom: Int = min(size.height - 1, (y + 1) / 2) * size.width
    return (values[top + x / 2] + values[top + right] + values[bottom + x / 2] + values[bottom + right]) / 4
  }
}
