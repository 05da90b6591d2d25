/// How soon a job is wanted, most urgent first.
package enum Urgency: Int, CaseIterable, Comparable, Codable, Sendable {
  /// A key or a save is waiting for it.
  case immediate
  /// A bitmap on the screen.
  case visible
  /// What is written beside one.
  case caption
  /// A bitmap that may be on the screen next.
  case ahead
  case background

  package static func < (left: Urgency, right: Urgency) -> Bool { left.rawValue < right.rawValue }
}
