/// The SplitMix64 generator: the same seed gives the same numbers everywhere.
package struct SeededRandom: RandomNumberGenerator {
  private var state: UInt64

  package init(seed: Int) { state = UInt64(truncatingIfNeeded: seed) }

  package mutating func next() -> UInt64 {
    state &+= 0x9E37_79B9_7F4A_7C15
    var value: UInt64 = (state ^ state >> 30) &* 0xBF58_476D_1CE4_E5B9
    value = (value ^ value >> 27) &* 0x94D0_49BB_1331_11EB
    return value ^ value >> 31
  }

  package mutating func number(_ low: Float = 0, _ high: Float = 1) -> Float {
    low + (high - low) * Float(next() >> 40) / Float(1 << 24)
  }
}

/// A smooth curve between 0 and 1 that takes a new random height at each whole `x`.
func noise(_ x: Float, seed: Int) -> Float {
  func height(_ step: Int) -> Float {
    var random = SeededRandom(seed: seed &* 0x1_0001_0001 &+ step &* 7919)
    return random.number()
  }
  let whole: Float = x.rounded(.down)
  let part: Float = x - whole
  let left: Float = height(Int(whole))
  return left + (height(Int(whole) + 1) - left) * part * part * (3 - 2 * part)
}
