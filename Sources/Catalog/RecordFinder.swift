import Host
import MarkRules
import Photos
import Storage

/// Looks files up in the catalog. Most have no record, and for many files it rules those out without a query each.
struct RecordFinder {
  struct Found {
    /// The related records of each file that has any, by the file's place.
    var related: [Int: RelatedRecords] = [:]
    /// A record with a higher ID has been made since.
    var lastID: Int = 0
    /// The names of the albums that hold each lineage.
    var albums: [Int: [String]] = [:]
  }

  package let catalog: Catalog
  private var summary: CatalogSummary?
  /// SQLite's count of others' commits when the summary was last known to hold.
  private var dataVersion: Int?
  private var summarized: Database?
  private var queriesSinceChange: Int = 0
  /// How many summaries have been made. While the catalog keeps changing, each next one waits longer.
  private var summaryCount: Int = 0
  private var albums: (version: String?, names: [Int: [String]]) = (nil, [:])
  private var failure: (error: StoreError, retry: Double)?

  init(catalog: Catalog) { self.catalog = catalog }

  mutating func forgetFailure() { failure = nil }

  mutating func find(_ files: [InspectedFile]) throws(StoreError) -> Found {
    try reading { finder, database throws(StoreError) in try finder.find(files, in: database) } ?? Found()
  }

  /// Returns nil if a summary is not worth making for so few files, or the catalog cannot be read.
  package mutating func summary(forLookingUp count: Int) -> CatalogSummary? {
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
    var byMoment: [Int: [PhotoRecord]] = [:]
    for (index, file) in files.enumerated() where summary?.mayHold(file) != false {
      var related = RelatedRecords(atPath: try database.records(at: file.catalogPath))
      let current = related.atPath.prefix(1).first { $0.isCurrent(for: file) }
      // Another of a file's names may have come to this path.
      if let current, current.file?.links == 1 {
        related.ofInode = [current]
      } else if let identity = file.identity {
        related.ofInode = try database.records(withInode: identity.inode)
      }
      if file.identity != nil, let fingerprint = file.fingerprint, try current.map(database.hasUnseenLookalike) != false
      {
        if byFingerprint[fingerprint] == nil {
          byFingerprint[fingerprint] = try database.records(withFingerprint: fingerprint)
        }
        related.ofFingerprint = byFingerprint[fingerprint] ?? []
      }
      if related.atPath.isEmpty && related.ofFingerprint.isEmpty, let shot = file.header.known?.shot {
        if byMoment[shot.moment] == nil { byMoment[shot.moment] = try database.markedRecords(ofShot: shot.moment) }
        related.ofShot = byMoment[shot.moment] ?? []
      }
      let seen = current?.seen ?? []
      for sidecar in file.sidecars where !seen.contains(where: { $0.file == sidecar.identity }) {
        related.ofSidecars += try database.records(withSidecarAt: sidecar.base, inode: sidecar.identity?.inode)
      }
      if ![related.atPath, related.ofInode, related.ofFingerprint, related.ofSidecars, related.ofShot].allSatisfy(
        \.isEmpty)
      {
        found.related[index] = related
      }
    }
    let hasMembers: Bool = found.related.values.contains { related in
      [related.atPath, related.ofInode, related.ofFingerprint].contains { $0.contains { $0.lineage != nil } }
    }
    if hasMembers { found.albums = try albumsByLineage(in: database) }
    return found
  }

  private mutating func albumsByLineage(in database: Database) throws(StoreError) -> [Int: [String]] {
    let version: String? = try database.rows("SELECT group_concat(name || saved || (lineages = '')) FROM albums") {
      $0.text(0) ?? ""
    }.first
    guard version != albums.version else { return albums.names }
    var names: [Int: [String]] = [:]
    for (name, lineages) in try database.rows(
      "SELECT name, lineages FROM albums", read: { ($0.text(0) ?? "", $0.bytes(1)) })
    {
      for digits in lineages.split(whereSeparator: { !$0.isDigit }) {
        if let lineage = Int(Bytes(digits).text) { names[lineage, default: []].append(name) }
      }
    }
    albums = (version, names)
    return names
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
    guard summary == nil, queriesSinceChange > (state.rows / 20) << min(summaryCount, 5) else { return state.rows }
    summaryCount += 1
    func numbers(_ sql: String) throws(StoreError) -> [UInt64] {
      try database.rows(sql) { UInt64(truncatingIfNeeded: $0.integer(0)) }
    }
    let fingerprints: [UInt64] = try numbers("SELECT fingerprint FROM photos ORDER BY fingerprint")
    let shared = Set(zip(fingerprints, fingerprints.dropFirst()).lazy.filter { $0 == $1 }.map(\.0))
    let bare = Set(try database.rows("SELECT path FROM photos WHERE fingerprint = 0") { $0.bytes(0) })
    var settled = SettledRecords(albums: try albumsByLineage(in: database))
    var shots: [UInt64] = []
    var undatedInodes: [UInt64] = []
    var markedNames: [UInt64] = []
    try database.forEachRecord { record throws(StoreError) in
      if let shot = record.shot { shots.append(UInt64(truncatingIfNeeded: shot.moment)) }
      guard let file = record.file else { return }
      let isMarked: Bool = record.edited != nil || !record.otherwise.saysNothing
      if record.fingerprint == 0 || (record.shot == nil && isMarked) {
        undatedInodes.append(UInt64(truncatingIfNeeded: file.inode))
      }
      if isMarked || !record.values.saysNothing {
        markedNames.append(record.path.withUnsafeBytes { stableHash($0.fileName) })
      }
      guard record.handedOn == nil, bare.isEmpty || !bare.contains(record.path) else { return }
      if shared.contains(UInt64(truncatingIfNeeded: record.fingerprint)), try database.hasUnseenLookalike(of: record) {
        return
      }
      settled.add(record)
    }
    settled.finish()
    summary = CatalogSummary(
      fingerprints: fingerprints, shots: shots,
      sidecarInodes: try numbers("SELECT inode FROM sidecars WHERE inode NOT NULL"),
      others: bare.map { $0.fileName.stableHash() } + undatedInodes, names: markedNames, settled: settled)
    return state.rows
  }
}

extension PhotoRecord {
  /// Whether nothing about the file has changed since this was noted.
  fileprivate func isCurrent(for inspected: InspectedFile) -> Bool {
    file != nil && file == inspected.identity && fingerprint == inspected.fingerprint
  }
}
