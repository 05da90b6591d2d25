import Geometry

/// The scene of one placeholder photo: sky, sun, ridges and water, all decided by its number.
///
/// The scene is one unit tall and endless sideways, so that it suits any size and aspect.
package struct Landscape {
  private let number: Int
  private let light: Daylight
  private let waterline: Float
  /// Across as a fraction of the width; down in units.
  private let sun: SIMD2<Float>
  private let sunRadius: Float
  private let relief: Float
  private let ruggedness: Float
  private static let ridgeCount: Int = 4

  package init(number: Int) {
    var random = SeededRandom(seed: number)
    self.number = number
    light = Daylight.all[(max(1, number) - 1) % Daylight.all.count]
    waterline = random.number(0.66, 0.78)
    sun = SIMD2(random.number(0.42, 0.86), random.number(0.2, 0.33))
    sunRadius = random.number(0.085, 0.125)
    relief = random.number(0.34, 0.46)
    ruggedness = random.number()
  }

  /// Draws `part` (in fractions) of the picture whose width is `aspect` times its height.
  package func draw(size: Size, aspect: Double, part: Box = .unit) -> Bitmap {
    let view: Box = part.scaled(by: Extent(width: aspect, height: 1))
    let pixel = Extent(width: view.width / Double(size.width), height: view.height / Double(size.height))
    let xs: [Float] = (0..<size.width).map { Float(view.x + (Double($0) + 0.5) * pixel.width) }
    let ridges: [Float] = xs.flatMap { x in (0..<Self.ridgeCount).map { ridgeTop($0, at: x - Float(aspect) / 2) } }
    let sunCentre: SIMD2<Float> = SIMD2(sun.x * Float(aspect), sun.y)
    var bitmap = Bitmap(size: size) { pixels in
      for row in 0..<size.height {
        let y = Float(view.y + (Double(row) + 0.5) * pixel.height)
        let line: UnsafeMutableBufferPointer<Pixel> = UnsafeMutableBufferPointer(
          rebasing: pixels[row * size.width..<(row + 1) * size.width])
        drawRow(line, y: y, xs: xs, ridges: ridges, sun: sunCentre, edge: Float(pixel.height))
      }
    }
    let origin: SIMD2<Float> = SIMD2(Float(view.x), Float(view.y))
    if light.isNight { drawStars(on: &bitmap, aspect: Float(aspect), origin: origin, pixel: pixel) }
    return bitmap
  }

  private func ridgeTop(_ layer: Int, at x: Float) -> Float {
    var height: Float = 0
    var weight: Float = 0.58
    var frequency: Float = 1.9 + 0.35 * Float(layer)
    for octave in 0..<8 {
      let wave: Float = noise(x * frequency + Float(octave) * 0.37, seed: number &* 64 &+ layer * 8 + octave)
      height += weight * (octave == 0 ? wave : 1 - abs(2 * wave - 1))
      weight *= 0.3 + 0.16 * ruggedness
      frequency *= 2.03
    }
    let nearness = Float(layer) / Float(Self.ridgeCount - 1)
    return waterline - relief * (0.34 - 0.48 * nearness + height * (0.72 - 0.2 * nearness))
  }

  /// Below the waterline the scene above is mirrored, rippled and darkened.
  private func drawRow(
    _ line: UnsafeMutableBufferPointer<Pixel>, y: Float, xs: [Float], ridges: [Float], sun: SIMD2<Float>, edge: Float
  ) {
    let depth: Float = max(0, (y - waterline) / (1 - waterline))
    let ripple: Float = noise(depth.squareRoot() * 46, seed: number) - 0.5
    let seen: Float = y < waterline ? y : waterline - depth * 0.52 + ripple * 0.07 * depth
    let height: Float = seen / (waterline - 0.16)
    let sky: Pixel =
      height < 0.55
      ? blend(light.zenith.pixel, light.sky.pixel, height / 0.55)
      : blend(light.sky.pixel, light.horizon.pixel, (height - 0.55) / 0.45)
    let mist: Float = max(0, 1 - (waterline - seen) / 0.3)
    let rocks: [Pixel] = (0..<Self.ridgeCount).map { layer in
      let nearness = Float(layer) / Float(Self.ridgeCount - 1)
      let rock: Pixel = blend(light.farRidge.pixel, light.nearRidge.pixel, nearness)
      return blend(rock, light.horizon.pixel, mist * 0.42 * (1 - nearness))
    }
    let water: Float = max(0, min(1, (y - waterline) / edge + 0.5))
    let deep: Pixel = blend(light.sky.pixel, light.nearRidge.pixel, depth * 0.9)
    for (column, x) in xs.enumerated() {
      let fromSun: SIMD2<Float> = SIMD2(x + ripple * 0.22 * depth, seen) - sun
      let distance: Float = (fromSun * fromSun).sum().squareRoot()
      let glow: Float = 0.5 / (1 + 26 * distance * distance)
      var color: Pixel = blend(sky, light.horizon.pixel, glow)
      color = blend(color, light.sun.pixel, max(glow * glow, (sunRadius - distance) / edge + 0.5))
      for layer in 0..<Self.ridgeCount {
        color = blend(color, rocks[layer], (seen - ridges[column * Self.ridgeCount + layer]) / edge + 0.5)
      }
      line[column] = blend(color, deep, water * (0.3 + 0.12 * depth))
    }
  }

  private func drawStars(on bitmap: inout Bitmap, aspect: Float, origin: SIMD2<Float>, pixel: Extent) {
    // Stars smaller than a pixel would only look like dirt.
    guard pixel.height < 0.008 else { return }
    var random = SeededRandom(seed: ~number)
    for _ in 0..<Int(min(aspect, 20) * 40) {
      let star: SIMD2<Float> = SIMD2(random.number(0, aspect), random.number(0, 0.24))
      Pen(color: light.sun, width: random.number(0.001, 0.005), opacity: 0.9 - 3 * star.y)
        .draw([[star - origin]], on: &bitmap, pixel: pixel)
    }
  }

  @inline(__always) private func blend(_ from: Pixel, _ to: Pixel, _ amount: Float) -> Pixel {
    amount <= 0 ? from : amount >= 1 ? to : from.mixed(with: to, by: UInt32(amount * 256))
  }
}
