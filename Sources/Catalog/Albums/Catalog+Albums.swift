import Host
import Model
import Photos
import Scanning
import Storage

extension Database {
  func picturesOfAlbumMembers() throws(StoreError) -> [(lineage: Int, fingerprint: UInt64)] {
    try rows("SELECT lineage, fingerprint FROM photos WHERE lineage IS NOT NULL") {
      ($0.integer(0), UInt64(truncatingIfNeeded: $0.integer(1)))
    }
  }
}

/// One photo of an album: the absolute paths of its file and of its RAW, and their lineages.
struct AlbumMember {
  let files: [Bytes]
  let lineages: [Int]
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

  /// For each member, the lineages of its file and of its RAW. There are none if its saving was cut short.
  package func lineages(ofAlbum name: String) throws(StoreError) -> [[Int]] {
    let found = try existing()?.rows("SELECT lineages FROM albums WHERE name = ?", [Self.key(name)]) {
      $0.text(0) ?? ""
    }
    guard let text = found?.first else { throw Self.noAlbum(name) }
    return text.split(separator: " ").map { $0.split(separator: "+").map { Int($0) ?? 0 } }
  }

  /// A number that differs after any album has been saved or deleted.
  func albumsVersion() throws(StoreError) -> Double {
    try existing()?.rows("SELECT total(saved) FROM albums") { $0.real(0) ?? 0 }.first ?? 0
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
      let now: Double = Clock.calendarTime
      try database.recordAlbumChange(Self.key(name), at: now)
      try database.run(
        "INSERT OR REPLACE INTO albums (name, saved, count, folder, placeholders, ids, partners) VALUES (?, ?, ?, ?, ?, ?, ?)",
        [
          Self.key(name), now, list.batch.paths.count, list.folder, list.placeholders, list.batch.bytes,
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

  /// In every album, puts each of these photos in place of the member with that lineage, unless it is there already.
  func replaceMembers(with heirs: [Int: AlbumMember]) throws(StoreError) {
    try write { _ throws(StoreError) in
      for name in try albums().map(\.name) {
        let old: [[Int]] = try lineages(ofAlbum: name)
        guard old.joined().contains(where: { heirs[$0] != nil }) else { continue }
        var list: StoredList = try album(named: name)
        let former: PathBatch = exchange(&list.batch, with: PathBatch())
        let inside: Bytes = list.folder.joined(with: [])
        var new: [[Int]] = []
        var present = Set(old.joined())
        for (id, lineages) in zip(former.paths, old) {
          let heir: AlbumMember? = lineages.lazy.compactMap { heirs[$0] }.first
          if let heir, !present.insert(heir.lineages[0]).inserted { continue }
          let files: [Bytes] =
            heir?.files.map { id.first != .slash && $0.starts(with: inside) ? Bytes($0.dropFirst(inside.count)) : $0 }
            ?? [id, former.partners[id]].compactMap { $0 }
          list.batch.append(files[0])
          list.batch.partners[files[0]] = files.dropFirst().first
          new.append(heir?.lineages ?? lineages)
        }
        try saveAlbum(named: name, list)
        try setLineages(new, ofAlbumHolding: list)
      }
    }
  }

  package func renameAlbum(_ name: String, to newName: String) throws(StoreError) {
    try changeAlbum(name, "UPDATE albums SET name = ?2 WHERE name = ?1", [Self.key(newName)])
  }

  package func deleteAlbum(_ name: String) throws(StoreError) {
    try changeAlbum(name, "DELETE FROM albums WHERE name = ?1", [], canBeUndone: true)
  }

  private func changeAlbum(_ name: String, _ sql: String, _ values: [(any SQLValue)?], canBeUndone: Bool = false)
    throws(StoreError)
  {
    guard try existing() != nil else { throw Self.noAlbum(name) }
    try write { database throws(StoreError) in
      if canBeUndone { try database.recordAlbumChange(Self.key(name), at: Clock.calendarTime) }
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
