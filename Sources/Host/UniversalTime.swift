import Glibc

package enum UniversalTime {
  /// The year, month, day, hour, minute and second.
  package static func fields(ofSecondsSince1970 seconds: Int) -> [Int]? {
    var (moment, parts): (time_t, tm) = (seconds, tm())
    guard gmtime_r(&moment, &parts) != nil else { return nil }
    return [Int(parts.tm_year) + 1900]
      + [parts.tm_mon + 1, parts.tm_mday, parts.tm_hour, parts.tm_min, parts.tm_sec].map(Int.init)
  }
}
