import Geometry

extension Bitmap {
  /// Returns what stands out from its surroundings, as black on white: first what is darker, and below that what is
  /// lighter. No one threshold parts a sign's letters from a whole scene.
  package var lettering: Bitmap {
    let luma = Luma(self)
    let ground: Luma = [1, 2, 4, 8, 16].reduce(luma) { $0.blurred(step: $1) }
    return Bitmap(size: Size(width: width, height: 2 * height)) { output in
      for (half, sign) in [Float(-1), 1].enumerated() {
        for index in 0..<size.area {
          // Grain and gentle shading stay under 30 levels.
          let ink: Float = 6 * (sign * (luma.values[index] - ground.values[index]) - 30)
          output[half * size.area + index] = 0xFF00_0000 | (255 - Pixel(max(0, min(255, ink)))) &* 0x01_0101
        }
      }
    }
  }
}
