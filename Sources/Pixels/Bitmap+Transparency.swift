import Geometry

extension UnsafeMutableBufferPointer<Pixel> {
  /// Multiplies straight colours by their alpha, as decoders' output needs before it is scaled.
  package func premultiply() {
    // Most rows are opaque, and this look at all of one is vectorized.
    guard reduce(.max, &) < 0xFF00_0000 else { return }
    for index in indices where self[index] < 0xFF00_0000 {
      let alpha: UInt32 = self[index] >> 24
      self[index] = self[index].faded(to: alpha + alpha >> 7) & 0x00FF_FFFF | alpha << 24
    }
  }
}

extension Bitmap {
  /// Back to straight alpha, as files and terminals take it.
  package mutating func unpremultiply() {
    for index in pixels.indices where pixels[index] < 0xFF00_0000 && pixels[index] >= 0x0100_0000 {
      let value: Pixel = pixels[index]
      let alpha: Pixel = pixels[index] >> 24
      pixels[index] = [0, 8, 16].reduce(alpha << 24) { $0 | min(255, (value >> $1 & 255) * 255 / alpha) << $1 }
    }
  }

  package mutating func flattenOverWhite() {
    guard pixels.contains(where: { $0 < 0xFF00_0000 }) else { return }
    for index in pixels.indices { pixels[index] = pixels[index].over(0xFFFF_FFFF) | 0xFF00_0000 }
  }

  /// Makes the bitmap opaque, with a quiet checkerboard where it was not.
  package mutating func flattenOverCheckerboard() {
    guard pixels.contains(where: { $0 < 0xFF00_0000 }) else { return }
    let square: Int = (max(width, height) / 16).clamped(4, 16)
    for y in 0..<height {
      for x in 0..<width {
        let grey: Pixel = (x / square + y / square) & 1 == 0 ? 0xFF78_7878 : 0xFF8A_8A8A
        pixels[y * width + x] = pixels[y * width + x].over(grey) | 0xFF00_0000
      }
    }
  }
}
