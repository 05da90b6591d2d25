/// A perceptual hash: pictures that look alike differ in few bits.
package struct Likeness: Hashable, Codable, Sendable {
  package var bits: UInt64
  /// The hash of the picture as it is stored, which is how a copy looks that has lost its orientation.
  package var unturned: UInt64

  package init(bits: UInt64, unturned: UInt64? = nil) {
    self.bits = bits
    self.unturned = unturned ?? bits
  }

  package func distance(to other: Likeness) -> Int { (bits ^ other.bits).nonzeroBitCount }
}
