extension Comparable {
  /// The nearest value from `lower` to `upper`. When they cross, `lower` wins.
  @inlinable package func clamped(_ lower: Self, _ upper: Self) -> Self { max(lower, min(upper, self)) }
}
