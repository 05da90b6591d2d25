import Photos

/// Lays out a destination, as in `{taken:%Y/%m}/{name}`. It gives a path less its extension, since each file keeps its own.
package struct NameTemplate: Equatable, Codable, Sendable {
  private enum Part: Equatable, Codable {
    case text(Bytes)
    case name, folder
    /// With at least so many digits.
    case sequence(Int)
    case date(DateFormat)
    case column(PhotoColumn)

    var digitCount: Int? { if case .sequence(let count) = self { count } else { nil } }
  }

  private var parts: [Part] = []

  private static let columns: [PhotoColumn] = [
    .camera, .lens, .rating, .label, .title, .kind, .iso, .className, .place,
  ]
  /// In bytes. It leaves room for a number and the extensions within the 255 that file systems allow.
  private static let longestValue: Int = 180

  package init(_ text: String) throws(TemplateMistake) {
    var rest: Substring = Self.withoutExtension(text)
    while !rest.isEmpty {
      let plain: Substring = rest.prefix { $0 != "{" }
      if !plain.isEmpty { parts.append(.text(Bytes(plain.utf8))) }
      rest = rest.dropFirst(plain.count)
      guard !rest.isEmpty else { break }
      guard let end = rest.firstIndex(of: "}") else { throw TemplateMistake(expected: "a } after each {") }
      parts.append(try Self.part(rest[..<end].dropFirst()))
      rest = rest[end...].dropFirst()
    }
    if text.last == "/" { parts.append(.name) }
    let steps = Bytes(parts.flatMap(Self.sample)).split(separator: .slash, omittingEmptySubsequences: false)
    guard steps.allSatisfy({ !$0.isEmpty && $0.first != .dot }) else {
      throw TemplateMistake(expected: "a path inside the folder, with no part empty or beginning with a dot")
    }
    let afterNumber: ArraySlice<Part> = parts.drop { $0.digitCount == nil }.dropFirst()
    guard !afterNumber.contains(where: { $0.digitCount != nil || Self.sample(of: $0).contains(.slash) }) else {
      throw TemplateMistake(expected: "one {seq}, in the file's name and not in a folder's")
    }
  }

  package var namesPlaces: Bool { parts.contains(.column(.place)) }

  package var isNumbered: Bool { parts.contains { $0.digitCount != nil } }

  /// Returns the name with this number in place of the NUL that `path(of:in:)` leaves for `{seq}`.
  package func filling(_ path: Bytes, with number: Int) -> Bytes {
    let digits: Int = parts.lazy.compactMap(\.digitCount).first ?? 0
    return Bytes(path.flatMap { $0 == 0 ? Bytes(String(number, digits: digits)) : [$0] })
  }

  /// The shapes of the file names that it makes, with a date and without.
  package var shapes: [NameShape] {
    [true, false].map { isDated in
      NameShape(
        parts.flatMap { part -> [NameShape.Step] in
          switch part {
          case .text(let text): text.map(NameShape.Step.byte)
          case .sequence(let digits): [.number(leastDigits: digits)]
          case .date(let format):
            isDated ? NameShape.steps(ofDatesIn: format) : Bytes("undated").map(NameShape.Step.byte)
          case .name, .folder, .column: [.anything]
          }
        })
    }
  }

  package var holdsNewline: Bool { parts.flatMap(Self.sample).contains(.newline) }

  /// A fact that the photo lacks gives `undated` or `none`. One that is not known gives no name.
  package func path(of photo: PhotoID, in table: PhotoTable) -> TableCell<Bytes> {
    let id: Bytes = table.list.id(of: photo)
    return parts.reduce(.known([])) { path, part in
      let value: TableCell<Bytes> =
        switch part {
        case .text(let text): .known(text)
        case .sequence: .known([0])
        case .name: .known(Self.unhidden(id.fileName.pairStem))
        case .folder:
          table.files[photo].map {
            Self.safe(Bytes($0.place.canonicalPath(for: id).folderPrefix.dropLast()).fileName.text)
          }
        case .date(let format): table.trustedDate(of: photo).map { Bytes($0.time.map(format.text(of:)) ?? "undated") }
        // A photo that nobody has labelled must not be filed under a class called "none".
        case .column(.className) where table.cell(.className, of: photo).known?.isAbsent == true:
          .failed(ReadFailure(.notAPhoto, "it has no class"))
        case .column(let column): table.cell(column, of: photo).map { Self.safe(Self.text(of: $0, in: column)) }
        }
      return path.flatMap { path in value.map { path + $0 } }
    }
  }

  private static func part(_ field: Substring) throws(TemplateMistake) -> Part {
    let name: Substring = field.prefix { $0 != ":" }
    let format: String? = name == field ? nil : String(field.dropFirst(name.count + 1))
    if name == "taken" { return .date(try DateFormat(format ?? "%F")) }
    if name == "seq" {
      guard let digits = Int(format ?? "4"), (1...9).contains(digits) else {
        throw TemplateMistake(expected: "{seq}, or {seq:N} for 1 to 9 digits")
      }
      return .sequence(digits)
    }
    let named: [String: Part] = ["name": .name, "stem": .name, "folder": .folder]
    guard format == nil, let part = named[String(name)] ?? columns.first(where: { $0.name == name }).map(Part.column)
    else {
      throw TemplateMistake(
        expected: "fields among {name} {folder} {seq} {taken:%Y/%m} "
          + columns.map { "{\($0.name)}" }.joined(separator: " "))
    }
    return part
  }

  private static func withoutExtension(_ text: String) -> Substring {
    if text.hasSuffix(".{ext}") { return text.dropLast(6) }
    return FileKind(of: Bytes(text)) == nil ? text[...] : text.dropLast(Bytes(text).fileExtension.count + 1)
  }

  /// No value is empty, holds a slash or begins with a dot, so one letter stands for them all.
  private static func sample(of part: Part) -> Bytes {
    switch part {
    case .text(let text): text
    case .date(let format): Bytes(format.text)
    case .name, .folder, .column, .sequence: Bytes("a")
    }
  }

  private static func text(of value: FactValue, in column: PhotoColumn) -> String {
    if column == .rating && value.integer == Marks.rejected { return "rejected" }
    return value.text ?? value.number.map { String($0, places: 2) } ?? ""
  }

  /// Returns the text as one step of a path that any file system takes, a card's too.
  private static func safe(_ text: String) -> Bytes {
    var name: Bytes = []
    for scalar in text.trimmed.unicodeScalars {
      let isBanned: Bool = scalar.isControl || "/\\:*?\"<>|".unicodeScalars.contains(scalar)
      name += isBanned ? Bytes("_") : Bytes(String(scalar))
      if name.count >= longestValue { break }
    }
    return name.isEmpty ? Bytes("none") : unhidden(name)
  }

  private static func unhidden(_ name: Bytes) -> Bytes {
    name.isEmpty || name.first == .dot ? Bytes("_") + name.dropFirst() : name
  }
}
