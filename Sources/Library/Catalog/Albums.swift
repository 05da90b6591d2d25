import Host
import PhotoCollection
import Photos

/// How an album knows one member.
package enum MemberEvidence: Equatable, Sendable {
  /// Of its file's record, and of its RAW's.
  case lineages([Int])
  /// All that version 1 kept; 0 if it could not be read.
  case fingerprint(UInt64)

  func points(to traces: AlbumTraces) -> Bool {
    switch self {
    case .lineages(let lineages): lineages.contains(where: traces.lineages.contains)
    case .fingerprint(let fingerprint): traces.fingerprints.contains(fingerprint)
    }
  }
}

extension Database {
  func picturesOfAlbumMembers() throws(StoreError) -> [(lineage: Int, fingerprint: UInt64)] {
    try rows("SELECT lineage, fingerprint FROM photos WHERE lineage IS NOT NULL") {
      ($0.integer(0), UInt64(truncatingIfNeeded: $0.integer(1)))
    }
  }
}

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

  /// How the album knows its members, one for each ID. None, if its saving was cut short.
  package func evidence(ofAlbum name: String) throws(StoreError) -> [MemberEvidence] {
    let found = try existing()?.rows("SELECT fingerprints, lineages FROM albums WHERE name = ?", [Self.key(name)]) {
      (fingerprints: ($0.text(0) ?? "").split(separator: " "), lineages: ($0.text(1) ?? "").split(separator: " "))
    }
    guard let (fingerprints, lineages) = found?.first else { throw Self.noAlbum(name) }
    guard lineages.isEmpty else { return lineages.map { .lineages($0.split(separator: "+").map { Int($0) ?? 0 }) } }
    return fingerprints.map { .fingerprint(UInt64($0, radix: 16) ?? 0) }
  }

  /// The albums that a name in a query stands for: itself, or else each of those between its commas.
  package func albums(meantBy name: String) throws(StoreError) -> [String] {
    let known = Set(try albums().map(\.name))
    let names = known.contains(name) ? [name] : name.split(separator: ",").map { String($0).trimmed }
    guard !names.isEmpty, names.allSatisfy(known.contains) else {
      throw Self.noAlbum(names.first { !known.contains($0) } ?? name)
    }
    return names
  }

  /// Replaces any album of that name. Its lineages follow, since they take a read of every file.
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
  func setLineages(_ lineages: [[Int]], ofAlbumHolding list: StoredList) throws(StoreError) {
    let text = lineages.map { $0.map { String($0) }.joined(separator: "+") }.joined(separator: " ")
    try write { database throws(StoreError) in
      try database.run(
        "UPDATE albums SET lineages = ? WHERE lineages = '' AND folder = ? AND ids = ?",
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
