import Model
import Photos

// What follows a term's key and comparison.
extension TermHead {
  private static let commonExtensions: [String] = ["jpg", "jpeg", "png", "heic", "webp"]
  /// Each is a name for the others.
  private static let extensionFamilies: [[String]] = [
    ["jpg", "jpeg", "jpe", "jfif"], ["tif", "tiff"], ["heic", "heif", "hif"],
  ]

  /// Returns the common extension that this is a slip for, as `jgp` is for `jpg`.
  static func likelyExtension(for text: String) -> String? {
    commonExtensions.contains(text) ? nil : commonExtensions.first { Set($0) == Set(text) }
  }

  /// `whole` is all the values as they were typed, since a name may have a comma in it.
  func query(for values: [QueryText], whole: String) throws(QueryError) -> Query {
    if values.count > 1 && comparison != .equal {
      throw QueryError(
        offset: values[1].offset - 1, expected: "one value after \(comparison.rawValue); a decimal takes a point")
    }
    var tests: [Query.Test] = []
    var doubted: [(test: Query.Test, spelling: String)] = []
    let isPlainList = values.count > 1 && !values.contains(where: \.isQuoted)
    if case .near = key {
      tests = [.column(.location, .near(try Circle(values, end: end + whole.count)))]
    } else if case .picks = key {
      let list = PickList(values.map(\.text).joined(separator: ","))
      guard !list.names.isEmpty else {
        throw QueryError(offset: end, expected: "names, as in picks:\"DSC_0012, 0045\"")
      }
      tests = [.picks(list)]
    } else if case .album = key, isPlainList {
      tests = [.album(whole)]
    } else {
      for value in values {
        let own: [Query.Test] = try self.tests(for: value, isListed: values.count > 1)
        tests += own
        let isPath: Bool = own.first?.mayBeMeantForPaths == true && value.text.looksLikePath
        if isPath || (!value.isQuoted && own.count == 1) { doubted.append((own[0], value.text)) }
      }
    }
    if isPlainList, takesText {
      tests += try self.tests(for: QueryText(text: whole, isQuoted: true, offset: end), isListed: false)
    }
    let query = Query(anyOf: tests.map(Query.init)).changingLeaves { term in
      term.spelling = doubted.first { $0.test == term.test }?.spelling
    }
    return isNegated ? query.negated : query
  }

  private var takesText: Bool {
    if case .field = key { return true }
    guard case .column(let column) = key else { return key == .folder }
    switch column.kind {
    case .text, .texts: return true
    case .number, .byteCount, .rating, .time, .choice, .flag, .numbers: return false
    }
  }

  /// Any of them may hold.
  private func tests(for value: QueryText, isListed: Bool) throws(QueryError) -> [Query.Test] {
    if !value.isQuoted,
      value.text.contains(where: "|;".contains) || value.text.first == "(" && value.text.contains(",")
        || isListed && value.text.first == "("
    {
      throw QueryError(offset: value.offset, expected: "commas alone between values, as in label:red,green")
    }
    if !value.isQuoted, value.text.last == ")", !value.text.contains("(") {
      throw QueryError(offset: value.offset, expected: "a '(' before this term, for the ')' after it")
    }
    if !value.isQuoted, !isOrdered, let meant = Self.resembled(by: [Character](value.text)) {
      throw QueryError(offset: value.offset, expected: "a value, and a space before \(meant)")
    }
    switch key {
    case .field(let name): return try FieldTest.tests(on: name, comparison, value)
    case .column(let column):
      if column == .className, let name = value.fieldName { return [.field(name, .className)] }
      if isOrdered, let (low, high) = value.ends { return [try range(on: column, from: low, to: high)] }
      return try conditions(on: column, comparison, value, isListed: isListed).map { .column(column, $0) }
    case .month: return [.column(.taken, .months(try months(value)))]
    case .near, .picks: return []
    case .series:
      let kinds: String = SeriesKind.allCases.map(\.rawValue).joined(separator: ", ")
      let quality: Query.Quality = try value.read(expecting: "one of " + kinds) { text in
        Query.Quality(rawValue: text.lowercased()).flatMap { $0.series == nil ? nil : $0 }
      }
      return [.quality(quality)]
    case .folder:
      let text: String = try value.read(expecting: "part of a folder's name") { $0 }
      return Self.tests(forFolder: text)
    case .fuzzy: return [.fuzzy(try FuzzyPattern(value))]
    case .album: return [.album(try value.read(expecting: "an album's name") { $0 })]
    case .fileExtension:
      let text = try value.read(expecting: "an extension such as jpg") { text in
        let bare = text.hasPrefix("*.") ? text.dropFirst(2) : text.drop { $0 == "." }
        return bare.contains(where: "./()".contains) ? nil : bare.lowercased().nonEmpty
      }
      if !value.isQuoted, let meant = Self.likelyExtension(for: text) {
        throw QueryError(
          offset: value.offset, expected: "\(meant); or quotes, for an extension that is really spelled so")
      }
      if let glob = Glob(text).flatMap({ _ in Glob("*." + text) }) { return [.name(glob)] }
      return (Self.extensionFamilies.first { $0.contains(text) } ?? [text]).map(Query.Test.fileExtension)
    case .quality:
      let names = Query.Quality.names
      let meant = nearest(to: value.text.lowercased(), among: names).map { "\($0), or else " } ?? ""
      return [
        .quality(
          try value.read(expecting: "\(meant)one of " + names.joined(separator: ", ")) {
            names.contains($0.lowercased()) ? Query.Quality(rawValue: $0.lowercased()) : nil
          })
      ]
    }
  }

  /// Both ends are inside the range.
  private func range(on column: PhotoColumn, from low: QueryText, to high: QueryText) throws(QueryError) -> Query.Test {
    guard comparison == .equal else { throw QueryError(offset: low.offset, expected: "\(name): before a range") }
    var limits: [Query.Condition] = []
    if !low.text.isEmpty { limits += try conditions(on: column, .atLeast, low, isListed: false) }
    if !high.text.isEmpty { limits += try conditions(on: column, .atMost, high, isListed: false) }
    let isBackwards: Bool =
      switch (limits.first, limits.last) {
      case (.number(_, let first), .number(_, let last)): first > last
      case (.period(_, let first), .period(_, let last)): first.span.lowerBound > last.span.upperBound
      default: false
      }
    if isBackwards { throw QueryError(offset: high.offset, expected: "an end that is not before \(low.text)") }
    return .either([Query(allOf: limits.map { Query(.column(column, $0)) })])
  }

  /// A range may run through the turn of the year.
  private func months(_ value: QueryText) throws(QueryError) -> UInt16 {
    func month(_ text: QueryText) throws(QueryError) -> Int {
      try text.read(expecting: "a month from 1 to 12, or its name") {
        Int($0).flatMap { (1...12).contains($0) ? $0 : nil } ?? Period.month(named: $0)
      }
    }
    guard comparison == .equal, let (low, high) = value.ends else {
      let bound: Int = try month(value)
      return (1...12).reduce(0) { $0 | (comparison.holds($1, bound) ? 1 << $1 : 0) }
    }
    let first: Int = low.text.isEmpty ? 1 : try month(low)
    let last: Int = high.text.isEmpty ? 12 : try month(high)
    return (0...(last - first + 12) % 12).reduce(0) { $0 | 1 << ((first + $1 - 1) % 12 + 1) }
  }

  static func tests(forFolder text: String) -> [Query.Test] {
    conditions(onText: text, matchesPart: true).map(Query.Test.folder)
  }

  private static func conditions(onText text: String, matchesPart: Bool) -> [Query.Condition] {
    let bytes = folded(text.utf8)
    let glob = Glob(text).flatMap { matchesPart ? Glob("*\(text)*") : $0 }
    return [matchesPart ? .partOfText(bytes) : .wholeText(bytes)] + (glob.map { [.glob($0)] } ?? [])
  }

  private func conditions(on column: PhotoColumn, _ comparison: Query.Comparison, _ value: QueryText, isListed: Bool)
    throws(QueryError) -> [Query.Condition]
  {
    switch column.kind {
    case .number(let example, let units):
      // `aperture:2,8` may be two numbers, or one with a decimal comma.
      let isDecimal = isListed && example.contains(".") && !value.text.contains(".")
      let expected = isDecimal ? "a point in each number, such as " : "a number such as "
      return [
        .number(
          comparison, try value.read(expecting: expected + example) { isDecimal ? nil : decimal($0, units: units) })
      ]
    case .byteCount:
      return [
        .number(
          comparison, try value.read(expecting: "a size such as 800K or 5M") { isListed ? nil : ByteCount.parse($0) })
      ]
    case .rating:
      let stars = try value.read(expecting: "a rating from -1 to 5") { text in
        Int(text).flatMap { (Marks.rejected...Marks.mostStars).contains($0) ? $0 : nil }
      }
      return [.number(comparison, Double(stars))]
    case .time:
      return [.period(comparison, try value.read(expecting: "a date such as " + Period.examples, Period.init))]
    case .flag:
      return [.number(comparison, try value.read(expecting: "yes or no") { ["no": 0, "yes": 1][$0.lowercased()] })]
    case .text(let example, let matchesPart):
      let text = try value.read(expecting: example) { $0 }
      if column == .label && !value.isQuoted { try Self.refuseMisspeltColor(value) }
      return Self.conditions(onText: text, matchesPart: matchesPart)
    case .choice(let words):
      let word: String = try value.read(expecting: "one of " + words.joined(separator: ", ")) { text in
        words.first { $0 == text.lowercased() }
      }
      return [.wholeText(Bytes(word))]
    case .texts(let example):
      return Self.conditions(onText: try value.read(expecting: example) { $0 }, matchesPart: false)
    case .numbers: throw QueryError(offset: value.offset, expected: "a term that has one value")
    }
  }

  /// A label may be any text, but one that is a letter away from a colour is more likely a slip.
  private static func refuseMisspeltColor(_ value: QueryText) throws(QueryError) {
    let typed = value.text.lowercased()
    let colors = ColorLabel.allCases.map { $0.rawValue.lowercased() }
    let parts = typed.split { !$0.isLetter }.map(String.init)
    if parts.count > 1 && parts.allSatisfy(colors.contains) || typed == "none" {
      let meant = parts.count > 1 ? "label:" + parts.joined(separator: ",") : "!label:*"
      throw QueryError(offset: value.offset, expected: "\(meant); or quotes, for a label that is really spelled so")
    }
    guard !colors.contains(typed), Glob(typed) == nil,
      let meant = colors.first(where: { editDistance(typed, $0) == 1 })
    else { return }
    throw QueryError(offset: value.offset, expected: "\(meant); or quotes, for a label that is really spelled so")
  }
}

extension QueryText {
  package func read<Value>(expecting expected: String, _ read: (String) -> Value?) throws(QueryError) -> Value {
    guard let value = text.nonEmpty.flatMap(read) else { throw QueryError(offset: offset, expected: expected) }
    return value
  }

  /// The two ends of `a..b`, either of which may be empty.
  var ends: (low: QueryText, high: QueryText)? {
    let letters = [Character](text)
    guard let dots = letters.indices.first(where: { letters[$0...].starts(with: "..") }), letters.count > 2 else {
      return nil
    }
    return (
      QueryText(text: String(letters[..<dots]), isQuoted: isQuoted, offset: offset),
      QueryText(text: String(letters[(dots + 2)...]), isQuoted: isQuoted, offset: offset + dots + 2)
    )
  }
}

/// Reads a number with one of `units` before or after it, or none.
func decimal(_ text: String, units: [String]) -> Double? {
  var digits = text.lowercased()[...]
  if let unit = units.first(where: digits.hasPrefix) {
    digits = digits.dropFirst(unit.count)
  } else if let unit = units.first(where: digits.hasSuffix) {
    digits = digits.dropLast(unit.count)
  }
  // `Double` alone would also read "nan" and hexadecimal.
  return digits.utf8.allSatisfy { $0.isDigit || $0 == .dot } ? Double(digits) : nil
}
