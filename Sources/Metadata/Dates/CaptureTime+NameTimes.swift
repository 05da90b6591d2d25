import Photos

extension CaptureTime {
  /// The date that a phone, a messenger or a screenshot tool has put in a name. A frame number may look like a date, so
  /// eight digits count only with a time after them, or in WhatsApp's pattern.
  package init?(inName name: Bytes) {
    let runs: [ArraySlice<UInt8>] = name.count { $0.isDigit } < 8 ? [] : name.split { !$0.isDigit }
    for first in runs.indices {
      guard let time = Self.time(from: runs[first...], in: name), time.clock.isOnCalendar else { continue }
      self = time
      return
    }
    return nil
  }

  private static func time(from runs: ArraySlice<ArraySlice<UInt8>>, in name: Bytes) -> CaptureTime? {
    guard let first = runs.first else { return nil }
    /// What stands between each run and the next, and after the last.
    let gaps: [String] = zip(runs, runs.dropFirst().map(\.startIndex) + [name.count]).map {
      Bytes(name[$0.endIndex..<$1]).text
    }
    let lengths: [Int] = runs.map(\.count)
    let isSpacedDate: Bool =
      lengths.starts(with: [4, 2, 2]) && ["-", "_", "."].contains(gaps[0]) && gaps[1] == gaps[0]
    guard isSpacedDate || first.count == 8 || first.count == 14 else { return nil }
    var used: Int = isSpacedDate ? 3 : 1
    if first.count != 14, ["_", "-", " ", "T", " at "].contains(gaps[used - 1]) {
      let later: ArraySlice<Int> = lengths.dropFirst(used)
      if later.starts(with: [2, 2, 2]) || later.starts(with: [1, 2, 2]) {
        used += ["-", ".", "_", ":"].contains(gaps[used]) && gaps[used + 1] == gaps[used] ? 3 : 0
      } else if later.first == 6 || later.first == 9 {
        used += 1
      }
    }
    let digits = ArraySlice(runs.prefix(used).flatMap { $0.count == 1 ? [0x30] + $0 : $0 })
    var parts: [Int] = [digits.prefix(4).decimal]
    parts += stride(from: 4, to: min(14, digits.count), by: 2).map { digits[$0...].prefix(2).decimal }
    guard (isSpacedDate ? 1900...2099 : 1990...2039).contains(parts[0]), parts[1] > 0, parts[2] > 0 else { return nil }
    let ending: Substring = gaps[used - 1].drop(while: \.isWhitespace)
    if parts.count > 3, ending.hasPrefix("AM") || ending.hasPrefix("PM") {
      parts[3] = parts[3] % 12 + (ending.hasPrefix("PM") ? 12 : 0)
    }
    // A Pixel names its files in UTC.
    let zone: Zone = name.starts(with: "PXL_".utf8) ? .utc : .unknown
    if parts.count > 3, let time = CaptureTime(parts: parts, fraction: digits.dropFirst(14), zone: zone, from: .name) {
      return time
    }
    return isSpacedDate || gaps[0] == "-WA" ? CaptureTime(parts: Array(parts.prefix(3)), from: .name) : nil
  }
}
