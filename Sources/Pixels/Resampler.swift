import CSystem
import Geometry

/// Scales a picture that arrives a row at a time, so that a huge one is never held whole.
///
/// The filter is a tent as wide as two output pixels, which keeps fine patterns from aliasing.
package struct Resampler {
  private let across: FilterTaps
  private let down: FilterTaps
  /// The source columns that any output pixel reads.
  private let columns: Range<Int>
  /// Running sums of the output rows under way, channel by channel, used as a ring.
  private var sums: [UInt32]
  private let ringSize: Int
  private var nextRow: Int = 0
  package private(set) var output: Bitmap

  /// `part` is in source pixels.
  package init(source: Size, part: Box, to size: Size) {
    across = FilterTaps(from: part.x, length: part.width, within: source.width, count: size.width)
    down = FilterTaps(from: part.y, length: part.height, within: source.height, count: size.height)
    columns = across.span
    ringSize = down.mostOverlapping
    sums = [UInt32](repeating: 0, count: ringSize * columns.count * 4)
    output = Bitmap(size: size)
  }

  /// The source rows to pass to `add`, in order.
  package var neededRows: Range<Int> { down.span }

  package mutating func add(row: UnsafePointer<Pixel>, at y: Int) {
    let length: Int = columns.count * 4
    let bytes: UnsafePointer<UInt8> = UnsafeRawPointer(row + columns.lowerBound).assumingMemoryBound(to: UInt8.self)
    var target: Int = nextRow
    while target < output.height, down.windows[target].lowerBound <= y {
      let window: Range<Int> = down.windows[target]
      let slot: Int = target % ringSize * length
      if window.contains(y) {
        let weight: UInt16 = down.weights[down.firstWeight[target] + y - window.lowerBound]
        sums.withUnsafeMutableBufferPointer { sums in
          if let base = sums.baseAddress { picksel_add_weighted(base + slot, bytes, length, weight) }
        }
      }
      if target == nextRow, y >= window.upperBound - 1 { finishRow(from: slot..<slot + length) }
      target += 1
    }
  }

  private mutating func finishRow(from slot: Range<Int>) {
    let first: Int = nextRow * output.width
    let taps: FilterTaps = across
    let origin: Int = columns.lowerBound
    sums.withUnsafeMutableBufferPointer { sums in
      guard let row = sums.baseAddress?.advanced(by: slot.lowerBound) else { return }
      output.pixels.withUnsafeMutableBufferPointer { pixels in
        taps.weights.withUnsafeBufferPointer { weights in
          var tap: Int = 0
          for (x, window) in taps.windows.enumerated() {
            var total: SIMD4<UInt32> = SIMD4(repeating: 1 << 22)
            for column in window {
              let sum: SIMD4<UInt32> = UnsafeRawPointer(row + (column &- origin) &* 4).loadUnaligned(as: SIMD4.self)
              total &+= (sum &>> 7) &* UInt32(weights[tap])
              tap &+= 1
            }
            total &>>= 23
            pixels[first + x] = total.x | total.y << 8 | total.z << 16 | total.w << 24
          }
        }
      }
      row.update(repeating: 0, count: slot.count)
    }
    nextRow += 1
  }
}

/// For each output pixel along one axis, the source pixels that it reads and their weights, which add up to 2^15.
private struct FilterTaps {
  var windows: [Range<Int>] = []
  var firstWeight: [Int] = []
  var weights: [UInt16] = []

  init(from start: Double, length: Double, within limit: Int, count: Int) {
    let step: Double = length / Double(count)
    let radius: Double = max(1, step)
    for index in 0..<count {
      let centre: Double = start + (Double(index) + 0.5) * step - 0.5
      let first: Int = (Int((centre - radius).rounded(.down)) + 1).clamped(0, limit - 1)
      let window: Range<Int> = first..<Int((centre + radius).rounded(.up)).clamped(first + 1, limit)
      func height(_ source: Int) -> Double { max(1e-6, 1 - abs(Double(source) - centre) / radius) }
      let total: Double = window.reduce(0) { $0 + height($1) }
      windows.append(window)
      firstWeight.append(weights.count)
      // Rounding the running total keeps the sum exact, however many taps there are.
      var running: Double = 0
      var given: Int = 0
      for source in window {
        running += height(source)
        let due = Int(running / total * 32768 + 0.5)
        weights.append(UInt16(due - given))
        given = due
      }
    }
  }

  var span: Range<Int> { (windows.first?.lowerBound ?? 0)..<(windows.last?.upperBound ?? 0) }

  var mostOverlapping: Int {
    var oldest: Int = 0
    var most: Int = 1
    for (index, window) in windows.enumerated() {
      while windows[oldest].upperBound <= window.lowerBound { oldest += 1 }
      most = max(most, index - oldest + 1)
    }
    return most
  }
}

extension Bitmap {
  /// `part` is in fractions of this bitmap.
  package func resized(to target: Size, part: Box = .unit) -> Bitmap {
    if target == size && part == .unit { return self }
    if target.isEmpty || size.isEmpty { return Bitmap(size: target) }
    var resampler = Resampler(source: size, part: part.scaled(by: Extent(size)), to: target)
    pixels.withUnsafeBufferPointer { pixels in
      guard let base = pixels.baseAddress else { return }
      for y in resampler.neededRows { resampler.add(row: base + y * width, at: y) }
    }
    return resampler.output
  }
}
