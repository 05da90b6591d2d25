import Geometry

import enum Host.Math

/// A number written with a pen in a placeholder's top left corner.
struct Numeral {
  private typealias Path = [SIMD2<Float>]
  private let digits: [Int]

  init(_ number: Int) { digits = String(number).compactMap(\.wholeNumberValue) }

  /// The picture is one unit tall. `origin` is the bitmap's corner in it.
  func draw(on bitmap: inout Bitmap, pictureWidth: Float, origin: SIMD2<Float>, pixel: Extent) {
    if pixel.height > 1.0 / 90 && origin.y == 0 { return drawInBlocks(on: &bitmap) }
    let advance: Float = 0.86
    // Few pixels need a larger share of the picture to stay legible.
    let wanted: Float = (Float(pixel.height) * 14).clamped(0.15, 0.36)
    // A square picture may be clipped to a circle.
    let inset: Float = (pictureWidth < 1.15 ? 0.2 : 0.12) * min(1, pictureWidth)
    let height: Float = min(wanted, (pictureWidth - 2 * inset) / (Float(digits.count) * advance))
    let paths: [Path] = digits.enumerated().flatMap { index, digit in
      Self.strokes[digit].map { path in
        path.map { ($0 + SIMD2(Float(index) * advance, 0)) * height + inset - origin }
      }
    }
    Pen(color: .black, width: height * 0.3, opacity: 0.16, softness: height * 0.3).draw(
      paths, on: &bitmap, pixel: pixel)
    Pen(color: .white, width: height * 0.17).draw(paths, on: &bitmap, pixel: pixel)
  }

  /// Strokes would smear in a picture this small. Dots of two pixels by two fall on the halves of character cells.
  private func drawInBlocks(on bitmap: inout Bitmap) {
    let dot: Int = 8 * digits.count + 4 <= bitmap.width && bitmap.height >= 16 ? 2 : 1
    let inset: Int = bitmap.width * 20 < bitmap.height * 23 ? max(2, bitmap.height / 5 / dot) : 2
    for (index, digit) in digits.enumerated() {
      for place in 0..<15 where Self.dots[digit] >> (14 - place) & 1 == 1 {
        let corner = Point(x: dot * (inset + 4 * index + place % 3), y: dot * (inset + place / 3))
        bitmap.draw(
          Bitmap(size: Size(width: dot, height: dot), fill: Color.white.pixel), at: corner, clip: Rect(bitmap.size))
      }
    }
  }

  /// Three dots by five, a row to each octal digit.
  private static let dots: [Int] = [
    0o75557, 0o26227, 0o71747, 0o71717, 0o55711, 0o74717, 0o74757, 0o71111, 0o75757, 0o75717,
  ]

  /// Part of an ellipse, from one angle to another in degrees, clockwise from the right.
  private static func arc(_ x: Float, _ y: Float, _ across: Float, _ down: Float, _ from: Float, _ to: Float) -> Path {
    (0...28).map { step in
      let angle: Float = (from + (to - from) * Float(step) / 28) * .pi / 180
      return SIMD2(x + across * Math.cos(angle), y + down * Math.sin(angle))
    }
  }

  /// Each digit is 0.6 wide and 1 tall.
  private static let strokes: [[Path]] = [
    [arc(0.3, 0.5, 0.3, 0.5, 0, 360)],
    [[SIMD2(0.08, 0.2), SIMD2(0.36, 0), SIMD2(0.36, 1)]],
    [arc(0.3, 0.27, 0.28, 0.27, 190, 395) + [SIMD2(0.02, 1), SIMD2(0.6, 1)]],
    [arc(0.28, 0.24, 0.27, 0.24, 205, 450), arc(0.28, 0.74, 0.31, 0.26, 270, 515)],
    [[SIMD2(0.47, 1), SIMD2(0.47, 0), SIMD2(0, 0.7), SIMD2(0.64, 0.7)]],
    [[SIMD2(0.55, 0), SIMD2(0.1, 0)] + arc(0.28, 0.68, 0.31, 0.32, 225, 510)],
    [arc(0.3, 0.69, 0.3, 0.31, 0, 360), arc(0.48, 0.66, 0.48, 0.66, 180, 268)],
    [[SIMD2(0, 0), SIMD2(0.6, 0), SIMD2(0.2, 1)]],
    [arc(0.3, 0.23, 0.25, 0.23, 0, 360), arc(0.3, 0.73, 0.3, 0.27, 0, 360)],
    [arc(0.3, 0.31, 0.3, 0.31, 0, 360), arc(0.12, 0.34, 0.48, 0.66, 0, 88)],
  ]
}
