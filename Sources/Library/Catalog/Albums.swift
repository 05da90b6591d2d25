import Host
import PhotoCollection
import Photos

extension Catalog {
  /// Newest first.
  package func albums() throws(StoreError) -> [AlbumSummary] {
    try existing()?.rows("SELECT name, count FROM albums ORDER BY saved DESC, rowid DESC") {
      AlbumSummary(name: $0.text(0) ?? "", count: $0.integer(1))
    } ?? []
  }

  package func album(named name: String) throws(StoreError) -> StoredList {
    let found: [StoredList]? = try existing()?.rows(
      "SELECT folder, placeholders, ids, partners FROM albums WHERE name = ?", [Self.key(name)]
    ) {
      StoredList(folder: $0.bytes(0), placeholders: $0.integer(1), ids: $0.bytes(2), partners: $0.bytes(3))
    }
    guard let list = found?.first else { throw Self.noAlbum(name) }
    return list
  }

  /// One for each ID, or 0 where it is not known.
  package func fingerprints(ofAlbum name: String) throws(StoreError) -> [UInt64] {
    let found = try existing()?.rows("SELECT fingerprints FROM albums WHERE name = ?", [Self.key(name)]) { $0.bytes(0) }
    guard let text = found?.first else { throw Self.noAlbum(name) }
    return text.split(separator: 0x20).map { UInt64(Bytes($0).text, radix: 16) ?? 0 }
  }

  /// Replaces any album of that name. Its fingerprints follow, since they take a read of every file.
  package func saveAlbum(named name: String, _ list: StoredList) throws(StoreError) {
    try write { database throws(StoreError) in
      try database.run(
        """
        INSERT OR REPLACE INTO albums (name, saved, count, folder, placeholders, ids, partners, fingerprints)
        VALUES (?, ?, ?, ?, ?, ?, ?, '')
        """,
        [
          Self.key(name), Clock.calendarTime, list.batch.paths.count, list.folder, list.placeholders, list.batch.bytes,
          list.partnerBytes,
        ])
    }
  }

  /// Finds the album by its members, since it may have been renamed or replaced meanwhile.
  func setFingerprints(_ fingerprints: [UInt64], ofAlbumHolding list: StoredList) throws(StoreError) {
    let text = fingerprints.map { String($0, radix: 16) }.joined(separator: " ")
    try write { database throws(StoreError) in
      try database.run(
        "UPDATE albums SET fingerprints = ? WHERE fingerprints = '' AND folder = ? AND ids = ?",
        [text, list.folder, list.batch.bytes])
    }
  }

  package func renameAlbum(_ name: String, to newName: String) throws(StoreError) {
    try changeAlbum(name, "UPDATE albums SET name = ?2 WHERE name = ?1", [Self.key(newName)])
  }

  package func deleteAlbum(_ name: String) throws(StoreError) {
    try changeAlbum(name, "DELETE FROM albums WHERE name = ?1", [])
  }

  private func changeAlbum(_ name: String, _ sql: String, _ values: [(any SQLValue)?]) throws(StoreError) {
    guard try existing() != nil else { throw Self.noAlbum(name) }
    try write { database throws(StoreError) in
      try database.run(sql, [Self.key(name)] + values)
      if database.changedRows == 0 { throw Self.noAlbum(name) }
    }
  }

  /// Composed, so that a name is the same however its accents were typed.
  private static func key(_ name: String) -> String { composed(name).text }

  private static func noAlbum(_ name: String) -> StoreError {
    StoreError("no album is called '\(Bytes(name).escaped)'")
  }
}
