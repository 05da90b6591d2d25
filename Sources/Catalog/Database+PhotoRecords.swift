import Geometry
import MarkRules
import Photos
import Storage

extension Database {
  private static let identityColumns: String = "inode, born, size, modified, links, handle"
  private static let photoColumns: String = """
    path, fingerprint, rating, label, title, note, tags, class, edited, changed, handed_on, lineage, set_unseen, \
    \(identityColumns), shot, is_wide, file_hash, picture_hash, embedded_rating, embedded_label, embedded_title, \
    embedded_note, embedded_tags, embedded_class, disowned_reject, volume, marked_in, is_trashed, inherited_albums, ancestors, \
    other_rating, other_label, other_title, other_note, other_tags, other_class, turn, other_turn, orientation, \
    stars_cleared, folder, moved
    """
  private static let sidecarColumns: String =
    "keeps_extension, base, rating, label, title, note, tags, class, flag_rating, flag_label, \(identityColumns), turn"
  private static let selectPhotos: String = "SELECT \(photoColumns), id FROM photos WHERE "
  private static let selectByPath: String = selectPhotos + "path = ? ORDER BY noted DESC, id DESC"
  private static let selectByInode: String = selectPhotos + "inode = ? ORDER BY noted DESC, id DESC"
  private static let selectSidecars: String = "SELECT \(sidecarColumns) FROM sidecars WHERE photo = ? ORDER BY rowid"
  private static let insertPhoto: String = "INSERT INTO photos (\(photoColumns), noted) VALUES (\(holes(48)))"
  private static let updatePhoto: String = "UPDATE photos SET (\(photoColumns), noted) = (\(holes(48))) WHERE id = ?"
  private static let insertSidecar: String = "INSERT INTO sidecars (\(sidecarColumns), photo) VALUES (\(holes(18)))"

  /// The one that was there last comes first.
  func records(at path: Bytes) throws(StoreError) -> [PhotoRecord] { try records(Self.selectByPath, [path]) }

  /// The one that was seen last comes first.
  func records(withInode inode: Int) throws(StoreError) -> [PhotoRecord] { try records(Self.selectByInode, [inode]) }

  func records(withLineage lineage: Int) throws(StoreError) -> [PhotoRecord] {
    try records(Self.selectPhotos + "lineage = ? ORDER BY noted DESC, id DESC", [lineage])
  }

  /// The copies that picksel has made of albums' members, and that have yet to take their places.
  func recordsAwaitingPlaces() throws(StoreError) -> [PhotoRecord] {
    try records(Self.selectPhotos + "inherited_albums AND lineage IS NULL AND handed_on IS NOT 0", [])
  }

  /// Thousands of scans may share one. Those with something to hand on come first.
  func records(withFingerprint fingerprint: Int) throws(StoreError) -> [PhotoRecord] {
    try records(
      Self.selectPhotos
        + "fingerprint = ? ORDER BY coalesce(rating, label, title, note, tags, class, turn, lineage) IS NULL, changed DESC LIMIT 2000",
      [fingerprint])
  }

  /// A condition on `photos`: the user has marked it, or an earlier version of it.
  private static let isMarkedOrGuarded: String =
    "coalesce(edited, other_rating, other_title, other_note, other_turn) NOT NULL"

  /// Returns the records of one camera and time whose marks are worth keeping and have passed to no other file.
  func markedRecords(ofShot moment: Int) throws(StoreError) -> [PhotoRecord] {
    try records(
      Self.selectPhotos
        + "shot = ? AND \(Self.isMarkedOrGuarded) AND rating IS NOT -1 AND handed_on IS NULL AND NOT is_trashed LIMIT 16",
      [moment])
  }

  func fingerprintsWithMarks(among fingerprints: [Int]) throws(StoreError) -> Set<Int> {
    let sql: String =
      "SELECT 1 FROM photos WHERE fingerprint = ? AND coalesce(rating, label, title, note, tags, class, turn) NOT NULL LIMIT 1"
    var found: Set<Int> = []
    for fingerprint in Set(fingerprints) where fingerprint != 0 {
      if try !rows(sql, [fingerprint], read: { _ in }).isEmpty { found.insert(fingerprint) }
    }
    return found
  }

  /// Whether another record of the same fingerprint may have marks, or a place in albums, that this one has not been offered.
  func hasUnseenLookalike(of record: PhotoRecord) throws(StoreError) -> Bool {
    let others: [Bool] = try rows(
      "SELECT id, changed, lineage NOT NULL AND (? OR handed_on IS NULL) FROM photos WHERE fingerprint = ? AND id != ? AND handed_on IS NOT 0 LIMIT ?",
      [record.hasInheritedAlbums ? 1 : 0, record.fingerprint, record.id, record.ancestors.count + 1]
    ) {
      record.hasInherited(from: $0.integer(0), asOf: $0.real(1) ?? 0) && (record.lineage != nil || $0.integer(2) == 0)
    }
    return others.contains(false)
  }

  /// Returns the records beside which a sidecar of this name or inode has been seen.
  func records(withSidecarAt base: Bytes, inode: Int?) throws(StoreError) -> [PhotoRecord] {
    try records(
      Self.selectPhotos + "id IN (SELECT photo FROM sidecars WHERE base = ? OR inode = ?) ORDER BY noted DESC",
      [base, inode])
  }

  func record(withID id: Int?) throws(StoreError) -> PhotoRecord? {
    guard let id else { return nil }
    return try records(Self.selectPhotos + "id = ?", [id]).first
  }

  /// Returns every list of tags, with how many records have it.
  func tagLists() throws(StoreError) -> [TagList: Int] {
    let lists = try rows("SELECT tags, count(*) FROM photos WHERE tags != '' GROUP BY tags") {
      (TagList(text: $0.text(0) ?? ""), $0.integer(1))
    }
    return Dictionary(lists, uniquingKeysWith: +)
  }

  func hasRecord(at path: Bytes, newerThan id: Int) throws(StoreError) -> Bool {
    try !rows("SELECT 1 FROM photos INDEXED BY photos_by_path WHERE path = ? AND id > ?", [path, id]) { _ in }.isEmpty
  }

  /// A time of 0 says that the record has a successor, and leaves nothing to any other file.
  func noteHandingOn(of record: PhotoRecord, at time: Double) throws(StoreError) {
    try run("UPDATE photos SET handed_on = min(coalesce(handed_on, ?1), ?1) WHERE id = ?2", [time, record.id])
  }

  /// The path is canonical.
  func noteTrashing(ofFileAt path: Bytes) throws(StoreError) {
    try run(
      "UPDATE photos SET is_trashed = 1 WHERE id = (SELECT id FROM photos WHERE path = ? ORDER BY noted DESC, id DESC)",
      [path])
  }

  /// Once all of a file's names have been seen, the records of those that it had before are over. They get no links.
  func retireOtherNames(of file: FileIdentity) throws(StoreError) {
    try run(
      """
      UPDATE photos SET links = 0 WHERE inode = ?1 AND born = ?2 AND links > ?3
        AND (SELECT count(DISTINCT path) FROM photos WHERE inode = ?1 AND born = ?2 AND links = ?3) >= ?3
      """, [file.inode, file.born, Int(file.links)])
  }

  /// Once picksel has taken back a copy, that leaves nothing to other files, and no later one passes for its edit.
  package func retire(removedCopy record: PhotoRecord) throws(StoreError) {
    try run("UPDATE photos SET rating = nullif(rating, -1), handed_on = 0 WHERE id = ?", [record.id])
  }

  func hasDigest(ofRecord id: Int) throws(StoreError) -> Bool {
    try !rows("SELECT 1 FROM photos WHERE id = ? AND file_hash NOT NULL", [id]) { _ in }.isEmpty
  }

  /// It is dropped if the record's file is no longer this version.
  func setDigest(_ digest: Digest, ofRecord id: Int, for file: FileIdentity) throws(StoreError) {
    try run(
      "UPDATE photos SET file_hash = ?, picture_hash = ? WHERE id = ? AND size = ? AND modified = ?",
      [digest.file, digest.picture, id, file.size, file.modified])
  }

  /// Deletes the record, and gives its journal to the other.
  func delete(_ record: PhotoRecord, absorbedBy id: Int) throws(StoreError) {
    try run("UPDATE journal SET photo = ? WHERE photo = ?", [id, record.id])
    try run("DELETE FROM photos WHERE id = ?", [record.id])
  }

  /// Returns its ID.
  @discardableResult
  func save(_ record: PhotoRecord, at time: Double) throws(StoreError) -> Int {
    let unseen = Marks.Field.allCases.enumerated().reduce(0) { $0 | (record.setUnseen.contains($1.1) ? 1 << $1.0 : 0) }
    var values: [(any SQLValue)?] = [record.path, record.fingerprint]
    values += Self.columns(record.values)
    values += [record.edited, record.changed, record.handedOn, record.lineage, unseen]
    values += Self.columns(record.file)
    values += [record.shot?.moment, record.shot.map { $0.isStoredWide ? 1 : 0 }]
    values += [record.digest?.file, record.digest?.picture]
    values += Self.columns(record.embedded) + [record.hasDisownedReject ? 1 : 0, record.volume, record.markedIn]
    values += [record.isTrashed ? 1 : 0, record.hasInheritedAlbums ? 1 : 0]
    values += [record.ancestors.map { "\($0) \($1)" }.joined(separator: " ").nonEmpty]
    values += Self.columns(record.otherwise)
    values += [record.values.turn?.rawValue, record.otherwise.turn?.rawValue, record.orientation?.rawValue]
    values += [record.hasClearedStars ? 1 : 0, record.folder, record.moved, time]
    if let id = record.id {
      try run(Self.updatePhoto, values + [id])
      try run("DELETE FROM sidecars WHERE photo = ?", [id])
    } else {
      try run(Self.insertPhoto, values)
    }
    let id = record.id ?? lastInsertedID
    for seen in record.seen {
      var values: [(any SQLValue)?] = [seen.naming.rawValue, seen.base]
      values += Self.columns(seen.content.standard) + Self.columns(seen.content.flags).prefix(2)
      try run(Self.insertSidecar, values + Self.columns(seen.file) + [seen.content.standard.turn?.rawValue, id])
    }
    return id
  }

  /// Goes through the whole catalog without holding it in memory.
  func forEachRecord(_ visit: (PhotoRecord) throws(StoreError) -> Void) throws(StoreError) {
    var last: Int = .min
    while true {
      var some: [PhotoRecord] = try rows(Self.selectPhotos + "id > ? ORDER BY id LIMIT 256", [last], read: Self.record)
      guard let end = some.last?.id else { return }
      let sql: String = "SELECT \(Self.sidecarColumns), photo FROM sidecars WHERE photo > ? AND photo <= ?"
      for (id, seen) in try rows(sql, [last, end], read: { ($0.integer(17), Self.seenSidecar($0)) }) {
        let index: Int = partitionPoint(below: some.count) { some[$0].id ?? 0 >= id }
        if some[index].id == id { some[index].seen.append(seen) }
      }
      for record in some { try visit(record) }
      last = end
    }
  }

  private func records(_ sql: String, _ values: [(any SQLValue)?]) throws(StoreError) -> [PhotoRecord] {
    var records: [PhotoRecord] = try rows(sql, values, read: Self.record)
    for index in records.indices {
      records[index].seen = try rows(Self.selectSidecars, [records[index].id], read: Self.seenSidecar)
    }
    return records
  }

  private static func record(_ row: Row) -> PhotoRecord {
    var record = PhotoRecord(
      id: row.integer(47), path: row.bytes(0), fingerprint: row.integer(1), file: identity(row, from: 13),
      shot: row.optionalInteger(19).map { Shot(moment: $0, isStoredWide: row.integer(20) != 0) },
      digest: row.optionalInteger(22).map { Digest(file: row.optionalInteger(21), picture: $0) },
      values: marks(row, from: 2), embedded: marks(row, from: 23), edited: row.real(8), changed: row.real(9) ?? 0,
      handedOn: row.real(10), lineage: row.optionalInteger(11), hasDisownedReject: row.integer(29) != 0)
    if case let bits = row.integer(12), bits != 0 {
      record.setUnseen = Marks.Field.allCases.enumerated().filter { bits >> $0.0 & 1 == 1 }.map(\.1)
    }
    record.volume = row.integer(30)
    record.markedIn = row.optionalInteger(31)
    record.isTrashed = row.integer(32) != 0
    record.hasInheritedAlbums = row.integer(33) != 0
    if let numbers = row.text(34)?.split(separator: " ") {
      for index in stride(from: 1, to: numbers.count, by: 2) {
        if let id = Int(numbers[index - 1]) { record.ancestors[id] = Double(numbers[index]) }
      }
    }
    record.otherwise = marks(row, from: 35)
    record.values.turn = orientation(row, at: 41)
    record.otherwise.turn = orientation(row, at: 42)
    record.orientation = orientation(row, at: 43)
    record.hasClearedStars = row.integer(44) != 0
    record.folder = row.optionalInteger(45)
    record.moved = row.real(46)
    return record
  }

  private static func seenSidecar(_ row: Row) -> SeenSidecar {
    var seen = SeenSidecar(
      naming: row.integer(0) == 0 ? .replacingExtension : .keepingExtension, base: row.bytes(1),
      file: identity(row, from: 10))
    seen.content.standard = marks(row, from: 2)
    seen.content.flags = Marks(rating: rating(row, at: 8), label: row.text(9))
    seen.content.standard.turn = orientation(row, at: 16)
    return seen
  }

  private static func columns(_ values: Marks) -> [(any SQLValue)?] {
    [values.rating, values.label, values.title, values.note, values.tags?.text, values.className]
  }

  private static func columns(_ file: FileIdentity?) -> [(any SQLValue)?] {
    [file?.inode, file?.born, file?.size, file?.modified, file.map { Int($0.links) }, file.map { Int($0.handle) }]
  }

  private static func marks(_ row: Row, from first: Int32) -> Marks {
    Marks(
      rating: rating(row, at: first), label: row.text(first + 1), title: row.text(first + 2), note: row.text(first + 3),
      tags: row.text(first + 4).map(TagList.init(text:)), className: row.text(first + 5))
  }

  private static func rating(_ row: Row, at column: Int32) -> Int? {
    row.optionalInteger(column)?.clamped(Marks.rejected, Marks.mostStars)
  }

  private static func orientation(_ row: Row, at column: Int32) -> Orientation? {
    row.optionalInteger(column).flatMap(Orientation.init(rawValue:))
  }

  private static func identity(_ row: Row, from first: Int32) -> FileIdentity? {
    row.optionalInteger(first).map {
      FileIdentity(
        inode: $0, born: row.integer(first + 1), size: row.integer(first + 2), modified: row.integer(first + 3),
        links: Int32(clamping: row.integer(first + 4)), handle: Int32(clamping: row.integer(first + 5)))
    }
  }
}
