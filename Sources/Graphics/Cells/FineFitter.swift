import Geometry
import Pixels

/// Fits each cell of a picture at rest from all the block characters that the terminal has, eighths too.
struct FineFitter {
  /// A cell, and its one colour for text to lie on.
  struct Fit {
    var cell: Cell = .clear
    var mean: Pixel = 0
    /// How much of the cell its character inks.
    var inkShare: Float = 0
  }

  /// Red, blue, green and alpha, summed over some pixels.
  private typealias Sum = SIMD4<Float>

  /// The character that takes the most from the squared error, with the sum and the number of the pixels under its ink.
  private struct Split {
    var gain: Float
    var glyph: UInt64 = 0x20
    var ink: Sum = .zero
    var count: Float = 0
  }

  /// Parts two across, of which any set has a character.
  private struct Mosaic {
    let rows: Int
    let glyphs: [UInt64]
    /// For each set of parts: its pixels, and what turns its squared sum into a gain.
    let counts: [Float]
    let weights: [Float]

    init(rows: Int, glyphs: [UInt64]) {
      self.rows = rows
      self.glyphs = glyphs
      counts = glyphs.indices.map { Float($0.nonzeroBitCount) * 32 / Float(rows) }
      weights = counts.map(FineFitter.weight)
    }
  }

  /// Pixels are taken in pairs, one above the other, which makes 64 samples.
  static let density: Size = Size(width: 8, height: 16)
  /// A gain below this is not worth a character.
  private static let leastGain: Float = 48
  private let mosaics: [Mosaic]
  private let backdrop: Sum
  private let edges: EdgeFitter

  init(profile: DisplayProfile) {
    let hasOctants: Bool = profile.graphics == .octants
    mosaics =
      [hasOctants ? Mosaic(rows: 4, glyphs: BlockGlyphs.octants) : Mosaic(rows: 2, glyphs: BlockGlyphs.quadrants)]
      + (profile.usesSextants ? [Mosaic(rows: 3, glyphs: BlockGlyphs.sextants)] : [])
    let color: Color = profile.backdrop
    backdrop = Sum(Float(color.red), Float(color.blue), Float(color.green), 255)
    edges = EdgeFitter(backdrop: color)
  }

  /// The cells of a canvas, row after row.
  func fit(_ canvas: Bitmap) -> [Fit] {
    let size = Size(width: canvas.width / 8, height: canvas.height / 16)
    var fits = [Fit](repeating: Fit(), count: size.area)
    let halves: UnsafeMutablePointer<Sum> = .allocate(capacity: 16 + 8 + 8 + 128)
    defer { halves.deallocate() }
    let columns: UnsafeMutablePointer<Sum> = halves + 16
    canvas.pixels.withUnsafeBufferPointer { pixels in
      guard let base = pixels.baseAddress else { return }
      for index in fits.indices {
        let (y, x): (Int, Int) = index.quotientAndRemainder(dividingBy: size.width)
        let corner: UnsafePointer<Pixel> = base + (y &* 16 &* canvas.width &+ x &* 8)
        var total: Sum = add(corner, stride: canvas.width, halves: halves, columns: columns)
        if total.w == 0 { continue }
        if total.w < 64 * 255 {
          if let edge = edges.fit(corner, stride: 2 * canvas.width) {
            fits[index] = edge
            continue
          }
          for part in 0..<24 { halves[part] += backdrop * ((part < 16 ? 4 : 8) - halves[part].w / 255) }
          total += backdrop * (64 - total.w / 255)
        }
        fits[index] = fit(mean: total / 64, halves: halves, columns: columns, scratch: columns + 8)
      }
    }
    return fits
  }

  /// Sums the samples of each half row and of each column, and returns the sum of all.
  @inline(__always) private func add(
    _ corner: UnsafePointer<Pixel>, stride: Int, halves: UnsafeMutablePointer<Sum>, columns: UnsafeMutablePointer<Sum>
  ) -> Sum {
    var total: Sum = .zero
    for side in 0..<2 {
      // Each lane holds two channels of one column, in 16 bits apiece.
      var evenColumns: SIMD4<UInt32> = .zero
      var oddColumns: SIMD4<UInt32> = .zero
      for y in 0..<8 {
        let row: UnsafePointer<Pixel> = corner + (2 &* y &* stride &+ 4 &* side)
        let upper: SIMD4<UInt32> = UnsafeRawPointer(row).loadUnaligned(as: SIMD4<UInt32>.self)
        let lower: SIMD4<UInt32> = UnsafeRawPointer(row + stride).loadUnaligned(as: SIMD4<UInt32>.self)
        let even: SIMD4<UInt32> = (upper & 0x00FF_00FF) &+ (lower & 0x00FF_00FF)
        let odd: SIMD4<UInt32> = (upper &>> 8 & 0x00FF_00FF) &+ (lower &>> 8 & 0x00FF_00FF)
        evenColumns &+= even
        oddColumns &+= odd
        halves[2 &* y &+ side] = Self.sum(even: even.wrappedSum(), odd: odd.wrappedSum())
      }
      for x in 0..<4 {
        columns[4 &* side &+ x] = Self.sum(even: evenColumns[x], odd: oddColumns[x])
        total += columns[4 &* side &+ x]
      }
    }
    return total
  }

  @inline(__always) private func fit(
    mean: Sum, halves: UnsafeMutablePointer<Sum>, columns: UnsafeMutablePointer<Sum>, scratch: UnsafeMutablePointer<Sum>
  ) -> Fit {
    for part in 0..<16 { halves[part] -= mean * 4 }
    var best = Split(gain: Self.leastGain)
    var lower: Sum = .zero
    var left: Sum = .zero
    for eighths in 1..<8 {
      lower += halves[16 &- 2 &* eighths] + halves[17 &- 2 &* eighths]
      left += columns[eighths &- 1] - mean * 8
      let count = Float(8 &* eighths)
      let weight: Float = Self.weight(count)
      let lowerGain: Float = Self.squared(lower) * weight
      if lowerGain > best.gain {
        best = Split(gain: lowerGain, glyph: 0x2580 &+ UInt64(eighths), ink: lower, count: count)
      }
      let leftGain: Float = Self.squared(left) * weight
      if leftGain > best.gain {
        best = Split(gain: leftGain, glyph: 0x2590 &- UInt64(eighths), ink: left, count: count)
      }
    }
    for index in mosaics.indices { improve(&best, with: mosaics[index], halves: halves, scratch: scratch) }
    // Where a font's blocks stop short of the cell's top, the less ink there is, the less that shows.
    if best.glyph == 0x2589 { best = Split(gain: best.gain, glyph: 0x2595, ink: -best.ink, count: 8) }
    let cell = Cell(
      glyph: best.glyph, foreground: best.count == 0 ? 0 : Self.pixel(mean + best.ink / best.count),
      background: Self.pixel(mean - best.ink / (64 - best.count)), attributes: .pictorial)
    return Fit(cell: cell, mean: Self.pixel(mean), inkShare: best.count / 64)
  }

  /// The last part is always inked, as in the quick fitter, so only sets without it are tried, as the paper.
  @inline(__always) private func improve(
    _ best: inout Split, with mosaic: borrowing Mosaic, halves: UnsafeMutablePointer<Sum>,
    scratch: UnsafeMutablePointer<Sum>
  ) {
    let parts: UnsafeMutablePointer<Sum> = scratch
    let sums: UnsafeMutablePointer<Sum> = scratch + 8
    for side in 0..<2 {
      func row(_ y: Int) -> Sum { halves[2 &* y &+ side] }
      switch mosaic.rows {
      case 2: for y in 0..<2 { parts[2 * y + side] = row(4 * y) + row(4 * y + 1) + row(4 * y + 2) + row(4 * y + 3) }
      case 3:
        parts[side] = row(0) + row(1) + row(2) * (2 / 3)
        parts[2 + side] = (row(2) + row(5)) / 3 + row(3) + row(4)
        parts[4 + side] = row(5) * (2 / 3) + row(6) + row(7)
      default: for y in 0..<4 { parts[2 * y + side] = row(2 * y) + row(2 * y + 1) }
      }
    }
    sums[0] = .zero
    let all: Int = mosaic.glyphs.count &- 1
    var paper: Int = 0
    var bestGain: Float = best.gain * 1.001
    mosaic.weights.withUnsafeBufferPointer { weights in
      for set in 1...all >> 1 {
        sums[set] = sums[set & (set &- 1)] + parts[set.trailingZeroBitCount]
        let gain: Float = Self.squared(sums[set]) * weights[set]
        if gain > bestGain {
          paper = set
          bestGain = gain
        }
      }
    }
    guard paper != 0 else { return }
    // The last octant alone lies outside the series, where kitty has nothing for it.
    let ink: Int = paper == 0x7F ? paper : all ^ paper
    let sum: Sum = ink == paper ? sums[paper] : -sums[paper]
    best = Split(gain: bestGain, glyph: mosaic.glyphs[ink], ink: sum, count: mosaic.counts[ink])
  }

  @inline(__always) private static func weight(_ count: Float) -> Float { 64 / (count * (64 - count)) }

  @inline(__always) private static func squared(_ sum: Sum) -> Float {
    let squares: Sum = sum * sum
    return squares.x + squares.y + squares.z
  }

  /// Halves the sums, since a sample is two pixels. In a number near 2^22 the lowest bit is worth a half.
  @inline(__always) private static func sum(even: UInt32, odd: UInt32) -> Sum {
    unsafeBitCast(SIMD4(even, even >> 16, odd, odd >> 16) & 0xFFFF | 0x4A80_0000, to: Sum.self) - 4_194_304
  }

  @inline(__always) private static func pixel(_ color: Sum) -> Pixel {
    let rounded: SIMD4<UInt32> = unsafeBitCast(color + 8_388_864, to: SIMD4<UInt32>.self) & 1023
    func level(_ value: UInt32) -> UInt32 { min(511, max(256, value)) & 255 }
    return level(rounded.x) | level(rounded.z) << 8 | level(rounded.y) << 16 | 0xFF00_0000
  }
}
