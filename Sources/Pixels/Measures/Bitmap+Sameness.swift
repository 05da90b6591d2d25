import Geometry

extension Bitmap {
  /// Whether the two differ by no more than compression and resampling would explain.
  package func looksTheSame(as other: Bitmap) -> Bool {
    guard abs(width - other.width) <= 2, abs(height - other.height) <= 2 else { return false }
    let small: Size = size.scaled(by: 0.25)
    var total: Int = 0
    for (one, two) in zip(resized(to: small).pixels, other.resized(to: small).pixels) {
      for shift: Pixel in [0, 8, 16] {
        let difference: Int = abs(Int(one >> shift & 255) - Int(two >> shift & 255))
        if difference > 24 { return false }
        total += difference
      }
    }
    return total <= 3 * 3 * small.area
  }
}
