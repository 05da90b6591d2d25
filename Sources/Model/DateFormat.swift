import Photos

/// How a template writes a date, as in `%Y/%m`.
package struct DateFormat: Equatable, Codable, Sendable {
  package let text: String

  private static let codes: String = "YymdHMSbBF"

  package init(_ text: String) throws(TemplateMistake) {
    let pieces = text.split(separator: "%", omittingEmptySubsequences: false).dropFirst()
    guard !text.isEmpty, pieces.allSatisfy({ $0.first.map(Self.codes.contains) == true }) else {
      throw TemplateMistake(expected: "a date made of " + Self.codes.map { "%\($0)" }.joined(separator: " "))
    }
    self.text = text
  }

  package func text(of time: CaptureTime) -> String {
    // As many of year, month, day, hour, minute and second as are on record.
    let numbers: [Substring] = time.iso.split { !$0.isNumber }
    func number(_ index: Int) -> String { numbers.dropFirst(index).first.map(String.init) ?? "xx" }
    let month: String = Int(number(1)).map { Timestamp.months[$0 - 1] } ?? "xx"
    let values: [Character: String] = [
      "Y": number(0), "y": String(number(0).suffix(2)), "m": number(1), "d": number(2), "H": number(3), "M": number(4),
      "S": number(5), "B": month, "b": String(month.prefix(3)), "F": (0..<3).map(number).joined(separator: "-"),
    ]
    let pieces = text.split(separator: "%", omittingEmptySubsequences: false)
    return pieces[0] + pieces.dropFirst().map { ($0.first.flatMap { values[$0] } ?? "") + $0.dropFirst() }.joined()
  }
}

package struct TemplateMistake: Error {
  package let expected: String

  package init(expected: String) { self.expected = expected }
}
