import Photos

/// What the user has said that a field holds.
package enum FieldType: String, CaseIterable, Codable, Sendable {
  case text, number
}

/// Finds whether a field has one number with more and with fewer zeros, as the labels `1.1` and `1.10` are.
/// No program writes numbers so, and then it is not known whether they are numbers.
struct TwinFinder {
  /// Each number's padding, by the hash of the rest of it. Nil once the search is over.
  private var paddings: [UInt64: Int]? = [:]
  private(set) var hasFound: Bool = false

  /// A field of more values than this is one of measurements.
  private static let mostValues: Int = 4096

  @inline(__always) mutating func note(_ number: NumberText) {
    guard paddings != nil, let (core, padding) = number.unpadded else { return }
    hasFound = paddings?.updateValue(padding, forKey: stableHash(core)) ?? padding != padding
    if hasFound || paddings?.count ?? 0 > Self.mostValues { paddings = nil }
  }
}
