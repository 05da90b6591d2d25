import Model
import Photos
import Tables

/// A line of text about a photo, as in `{name} {@label} {@score:.2}`.
package struct Template: Sendable {
  /// A part of it, filled in.
  package enum Piece {
    case literal(String)
    /// All or part of a file's path.
    case path(Bytes)
    /// Empty if the photo has none.
    case value(TableCell<String>)
  }

  private enum PathPart: String, CaseIterable {
    case id, path, name, stem, ext, dir, folder
  }

  /// `.2` and `.2f` give so many decimal places, and `.1%` a percentage.
  private struct NumberFormat {
    let places: Int
    let isPercent: Bool

    init?(_ text: Substring) {
      isPercent = text.last == "%"
      let digits: Substring = text.dropFirst().dropLast(isPercent || text.last == "f" ? 1 : 0)
      guard text.first == ".", let places = UInt8(digits), places <= 20 else { return nil }
      self.places = Int(places)
    }

    package func text(of number: Double) -> String {
      String(number * (isPercent ? 100 : 1), fixed: places) + (isPercent ? "%" : "")
    }
  }

  private enum Part {
    case literal(String)
    case path(PathPart)
    case date(PhotoColumn, DateFormat)
    case column(PhotoColumn, NumberFormat?)
    case fact(ResultFact)
  }

  private var parts: [Part] = []

  private static let columns: [PhotoColumn] = PhotoColumn.all.filter {
    ![.given, .random, .sphere, .fileName, .path].contains($0)
  }
  private static let escapes: [String: String] = [
    "\\t": "\t", "\\n": "\n", "\\0": "\0", "\\\\": "\\", "{{": "{", "}}": "}",
  ]
  private static let ofOtherFile: ReadFailure = ReadFailure(.notAPhoto, "it is known only of the item's own file")

  package init(_ text: String) throws(TemplateMistake) {
    var rest: Substring = text[...]
    var literal: String = ""
    while let first = rest.first {
      if let escaped = Self.escapes[String(rest.prefix(2))] {
        literal += escaped
        rest = rest.dropFirst(2)
      } else if first == "{" {
        guard let end = rest.firstIndex(of: "}") else {
          throw TemplateMistake(expected: "a } after each {, and {{ for a brace")
        }
        parts += [.literal(exchange(&literal, with: "")), try Self.part(rest[..<end].dropFirst())]
        rest = rest[end...].dropFirst()
      } else {
        literal.append(rest.removeFirst())
      }
    }
    parts.append(.literal(literal))
  }

  /// What must be fetched to fill it in.
  package var sources: Sources {
    let needs: [Sources] = parts.map { part in
      switch part {
      case .literal, .path: []
      case .date(let column, _), .column(let column, _): column.sources
      case .fact: .description
      }
    }
    return Sources(needs).withPrerequisites
  }

  package var showsAlbums: Bool { shows(.albums) }
  package var showsScores: Bool { parts.contains { Self.column(of: $0) == .score } }
  package var showsErrors: Bool { shows(.error) }
  package var fieldNames: [String] { parts.compactMap { Self.column(of: $0)?.fieldName } }
  package var literals: String { parts.map { if case .literal(let text) = $0 { text } else { "" } }.joined() }

  /// `file` is the photo's ID, or another of its files.
  package func pieces(
    of photo: PhotoID, file: Bytes, in table: PhotoTable, by arrangement: Arrangement, under rule: ArrangementRule
  ) -> [Piece] {
    parts.map { part in
      switch part {
      case .literal(let text): .literal(text)
      case .path(let which) where [.id, .path, .dir].contains(which):
        .path(table.list.printed(Self.text(of: which, in: file)))
      case .path(let which): .path(Self.text(of: which, in: file))
      case .date(let column, let format): .value(Self.text(of: column, asDate: format, for: photo, in: table))
      case .column(let column, _) where column.sources == .file && file != table.list.id(of: photo):
        .value(.failed(Self.ofOtherFile))
      case .column(let column, let format): .value(Self.text(of: column, as: format, for: photo, in: table))
      case .fact(let fact): fact.piece(of: photo, in: table, by: arrangement, under: rule)
      }
    }
  }

  private func shows(_ fact: ResultFact) -> Bool { parts.contains { if case .fact(fact) = $0 { true } else { false } } }

  private static func part(_ written: Substring) throws(TemplateMistake) -> Part {
    // A field's name may hold a colon.
    let colon: Substring.Index? =
      written.first == "@"
      ? written.indices.first { written[$0...].hasPrefix(":%") }
        ?? written.lastIndex(of: ":").flatMap { written[$0...].hasPrefix(":.") ? $0 : nil }
      : written.firstIndex(of: ":")
    let name = String(written[..<(colon ?? written.endIndex)])
    let format: Substring? = colon.map { written[$0...].dropFirst() }
    if name == "taken", let format { return .date(.taken, try DateFormat(String(format))) }
    if let field = PhotoColumn.field(written: name), let format, format.first == "%" {
      return .date(field, try DateFormat(String(format)))
    }
    if let which = PathPart(rawValue: name), format == nil { return .path(which) }
    if let fact = ResultFact(rawValue: name), format == nil { return .fact(fact) }
    guard let column = PhotoColumn.field(written: name) ?? columns.first(where: { $0.name == name }) else {
      let names: [String] =
        PathPart.allCases.map(\.rawValue) + columns.map(\.name) + ResultFact.allCases.map(\.rawValue)
      guard !names.contains(name) else { throw TemplateMistake(expected: "no format after \(name)") }
      let meant: String = nearest(to: name, among: names).map { "{\($0)}, or " } ?? ""
      let field: String = name.isEmpty ? "" : ", or {@\(name)} for a table's field"
      throw TemplateMistake(expected: "\(meant)one of \(names.joined(separator: ", ")) in braces\(field)")
    }
    guard let format else { return .column(column, nil) }
    guard let places = NumberFormat(format) else {
      throw TemplateMistake(expected: "a format such as {\(name):.2} or {\(name):.0%}")
    }
    return .column(column, places)
  }

  private static func column(of part: Part) -> PhotoColumn? {
    switch part {
    case .column(let column, _), .date(let column, _): column
    case .literal, .path, .fact: nil
    }
  }

  private static func text(of column: PhotoColumn, asDate format: DateFormat, for photo: PhotoID, in table: PhotoTable)
    -> TableCell<String>
  {
    guard let name = column.fieldName else {
      return table.trustedDate(of: photo).map { $0.time.map(format.text(of:)) ?? "" }
    }
    guard let written = table.text(ofField: name, of: photo) else { return .known("") }
    return table.time(inField: name, of: photo).map { .known(format.text(of: $0)) }
      ?? .failed(ReadFailure(.notAPhoto, "'\(written.prefix(40))' in @\(name) is not a date"))
  }

  private static func text(of part: PathPart, in file: Bytes) -> Bytes {
    let folder: Bytes = file.folderPrefix.count > 1 ? file.folderPrefix.dropLast() : file.folderPrefix
    return switch part {
    case .id, .path: file
    case .name: file.fileName
    case .stem: file.fileName.withoutExtension
    case .ext: Bytes(file.dropFirst(file.withoutExtension.count + 1))
    case .dir: folder.isEmpty ? [.dot] : folder
    case .folder: folder.fileName
    }
  }

  private static func text(of column: PhotoColumn, as format: NumberFormat?, for photo: PhotoID, in table: PhotoTable)
    -> TableCell<String>
  {
    if let name = column.fieldName {
      let written: String = table.text(ofField: name, of: photo) ?? ""
      guard let format, !table.hasLongNumber(inField: name, of: photo), case let cell = table.cell(column, of: photo),
        cell.failure?.kind != .notAPhoto
      else {
        return .known(written)
      }
      return cell.map { $0.number.map(format.text(of:)) ?? written }
    }
    func text(_ number: Double) -> String { format?.text(of: number) ?? String(number, places: 6) }
    return (column == .taken ? table.trustedDate(of: photo) : table.cell(column, of: photo)).map { value in
      if case .flag = column.kind { return value.integer == 1 ? "true" : "false" }
      return switch value {
      case .absent: ""
      case .integer(let number): format?.text(of: Double(number)) ?? String(number)
      case .real(let number): text(number)
      case .reals(let numbers): numbers.map(text).joined(separator: ",")
      case .text(let text): text
      case .texts(let texts): TagList(texts).text
      case .time(let time): time.iso
      }
    }
  }
}
