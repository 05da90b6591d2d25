import Photos

/// What the file names that a template makes have in common, so that their numbers can be read back.
package struct NameShape {
  enum Step: Equatable {
    case byte(UInt8)
    /// A digit of a date, or the `x` for one that is missing.
    case digit
    /// One byte or more.
    case anything
    case number(leastDigits: Int)
  }

  private let steps: [Step]

  /// Those before the last slash are a folder's, and are dropped.
  init(_ steps: [Step]) { self.steps = steps.suffix(steps.reversed().prefix { $0 != .byte(.slash) }.count) }

  /// May has the shortest name, so each of its letters can stand for more.
  static func steps(ofDatesIn format: DateFormat) -> [Step] {
    Bytes(CaptureTime("2024-05-01T10:00:00", from: .exif).map(format.text(of:)) ?? "").map {
      $0.isDigit ? .digit : $0.lowercased &- 0x61 < 26 ? .anything : .byte($0)
    }
  }

  /// Nil if the stem has another shape.
  package func number(in stem: Bytes) -> Int? {
    // For each start of the stem that the steps so far can have made, by its length, the number in it.
    var reached: [Int: Int] = [0: 0]
    for step in steps {
      var next: [Int: Int] = [:]
      for (start, number) in reached.sorted(by: { $0.key > $1.key }) where start < stem.count {
        switch step {
        case .byte(let byte): if stem[start] == byte { next[start + 1] = number }
        case .digit: if stem[start].isDigit || stem[start] == UInt8(ascii: "x") { next[start + 1] = number }
        case .anything: for end in start + 1...stem.count { next[end] = next[end] ?? number }
        case .number(let least):
          // A much longer one is more likely a date.
          let digits: Int = min(max(least + 1, 5), stem[start...].prefix(while: \.isDigit).count)
          for end in stride(from: start + least, through: start + digits, by: 1) {
            next[end] = next[end] ?? Int(Bytes(stem[start..<end]).text)
          }
        }
      }
      reached = next
    }
    return reached[stem.count]
  }
}
