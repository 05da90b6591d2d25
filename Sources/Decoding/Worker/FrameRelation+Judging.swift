import Photos
import Pixels

extension FrameRelation {
  /// Draws the conclusion from the measures. Hands shift a bracket by up to 0.12 of the frame, and focusing stretches a
  /// scene by up to 0.046.
  package init(_ change: FrameChange?) {
    guard let change else {
      self.init(.unknown)
      return
    }
    // A frame that is softer and nowhere sharper is a spoilt shot. A small change of light does not make it a bracket's.
    let isSpoilt: Bool =
      max(change.sharper, change.softer) > 0.2 && min(change.sharper, change.softer) < 0.02
      && abs(change.stops) < 2 * Self.leastBracketStep
    self.init(Self.view(after: change), stops: isSpoilt ? 0 : change.stops, shift: change.shift)
  }

  private static func view(after change: FrameChange) -> View {
    let isStillScene: Bool = change.agreement >= 0.8
    if change.shift >= 0.15 {
      if change.followsSubject { return .followed }
      guard isStillScene else { return .unknown }
      return change.shift <= 0.8 && change.distortion < 0.1 ? .shifted : .apart
    }
    guard change.agreement >= 0.5 else { return .unknown }
    // Another exposure clips other colours and hides other detail, so neither tells anything then.
    if abs(change.stops) >= leastBracketStep { return .same }
    if change.followsSubject && change.shift >= 0.04 { return .followed }
    // Only a change of focus makes some parts sharper as others blur. On a tripod, shake explains less of that.
    if min(change.sharper, change.softer) >= (change.shift < 0.012 ? 0.04 : 0.2) { return .refocused }
    return change.newColors > 0.6 || (isStillScene && change.distortion > 0.055) ? .apart : .same
  }
}
