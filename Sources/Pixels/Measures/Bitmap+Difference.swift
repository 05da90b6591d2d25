import Geometry

// Whether two bitmaps are one picture. Each figure is 1 at the most that resizing and compression explain.
extension Bitmap {
  /// The longer side at which pictures of any size are compared. Twice as much should be decoded.
  package static let comparedSide: Int = 384

  /// Nil if they are too plain or too small to tell.
  package func difference(from other: Bitmap) -> Double? {
    let smaller: Size = size.area < other.size.area ? size : other.size
    let common: Size = smaller.scaled(
      by: min(0.5, Double(Self.comparedSide) / Double(max(smaller.width, smaller.height))))
    guard min(common.width, common.height) >= 16 else { return nil }
    let (one, two) = (resized(to: common), other.resized(to: common))
    let windows: [Window] = Window.all(Luma(one).blurred(step: 1), Luma(two).blurred(step: 1))
    guard windows.count(where: { $0.detail > Tuning.plain }) >= max(3, windows.count / 100) else { return nil }
    // A moved subject shows in one window, and a moved camera a little in all.
    let local: Float = windows.map { $0.noise / (Tuning.localFloor + Tuning.localShare * $0.detail) }.max() ?? 0
    let overall: Float = windows.mean(\.noise) / (Tuning.overallFloor + Tuning.overallShare * windows.mean(\.detail))
    let light: Float = max(
      windows.mean { abs($0.offset) } / Tuning.light, (windows.map { abs($0.offset) }.max() ?? 0) / Tuning.localLight)
    return Double(max(local, overall, light, one.colorDifference(from: two) / Tuning.color))
  }

  /// Compares two pictures that are alike at about the size of the smaller, where a changed figure in a document still
  /// shows.
  package func detailDifference(from other: Bitmap) -> Double {
    guard min(width, height) >= 16 else { return .infinity }
    let same: Bitmap = other.size == size ? other : other.resized(to: size)
    let windows: [Window] = Window.all(Luma(self).blurred(step: 1), Luma(same).blurred(step: 1))
    return Double(windows.map { $0.noise / (Tuning.detailFloor + Tuning.detailShare * $0.detail) }.max() ?? 0)
  }

  /// Compares two pictures that are alike at one full size. Frames of a still scene differ in their grain, which a copy
  /// shares unless it was compressed much harder, and screenshots may differ in one letter.
  package func fineDifference(from other: Bitmap, sharesGrain: Bool) -> Double {
    guard size == other.size, min(width, height) >= 16 else { return .infinity }
    let windows: [Window] = Window.all(Luma(self), Luma(other))
    let local: Float = windows.map { $0.noise / (Tuning.fineFloor + Tuning.fineShare * $0.detail) }.max() ?? 0
    let grain: Float = windows.mean(\.noise) / (Tuning.grainFloor + Tuning.grainShare * windows.mean(\.detail))
    return Double(sharesGrain ? max(local, grain) : local)
  }

  /// In levels, leaving out fine detail, which compression keeps little of in colour.
  private func colorDifference(from other: Bitmap) -> Float {
    let small: Size = size.scaled(by: 0.125)
    let differences: [Int] = zip(resized(to: small).pixels, other.resized(to: small).pixels).map { one, two in
      func step(_ shift: Pixel) -> Int { Int(one >> shift & 255) - Int(two >> shift & 255) }
      return max(abs(step(0) - step(8)), abs(step(16) - step(8)))
    }
    return max(Float(differences.reduce(0, +)) / Float(small.area), Float(differences.max() ?? 0) / 5)
  }
}

/// In levels of 255. docs/performance.md says how they were chosen.
private enum Tuning {
  static let plain: Float = 1.5
  static let localFloor: Float = 2.2
  static let localShare: Float = 0.26
  static let overallFloor: Float = 0.53
  static let overallShare: Float = 0.13
  static let light: Float = 3
  static let localLight: Float = 12
  static let color: Float = 6
  static let detailFloor: Float = 6.8
  static let detailShare: Float = 0.43
  static let fineFloor: Float = 8
  static let fineShare: Float = 0.6
  static let grainFloor: Float = 0.8
  static let grainShare: Float = 0.07
}

/// Eight pixels square of two pictures.
private struct Window {
  /// The mean of their difference, and its deviation from that.
  let offset: Float
  let noise: Float
  /// The typical step from one pixel to the next, in the busier of the two.
  let detail: Float

  static func all(_ one: Luma, _ two: Luma) -> [Window] {
    let width: Int = one.size.width
    func starts(_ length: Int) -> [Int] { Array(stride(from: 1, to: length - 10, by: 8)) + [length - 10] }
    let columns: [Int] = starts(width)
    return one.values.withUnsafeBufferPointer { first in
      two.values.withUnsafeBufferPointer { second in
        starts(one.size.height).flatMap { top in
          columns.map { Window(at: top * width + $0, width: width, first, second) }
        }
      }
    }
  }

  private init(at corner: Int, width: Int, _ first: UnsafeBufferPointer<Float>, _ second: UnsafeBufferPointer<Float>) {
    func row(_ values: UnsafeBufferPointer<Float>, _ start: Int) -> SIMD8<Float> {
      UnsafeRawBufferPointer(values).loadUnaligned(fromByteOffset: 4 * start, as: SIMD8<Float>.self)
    }
    func steps(_ values: UnsafeBufferPointer<Float>, _ start: Int) -> SIMD8<Float> {
      let (across, down) = (
        row(values, start + 1) - row(values, start), row(values, start + width) - row(values, start)
      )
      return across * across + down * down
    }
    var (sum, squares, busyFirst, busySecond) = (SIMD8<Float>(), SIMD8<Float>(), SIMD8<Float>(), SIMD8<Float>())
    for start in stride(from: corner, to: corner + 8 * width, by: width) {
      let difference: SIMD8<Float> = row(first, start) - row(second, start)
      sum += difference
      squares += difference * difference
      busyFirst += steps(first, start)
      busySecond += steps(second, start)
    }
    offset = sum.sum() / 64
    noise = max(0, squares.sum() / 64 - offset * offset).squareRoot()
    detail = (max(busyFirst.sum(), busySecond.sum()) / 128).squareRoot()
  }
}

extension [Window] {
  fileprivate func mean(_ value: (Window) -> Float) -> Float { reduce(0) { $0 + value($1) } / Float(count) }
}
