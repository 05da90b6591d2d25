import Meaning

/// A layer that slides a square of weights over a tensor.
package final class Convolution {
  package enum Margin {
    case none
    /// Zeros are laid around the input, so that only the stride shrinks it. An odd one goes to the bottom and the right.
    case zeros
  }

  private let side: Int
  private let stride: Int
  private let margin: Margin
  private let biases: [Float]
  private let least: Float
  /// A row for each output channel, by rows, columns and channels of the square. If the layer keeps the channels apart,
  /// it has a row for each place in the square.
  private let weights: Matrix
  /// Nil if the layer keeps the channels apart, which takes no matrix product.
  private let engine: Engine?
  private var packed: UnsafeMutableRawPointer?

  /// So many places are multiplied at once, which keeps them in the processor's cache.
  private static let placesAtOnce: Int = 192

  package init(
    weights numbers: [Float], biases: [Float], side: Int, stride: Int, margin: Margin, rectifies: Bool,
    mixingOn engine: Engine?
  ) {
    self.side = side
    self.stride = stride
    self.margin = margin
    self.biases = biases
    self.engine = engine
    least = rectifies ? 0 : -.infinity
    let rows: Int = engine == nil ? side * side : biases.count
    weights = Matrix(rows: rows, columns: numbers.count / rows)
    weights[0].update(from: numbers, count: rows * weights.columns)
    guard engine != nil else { return }
    let room: UnsafeMutableRawPointer = .allocate(byteCount: Engine.packedSize(of: weights), alignment: 64)
    Engine.pack(weights, into: room)
    packed = room
  }

  deinit { packed?.deallocate() }

  package func apply(to unpadded: Tensor) -> Tensor {
    func extra(_ length: Int) -> Int { margin == .none ? 0 : max(0, (length - 1) / stride * stride + side - length) }
    let (down, across) = (extra(unpadded.height), extra(unpadded.width))
    let input: Tensor = unpadded.padded(
      top: down / 2, left: across / 2, height: unpadded.height + down, width: unpadded.width + across,
      channels: unpadded.channels)
    let output = Tensor(
      height: (input.height - side) / stride + 1, width: (input.width - side) / stride + 1, channels: biases.count)
    withExtendedLifetime(input) {
      if let engine { mix(input, into: output, on: engine) } else { filterEachChannel(of: input, into: output) }
    }
    return output
  }

  private func mix(_ input: Tensor, into output: Tensor, on engine: Engine) {
    let squares = Matrix(rows: Self.placesAtOnce, columns: weights.columns)
    let run: Int = side * input.channels
    for first in Swift.stride(from: 0, to: output.places.rows, by: Self.placesAtOnce) {
      let places: Range<Int> = first..<min(output.places.rows, first + Self.placesAtOnce)
      let isPointwise: Bool = side == 1 && stride == 1
      for place in isPointwise ? 0..<0 : places {
        let (y, x) = place.quotientAndRemainder(dividingBy: output.width)
        for row in 0..<side {
          (squares[place - first] + row * run).update(from: input[y * stride + row, x * stride], count: run)
        }
      }
      let inputs: Matrix = isPointwise ? input.places.part(rows: places) : squares.part(rows: 0..<places.count)
      engine.multiply(inputs, by: weights, packed: packed, into: output.places.part(rows: places))
      biases.withUnsafeBufferPointer { [least] biases in
        for place in places {
          let sums: UnsafeMutablePointer<Float> = output.places[place]
          for channel in 0..<biases.count { sums[channel] = atLeast(least, sums[channel] + biases[channel]) }
        }
      }
    }
  }

  /// The networks' layers of this kind all have squares of three, and channels in fours.
  private func filterEachChannel(of input: Tensor, into output: Tensor) {
    precondition(side == 3 && input.channels % 4 == 0)
    let channels: Int = input.channels
    let rowLength: Int = input.width * channels
    let step: Int = stride * channels
    let floor = SIMD4<Float>(repeating: least)
    @inline(__always) func four(_ start: UnsafePointer<Float>) -> SIMD4<Float> {
      UnsafeRawPointer(start).loadUnaligned(as: SIMD4<Float>.self)
    }
    for y in 0..<output.height {
      for channel in Swift.stride(from: 0, to: channels, by: 4) {
        // The nine weights stay in registers along a whole row.
        @inline(__always) func taps(_ row: Int) -> (SIMD4<Float>, SIMD4<Float>, SIMD4<Float>) {
          (four(weights[3 * row] + channel), four(weights[3 * row + 1] + channel), four(weights[3 * row + 2] + channel))
        }
        @inline(__always) func sum(_ taps: (SIMD4<Float>, SIMD4<Float>, SIMD4<Float>), _ start: UnsafePointer<Float>)
          -> SIMD4<Float>
        {
          taps.0 * four(start) + taps.1 * four(start + channels) + taps.2 * four(start + 2 &* channels)
        }
        let (top, middle, bottom) = (taps(0), taps(1), taps(2))
        let bias = SIMD4<Float>(biases[channel..<channel + 4])
        var from: UnsafeMutablePointer<Float> = input[y * stride, 0] + channel
        var to: UnsafeMutablePointer<Float> = output[y, 0] + channel
        for _ in 0..<output.width {
          let total = bias + sum(top, from) + (sum(middle, from + rowLength) + sum(bottom, from + 2 &* rowLength))
          UnsafeMutableRawPointer(to).storeBytes(
            of: total.replacing(with: floor, where: total .< floor), as: SIMD4<Float>.self)
          from += step
          to += channels
        }
      }
    }
  }
}
