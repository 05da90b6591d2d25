import Geometry
import Model
import Photos

/// A year, a month, a day or less, as it is typed.
package struct Period: Equatable, Codable, Sendable {
  /// A timestamp's digits divided by `unit`.
  let value: Int
  let unit: Int

  package static let examples: String = "2024, 2024-06 or 2024-06-01"

  /// `2024-06-01T10:00` or any start of that; or `June 2024` and `1 jun 2024`.
  package init?(_ text: String) {
    var parts: [String] = text.split(omittingEmptySubsequences: false) { "-/.:Tt ".contains($0) }.map(String.init)
    let words: [String] = text.split { " ,-".contains($0) }.map(String.init)
    if (2...3).contains(words.count), let index = words.firstIndex(where: { Self.month(named: $0) != nil }) {
      let numbers: [String] = words.enumerated().filter { $0.offset != index }.map(\.element)
      parts = numbers.sorted { $0.count > $1.count }
      parts.insert(String(Self.month(named: words[index]) ?? 0), at: 1)
    }
    guard parts.count <= 6, parts[0].count == 4, parts.dropFirst().allSatisfy({ (1...2).contains($0.count) }),
      parts.allSatisfy({ $0.utf8.allSatisfy(\.isDigit) })
    else { return nil }
    let numbers: [Int] = parts.compactMap { Int($0) }
    let earliest: [Int] = numbers + [0, 1, 1, 0, 0, 0].dropFirst(numbers.count)
    guard let start = Timestamp(digits: earliest.reduce(0) { $0 * 100 + $1 }), start.isOnCalendar else { return nil }
    unit = (numbers.count..<6).reduce(1) { total, _ in total * 100 }
    value = start.digits / unit
  }

  /// The digits of its first second and its last, or numbers just beyond them.
  var span: ClosedRange<Int> { value * unit...(value + 1) * unit - 1 }

  package var days: ClosedRange<CalendarDay> {
    CalendarDay(digits: Int32(span.lowerBound / 1_000_000))...CalendarDay(digits: Int32(span.upperBound / 1_000_000))
  }

  /// Nil unless it is a month or a day.
  var date: CaptureTime? {
    guard unit == 1_000_000 || unit == 100_000_000 else { return nil }
    let isDay: Bool = unit == 1_000_000
    return Timestamp(digits: span.lowerBound + (isDay ? 0 : 1_000_000)).map {
      CaptureTime($0, from: .name, precision: isDay ? .day : .month)
    }
  }

  /// Whether a photo may be of its year. Other numbers of four digits are more likely a frame's.
  package var isLikely: Bool { (1826...2100).contains(days.lowerBound.year) }

  /// A date that has no time of day says nothing of a term that has one, unless the whole day is on one side of it.
  func verdict(on time: CaptureTime, _ comparison: Query.Comparison) -> Verdict {
    let (first, last) = (time.span.lowerBound / unit, time.span.upperBound / unit)
    let holds: Bool = comparison.holds(first, value)
    let isCertain: Bool =
      holds == comparison.holds(last, value) && holds == comparison.holds(value.clamped(first, last), value)
    return isCertain ? Verdict(holds) : .leftOut
  }

  /// Returns the month's number, from 1, given at least three letters of its English name.
  package static func month(named text: String) -> Int? {
    guard text.count >= 3 else { return nil }
    return Timestamp.months.firstIndex { $0.lowercased().hasPrefix(text.lowercased()) }.map { $0 + 1 }
  }
}
