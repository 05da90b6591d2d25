import Meaning

/// What passes between the layers of a network: a grid of places, each with a number for every channel.
package struct Tensor {
  package let height: Int
  package let width: Int
  /// It has a row for each place, and a column for each channel.
  package let places: Matrix

  /// Makes a tensor whose numbers are not set.
  package init(height: Int, width: Int, channels: Int) {
    self.height = height
    self.width = width
    places = Matrix(rows: height * width, columns: channels)
  }

  package var channels: Int { places.columns }
  package var count: Int { height * width * channels }
  package var numbers: UnsafeMutablePointer<Float> { places[0] }
  package var array: [Float] { Array(UnsafeBufferPointer(start: numbers, count: count)) }

  /// The channels of one place.
  subscript(y: Int, x: Int) -> UnsafeMutablePointer<Float> { numbers + (y &* width &+ x) &* channels }

  /// Returns a larger tensor that has this one at `top` and `left`, and zeros elsewhere.
  package func padded(top: Int = 0, left: Int = 0, height: Int, width: Int, channels: Int) -> Tensor {
    guard (height, width, channels) != (self.height, self.width, self.channels) else { return self }
    let result = Tensor(height: height, width: width, channels: channels)
    result.numbers.update(repeating: 0, count: result.count)
    // Where no channels are added, a whole row can be copied at once.
    let run: Int = channels == self.channels ? self.width : 1
    for y in 0..<self.height {
      for x in stride(from: 0, to: self.width, by: run) {
        result[top + y, left + x].update(from: self[y, x], count: run * self.channels)
      }
    }
    return result
  }

  /// Where the shapes differ, what one of the two lacks counts as zero.
  package func adding(_ other: Tensor, rectifies: Bool) -> Tensor {
    let sum = Tensor(
      height: max(height, other.height), width: max(width, other.width), channels: max(channels, other.channels))
    let terms: [Tensor] = [self, other].map { $0.padded(height: sum.height, width: sum.width, channels: sum.channels) }
    let least: Float = rectifies ? 0 : -.infinity
    withExtendedLifetime(terms) {
      let (first, second, to) = (terms[0].numbers, terms[1].numbers, sum.numbers)
      for index in 0..<sum.count { to[index] = atLeast(least, first[index] + second[index]) }
    }
    return sum
  }

  /// Multiplies each negative number by its channel's slope.
  package func leaking(slopes: [Float]) -> Tensor {
    let result = Tensor(height: height, width: width, channels: channels)
    slopes.withUnsafeBufferPointer { slopes in
      for place in 0..<places.rows {
        let (from, to) = (places[place], result.places[place])
        for channel in 0..<channels {
          let positive: Float = atLeast(0, from[channel])
          to[channel] = positive + (from[channel] - positive) * slopes[channel]
        }
      }
    }
    return result
  }

  /// Keeps the largest number, or the mean, of each square of places. The squares begin two places apart.
  package func pooled(side: Int, takesMean: Bool = false) -> Tensor {
    let result = Tensor(height: (height - side) / 2 + 1, width: (width - side) / 2 + 1, channels: channels)
    let share: Float = 1 / Float(side * side)
    for place in 0..<result.places.rows {
      let to: UnsafeMutablePointer<Float> = result.places[place]
      to.update(repeating: takesMean ? 0 : -.infinity, count: channels)
      for index in 0..<side * side {
        let from = self[2 * (place / result.width) + index / side, 2 * (place % result.width) + index % side]
        for channel in 0..<channels {
          to[channel] = takesMean ? to[channel] + share * from[channel] : atLeast(to[channel], from[channel])
        }
      }
    }
    return result
  }

  /// Blends the four nearest places, with each place standing for the middle of its cell.
  package func resized(height: Int, width: Int) -> Tensor {
    func sources(_ index: Int, of count: Int, among old: Int) -> [(index: Int, weight: Float)] {
      let position: Float = max(0, (Float(index) + 0.5) * Float(old) / Float(count) - 0.5)
      let rest: Float = position - position.rounded(.down)
      return [(Int(position), 1 - rest), (min(old - 1, Int(position) + 1), rest)]
    }
    let result = Tensor(height: height, width: width, channels: channels)
    result.numbers.update(repeating: 0, count: result.count)
    let columns: [[(index: Int, weight: Float)]] = (0..<width).map { sources($0, of: width, among: self.width) }
    for y in 0..<height {
      for row in sources(y, of: height, among: self.height) {
        for x in 0..<width {
          for column in columns[x] {
            let (from, to) = (self[row.index, column.index], result[y, x])
            for channel in 0..<channels { to[channel] += row.weight * column.weight * from[channel] }
          }
        }
      }
    }
    return result
  }

  /// Deals each place's channels out to a square of places.
  package func spread(side: Int) -> Tensor {
    let result = Tensor(height: height * side, width: width * side, channels: channels / (side * side))
    let run: Int = side * result.channels
    for y in 0..<result.height {
      for x in 0..<width { result[y, x * side].update(from: self[y / side, x] + y % side * run, count: run) }
    }
    return result
  }
}

/// Unlike `max`, this need not care for NaN, and so becomes one vector instruction.
@inline(__always) func atLeast(_ least: Float, _ number: Float) -> Float { number > least ? number : least }
