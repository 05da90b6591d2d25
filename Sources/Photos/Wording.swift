import enum Host.Math

// Text and numbers as a user reads them.
extension String {
  package var trimmed: String {
    // A million cells come here, and Unicode's tables are slow.
    if (0x21...0x7E).contains(utf8.first ?? 0) && (0x21...0x7E).contains(utf8.last ?? 0) { return self }
    let start: Substring = drop(while: \.isWhitespace)
    return start.lastIndex { !$0.isWhitespace }.map { String(start[...$0]) } ?? ""
  }

  package var capitalizedStart: String { prefix(1).uppercased() + dropFirst() }
  package var nonEmpty: String? { isEmpty ? nil : self }

  package init(_ number: Int, digits: Int) {
    let text = String(number)
    self = String(repeating: "0", count: Swift.max(0, digits - text.count)) + text
  }

  /// Writes a number with exactly so many decimal places.
  package init(_ number: Double, fixed places: Int) { self = Math.text(of: number, format: "%.*f", precision: places) }

  /// Writes a number with at most so many significant digits, but with all of a whole part that is not huge.
  package init(_ number: Double, significant digits: Int) {
    let isLong: Bool = (Math.pow(10, Double(digits - 1))..<1e9).contains(abs(number))
    self = Math.text(of: number, format: isLong ? "%.*f" : "%.*g", precision: isLong ? 0 : digits)
  }

  /// Writes a number with at most so many decimal places, and no trailing zeros.
  package init(_ number: Double, places: Int) {
    let scale: Int = (0..<places).reduce(1) { total, _ in total * 10 }
    let whole = Int(exactly: (abs(number) * Double(scale)).rounded()) ?? 0
    var fraction: String = whole % scale == 0 ? "" : "." + String(whole % scale, digits: places)
    while fraction.last == "0" { fraction.removeLast() }
    self = (number < 0 && whole > 0 ? "-" : "") + String(whole / scale) + fraction
  }
}

/// `3 photos`, `1 photo`.
package func counted(_ count: Int, _ noun: String) -> String { "\(count) \(noun)\(count == 1 ? "" : "s")" }

/// `2:05 left`, or `9:02:05 left`
package func timeLeft(_ seconds: Double) -> String {
  let whole = Int(min(seconds, 1e7) + 0.5)
  let minutes: String = whole < 3600 ? String(whole / 60) : "\(whole / 3600):\(String(whole / 60 % 60, digits: 2))"
  return "\(minutes):\(String(whole % 60, digits: 2)) left"
}
