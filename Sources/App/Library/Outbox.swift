import Host
import Model
import Photos
import Wire

/// The marks that could not be sent to a host. Each run keeps its own in a file beside the catalog, for the next to send.
struct Outbox {
  private let folder: Bytes?
  private let host: String
  private let library: String
  private let time: Int = Int(Clock.calendarTime * 1e6)

  init(for host: String, libraryID: UInt64) {
    folder = UserFolder.data.path?.joined(with: Bytes("unsent/"))
    self.host = host
    library = String(libraryID, radix: 16)
  }

  private var ownName: Bytes { Bytes("\(time) \(library) \(host).marks") }

  /// Those of other runs. A server may be called something else, or have been set up anew.
  var waiting: [Bytes] {
    guard let folder, let entries = try? Folder.entries(of: folder) else { return [] }
    return entries.map(\.name).filter { name in
      let words: [Substring] = name.withoutExtension.text.split(separator: " ")
      return name.fileExtension == "marks" && name != ownName && words.count == 3
        && (words[1] == library || words[2] == host)
    }.map { folder + $0 }
  }

  static func marks(in path: Bytes) throws(Failure) -> [LateMarks] {
    do {
      var reader = WireReader(try Files.read(path, limit: 1 << 30)[...])
      return try CodedValue(from: &reader).decode([LateMarks].self)
    } catch {
      if (error as? SystemError)?.isMissingFile == true { return [] }
      throw Failure("the marks that wait in \(path.escaped) cannot be read; move that file away to go on without them")
    }
  }

  /// Replaces this run's own. Returns false if they could not be written.
  @discardableResult
  func keep(_ marks: [LateMarks]) -> Bool {
    guard !marks.isEmpty else {
      if let folder { Files.remove(folder + ownName) }
      return true
    }
    var bytes: Bytes = []
    try? CodedValue(encoding: marks).write(to: &bytes)
    return write(bytes, as: ownName) != nil
  }

  /// Returns the path of a list for `--preselect`.
  func keep(selection ids: [Bytes]) -> Bytes? {
    write(
      ids.filter { !$0.contains(.newline) }.flatMap { $0 + [.newline] }, as: Bytes("selection-\(time).txt"))
  }

  private func write(_ bytes: Bytes, as name: Bytes) -> Bytes? {
    guard let folder else { return nil }
    do {
      try Folder.create(folder)
      try Files.replace(folder + name, with: bytes, isDurable: true)
      try Folder.sync(folder)
    } catch { return nil }
    return folder + name
  }
}
