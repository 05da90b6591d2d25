import Geometry

/// A face in a photo.
package struct Face: Equatable, Sendable {
  package enum Eyes: String, CaseIterable, Sendable {
    case open, closed
    /// The face is too small, or is turned away.
    case unclear
  }

  /// As fractions of the upright photo.
  package let box: Box
  /// False for a passer-by.
  package var isMain: Bool = true
  package var eyes: Eyes = .unclear
  /// It compares one face from frame to frame, and means little between faces.
  package var sharpness: Double = 0
  /// The numbers by which its person is known, in signed 256ths. It is empty unless people were asked for.
  package var signature: Bytes = []

  /// A stored face begins with eight numbers of two bytes each, and its signature follows.
  private static let headLength: Int = 16

  package init(box: Box) { self.box = box }

  package var centre: SIMD2<Double> { SIMD2(box.midX, box.midY) }

  package mutating func setSignature(_ numbers: [Float]) {
    signature = numbers.map { UInt8(bitPattern: Int8(exactly: ($0 * 256).rounded()) ?? ($0 < 0 ? -127 : 127)) }
  }

  /// Two faces of one person are mostly nearer than 0.55. Returns nil if either has no signature.
  package func distance(toSignature other: Bytes) -> Double? {
    guard !signature.isEmpty, signature.count == other.count else { return nil }
    var sum: Int = 0
    for (own, theirs) in zip(signature, other) {
      let gap: Int = Int(Int8(bitPattern: own)) &- Int(Int8(bitPattern: theirs))
      sum &+= gap &* gap
    }
    return Double(sum).squareRoot() / 256
  }

  package static func encode(_ faces: [Face]) -> Bytes {
    faces.flatMap { face in
      let place: [Double] = [face.box.x, face.box.y, face.box.width, face.box.height].map { $0 * 65_535 }
      let rest: [Int] = [face.isMain ? 1 : 0, Eyes.allCases.firstIndex(of: face.eyes) ?? 0, face.signature.count]
      let head: [UInt16] = (place + [face.sharpness * 100] + rest.map(Double.init)).map {
        UInt16(exactly: $0.rounded()) ?? 0
      }
      return head.withUnsafeBytes { Bytes($0) } + face.signature
    }
  }

  /// Any bytes give some list of faces.
  package static func decode(_ stored: ArraySlice<UInt8>) -> [Face] {
    var faces: [Face] = []
    var rest: ArraySlice<UInt8> = stored
    while rest.count >= headLength {
      let head: SIMD8<UInt16> = rest.withUnsafeBytes { $0.loadUnaligned(as: SIMD8<UInt16>.self) }
      let place: SIMD4<Double> = SIMD4(head.lowHalf) / 65_535
      var face = Face(box: Box(x: place.x, y: place.y, width: place.z, height: place.w))
      face.sharpness = Double(head[4]) / 100
      face.isMain = head[5] == 1
      face.eyes = head[6] == 0 ? .open : head[6] == 1 ? .closed : .unclear
      if head[7] > 0 { face.signature = Bytes(rest.dropFirst(headLength).prefix(Int(head[7]))) }
      faces.append(face)
      rest = rest.dropFirst(headLength + Int(head[7]))
    }
    return faces
  }
}

extension [Face] {
  /// What the main faces' eyes come to, or nil if there is no main face.
  package var eyes: Face.Eyes? {
    if contains(where: { $0.isMain && $0.eyes == .closed }) { return .closed }
    if contains(where: { $0.isMain && $0.eyes == .unclear }) { return .unclear }
    return contains(where: \.isMain) ? .open : nil
  }

  /// The faces' indices, in the order in which they stand in the photo.
  package var fromLeftToRight: [Int] { indices.sorted { self[$0].box.midX < self[$1].box.midX } }

  /// Between the frames of a burst, a face is known by its place.
  package func nearest(to place: SIMD2<Double>) -> (index: Int, face: Face)? {
    func distance(_ index: Int) -> Double { ((self[index].centre - place) * (self[index].centre - place)).sum() }
    return indices.min { distance($0) < distance($1) }.map { ($0, self[$0]) }
  }
}
