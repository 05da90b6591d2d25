import Photos

/// A table's format and fields, as far as it has been read.
package struct TableSchema: Equatable, Codable, Sendable {
  package enum Format: Equatable, Codable, Sendable {
    case delimited(by: UInt8)
    case jsonLines
  }

  /// What a field's cells have been seen to hold.
  struct Traits: OptionSet, Codable, Sendable {
    let rawValue: UInt8

    static var decimalPoints: Traits { Traits(rawValue: 1) }
    static var decimalCommas: Traits { Traits(rawValue: 2) }
    /// Anything but plain numbers and missing values.
    static var text: Traits { Traits(rawValue: 4) }
    /// Such as `1,2,3`.
    static var lists: Traits { Traits(rawValue: 8) }
    /// As `TwinFinder` has them.
    static var twins: Traits { Traits(rawValue: 16) }
  }

  /// Where a field is in a row of JSON Lines.
  struct Key: Hashable, Codable, Sendable {
    let name: Bytes
    /// The field whose object has it, if the row itself does not.
    let parent: Int?

    func matches(_ name: UnsafeRawBufferPointer, in parent: Int?) -> Bool {
      self.parent == parent && self.name.elementsEqual(name)
    }
  }

  package let format: Format
  /// Each is unique. In JSON Lines more may come with any row.
  package internal(set) var names: [String] = []
  package internal(set) var pathField: Int = 0
  /// The fields that the header gives no name, such as pandas' index.
  var unnamed: Set<Int> = []
  /// The header's row as it was written, if there is one.
  var header: Bytes?
  /// Whether it begins with Excel's `sep=;`.
  var declaresSeparator: Bool = false
  /// One for each field of JSON Lines.
  var keys: [Key] = []
  /// The fields whose members are fields too.
  package internal(set) var objects: Set<Int> = []
  /// Whether a space follows each separator, and so is no part of a cell.
  var isSpaced: Bool = false
  var lineEnding: Bytes = [.newline]
  var encoding: TextEncoding = .utf8
  var hasByteOrderMark: Bool = false
  var traits: [Traits] = []
  var styles: [NumberStyle] = []

  /// The schema of a table that has only paths.
  package static let paths: TableSchema = TableSchema(
    format: .delimited(by: .comma), names: ["path"], header: Bytes("path"))

  /// The fields that say something of a photo, which its path and its row's number do not.
  package var tellingFields: [Int] {
    names.indices.filter {
      $0 != pathField && !objects.contains($0) && !(header != nil && unnamed.contains($0))
        && !names[$0].hasPrefix("Unnamed: ")
    }
  }

  func isNested(_ field: Int) -> Bool { field < keys.count && keys[field].parent != nil }

  func isNumeric(_ field: Int) -> Bool {
    styles[field].type.map { $0 == .number } ?? traits[field].isDisjoint(with: [.text, .twins])
  }

  /// Whether some of its cells are one number and may be different labels.
  package func hasTwins(_ field: Int) -> Bool { styles[field].hasTwins && styles[field].type == nil }

  /// The one of this very name, or else the only one that has it in another letter case.
  package func field(named name: String) -> Int? { Self.index(of: name, among: names) }

  /// Why no field is called so.
  package func complaint(about name: String, prefix: String = "@") -> String {
    func written(_ name: String) -> String {
      prefix + (prefix.isEmpty || Self.needsNoQuotes(name) ? name : "\"\(name)\"")
    }
    let twins: [String] = names.filter { $0.lowercased() == name.lowercased() || $0.hasPrefix(name + ".") }
    if twins.count > 1 { return "\(written(name)) may be " + twins.prefix(4).map(written).joined(separator: " or ") }
    let lowered: [String] = names.map { $0.lowercased() }
    let meant: String? = nearest(to: name.lowercased(), among: lowered).flatMap(lowered.firstIndex).map {
      written(names[$0])
    }
    let some: String = names.prefix(12).map(written).joined(separator: ", ") + (names.count > 12 ? ", …" : "")
    return "the table has no field \(written(name)); " + (meant.map { "did you mean \($0)?" } ?? "it has \(some)")
  }

  /// Whether a query can have it after `@` as it is.
  package static func needsNoQuotes(_ name: some StringProtocol) -> Bool {
    !name.isEmpty && name.allSatisfy { $0.isLetter || $0.isNumber || "_-./".contains($0) }
  }

  static func index(of name: String, among names: [String]) -> Int? {
    if let index = names.firstIndex(of: name) { return index }
    let alike: [Int] = names.indices.filter { names[$0].trimmed.lowercased() == name.lowercased() }
    return alike.count == 1 ? alike[0] : nil
  }

  /// Fields with no name are called by their place, and repeated names are numbered.
  mutating func name(fields written: [String]) {
    let counts: [String: Int] = Dictionary(written.map { ($0, 1) }, uniquingKeysWith: +)
    var taken = Set(written)
    var seen: [String: Int] = [:]
    names = written.enumerated().map { index, name in
      guard name.isEmpty || counts[name] != 1 else { return name }
      seen[name, default: 0] += 1
      var made: String =
        !name.isEmpty ? "\(name).\(seen[name] ?? 1)" : index == 0 && header != nil ? "index" : "column\(index + 1)"
      while !taken.insert(made).inserted { made += "_" }
      return made
    }
    unnamed = Set(written.indices.filter { written[$0].isEmpty })
    traits = Array(repeating: [], count: names.count)
  }

  /// A field's own numbers tell its decimal sign. Failing that, the other fields' may show a sign to be a decimal one.
  mutating func settleStyles(given sign: DecimalSign?, types: [String: FieldType]) {
    let all = Traits(traits.filter { !$0.contains(.lists) }).subtracting([.text, .twins])
    let isPointUsual: Bool = all.contains(.decimalPoints) || (all.isEmpty && format != .delimited(by: .semicolon))
    styles = traits.map { traits in
      if let sign { return NumberStyle(decimal: sign) }
      if traits.contains(.lists) { return NumberStyle(isPointDecimal: true, hasLists: true) }
      switch traits.subtracting([.text, .twins]) {
      case .decimalPoints: return NumberStyle(decimal: .point)
      case .decimalCommas: return NumberStyle(decimal: .comma)
      case []:
        return NumberStyle(
          isPointDecimal: isPointUsual ? true : nil, isCommaDecimal: all == .decimalCommas ? true : nil)
      default: return NumberStyle()
      }
    }
    for field in styles.indices { styles[field].hasTwins = traits[field].contains(.twins) }
    for (name, type) in types.sorted(by: { $0.key < $1.key }) {
      if let field = field(named: name) { styles[field].type = type }
    }
  }
}

extension TableSchema.Traits {
  @inline(__always) mutating func note(_ cell: FieldCell, twins: inout TwinFinder) {
    guard let number = cell.numberText else {
      if !contains(.text) && !cell.isMissing { insert(.text) }
      if cell.bytes.first?.isDigit == true && cell.bytes.contains(.comma)
        && cell.bytes.allSatisfy({ $0.isDigit || $0 == .comma })
      {
        insert(.lists)
      }
      return
    }
    if !number.isPlain { insert(.text) }
    // JSON's own numbers say nothing of those that a row holds as strings.
    guard cell.form != .literal else { return }
    if let sign = number.evidence { insert(sign == .point ? .decimalPoints : .decimalCommas) }
    twins.note(number)
    if twins.hasFound { insert(.twins) }
  }
}
