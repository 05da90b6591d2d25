import Metadata
import Photos
import Tables

extension FieldCell {
  /// A date that begins with its year. With the day or the month first, nothing tells which of them it is.
  var time: CaptureTime? {
    guard beginsLikeDate, number == .none else { return nil }
    let text: Bytes = foldedText
    // A clock of twelve hours would be misread, so only its day counts.
    return CaptureTime(
      text.last == UInt8(ascii: "m") ? String(trimmedText.prefix { $0 != " " }) : trimmedText, from: .name)
  }
}

extension CaptureTime {
  /// By the instants if both have a zone, and otherwise by the clocks.
  func verdict(_ comparison: Query.Comparison, _ other: CaptureTime) -> Verdict {
    guard precision == other.precision || !span.overlaps(other.span) else { return .leftOut }
    var (left, right) = (clock.seconds, other.clock.seconds)
    if let instant, let otherInstant = other.instant { (left, right) = (instant, otherInstant) }
    return Verdict(left == right ? comparison.holds(microseconds, other.microseconds) : comparison.holds(left, right))
  }
}
