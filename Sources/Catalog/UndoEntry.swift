import Host
import Model
import Photos
import Storage

/// One step that `--undo` can take back.
package struct UndoEntry {
  package enum Subject {
    case files(FileOperation.Kind)
    /// An album was saved or deleted.
    case album
    /// A command that might have changed something ended before it did.
    case nothing
    /// It involved another machine, and its parts are on record where they were done.
    case journey
  }

  package let id: Int
  package let subject: Subject
  /// The destination, or the album's name.
  package let target: Bytes
  /// In seconds since 1970.
  package let started: Double
  /// Set for a journey, and for each of its parts.
  package let ticket: Int?
}

// The `operations` table: what has been done, in order.
extension Database {
  private static let entriesKept: Int = 100
  private static let albumColumns: String = "saved, count, folder, placeholders, ids, partners, lineages"

  /// Returns the new entry. Those that changed nothing do not count against the number that is kept.
  @discardableResult
  package func addUndoEntry(_ subject: UndoEntry.Subject, target: Bytes, at time: Double, ticket: Int? = nil)
    throws(StoreError)
    -> UndoEntry
  {
    let kind: String =
      switch subject {
      case .files(let kind): kind.rawValue
      case .album: "album"
      case .nothing: "nothing"
      case .journey: "remote"
      }
    try run("INSERT INTO operations (kind, folder, started, ticket) VALUES (?, ?, ?, ?)", [kind, target, time, ticket])
    let entry = UndoEntry(id: lastInsertedID, subject: subject, target: target, started: time, ticket: ticket)
    try run(
      """
      DELETE FROM operations WHERE id < (
        SELECT id FROM operations WHERE id = ? OR kind IN ('album', 'remote') OR id IN (SELECT operation FROM operation_files)
        ORDER BY id DESC LIMIT 1 OFFSET ?)
      """, [entry.id, Self.entriesKept - 1])
    return entry
  }

  /// `condition` follows `FROM operations`.
  package func undoEntries(_ condition: String, _ values: [(any SQLValue)?] = []) throws(StoreError) -> [UndoEntry] {
    try rows("SELECT id, kind, folder, started, ticket FROM operations " + condition, values) { row in
      let kind: String = row.text(1) ?? ""
      let subject =
        FileOperation.Kind(rawValue: kind).map(UndoEntry.Subject.files) ?? ["album": .album, "remote": .journey][kind]
        ?? .nothing
      return UndoEntry(
        id: row.integer(0), subject: subject, target: row.bytes(2), started: row.real(3) ?? 0,
        ticket: row.optionalInteger(4))
    }
  }

  /// The entry with this ID, or else the one that `--undo` takes next. A journey stands for its parts.
  package func undoEntry(withID id: Int?) throws(StoreError) -> UndoEntry? {
    try undoEntries(
      """
      WHERE coalesce(?, id) = id AND (ticket IS NULL OR kind = 'remote'
        OR ticket / 2 NOT IN (SELECT ticket / 2 FROM operations WHERE kind = 'remote'))
      ORDER BY id DESC LIMIT 1
      """, [id]
    ).first
  }

  /// Gives the change that has just been made to an album the ticket of its journey.
  package func giveLastAlbumChange(_ ticket: Int, since time: Double) throws(StoreError) {
    try run(
      "UPDATE operations SET ticket = ? WHERE id = (SELECT max(id) FROM operations WHERE kind = 'album' AND started >= ?)",
      [ticket, time])
  }

  /// Keeps the album as it is now, if there is one, before it is replaced or deleted.
  func recordAlbumChange(_ name: String, at time: Double) throws(StoreError) {
    let entry: UndoEntry = try addUndoEntry(.album, target: Bytes(name), at: time)
    try run("INSERT INTO former_albums SELECT ?, \(Self.albumColumns) FROM albums WHERE name = ?", [entry.id, name])
  }

  package func hasFormerAlbum(_ entry: UndoEntry) throws(StoreError) -> Bool {
    try !rows("SELECT 1 FROM former_albums WHERE operation = ?", [entry.id]) { _ in }.isEmpty
  }

  /// Puts the album back as it was before the change. False if another album has been given its name since.
  package func undoAlbumChange(_ entry: UndoEntry) throws(StoreError) -> Bool {
    let name: String = entry.target.text
    try run("DELETE FROM albums WHERE name = ? AND saved = ?", [name, entry.started])
    guard try rows("SELECT 1 FROM albums WHERE name = ?", [name], read: { _ in }).isEmpty else { return false }
    try run(
      "INSERT INTO albums (name, \(Self.albumColumns)) SELECT ?, \(Self.albumColumns) FROM former_albums WHERE operation = ?",
      [name, entry.id])
    return true
  }
}
