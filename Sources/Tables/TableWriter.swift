import Photos

/// Writes rows as they were read, with more cells after them.
package struct TableWriter {
  /// Nil is none, or not known.
  package enum Value {
    case text(String?)
    case integer(Int?)
    /// A list in JSON, and that one text elsewhere.
    case texts([String]?, joined: String)
  }

  /// Whether a table in Windows-1252 comes out as UTF-8, because that has no bytes for something added.
  package private(set) var leavesWindows1252: Bool = false
  private let rows: TableRows?
  private let schema: TableSchema
  private let addedNames: [String]
  private var lines: [(own: Bytes, added: String)] = []

  /// With no table, the rows are paths.
  package init(_ rows: TableRows?, adding names: [String]) {
    self.rows = rows
    schema = rows?.schema ?? .paths
    // Databases and spreadsheets take names in any letter case for the same.
    let taken = Set(
      schema.names.map { $0.trimmed.lowercased() } + schema.names.map { String($0.lowercased().prefix { $0 != "." }) })
    addedNames = names.map { name in
      (0...).lazy.map { $0 == 0 ? name : "picksel_\(name)" + ($0 == 1 ? "" : "_\($0)") }.first { !taken.contains($0) }
        ?? name
    }
    if schema.declaresSeparator { lines.append((Bytes("sep=") + [separator], "")) }
    if let header = schema.header { lines.append((header, cells(addedNames.map(Value.text)))) }
  }

  /// A photo that has no row gets one with its path alone.
  package mutating func add(_ photo: PhotoID, path: @autoclosure () -> Bytes, _ values: [Value]) {
    let own: Bytes = rows?.bytes(of: photo) ?? madeRow(for: path())
    guard schema.format == .jsonLines else { return lines.append((own, cells(values))) }
    let members: String = JSON.object(Array(zip(addedNames, values.map(\.json)))).text
    lines.append((Bytes(own[..<(own.lastIndex(of: UInt8(ascii: "}")) ?? 0)]), "," + members.dropFirst()))
  }

  /// In the table's own encoding; or for a terminal in UTF-8, with control characters escaped.
  package mutating func finish(forTerminal: Bool) -> Bytes {
    if forTerminal {
      return lines.flatMap { line in
        let text = Bytes(TextEncoding.text(ofValue: line.own) + line.added)
        return Bytes(
          text.split(separator: .tab, omittingEmptySubsequences: false).map { Bytes($0).escaped }.joined(
            separator: "\t") + "\n")
      }
    }
    let isLegacy: Bool = lines.contains { !$0.added.utf8.allSatisfy { $0 < 0x80 } } && rows?.isWindows1252 == true
    let legacy: TextEncoding = .windows1252
    leavesWindows1252 = isLegacy && lines.contains { legacy.decode(legacy.encode(Bytes($0.added))) != Bytes($0.added) }
    var output: Bytes = schema.hasByteOrderMark || leavesWindows1252 ? TextEncoding.utf8Mark : []
    for (own, added) in lines {
      output += leavesWindows1252 ? Bytes(TextEncoding.text(ofValue: own)) : own
      output += isLegacy && !leavesWindows1252 ? legacy.encode(Bytes(added)) : Bytes(added)
      output += schema.lineEnding
    }
    return schema.encoding.encode(output)
  }

  private var separator: UInt8 { if case .delimited(let separator) = schema.format { separator } else { .comma } }

  private func cells(_ values: [Value]) -> String {
    let lead: String = String(Unicode.Scalar(separator)) + (schema.isSpaced ? " " : "")
    return values.map { value in
      switch value {
      case .text(let text): lead + quoted(Bytes(Self.keptAsText(text ?? ""))).text
      case .texts(_, let joined): lead + quoted(Bytes(Self.keptAsText(joined))).text
      case .integer(let number): lead + (number.map { String($0) } ?? "")
      }
    }.joined()
  }

  private func madeRow(for path: Bytes) -> Bytes {
    guard schema.format != .jsonLines else {
      return Bytes(JSON.object([(schema.names[schema.pathField], .string(path.text))]).text)
    }
    let safe: Bytes = Self.isFormula(path.text) ? Bytes("./") + path : path
    return Bytes(schema.names.indices.map { $0 == schema.pathField ? quoted(safe) : [] }.joined(separator: [separator]))
  }

  /// A spreadsheet may cut at any of the usual separators, so text that holds one is quoted too.
  private func quoted(_ text: Bytes) -> Bytes {
    guard text.contains(where: { [separator, .comma, .semicolon, .tab, .quote].contains($0) || $0.endsLine }) else {
      return text
    }
    return [.quote] + text.replacing([.quote], with: [.quote, .quote]) + [.quote]
  }

  /// Returns the text without the apostrophe that keeps it from being a formula.
  package static func unguarded(_ text: String) -> String {
    text.first == "'" && isFormula(String(text.dropFirst())) ? String(text.dropFirst()) : text
  }

  private static func keptAsText(_ text: String) -> String { isFormula(text) ? "'" + text : text }

  private static func isFormula(_ text: String) -> Bool {
    guard let first = text.unicodeScalars.first(where: { $0 != " " }) else { return false }
    return "=+-@\t\r\n＝＋－＠".unicodeScalars.contains(first) && !(first == "-" && Double(text)?.isFinite == true)
  }
}

extension TableWriter.Value {
  fileprivate var json: JSON {
    switch self {
    case .text(let text): .string(text)
    case .integer(let number): .integer(number)
    case .texts(let texts, _): texts.map { .array($0.map(JSON.string)) } ?? .string(nil)
    }
  }
}
