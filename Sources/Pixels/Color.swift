import Geometry

/// Red in the low byte, then green, blue and alpha. Colours are already multiplied by alpha.
@usableFromInline package typealias Pixel = UInt32

/// An opaque sRGB colour.
package struct Color: Hashable, Sendable {
  package let pixel: Pixel

  package static let black: Color = Color(hex: 0x000000)
  package static let white: Color = Color(hex: 0xFFFFFF)

  package init(pixel: Pixel) { self.pixel = pixel | 0xFF00_0000 }

  package init(red: Int, green: Int, blue: Int) {
    self.init(pixel: Pixel(red.clamped(0, 255) | green.clamped(0, 255) << 8 | blue.clamped(0, 255) << 16))
  }

  /// Makes a colour from `0xRRGGBB`, as in CSS.
  package init(hex: UInt32) { self.init(pixel: hex.byteSwapped >> 8) }

  package var red: Int { Int(pixel & 0xFF) }
  package var green: Int { Int(pixel >> 8 & 0xFF) }
  package var blue: Int { Int(pixel >> 16 & 0xFF) }
  /// From 0 to 255.
  package var brightness: Int { (54 * red + 183 * green + 19 * blue) >> 8 }
  package var isLight: Bool { brightness > 140 }

  package func mixed(with other: Color, by amount: Double) -> Color {
    Color(pixel: pixel.mixed(with: other.pixel, by: UInt32(amount.clamped(0, 1) * 256)))
  }
}

// Two channels share each multiplication. Weights run from 0 to 256.
extension Pixel {
  @inlinable package func faded(to weight: UInt32) -> Pixel {
    ((self & 0x00FF_00FF) &* weight) >> 8 & 0x00FF_00FF | ((self >> 8 & 0x00FF_00FF) &* weight) & 0xFF00_FF00
  }

  @inlinable package func mixed(with other: Pixel, by weight: UInt32) -> Pixel {
    let rest: UInt32 = 256 &- weight
    let redBlue: UInt32 = (self & 0x00FF_00FF) &* rest &+ (other & 0x00FF_00FF) &* weight
    let greenAlpha: UInt32 = (self >> 8 & 0x00FF_00FF) &* rest &+ (other >> 8 & 0x00FF_00FF) &* weight
    return redBlue >> 8 & 0x00FF_00FF | greenAlpha & 0xFF00_FF00
  }

  @inlinable package func over(_ below: Pixel) -> Pixel { self &+ below.faded(to: 256 &- (self >> 24)) }
}
