/// A perceptual hash: pictures that look alike differ in few bits.
package struct Likeness: Hashable, Codable, Sendable {
  package var bits: UInt64
  /// The hashes of the picture as it is stored, and after each quarter turn. A copy that has lost its orientation, or
  /// whose pixels have been turned, looks like one of them.
  package var turned: SIMD4<UInt64>

  package init(bits: UInt64, turned: SIMD4<UInt64>? = nil) {
    self.bits = bits
    self.turned = turned ?? SIMD4(repeating: bits)
  }

  package func distance(to other: Likeness) -> Int { (bits ^ other.bits).nonzeroBitCount }
}
