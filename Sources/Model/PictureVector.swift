import Photos

/// What the model sees in a picture, at a byte for each number.
package struct PictureVector: Codable, Sendable {
  /// Signed, with the largest at 127.
  package let bytes: Bytes
  fileprivate let length: Float

  package init(bytes: Bytes) {
    self.bytes = bytes
    length = bytes.withUnsafeBytes { bytes in
      var sum: Int32 = 0
      for byte in bytes.assumingMemoryBound(to: Int8.self) { sum &+= Int32(byte) &* Int32(byte) }
      return max(1, Float(sum).squareRoot())
    }
  }

  package init(_ numbers: [Float]) {
    self.init(bytes: numbers.rounded(largest: 127).map { UInt8(truncatingIfNeeded: $0) })
  }

  /// Of length 1.
  package var numbers: [Float] { bytes.map { Float(Int8(bitPattern: $0)) / length } }
}

/// A search as the model understands it.
package final class SearchTarget: Equatable, Codable, Sendable {
  package let search: Search
  /// Set in a search for a person.
  private let signature: Bytes?
  /// Small enough that 4,096 products with bytes add up within 32 bits.
  private let numbers: [Int16]
  private let length: Float

  package init(_ search: Search, vector: [Float] = [], face: Face? = nil) {
    self.search = search
    signature = face?.signature
    numbers = vector.rounded(largest: 4095)
    length = max(1, numbers.reduce(0) { $0 + Float($1) * Float($1) }.squareRoot())
  }

  package var seeksPerson: Bool { signature != nil }

  /// How far the face is from the one that is sought, if the two can be compared.
  func distance(to face: Face) -> Double? { signature.flatMap(face.distance(toSignature:)) }

  package static func == (left: SearchTarget, right: SearchTarget) -> Bool { left === right }

  /// The cosine between the two.
  package func score(of picture: PictureVector) -> Float {
    let sum: Int32 = picture.bytes.withUnsafeBytes { bytes in
      numbers.withUnsafeBufferPointer { numbers in
        guard let left = bytes.assumingMemoryBound(to: Int8.self).baseAddress, let right = numbers.baseAddress
        else { return 0 }
        var sum: Int32 = 0
        for index in 0..<min(bytes.count, numbers.count) { sum &+= Int32(left[index]) &* Int32(right[index]) }
        return sum
      }
    }
    return max(-1, min(1, Float(sum) / (length * picture.length)))
  }
}

extension [Float] {
  fileprivate func rounded(largest limit: Double) -> [Int16] {
    let largest = Double(reduce(0) { Swift.max($0, abs($1)) })
    return map { Int16(exactly: (Double($0) / largest * limit).rounded()) ?? 0 }
  }
}
