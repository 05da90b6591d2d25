/// How alike two files must be to count as copies.
package enum CopyKind: String, CaseIterable, Codable, Sendable {
  /// Copies with the same picture data.
  case exact
  /// Exact copies, and the same picture resized or compressed again.
  case similar
}
