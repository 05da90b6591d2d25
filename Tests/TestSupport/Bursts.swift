import Foundation
import Geometry
import Pixels

/// Makes the frames of a synthetic burst from one picture.
package struct BurstMaker {
  package enum Blur: Equatable {
    case none
    /// The radius and the length are in thousandths of the longer side.
    case defocus(radius: Double)
    case motion(length: Double, angle: Double)
  }

  private var random: SeededRandom

  package init(seed: Int) { random = SeededRandom(seed: seed) }

  /// One unblurred frame among four blurred ones, in random order.
  package mutating func blurs() -> [Blur] {
    let all: [Blur] = [
      .none, .defocus(radius: Double(random.number(0.8, 1.3))), .defocus(radius: Double(random.number(1.3, 3))),
      .motion(length: Double(random.number(2.5, 4)), angle: Double(random.number(0, 3.14))),
      .motion(length: Double(random.number(4, 10)), angle: Double(random.number(0, 3.14))),
    ]
    return all.shuffled(using: &random)
  }

  /// Shifted by up to 2% each way, exposed up to half a stop either way, with noise of up to 6 levels.
  package mutating func frame(of source: Bitmap, _ blur: Blur) -> Bitmap {
    let part = Box(x: Double(random.number(0, 0.04)), y: Double(random.number(0, 0.04)), width: 0.95, height: 0.95)
    let sharp = source.cropped(to: part.scaled(by: Extent(source.size)).rounded)
    let taps = Self.taps(for: blur, unit: Double(max(sharp.width, sharp.height)) / 1000)
    let gain = powf(2, random.number(-0.5, 0.5) / 2.2) / Float(taps.count)
    let noise = random.number(0, 6) * 2.45
    let (width, height, input) = (sharp.width, sharp.height, sharp.pixels)
    return Bitmap(size: sharp.size) { pixels in
      for index in pixels.indices {
        var (red, green, blue): (UInt32, UInt32, UInt32) = (0, 0, 0)
        for tap in taps {
          let pixel = input[
            max(0, min(height - 1, index / width + tap.y)) * width + max(0, min(width - 1, index % width + tap.x))]
          red = red + pixel & 255
          green = green + pixel >> 8 & 255
          blue = blue + pixel >> 16 & 255
        }
        let grain = (random.number() - random.number()) * noise
        pixels[index] =
          Color(
            red: Int(Float(red) * gain + grain), green: Int(Float(green) * gain + grain),
            blue: Int(Float(blue) * gain + grain)
          ).pixel
      }
    }
  }

  private static func taps(for blur: Blur, unit: Double) -> [Point] {
    switch blur {
    case .none: return [Point(x: 0, y: 0)]
    case .defocus(let radius):
      let reach = Int(radius * unit + 1)
      let square: [Point] = (-reach...reach).flatMap { y in (-reach...reach).map { Point(x: $0, y: y) } }
      return square.filter { hypot(Double($0.x), Double($0.y)) <= max(1, radius * unit) }
    case .motion(let length, let angle):
      let count = max(2, Int(length * unit))
      return (0..<count).map {
        Point(
          x: Int((Double($0 - count / 2) * cos(angle)).rounded()),
          y: Int((Double($0 - count / 2) * sin(angle)).rounded()))
      }
    }
  }
}
