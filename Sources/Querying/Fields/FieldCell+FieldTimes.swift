import Model
import Photos
import Tables

extension FieldCell {
  /// A date that begins with its year and has at most a time after it, or one that names its month.
  package var time: CaptureTime? {
    guard mayBeDate, number == .none, case let text = trimmedText else { return nil }
    guard let time = CaptureTime(text, from: .name) else { return text.utf8.count <= 20 ? Period(text)?.date : nil }
    guard time.clock.isOnCalendar, time.precision == .second || text.utf8.count <= 10 else { return nil }
    guard text.utf8.last?.lowercased == UInt8(ascii: "m") else { return time }
    let hour: Int = time.clock.digits / 10_000 % 100
    return time.shifted(by: 3600 * (hour % 12 + (text.lowercased().hasSuffix("pm") ? 12 : 0) - hour))
  }

  /// Such as `6/1/2024`, where nothing tells the day from the month.
  var isUnclearDate: Bool {
    guard mayBeDate else { return false }
    let parts: [ArraySlice<UInt8>] = foldedText.prefix { $0 != 0x20 }.split { "-/.".utf8.contains($0) }
    return parts.count == 3 && parts[0].count <= 2 && [2, 4].contains(parts[2].count) && parts[2].allSatisfy(\.isDigit)
  }
}

extension CaptureTime {
  /// Seconds since 1970, by UTC if its zone is on record and otherwise by its clock.
  package var sortingNumber: Double {
    Double((instant ?? clock.seconds) - 719_468 * 86_400) + Double(microseconds) / 1e6
  }

  /// Compares the instants if both times have a zone, and otherwise the clocks.
  func verdict(_ comparison: Query.Comparison, _ other: CaptureTime) -> Verdict {
    guard precision == other.precision || !span.overlaps(other.span) else { return .leftOut }
    var (left, right) = (clock.seconds, other.clock.seconds)
    if let instant, let otherInstant = other.instant {
      left = instant
      right = otherInstant
    }
    return Verdict(left == right ? comparison.holds(microseconds, other.microseconds) : comparison.holds(left, right))
  }
}

extension PhotoTable {
  /// Nil unless the cell is a date.
  package func time(inField name: String, of photo: PhotoID) -> CaptureTime? {
    withCell(name, of: photo) { $0.time } ?? nil
  }
}
