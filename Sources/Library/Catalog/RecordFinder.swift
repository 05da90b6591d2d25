import Host
import PhotoCollection
import Photos

/// Enough of the catalog to tell that it has nothing on a file.
struct CatalogSummary: Sendable {
  /// All in order.
  fileprivate var fingerprints: [UInt64] = []
  fileprivate var shots: [UInt64] = []
  fileprivate var sidecarInodes: [UInt64] = []
  /// Of records without a fingerprint: hashes of their names, and their inodes.
  fileprivate var others: [UInt64] = []
  /// Hashes of the names of all that have something to lose.
  fileprivate var names: [UInt64] = []

  func mayHold(_ header: FactRecord, nameHash: UInt64, inode: UInt64) -> Bool {
    guard !fingerprints.isEmpty else { return false }
    guard let fingerprint = header.fingerprint, fingerprints.sortedIndex(of: fingerprint) == nil else { return true }
    let place =
      header.shot.map { shots.sortedIndex(of: UInt64(truncatingIfNeeded: $0.moment)) }
      ?? names.sortedIndex(of: nameHash)
    if place != nil { return true }
    return others.sortedIndex(of: nameHash) != nil || others.sortedIndex(of: inode) != nil
  }

  /// Whether it may have been another photo's, in a way that matters.
  func mayHold(sidecar content: SidecarContent, inode: UInt64) -> Bool {
    content.marks.isRejected || sidecarInodes.sortedIndex(of: inode) != nil
  }

  fileprivate func mayHold(_ file: InspectedFile) -> Bool {
    guard let header = file.header.known, let identity = file.identity else { return !fingerprints.isEmpty }
    let nameHash = fingerprints.isEmpty ? 0 : file.catalogPath.fileName.stableHash()
    return mayHold(header, nameHash: nameHash, inode: UInt64(truncatingIfNeeded: identity.inode))
      || file.sidecars.contains { mayHold(sidecar: $0.says.known ?? SidecarContent(), inode: $0.stamp?.inode ?? 0) }
  }
}

/// The records that may have to do with one file.
struct RelatedRecords {
  /// The one that was there last comes first.
  var atPath: [PhotoRecord] = []
  /// So does the one that was seen last.
  var ofInode: [PhotoRecord] = []
  /// Not looked up for a file that is just as its record has it.
  var ofFingerprint: [PhotoRecord] = []
  var ofSidecars: [PhotoRecord] = []
}

/// Looks files up in the catalog. Most have no record, and for many files it rules those out without a query each.
struct RecordFinder {
  struct Found {
    /// For those that have any, by their places among the files.
    var related: [Int: RelatedRecords] = [:]
    /// A record with a higher ID has been made since.
    var lastID: Int = 0
  }

  let catalog: Catalog
  private var summary: CatalogSummary?
  /// SQLite's count of others' commits when the summary was last known to hold.
  private var dataVersion: Int?
  private var summarized: Database?
  private var queriesSinceChange: Int = 0
  private var failure: (error: StoreError, retry: Double)?

  init(catalog: Catalog) { self.catalog = catalog }

  mutating func forgetFailure() { failure = nil }

  mutating func find(_ files: [InspectedFile]) throws(StoreError) -> Found {
    try reading { finder, database throws(StoreError) in try finder.find(files, in: database) } ?? Found()
  }

  /// Nil if it is not worth making for so few files, or the catalog cannot be read.
  mutating func summary(forLookingUp count: Int) -> CatalogSummary? {
    do {
      let isMade: Void? = try reading { finder, database throws(StoreError) in
        _ = try finder.updateSummary(from: database, forLookingUp: count)
      }
      return isMade == nil ? CatalogSummary() : summary
    } catch {
      return nil
    }
  }

  /// Nil if there is no catalog yet.
  mutating func reading<Value>(_ body: (inout RecordFinder, Database) throws(StoreError) -> Value)
    throws(StoreError) -> Value?
  {
    if let failure, Clock.now < failure.retry { throw failure.error }
    do {
      guard let database = try catalog.existing() else { return nil }
      return try database.transaction(onlyReads: true) { () throws(StoreError) in try body(&self, database) }
    } catch {
      failure = (error, Clock.now + SharedCatalog.pause)
      throw error
    }
  }

  private mutating func find(_ files: [InspectedFile], in database: Database) throws(StoreError) -> Found {
    var found = Found(lastID: try updateSummary(from: database, forLookingUp: files.count))
    var byFingerprint: [Int: [PhotoRecord]] = [:]
    for (index, file) in files.enumerated() where summary?.mayHold(file) != false {
      var related = RelatedRecords(atPath: try database.records(at: file.catalogPath))
      let current = related.atPath.prefix(1).first { $0.isCurrent(for: file) }
      if let current {
        related.ofInode = [current]
      } else if let identity = file.identity {
        related.ofInode = try database.records(withInode: identity.inode)
        if let fingerprint = file.fingerprint {
          if byFingerprint[fingerprint] == nil {
            byFingerprint[fingerprint] = try database.records(withFingerprint: fingerprint)
          }
          related.ofFingerprint = byFingerprint[fingerprint] ?? []
        }
      }
      let seen = current?.seen ?? []
      for sidecar in file.sidecars where !seen.contains(where: { $0.file == sidecar.identity }) {
        related.ofSidecars += try database.records(withSidecarAt: sidecar.base, inode: sidecar.identity?.inode)
      }
      if ![related.atPath, related.ofInode, related.ofFingerprint, related.ofSidecars].allSatisfy(\.isEmpty) {
        found.related[index] = related
      }
    }
    return found
  }

  /// A summary is made once the queries since the last change have cost about as much as making it would.
  /// Returns the highest ID.
  private mutating func updateSummary(from database: Database, forLookingUp count: Int) throws(StoreError) -> Int {
    let sql = "SELECT (SELECT max(id) FROM photos), data_version FROM pragma_data_version"
    guard let state = try database.rows(sql, read: { (rows: $0.integer(0), version: $0.integer(1)) }).first else {
      return 0
    }
    if state.version != dataVersion || database !== summarized {
      summary = nil
      dataVersion = state.version
      summarized = database
      queriesSinceChange = 0
    }
    queriesSinceChange += count
    guard summary == nil, queriesSinceChange > state.rows / 20 else { return state.rows }
    func numbers(_ sql: String) throws(StoreError) -> [UInt64] {
      try database.rows(sql) { UInt64(truncatingIfNeeded: $0.integer(0)) }
    }
    func names(where condition: String) throws(StoreError) -> [UInt64] {
      try database.rows("SELECT path FROM photos WHERE " + condition) { $0.bytes(0).fileName.stableHash() }
    }
    summary = CatalogSummary(
      fingerprints: try numbers("SELECT fingerprint FROM photos").sorted(),
      shots: try numbers("SELECT shot FROM photos WHERE shot NOT NULL").sorted(),
      sidecarInodes: try numbers("SELECT inode FROM sidecars WHERE inode NOT NULL").sorted(),
      others: try
        (names(where: "fingerprint = 0") + numbers("SELECT inode FROM photos WHERE fingerprint = 0 AND inode NOT NULL"))
        .sorted(),
      names: try names(where: "inode NOT NULL AND coalesce(rating, label, title, note, tags, class) NOT NULL").sorted())
    return state.rows
  }
}

extension PhotoRecord {
  /// Whether nothing about the file has changed since this was noted.
  fileprivate func isCurrent(for inspected: InspectedFile) -> Bool {
    file != nil && file == inspected.identity && fingerprint == inspected.fingerprint
  }
}
