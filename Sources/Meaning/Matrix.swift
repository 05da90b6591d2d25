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
      let mean: Float = sum(ofRow: row) / Float(columns)
      for column in 0..<columns { to[column] = (from[column] - mean) * (from[column] - mean) }
      let factor: Float = 1 / (result.sum(ofRow: row) / Float(columns) + epsilon).squareRoot()
      for column in 0..<columns { to[column] = (from[column] - mean) * factor * scales[column] + shifts[column] }
    }
    return result
  }

  /// In eight lanes, since the compiler may not reorder floats itself.
  private func sum(ofRow row: Int) -> Float {
    var lanes = SIMD8<Float>.zero
    for eighth in 0..<columns / 8 {
      lanes += UnsafeRawPointer(self[row] + 8 &* eighth).loadUnaligned(as: SIMD8<Float>.self)
    }
    return (columns / 8 * 8..<columns).reduce(lanes.sum()) { $0 + self[row][$1] }
  }
}
