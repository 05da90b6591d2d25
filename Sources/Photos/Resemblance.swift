/// How far two pictures are from being one, as a whole number. 0 is no difference.
package enum Resemblance {
  /// The most that resizing and compressing explain.
  package static let farthestCopy: Int = 1000
  /// The value for two pictures that cannot be copies, or are too plain to tell.
  package static let unrelated: Int = 1_000_000
}
