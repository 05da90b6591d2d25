/// A date as the digits of one number, such as 20190603. A month or a day that is not on record is 00.
package struct CalendarDay: Hashable, Comparable, Sendable {
  package let digits: Int32

  /// The day of a photo that has no date.
  package static var undated: CalendarDay { CalendarDay(digits: 0) }

  package init(digits: Int32) { self.digits = digits }

  package init(_ time: CaptureTime?) {
    let unit: Int = time?.precision == .year ? 10_000 : time?.precision == .month ? 100 : 1
    digits = Int32((time?.clock.day ?? 0) / unit * unit)
  }

  package var year: Int { Int(digits) / 10_000 }
  package var month: Int { Int(digits) / 100 % 100 }
  package var wholeMonth: CalendarDay { CalendarDay(digits: digits / 100 * 100) }
  package var wholeYear: CalendarDay { CalendarDay(digits: digits / 10_000 * 10_000) }

  /// The day as a capture time with no time of day.
  package var time: CaptureTime? {
    let first: Int = (year * 100 + max(1, month)) * 100 + max(1, day)
    return Timestamp(digits: first * 1_000_000).map {
      CaptureTime($0, from: .exif, precision: month == 0 ? .year : day == 0 ? .month : .day)
    }
  }

  /// `Monday 3 June 2019`, `June 2019` or `2019`.
  package var name: String? { time?.dayName }

  /// `3 – 28 June 2019`, `June – August 2019` or `November 2018 – February 2019`.
  package func name(through last: CalendarDay) -> String? {
    guard self != last else { return name }
    guard let start = wholeMonth.name, let end = last.wholeMonth.name else { return nil }
    if wholeMonth == last.wholeMonth { return day == 0 ? end : "\(day) – \(last.day) \(end)" }
    guard year == last.year else { return "\(start) – \(end)" }
    return month == 0 ? start : "\(Timestamp.months[month - 1]) – \(end)"
  }

  package static func < (left: CalendarDay, right: CalendarDay) -> Bool { left.digits < right.digits }

  private var day: Int { Int(digits) % 100 }
}
