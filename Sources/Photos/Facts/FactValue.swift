import Geometry

/// What a column holds for a photo. The column's kind says what a number means.
package enum FactValue: Hashable, Sendable {
  /// The photo is known to have none.
  case absent
  case integer(Int)
  case real(Double)
  case text(String)
  case reals([Double])
  case texts([String])
  case time(CaptureTime)

  package init(_ number: Int?) { self = number.map(FactValue.integer) ?? .absent }
  package init(_ time: CaptureTime?) { self = time.map(FactValue.time) ?? .absent }
  package init(_ text: String?) { self = text.map(FactValue.text) ?? .absent }
  package init(_ number: Double?) { self = number.flatMap { $0.isFinite ? .real($0) : nil } ?? .absent }

  package init(place: SIMD2<Double>?) { self = place.map { .reals([$0.x, $0.y]) } ?? .absent }

  /// A measurement as it is shown, so that `aperture=1.8` finds a lens that records 1.78. Cameras write 0 for none.
  package init(measured number: Double?, places: Int) {
    let scale = (0..<places).reduce(1.0) { total, _ in total * 10 }
    self.init(number.flatMap { $0 > 0 ? ($0 * scale).rounded() / scale : nil })
  }

  package var isAbsent: Bool { if case .absent = self { true } else { false } }
  package var integer: Int? { if case .integer(let number) = self { number } else { nil } }
  package var text: String? { if case .text(let text) = self { text } else { nil } }
  package var texts: [String]? { if case .texts(let texts) = self { texts } else { text.map { [$0] } } }
  package var time: CaptureTime? { if case .time(let time) = self { time } else { nil } }

  package var number: Double? {
    switch self {
    case .integer(let number): Double(number)
    case .real(let number): number
    case .absent, .text, .texts, .reals, .time: nil
    }
  }

  /// Degrees north and east.
  package var position: SIMD2<Double>? {
    guard case .reals(let degrees) = self, degrees.count == 2 else { return nil }
    return SIMD2(degrees[0], degrees[1])
  }

  package var partOfSphere: Box? {
    guard case .reals(let sides) = self, sides.count == 4, sides.allSatisfy({ (0...1).contains($0) }),
      min(sides[2], sides[3]) >= 0.01
    else { return nil }
    return Box(x: sides[0], y: sides[1], width: sides[2], height: sides[3])
  }
}
