import Geometry

/// A picture's brightness alone, from 0 to 255.
struct Luma {
  let size: Size
  var values: [Float]

  init(_ bitmap: Bitmap) {
    size = bitmap.size
    values = bitmap.pixels.map { (pixel: UInt32) -> Float in
      let red: UInt32 = pixel & 255
      let green: UInt32 = pixel >> 8 & 255
      let blue: UInt32 = pixel >> 16 & 255
      return Float(54 * red + 183 * green + 19 * blue) / 256
    }
  }

  /// Blurred by a 1-2-1 filter each way, whose taps are `step` pixels apart.
  func blurred(step: Int) -> Luma {
    func pass(_ input: [Float], _ distance: Int) -> [Float] {
      var output: [Float] = input
      guard input.count > 2 * distance else { return output }
      input.withUnsafeBufferPointer { input in
        output.withUnsafeMutableBufferPointer { output in
          for index in distance..<input.count - distance {
            output[index] = (input[index &- distance] + 2 * input[index] + input[index &+ distance]) / 4
          }
        }
      }
      return output
    }
    var result: Luma = self
    result.values = pass(pass(values, step), step * size.width)
    return result
  }

  func value(near point: SIMD2<Double>) -> Float {
    // A mapping can send a point to infinity.
    let x: Double = point.x > 0 ? min(point.x + 0.5, Double(size.width - 1)) : 0
    let y: Double = point.y > 0 ? min(point.y + 0.5, Double(size.height - 1)) : 0
    return values[Int(y) * size.width + Int(x)]
  }
}
