import Geometry
import Pixels

/// A square on a picture, which may be tilted or mirrored. Networks look at pictures through such squares.
struct Square {
  typealias Place = SIMD2<Double>

  var centre: Place
  /// From its left side to its right, in the picture's pixels.
  var across: Place
  var isMirrored: Bool = false

  var side: Double { across.length }

  /// Where a point of the square lies on the picture. The point is given in fractions of the square.
  func place(x: Double, y: Double) -> Place {
    centre + across * (isMirrored ? 0.5 - x : x - 0.5) + Place(-across.y, across.x) * (y - 0.5)
  }

  func scaled(by factor: Double) -> Square { Square(centre: centre * factor, across: across * factor) }
}

extension Square {
  /// The square in which these places of a picture come nearest to the wanted fractions.
  init(bringing places: [Place], to wanted: [Place]) {
    let middle: Place = places.reduce(.zero, +) / Double(places.count)
    let wantedMiddle: Place = wanted.reduce(.zero, +) / Double(wanted.count)
    var sum: Place = .zero
    var spread: Double = 0
    for (from, to) in zip(wanted.map { $0 - wantedMiddle }, places.map { $0 - middle }) {
      sum += Place((from * to).sum(), from.x * to.y - from.y * to.x)
      spread += (from * from).sum()
    }
    self.init(centre: middle, across: sum / spread)
    centre = place(x: 1 - wantedMiddle.x, y: 1 - wantedMiddle.y)
  }
}

extension SIMD2<Double> {
  var length: Double { (self * self).sum().squareRoot() }
}

/// A picture, with the halved copies that keep a large square from skipping pixels.
final class SampledPicture {
  private var levels: [Bitmap]

  init(_ bitmap: Bitmap) { levels = [bitmap] }

  var bitmap: Bitmap { levels[0] }

  /// Each number is a colour from 0 to 255, less `mean`, times `factor`. Beyond the edges all is black.
  func tensor(of square: Square, side: Int, mean: SIMD3<Float> = .zero, factor: Float = 1 / 255) -> Tensor {
    let source: Bitmap = level(forStep: square.side / Double(side))
    let scale = Square.Place(Double(source.width) / Double(bitmap.width), Double(source.height) / Double(bitmap.height))
    let unit: Double = 1 / Double(side)
    let step = SIMD2<Float>((square.place(x: unit, y: 0) - square.place(x: 0, y: 0)) * scale)
    let tensor = Tensor(height: side, width: side, channels: 3)
    let (width, height) = (source.width, source.height)
    source.pixels.withUnsafeBufferPointer { pixels in
      @inline(__always) func color(_ x: Int, _ y: Int) -> SIMD3<Float> {
        let pixel: UInt32 = x >= 0 && x < width && y >= 0 && y < height ? pixels[y &* width &+ x] : 0
        return SIMD3(Float(pixel & 255), Float(pixel >> 8 & 255), Float(pixel >> 16 & 255))
      }
      for row in 0..<side {
        // Places are counted from one pixel outside the picture, so that all that matter are positive.
        var place = SIMD2<Float>(square.place(x: unit / 2, y: (Double(row) + 0.5) * unit) * scale + 0.5)
        for column in 0..<side {
          var blend: SIMD3<Float> = .zero
          if place.x > 0, place.y > 0, place.x < Float(width + 1), place.y < Float(height + 1) {
            let (x, y) = (Int(place.x), Int(place.y))
            let (right, lower) = (place.x - Float(x), place.y - Float(y))
            let above: SIMD3<Float> = color(x &- 1, y &- 1) * (1 - right) + color(x, y &- 1) * right
            blend = above * (1 - lower) + (color(x &- 1, y) * (1 - right) + color(x, y) * right) * lower
          }
          let numbers: SIMD3<Float> = (blend - mean) * factor
          for channel in 0..<3 { tensor[row, column][channel] = numbers[channel] }
          place += step
        }
      }
    }
    return tensor
  }

  private func level(forStep step: Double) -> Bitmap {
    var index: Int = 0
    while step > 1.6 * Double(1 << index), min(levels[index].width, levels[index].height) >= 2 {
      if index + 1 == levels.count { levels.append(levels[index].resized(to: levels[index].size.scaled(by: 0.5))) }
      index += 1
    }
    return levels[index]
  }
}
