import Pixels

/// Fits a cell that a picture covers in part. The rest must be the terminal's own background, which has no number,
/// so the picture is the ink and has one colour.
struct EdgeFitter {
  let backdrop: Color

  /// Each character with the pixels that it inks, eight to a row.
  private static let shapes: [(glyph: UInt64, ink: UInt64)] = {
    let quarters: [UInt64] = [0x0F0F_0F0F, 0xF0F0_F0F0, 0x0F0F_0F0F << 32, 0xF0F0_F0F0 << 32]
    var shapes: [(glyph: UInt64, ink: UInt64)] = BlockGlyphs.quadrants.enumerated().map { pattern, glyph in
      var ink: UInt64 = 0
      for quarter in 0..<4 where pattern >> quarter & 1 == 1 { ink |= quarters[quarter] }
      return (glyph, ink)
    }
    for eighths in 1..<8 {
      shapes.append((BlockGlyphs.lowerEighths[eighths], .max << (64 - 8 * eighths)))
      shapes.append((BlockGlyphs.leftEighths[eighths], 0x0101_0101_0101_0101 * (1 << UInt64(eighths) - 1)))
    }
    return shapes + [(0x2594, 0xFF), (0x2595, 0x8080_8080_8080_8080)]
  }()

  /// Nil if the cell is best taken as wholly covered.
  func fit(_ corner: UnsafePointer<Pixel>, stride: Int) -> FineFitter.Fit? {
    var painted: UInt64 = 0
    var sum: SIMD3<UInt32> = .zero
    for index in 0..<64 {
      let pixel: Pixel = corner[index >> 3 &* stride &+ index & 7]
      guard pixel >> 24 > 40 else { continue }
      painted |= 1 &<< UInt64(index)
      let solid: Pixel = pixel.over(backdrop.pixel)
      sum &+= SIMD3(solid, solid >> 8, solid >> 16) & 255
    }
    if painted == .max { return nil }
    // Ink beyond the outline counts for more than ink that is missing, or a small rounded corner would stay square.
    func error(_ ink: UInt64) -> Int { 4 * (ink & ~painted).nonzeroBitCount + (painted & ~ink).nonzeroBitCount }
    guard let best = Self.shapes.min(by: { error($0.ink) < error($1.ink) }), best.ink != 0 else {
      return FineFitter.Fit()
    }
    if best.ink == .max { return nil }
    let mean: SIMD3<UInt32> = sum / UInt32(painted.nonzeroBitCount)
    let color: Pixel = mean.x | mean.y << 8 | mean.z << 16 | 0xFF00_0000
    return FineFitter.Fit(cell: Cell(glyph: best.glyph, foreground: color, attributes: .pictorial), mean: color)
  }
}
