import Host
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

  /// A member whose path is gone is known by its fingerprint, so that a renamed keeper does not fall out of the album.
  package func members(ofAlbum name: String) throws(StoreError) -> AlbumMembers {
    let list: StoredList = try album(named: name)
    let stored: [String]? = try existing()?.rows("SELECT fingerprints FROM albums WHERE name = ?", [Self.key(name)]) {
      $0.text(0) ?? ""
    }
    let fingerprints: [UInt64] = (stored?.first ?? "").split(separator: " ").map { UInt64($0, radix: 16) ?? 0 }
    var members: AlbumMembers = AlbumMembers()
    for (index, id) in list.batch.paths.enumerated() {
      let paths: [Bytes?] =
        list.placeholders > 0
        ? [id] : [id, list.batch.partners[id]].map { $0.map(list.absolute).flatMap(Files.canonicalPath) }
      members.paths.formUnion([paths[0] ?? id] + paths.compactMap { $0 })
      if paths[0] == nil && index < fingerprints.count { members.moved.insert(fingerprints[index]) }
    }
    return members
  }

  /// Replaces any album of that name.
  package func saveAlbum(named name: String, _ list: StoredList, factsOfFile: (Bytes) -> PhotoFacts) throws(StoreError)
  {
    let fingerprints: [String] =
      list.placeholders > 0 ? [] : list.batch.paths.map { String(factsOfFile($0).fingerprint ?? 0, radix: 16) }
    try write { database throws(StoreError) in
      try database.run(
        """
        INSERT OR REPLACE INTO albums (name, saved, count, folder, placeholders, ids, partners, fingerprints)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?)
        """,
        [
          Self.key(name), Clock.calendarTime, list.batch.paths.count, list.folder, list.placeholders, list.batch.bytes,
          list.partnerBytes, fingerprints.joined(separator: " "),
        ])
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
