extension Array {
  /// Returns the elements in order, in arrays of at most `size`.
  package func batches(of size: Int) -> [[Element]] {
    stride(from: 0, to: count, by: size).map { Array(self[$0...].prefix(size)) }
  }
}
