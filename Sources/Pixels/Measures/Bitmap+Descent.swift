import Geometry

/// What a picture has that a smaller or equal one does not explain. Both figures are in levels of brightness.
package struct Surplus {
  /// How far the picture is from an enlargement of the other.
  package let unexplained: Float
  /// The finest detail of the other, which gives the scale.
  package let detail: Float
}

extension Bitmap {
  private static let surplusSide: Int = 768

  /// Compares the middles of two whole pictures. This one must be the larger, or of the same size.
  package func surplus(over smaller: Bitmap) -> Surplus {
    var best: Surplus = surplus(over: smaller, shift: 0)
    // Some programs enlarge with an offset of up to half a pixel.
    for direction in size == smaller.size ? [] : [-0.125, 0.125] {
      for step in 1...4 {
        let shifted: Surplus = surplus(over: smaller, shift: direction * Double(step))
        guard shifted.unexplained < best.unexplained else { break }
        best = shifted
      }
    }
    return best
  }

  private func surplus(over smaller: Bitmap, shift: Double) -> Surplus {
    let side = Size(width: min(width, Self.surplusSide), height: min(height, Self.surplusSide))
    let part = Rect(x: (width - side.width) / 2, y: (height - side.height) / 2, width: side.width, height: side.height)
    let columns = Enlargement(part.x..<part.maxX, of: width, from: smaller.width, shift: shift)
    let rows = Enlargement(part.y..<part.maxY, of: height, from: smaller.height, shift: shift)
    let source = Luma(
      smaller.cropped(
        to: Rect(
          x: columns.span.lowerBound, y: rows.span.lowerBound, width: columns.span.count, height: rows.span.count)))
    let widened: [Float] = (0..<source.size.height).flatMap { row in
      (0..<part.width).map { columns.value(at: $0, in: source.values, start: row * source.size.width, step: 1) }
    }
    let enlarged: [Float] = (0..<part.height).flatMap { row in
      (0..<part.width).map { rows.value(at: row, in: widened, start: $0, step: part.width) }
    }
    return Surplus(
      unexplained: Self.distance(Luma(cropped(to: part)).values, enlarged),
      detail: Self.distance(source.values, source.blurred(step: 1).values))
  }

  private static func distance(_ one: [Float], _ two: [Float]) -> Float {
    Float(
      (zip(one, two).reduce(0.0) { $0 + Double(($1.0 - $1.1) * ($1.0 - $1.1)) } / Double(max(1, one.count)))
        .squareRoot())
  }
}

/// Bicubic enlargement along one axis, which is close to what editors do. `resized` is too soft for this.
private struct Enlargement {
  /// The source's pixels that are needed.
  let span: Range<Int>
  private let taps: [(first: Int, weights: SIMD4<Float>)]

  init(_ wanted: Range<Int>, of length: Int, from sourceLength: Int, shift: Double) {
    let places: [Double] = wanted.map { (Double($0) + 0.5) * Double(sourceLength) / Double(length) - 0.5 + shift }
    let start: Int = (Int((places.first ?? 0).rounded(.down)) - 1).clamped(0, sourceLength - 1)
    span = start..<min(sourceLength, max(start, Int(places.last ?? 0)) + 3)
    taps = places.map { place in
      let past = Float(place - place.rounded(.down))
      let cubic: SIMD4<Float> = SIMD4(-0.5, 1.5, -1.5, 0.5) * past + SIMD4(1, -2.5, 2, -0.5)
      let weights: SIMD4<Float> = (cubic * past + SIMD4(-0.5, 0, 0.5, 0)) * past + SIMD4(0, 1, 0, 0)
      return (Int(place.rounded(.down)) - 1 - start, weights)
    }
  }

  func value(at index: Int, in values: [Float], start: Int, step: Int) -> Float {
    let (first, weights) = taps[index]
    var sum: Float = 0
    for tap in 0..<4 {
      let place: Int = (first + tap).clamped(0, span.count - 1)
      sum += weights[tap] * values[start + step * place]
    }
    return sum
  }
}
