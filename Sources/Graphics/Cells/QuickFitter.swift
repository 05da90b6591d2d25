import Geometry
import Pixels

/// Finds the block character and two colours that best stand for the few pixels under a cell.
struct QuickFitter {
  /// Pixels in one cell.
  let density: Size
  private let isASCII: Bool
  private let depth: ColorDepth
  private let backdrop: Color
  /// The character for each set of foreground pixels, numbered across and then down.
  private let glyphs: [UInt64]
  private let shades: ShadeMixer?

  init(profile: DisplayProfile) {
    depth = profile.colors
    backdrop = profile.backdrop
    isASCII = profile.graphics == .ascii
    let hasShades: Bool = depth.isFew && (profile.graphics == .blocks || profile.graphics == .octants)
    shades = hasShades ? ShadeMixer(colorCount: depth.count) : nil
    if profile.graphics == .halves || isASCII || (profile.graphics == .blocks && profile.characters == .console) {
      density = Size(width: 1, height: 2)
      glyphs = BlockGlyphs.halves
    } else if profile.usesSextants {
      density = Size(width: 2, height: 3)
      glyphs = BlockGlyphs.sextants
    } else {
      density = Size(width: 2, height: 2)
      glyphs = BlockGlyphs.quadrants
    }
  }

  /// Fills the clear cells of `grid` from `canvas`, and gives see-through text its background.
  func fit(_ canvas: Bitmap, into grid: inout CellGrid) {
    let size: Size = grid.size
    let count: Int = density.area
    let offsets: [Int] = (0..<count).map { $0 / density.width * canvas.width + $0 % density.width }
    let scratch: UnsafeMutablePointer<SIMD4<Float>> = .allocate(capacity: 64)
    defer { scratch.deallocate() }
    canvas.pixels.withUnsafeBufferPointer { pixels in
      grid.cells.withUnsafeMutableBufferPointer { cells in
        for y in 0..<size.height {
          for x in 0..<size.width {
            let index: Int = y &* size.width &+ x
            guard cells[index].isClear || cells[index].attributes.contains(.seeThrough) else { continue }
            let first: Int = y &* density.height &* canvas.width &+ x &* density.width
            var painted: Int = 0
            for part in 0..<count {
              let pixel: Pixel = pixels[first &+ offsets[part]]
              if pixel >> 24 > 40 { painted |= 1 &<< part }
              scratch[part] = Self.channels(pixel.over(backdrop.pixel))
            }
            if painted == 0 { continue }
            if cells[index].isClear {
              cells[index] = cell(for: scratch, painted: painted, x: x, y: y)
            } else if depth >= .indexed {
              cells[index].background = mean(of: scratch, mask: (1 &<< count) &- 1)
            }
          }
        }
      }
    }
  }

  @inline(__always)
  private func cell(for colors: UnsafeMutablePointer<SIMD4<Float>>, painted: Int, x: Int, y: Int) -> Cell {
    let all: Int = (1 &<< density.area) &- 1
    if isASCII { return letter(for: Color(pixel: mean(of: colors, mask: all))) }
    if depth < .indexed && shades == nil { dither(colors, x: x, y: y) }
    if depth == .none {
      var lit: Int = 0
      for part in 0..<density.area where (Self.brightness(colors[part]) > 127) != backdrop.isLight { lit |= 1 << part }
      return Cell(glyph: glyphs[lit & painted], attributes: .pictorial)
    }
    if painted != all {
      return Cell(glyph: glyphs[painted], foreground: mean(of: colors, mask: painted), attributes: .pictorial)
    }
    // Fonts' blocks often stop short of the cell's top, so the ink is always the part that holds the last pixel.
    let split: Int = bestSplit(of: colors)
    let mask: Int = split == 0 ? 0 : all ^ split
    let cell = Cell(
      glyph: glyphs[mask], foreground: mask == 0 ? 0 : mean(of: colors, mask: mask),
      background: mean(of: colors, mask: all ^ mask), attributes: .pictorial)
    guard let mix = shades?.mix(for: mean(of: colors, mask: all)) else { return cell }
    return isBetter(mix, than: cell, inking: mask, for: colors) ? mix.cell : cell
  }

  private func isBetter(
    _ mix: ShadeMixer.Mix, than cell: Cell, inking mask: Int, for colors: UnsafePointer<SIMD4<Float>>
  ) -> Bool {
    guard mask != 0 else { return true }
    func solid(_ pixel: Pixel) -> SIMD4<Float> {
      Self.channels(Palette.basicColors[Palette.basic(pixel, among: depth.count)].pixel)
    }
    let ink: SIMD4<Float> = solid(cell.foreground)
    let paper: SIMD4<Float> = solid(cell.background)
    var lead: Float = 0
    for part in 0..<density.area {
      let ofSplit: SIMD4<Float> = colors[part] - (mask >> part & 1 == 1 ? ink : paper)
      let ofMix: SIMD4<Float> = colors[part] - mix.color
      lead += (ofSplit * ofSplit - ofMix * ofMix).sum() - mix.grain
    }
    return lead > 0
  }

  /// The split with the least squared error, or none where it would gain too little to see.
  @inline(__always) private func bestSplit(of colors: UnsafeMutablePointer<SIMD4<Float>>) -> Int {
    let count: Int = density.area
    var average: SIMD4<Float> = .zero
    for part in 0..<count { average += colors[part] }
    average /= Float(count)
    let sums: UnsafeMutablePointer<SIMD4<Float>> = colors + 8
    sums[0] = .zero
    var best: Int = 0
    var bestGain: Float = 4
    for mask in 1..<(1 &<< (count &- 1)) {
      let sum: SIMD4<Float> = sums[mask & (mask &- 1)] + colors[mask.trailingZeroBitCount] - average
      sums[mask] = sum
      let squares: SIMD4<Float> = sum * sum
      let members: Int = Self.bitCount(mask)
      let gain: Float = (squares.x + squares.y + squares.z) * Float(count) / Float(members &* (count &- members))
      if gain > bestGain {
        best = mask
        bestGain = gain
      }
    }
    return best
  }

  @inline(__always) private func mean(of colors: UnsafeMutablePointer<SIMD4<Float>>, mask: Int) -> Pixel {
    var sum: SIMD4<Float> = .zero
    for part in 0..<density.area where mask &>> part & 1 != 0 { sum += colors[part] }
    // Adding 2^23 leaves the rounded value in the low bits, without a checked conversion.
    let rounded: SIMD4<UInt32> = unsafeBitCast(sum / Float(Self.bitCount(mask)) + 8_388_608, to: SIMD4<UInt32>.self)
    return rounded.x & 255 | (rounded.y & 255) << 8 | (rounded.z & 255) << 16 | 0xFF00_0000
  }

  private func dither(_ colors: UnsafeMutablePointer<SIMD4<Float>>, x: Int, y: Int) {
    for part in 0..<density.area {
      let column: Int = (x * density.width + part % density.width) & 3
      let row: Int = (y * density.height + part / density.width) & 3
      let rank: UInt64 = 0x5D7F_91B3_6E4C_A280 >> UInt64(4 * (4 * row + column)) & 15
      let shift: Float = (Float(rank) - 7.5) * (depth == .none ? 15 : depth == .eight ? 9 : 5)
      // Sixteen colours are all vivid or grey, so muted ones are made vivid lest they all turn grey.
      let grey: Float = Self.brightness(colors[part])
      colors[part] = (grey + (colors[part] - grey) * (depth == .none ? 1 : 2) + shift).clamped(
        lowerBound: .zero, upperBound: SIMD4(repeating: 255))
    }
  }

  private func letter(for color: Color) -> Cell {
    let ink: Int = backdrop.isLight ? 255 - color.brightness : color.brightness
    let glyph: UInt64 = Self.ramp[ink * Self.ramp.count / 256]
    let contrast: Color = backdrop.isLight ? .black : .white
    return Cell(
      glyph: glyph, foreground: color.mixed(with: contrast, by: 0.2).pixel,
      background: color.mixed(with: backdrop, by: 0.4).pixel, attributes: .pictorial)
  }

  private static let ramp: [UInt64] = BlockGlyphs.codes(" .,:;=+ox%#@")

  private static func brightness(_ color: SIMD4<Float>) -> Float { 0.21 * color.x + 0.72 * color.y + 0.07 * color.z }

  /// Counts the bits of a mask of up to six, since the processor may lack an instruction for it.
  @inline(__always) private static func bitCount(_ mask: Int) -> Int {
    0xE994 &>> (2 &* (mask & 7)) & 3 &+ 0xE994 &>> (2 &* (mask &>> 3)) & 3
  }

  @inline(__always) private static func channels(_ pixel: Pixel) -> SIMD4<Float> {
    let bits: SIMD4<UInt32> = SIMD4(pixel, pixel >> 8, pixel >> 16, 0) & 255 | 0x4B00_0000
    return unsafeBitCast(bits, to: SIMD4<Float>.self) - 8_388_608
  }
}
