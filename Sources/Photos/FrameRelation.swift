/// Why the frames of a stack belong together.
package enum SeriesKind: String, CaseIterable, Codable, Sendable {
  case burst, bracket, focus, sweep

  /// A burst is taken for its best frame. The others are taken to be combined.
  package var needsEveryFrame: Bool { self != .burst }
  package var noun: String { self == .focus ? "focus stack" : rawValue }
}

/// What the pixels say of two frames that were taken one after the other.
package struct FrameRelation: Equatable, Sendable {
  package enum View: Int, Sendable {
    /// They could not be laid over each other, which blur or darkness may explain.
    case unknown
    /// They show another subject, or were taken from another place.
    case apart
    case same
    /// The view is the same, and other parts of it are sharp.
    case refocused
    /// The camera turned to keep a subject in its place.
    case followed
    /// The camera turned, and the scene held still.
    case shifted
  }

  package let view: View
  /// By how many stops the second is brighter.
  package let stops: Double
  /// How far the view moved, as a share of the frame.
  package let shift: Double

  /// Exposures that differ by fewer stops may be a meter's unrest.
  package static let leastBracketStep: Double = 0.6

  package init(_ view: View, stops: Double = 0, shift: Double = 0) {
    self.view = view
    self.stops = stops
    self.shift = shift
  }

  /// The index stores answers as whole numbers, so these are rounded to tenths and hundredths.
  package var packed: Int {
    Int((max(-12, min(12, stops)) * 10).rounded()) << 16 | Int(min(1, shift) * 100) << 8 | view.rawValue
  }

  package init(packed: Int) {
    self.init(
      View(rawValue: packed & 255) ?? .apart, stops: Double(packed >> 16) / 10, shift: Double(packed >> 8 & 255) / 100)
  }
}
