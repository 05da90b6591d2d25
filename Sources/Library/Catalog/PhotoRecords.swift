import Photos

/// What the catalog holds for one picture at one path.
struct PhotoRecord: Equatable, Sendable {
  var id: Int?
  var path: Bytes
  /// 0 for a file that could not be read.
  var fingerprint: Int
  var values: Marks = Marks()
  var edited: Double?
  /// Whether the values have been handed on to the same picture at another path.
  var hasMoved: Bool = false
  /// What each sidecar said when it was last read or written.
  var seen: [Sidecar.Naming: Marks] = [:]
  /// What the user set while a sidecar that had never been read could not be. It is newer than what that one says.
  var setUnseen: [Sidecar.Naming: Marks] = [:]
}

extension [PhotoRecord] {
  /// Of the records at one path, the one for the file that is there now. An unreadable file takes the latest.
  func own(fingerprint: UInt64?) -> PhotoRecord? {
    guard let fingerprint else { return first { $0.fingerprint == 0 } ?? first }
    return first { $0.fingerprint == Int(truncatingIfNeeded: fingerprint) } ?? first { $0.fingerprint == 0 }
  }
}

extension Database {
  private static let photoColumns: String =
    "SELECT id, path, fingerprint, rating, label, title, note, edited, has_moved FROM photos"

  /// Added to `keeps_extension` for a row of `setUnseen`.
  private static let unseenOffset: Int = 2

  /// The latest edit first.
  func records(at path: Bytes) throws(StoreError) -> [PhotoRecord] {
    try records(Self.photoColumns + " WHERE path = ? ORDER BY edited DESC", path)
  }

  func unmovedRecords(withFingerprint fingerprint: Int) throws(StoreError) -> [PhotoRecord] {
    try records(
      Self.photoColumns + " WHERE fingerprint = ? AND NOT has_moved ORDER BY edited DESC LIMIT 50", fingerprint)
  }

  func record(withID id: Int?) throws(StoreError) -> PhotoRecord? {
    guard let id else { return nil }
    return try records(Self.photoColumns + " WHERE id = ?", id).first
  }

  func markAsMoved(_ record: PhotoRecord) throws(StoreError) {
    try run("UPDATE photos SET has_moved = 1 WHERE id = ?", [record.id])
  }

  func save(_ record: PhotoRecord) throws(StoreError) {
    try run(
      "DELETE FROM photos WHERE id = ? OR (path = ? AND fingerprint = ?)", [record.id, record.path, record.fingerprint])
    try run(
      "INSERT INTO photos (id, path, fingerprint, edited, has_moved, rating, label, title, note) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
      [record.id, record.path, record.fingerprint, record.edited, record.hasMoved ? 1 : 0] + Self.columns(record.values)
    )
    let id: Int = lastInsertedID
    let rows = record.seen.map { ($0.rawValue, $1) } + record.setUnseen.map { ($0.rawValue + Self.unseenOffset, $1) }
    for (naming, values) in rows {
      try run(
        "INSERT INTO sidecars_seen (photo, keeps_extension, rating, label, title, note) VALUES (?, ?, ?, ?, ?, ?)",
        [id, naming] + Self.columns(values))
    }
  }

  private func records(_ sql: String, _ value: any SQLValue) throws(StoreError) -> [PhotoRecord] {
    var records: [PhotoRecord] = try rows(sql, [value]) {
      PhotoRecord(
        id: $0.integer(0), path: $0.bytes(1), fingerprint: $0.integer(2), values: Self.marks($0, from: 3),
        edited: $0.real(7), hasMoved: $0.integer(8) != 0)
    }
    for index in records.indices {
      let sidecars = try rows(
        "SELECT keeps_extension, rating, label, title, note FROM sidecars_seen WHERE photo = ?", [records[index].id]
      ) { (kind: $0.integer(0), marks: Self.marks($0, from: 1)) }
      for (kind, marks) in sidecars {
        let naming: Sidecar.Naming = kind & 1 == 0 ? .replacingExtension : .keepingExtension
        if kind < Self.unseenOffset {
          records[index].seen[naming] = marks
        } else {
          records[index].setUnseen[naming] = marks
        }
      }
    }
    return records
  }

  private static func columns(_ values: Marks) -> [(any SQLValue)?] {
    [values.rating, values.label, values.title, values.note]
  }

  private static func marks(_ row: Row, from first: Int32) -> Marks {
    zip(Marks.Field.allCases, first...).reduce(into: Marks()) { $0[$1.0] = row.text($1.1) }
  }
}
