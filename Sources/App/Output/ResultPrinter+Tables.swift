import Arranging
import Host
import Model
import Photos
import Tables

// What `--rows` and `--format` print.
extension ResultPrinter {
  /// An empty class would read as none, so marks that cannot be read are refused.
  func rows(of chosen: [PhotoID], warns: Bool) throws(Failure) -> Bytes {
    try collection.fetch(Sources.marks.withPrerequisites, of: chosen)
    let table: PhotoTable = collection.table
    var writer = TableWriter(table.rows, adding: ["class", "rating", "tags"])
    var unknown: [PhotoID] = []
    for photo in chosen {
      let cell: MarksCell = table.marks(of: photo)
      if let failure = cell.rest.failure {
        guard failure.kind != .unreadable else { throw inDoubt(failure) }
        unknown.append(photo)
      }
      let marks: Marks = cell.knownFields
      writer.add(
        photo, path: table.list.printed(table.list.id(of: photo)),
        [
          .text(marks.className?.nonEmpty), .integer(marks.rating),
          .texts(marks.tags?.words, joined: marks.tags?.text ?? ""),
        ])
    }
    let output: Bytes = writer.finish(forTerminal: Descriptor.standardOutput.isTerminal)
    if warns, let first = unknown.first {
      report(
        "the marks of \(counted(unknown.count, "row")) are not known and are left empty, such as "
          + "\(table.list.id(of: first).escaped) (\(table.marks(of: first).rest.failure?.reason ?? ""))")
    }
    if warns, let (link, other) = firstLink(among: chosen) {
      report("\(link.escaped) and \(other.escaped) are one file, so their rows have one class, rating and tags")
    }
    if warns && writer.leavesWindows1252 {
      report("the rows are in UTF-8, since Windows-1252 cannot hold the classes or tags")
    }
    return output
  }

  /// A line for each file. No value can pass for the end of a line or of a cell.
  func lines(
    _ format: Template, of chosen: [PhotoID], warns: Bool
  )
    throws(Failure) -> Bytes
  {
    try collection.fetch(format.sources, of: chosen)
    if format.showsErrors { try collection.decodeAgainIfFailed(chosen) }
    if format.showsAlbums { try collection.waitForAlbums(holding: chosen) }
    let table: PhotoTable = collection.table
    let isForEyes: Bool = Descriptor.standardOutput.isTerminal
    let hasTabs: Bool = format.literals.contains("\t")
    var output: Bytes = []
    var unknown: (count: Int, first: String?) = (0, nil)
    for photo in chosen {
      for file in files(of: photo) {
        for piece in format.pieces(of: photo, file: file, in: table, by: arrangement, under: rule) {
          switch piece {
          case .literal(let text): output += text.utf8
          case .path(let path) where isForEyes: output += path.escaped.utf8
          case .path(let path):
            guard options.printsNUL || !path.contains(.newline) else {
              throw Failure("the name '\(path.escaped)' holds a newline; use --print0")
            }
            guard !hasTabs || !path.contains(0x09) else {
              throw Failure("the name '\(path.escaped)' holds a tab; use --json or --rows")
            }
            output += path
          case .value(.known(let text)): output += isForEyes ? Bytes(Bytes(text).escaped) : Self.onOneLine(text)
          case .value(let cell):
            if let failure = cell.failure, failure.kind == .unreadable { throw inDoubt(failure) }
            unknown = (unknown.count + 1, unknown.first ?? "\(file.escaped) (\(cell.failure?.reason ?? "not read"))")
            output.append(UInt8(ascii: "?"))
          }
        }
        output.append(options.printsNUL ? 0 : .newline)
      }
    }
    if warns, let first = unknown.first {
      report("printed ? in place of \(counted(unknown.count, "unknown value")), such as one of \(first)")
    }
    return output
  }

  /// The first that is a symbolic link to the file of another.
  private func firstLink(among chosen: [PhotoID]) -> (link: Bytes, other: Bytes)? {
    let table: PhotoTable = collection.table
    let targets = chosen.filter(table.isLink).compactMap { link in
      table.identity(of: link).map { ($0.file.inode, link) }
    }
    let links = Dictionary(targets) { first, _ in first }
    for photo in links.isEmpty ? [] : chosen {
      guard let inode = table.identity(of: photo)?.file.inode, let link = links[inode], link != photo,
        table.isSameFile(link, photo)
      else { continue }
      return (table.list.id(of: link), table.list.id(of: photo))
    }
    return nil
  }

  private func inDoubt(_ failure: ReadFailure) -> Failure {
    Failure(
      "cannot be sure of the answer: \(failure.reason)"
        + (options.command == .pick ? "; --resume brings the selection back" : ""))
  }

  private static func onOneLine(_ text: String) -> Bytes {
    let escapes: [UInt8: String] = [0: "\\0", 0x09: "\\t", 0x0A: "\\n", 0x0D: "\\r", 0x5C: "\\\\"]
    return text.utf8.contains { $0 < 0x20 || $0 == 0x5C }
      ? text.utf8.flatMap { escapes[$0].map(Bytes.init) ?? [$0] } : Bytes(text)
  }
}
