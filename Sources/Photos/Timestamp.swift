import enum Host.UniversalTime

/// A date and a time of day as a camera records them, in no time zone.
package struct Timestamp: Hashable, Comparable, Sendable {
  /// Year, month, day, hour, minute and second, as the digits of one number.
  package let digits: Int

  package init?(digits: Int) {
    self.digits = digits
    guard (1...9999).contains(digits / 10_000_000_000), (1...12).contains(part(4)), (1...31).contains(part(3)),
      part(2) < 24, part(1) < 60, part(0) < 62
    else { return nil }
  }

  /// Reads `2024:06:01 10:00:07` and `2024-06-01T10:00:07`, ignoring what follows. The time may be missing.
  package init?(_ text: String) {
    let groups = Bytes(text).split { !$0.isDigit }.prefix(6)
    guard groups.count >= 3, groups[0].count == 4, groups.dropFirst().allSatisfy({ $0.count <= 2 }) else { return nil }
    var digits = 0
    for index in 0..<6 {
      let number = index < groups.count ? groups[index].reduce(0) { $0 * 10 + Int($1 - 0x30) } : 0
      digits = digits * 100 + number
    }
    self.init(digits: digits)
  }

  package init?(secondsSince1970 seconds: Int) {
    guard let numbers = UniversalTime.fields(ofSecondsSince1970: seconds), (1...9899).contains(numbers[0]) else {
      return nil
    }
    self.init(digits: numbers.reduce(0) { $0 &* 100 &+ $1 })
  }

  package var year: Int { digits / 10_000_000_000 }
  /// Equal for all times on one day.
  package var day: Int { digits / 1_000_000 }
  /// Counted from an arbitrary day, for telling how far apart two are.
  package var seconds: Int { dayNumber * 86_400 + part(2) * 3600 + part(1) * 60 + part(0) }

  /// Nil past the ends of the calendar.
  package func adding(_ more: Int) -> Timestamp? { Timestamp(secondsSince1970: secondsSince1970 + more) }

  /// As if the clock were in UTC.
  package var secondsSince1970: Int { seconds - 719_468 * 86_400 }

  /// False for the likes of 30 February.
  package var isOnCalendar: Bool {
    let nextMonth: Timestamp? = part(4) == 12 ? nil : Timestamp(digits: (day / 100 * 100 + 101) * 1_000_000)
    return nextMonth.map { dayNumber < $0.dayNumber } ?? true
  }

  /// `2024-06-01T10:00:07`
  package var iso: String {
    String(unsafeUninitializedCapacity: 19) { text in
      _ = text.initialize(from: "0000-00-00T00:00:00".utf8)
      var rest: Int = digits
      for index in (0..<19).reversed() where text[index].isDigit {
        text[index] += UInt8(rest % 10)
        rest /= 10
      }
      return 19
    }
  }
  /// `1 Jun 2024, 10:00`
  package var brief: String { "\(part(3)) \(Self.months[part(4) - 1].prefix(3)) \(year), \(time)" }
  /// `Saturday 1 June 2024`
  package var dayName: String { "\(Self.weekdays[dayNumber % 7]) \(part(3)) \(Self.months[part(4) - 1]) \(year)" }

  package static func < (left: Timestamp, right: Timestamp) -> Bool { left.digits < right.digits }

  private var time: String { "\(padded(2)):\(padded(1))" }

  /// Days since 1 March of year 0, a Wednesday. Starting in March puts the leap day last.
  private var dayNumber: Int {
    let years: Int = part(4) < 3 ? year - 1 : year
    return years * 365 + years / 4 - years / 100 + years / 400 + (153 * ((part(4) + 9) % 12) + 2) / 5 + part(3) - 1
  }

  /// 0 is the second, 4 the month.
  private func part(_ index: Int) -> Int {
    var rest = digits
    for _ in 0..<index { rest /= 100 }
    return rest % 100
  }

  private func padded(_ index: Int) -> String { String(part(index), digits: 2) }

  private static let weekdays: [String] = [
    "Wednesday", "Thursday", "Friday", "Saturday", "Sunday", "Monday", "Tuesday",
  ]
  package static let months: [String] = [
    "January", "February", "March", "April", "May", "June", "July", "August", "September", "October", "November",
    "December",
  ]
}
