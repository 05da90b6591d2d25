import CProducts

/// Rows of numbers. A part of one shares its memory, and so do copies.
package struct Matrix {
  private final class Storage {
    let numbers: UnsafeMutablePointer<Float>

    init(count: Int) { numbers = .allocate(capacity: count) }
    deinit { numbers.deallocate() }
  }

  package let rows: Int
  package let columns: Int
  /// How many numbers apart the rows begin.
  private let stride: Int
  private let start: UnsafeMutablePointer<Float>
  private let owner: AnyObject?

  /// Makes a matrix whose numbers are not set.
  package init(rows: Int, columns: Int) {
    let storage = Storage(count: rows * columns)
    self.init(at: storage.numbers, rows: rows, columns: columns, stride: columns, owner: storage)
  }

  init(at start: UnsafeMutablePointer<Float>, rows: Int, columns: Int, stride: Int, owner: AnyObject?) {
    self.start = start
    self.rows = rows
    self.columns = columns
    self.stride = stride
    self.owner = owner
  }

  package subscript(row: Int) -> UnsafeMutablePointer<Float> { start + row * stride }

  package func numbers(inRow row: Int) -> [Float] { Array(UnsafeBufferPointer(start: self[row], count: columns)) }

  package func part(rows: Range<Int>? = nil, columns: Range<Int>? = nil) -> Matrix {
    Matrix(
      at: self[rows?.lowerBound ?? 0] + (columns?.lowerBound ?? 0), rows: rows?.count ?? self.rows,
      columns: columns?.count ?? self.columns, stride: stride, owner: owner)
  }

  var transposed: Matrix {
    let result = Matrix(rows: columns, columns: rows)
    for column in 0..<columns {
      let (from, to) = (start + column, result[column])
      for row in 0..<rows { to[row] = from[row &* stride] }
    }
    return result
  }

  /// The matrix as the C functions take it. It must outlive the call.
  var forC: picksel_matrix { picksel_matrix(numbers: start, rows: rows, columns: columns, stride: stride) }
}

// The steps between products. Each loop is plain enough for the compiler to vectorize.
extension Matrix {
  /// Another of one row is added to every row.
  func add(_ other: Matrix) {
    for row in 0..<rows {
      let (to, from) = (self[row], other[other.rows == 1 ? 0 : row])
      for column in 0..<columns { to[column] += from[column] }
    }
  }

  /// Each row with a mean of 0 and a variance of 1, then scaled and shifted.
  func normalized(scale: Matrix, shift: Matrix, epsilon: Float) -> Matrix {
    let result = Matrix(rows: rows, columns: columns)
    let (scales, shifts) = (scale[0], shift[0])
    for row in 0..<rows {
      let (from, to) = (self[row], result[row])
      let mean: Float = fold(row, from: 0, +) / Float(columns)
      for column in 0..<columns { to[column] = (from[column] - mean) * (from[column] - mean) }
      let factor: Float = 1 / (result.fold(row, from: 0, +) / Float(columns) + epsilon).squareRoot()
      for column in 0..<columns { to[column] = (from[column] - mean) * factor * scales[column] + shifts[column] }
    }
    return result
  }

  /// GELU, in the form with tanh.
  func activate() {
    for row in 0..<rows {
      let numbers: UnsafeMutablePointer<Float> = self[row]
      for column in 0..<columns {
        let x: Float = numbers[column]
        numbers[column] = x / (1 + exponential(-1.595_769_1 * x * (1 + 0.044715 * x * x)))
      }
    }
  }

  /// Turns each row, times `factor`, into shares that add up to 1.
  func softmax(times factor: Float) {
    for row in 0..<rows {
      let numbers: UnsafeMutablePointer<Float> = self[row]
      let largest: Float = fold(row, from: -.infinity) { $0 > $1 ? $0 : $1 }
      for column in 0..<columns { numbers[column] = exponential((numbers[column] - largest) * factor) }
      let share: Float = 1 / fold(row, from: 0, +)
      for column in 0..<columns { numbers[column] *= share }
    }
  }

  /// In eight lanes, since the compiler may not reorder floats itself.
  @inline(__always) private func fold(_ row: Int, from initial: Float, _ join: (Float, Float) -> Float) -> Float {
    let numbers: UnsafeMutablePointer<Float> = self[row]
    var lanes = SIMD8<Float>(repeating: initial)
    for eighth in 0..<columns / 8 {
      for lane in 0..<8 { lanes[lane] = join(lanes[lane], numbers[8 &* eighth &+ lane]) }
    }
    var result: Float = initial
    for lane in 0..<8 { result = join(result, lanes[lane]) }
    for column in columns / 8 * 8..<columns { result = join(result, numbers[column]) }
    return result
  }
}

/// To a few parts in a million. The C library's takes one number at a time.
@inline(__always) private func exponential(_ x: Float) -> Float {
  // The limits keep later products clear of denormal numbers, which are slow.
  let low: Float = x < -50 ? -50 : x
  let power: Float = (low > 50 ? 50 : low) * 1.442_695
  // Adding 1.5 times 2^23 leaves the nearest whole number in the lowest bits.
  let shifted: Float = power + 12_582_912
  let rest: Float = power - (shifted - 12_582_912)
  let series: Float =
    1 + rest * (0.693_147_2 + rest * (0.240_226_5 + rest * (0.055_504_1 + rest * (0.009_618_1 + rest * 0.001_333_4))))
  return series * Float(bitPattern: (shifted.bitPattern &+ 127) &<< 23)
}
