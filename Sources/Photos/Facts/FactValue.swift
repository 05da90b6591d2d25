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

  package init(_ sphere: Sphere) {
    let part: Box = sphere.coverage
    self = .reals([
      part.x, part.y, part.width, part.height, sphere.firstAim.x, sphere.firstAim.y, sphere.pitch, sphere.roll,
      sphere.firstFieldOfView,
    ])
  }

  package var sphere: Sphere? {
    guard case .reals(let numbers) = self, numbers.count == 9, numbers.prefix(6).allSatisfy({ (0...1).contains($0) }),
      numbers.allSatisfy({ abs($0) < 7 }), min(numbers[2], numbers[3]) >= 0.01
    else { return nil }
    var sphere = Sphere(coverage: Box(x: numbers[0], y: numbers[1], width: numbers[2], height: numbers[3]))
    sphere.firstAim = SIMD2(numbers[4], numbers[5])
    sphere.pitch = numbers[6]
    sphere.roll = numbers[7]
    sphere.firstFieldOfView = numbers[8].clamped(Sphere.fieldsOfView.lowerBound, Sphere.fieldsOfView.upperBound)
    return sphere
  }
}
