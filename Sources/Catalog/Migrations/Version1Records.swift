import Host
import MarkRules
import Photos
import Scanning
import Storage

/// The part of the migration from catalog version 1 that needs the photos themselves.
///
/// Version 1 knew a file only by its path and its fingerprint. The disk may not be mounted when the catalog is
/// upgraded, so such a record is tied to its file when that is first read, and is an ordinary one from then on.
enum Version1Records {
  /// Matches the file by the usual rules, and then offers it a record of version 1 if it has none of its own.
  static func match(
    _ file: InspectedFile, among related: RelatedRecords, by matcher: inout RecordMatcher, isForChange: Bool
  )
    -> RecordMatch
  {
    var match: RecordMatch = matcher.match(file, among: related, isForChange: isForChange)
    guard match.own == nil, let fingerprint = file.fingerprint else { return match }
    let here: Bytes = file.catalogPath
    let atPath: PhotoRecord? = related.atPath.first { $0.file == nil && $0.fingerprint == fingerprint }
    let moved: [PhotoRecord] = matcher.gone(among: related).filter { mayHaveBecome(file, from: $0) }
    let origin: PhotoRecord? = moved.min { $0.isLikelierOrigin(than: $1, of: here) }
    if let atPath, atPath.handedOn == nil || (origin == nil && match.origin == nil) {
      match.own = atPath
      match.origin = nil
      match.originsBequest = nil
    } else if let origin, match.origin == nil {
      // The record cannot tell the original from a copy, so it stays open to both.
      match.origin = RecordMatch.Origin(record: origin, way: .copy, keepsReject: false, staysOpen: true)
    } else {
      return match
    }
    match.leftBehind = nil
    match.seenSidecars = (match.own ?? origin).map { sidecars(of: $0, beside: file) }
    return match
  }

  /// The paths at which an album's member may be, if it is of version 1 and has left its own.
  static func candidates(for record: PhotoRecord, from source: any PhotoSource) -> [Bytes] {
    guard record.file == nil, record.fingerprint != 0 else { return [] }
    let folder: Bytes = record.path.folderPrefix
    let paths = ((try? Folder.entries(of: folder)) ?? []).map { folder + $0.name }.filter { FileKind(of: $0) != nil }
    let alike = source.inspectAll(paths: paths, .header, urgency: .caption).filter {
      $0.fingerprint == record.fingerprint
    }
    return alike.count == 1 ? [alike[0].catalogPath] : []
  }

  /// Gives each member of version 1's albums a record, by which the album knows it from then on.
  static func giveAlbumsLineages(in database: Database) throws(StoreError) {
    let sql: String = """
      SELECT rowid, saved, fingerprints, folder, ids, partners FROM albums
      WHERE lineages = '' AND fingerprints != '' AND placeholders = 0
      """
    let albums = try database.rows(sql) { row in
      (
        id: row.integer(0), saved: row.real(1) ?? 0, fingerprints: (row.text(2) ?? "").split(separator: " "),
        list: StoredList(folder: row.bytes(3), placeholders: 0, ids: row.bytes(4), partners: row.bytes(5))
      )
    }
    for album in albums {
      var lineages: [String] = []
      for (id, written) in zip(album.list.batch.paths, album.fingerprints) {
        let fingerprint = Int(truncatingIfNeeded: UInt64(written, radix: 16) ?? 0)
        let files = [(id, fingerprint)] + [album.list.batch.partners[id]].compactMap { $0.map { ($0, 0) } }
        let own: [String] = try files.map { (path, fingerprint) throws(StoreError) in
          String(try lineage(of: album.list.absolute(path).resolved, fingerprint, at: album.saved, in: database))
        }
        lineages.append(own.joined(separator: "+"))
      }
      try database.run("UPDATE albums SET lineages = ? WHERE rowid = ?", [lineages.joined(separator: " "), album.id])
    }
  }

  /// A fingerprint of 0 stands for whatever is at the path.
  private static func lineage(of path: Bytes, _ fingerprint: Int, at time: Double, in database: Database)
    throws(StoreError) -> Int
  {
    let sql: String =
      "SELECT id, coalesce(lineage, id) FROM photos WHERE path = ?1 AND ?2 IN (0, fingerprint) ORDER BY noted DESC"
    var found = try database.rows(sql, [path, fingerprint]) { (id: $0.integer(0), lineage: $0.integer(1)) }
    if found.isEmpty {
      try database.run(
        "INSERT INTO photos (path, fingerprint, changed, noted) VALUES (?1, ?2, ?3, ?3)", [path, fingerprint, time])
      found = [(database.lastInsertedID, database.lastInsertedID)]
    }
    try database.run("UPDATE photos SET lineage = ? WHERE id = ?", [found[0].lineage, found[0].id])
    return found[0].lineage
  }

  /// A rename changes either the folder or the change time. Only a camera's noise makes a fingerprint telling, but
  /// albums went by nothing else.
  private static func mayHaveBecome(_ file: InspectedFile, from record: PhotoRecord) -> Bool {
    guard record.file == nil, record.handedOn == nil else { return false }
    let isTelling: Bool = file.header.known?.shot != nil || record.lineage != nil
    return record.path.fileName == file.catalogPath.fileName || (isTelling && seconds(file.changed) > record.changed)
  }

  /// Version 1 did not read other programs' flags, so those may be older than the marks that it stored.
  private static func sidecars(of record: PhotoRecord, beside file: InspectedFile) -> [SeenSidecar] {
    record.seen.map { seen in
      guard seen.file == nil, let now = file.sidecars.last(where: { $0.sidecar.naming == seen.naming }),
        let content = now.says.known, !seen.content.standard.saysNothing
      else { return seen }
      var tied: SeenSidecar = seen
      tied.file = now.identity
      tied.content.flags = content.flags.keeping(record.values.fields)
      return tied
    }
  }
}
