import Host
import Photos

/// Enough of the catalog to tell that it has no record of a file.
struct CatalogSummary: Sendable {
  /// Both in order.
  fileprivate var fingerprints: [UInt64] = []
  fileprivate var namesWithoutFingerprints: [UInt64] = []

  func mayHold(fingerprint: UInt64, nameHash: UInt64) -> Bool {
    fingerprints.sortedIndex(of: fingerprint) != nil || namesWithoutFingerprints.sortedIndex(of: nameHash) != nil
  }

  fileprivate func mayHold(_ file: InspectedFile) -> Bool {
    guard let fingerprint = file.fingerprint else { return !fingerprints.isEmpty }
    return mayHold(
      fingerprint: fingerprint, nameHash: namesWithoutFingerprints.isEmpty ? 0 : file.catalogPath.fileName.stableHash())
  }
}

/// Looks files up in the catalog. Most have no record, and for many files it rules those out without a query each.
struct RecordFinder {
  struct Found {
    var own: PhotoRecord?
    /// The same picture's records at other paths, which it may have come from.
    var elsewhere: [PhotoRecord] = []
  }

  let catalog: Catalog
  private var summary: CatalogSummary?
  /// SQLite's count of others' commits when the summary was last known to hold.
  private var dataVersion: Int?
  private var queriesSinceChange: Int = 0
  private var failure: (error: StoreError, retry: Double)?

  init(catalog: Catalog) { self.catalog = catalog }

  mutating func forgetFailure() { failure = nil }

  /// For those that have any records, by their places among `files`.
  mutating func find(_ files: [InspectedFile]) throws(StoreError) -> [Int: Found] {
    try reading { finder, database throws(StoreError) in try finder.find(files, in: database) } ?? [:]
  }

  /// Nil if it is not worth making for so few files, or the catalog cannot be read.
  mutating func summary(forLookingUp count: Int) -> CatalogSummary? {
    do {
      let isMade: Void? = try reading { finder, database throws(StoreError) in
        try finder.updateSummary(from: database, forLookingUp: count)
      }
      return isMade == nil ? CatalogSummary() : summary
    } catch {
      return nil
    }
  }

  /// Nil if there is no catalog yet.
  private mutating func reading<Value>(_ body: (inout RecordFinder, Database) throws(StoreError) -> Value)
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

  private mutating func find(_ files: [InspectedFile], in database: Database) throws(StoreError) -> [Int: Found] {
    try updateSummary(from: database, forLookingUp: files.count)
    var found: [Int: Found] = [:]
    for (index, file) in files.enumerated() where summary?.mayHold(file) != false {
      var records = Found(own: try database.records(at: file.catalogPath).own(fingerprint: file.fingerprint))
      if let fingerprint = file.fingerprint, records.own?.hasMoved != false || records.own?.fingerprint == 0 {
        records.elsewhere = try database.unmovedRecords(withFingerprint: Int(truncatingIfNeeded: fingerprint))
      }
      if records.own != nil || !records.elsewhere.isEmpty { found[index] = records }
    }
    return found
  }

  /// A summary is made once the queries since the last change have cost about as much as making it would.
  private mutating func updateSummary(from database: Database, forLookingUp count: Int) throws(StoreError) {
    let sql = "SELECT (SELECT max(id) FROM photos), data_version FROM pragma_data_version"
    guard let state = try database.rows(sql, read: { (rows: $0.integer(0), version: $0.integer(1)) }).first else {
      return
    }
    if state.version != dataVersion {
      summary = nil
      dataVersion = state.version
      queriesSinceChange = 0
    }
    queriesSinceChange += count
    guard summary == nil, queriesSinceChange > state.rows / 20 else { return }
    let fingerprints = try database.rows("SELECT fingerprint FROM photos") { UInt64(truncatingIfNeeded: $0.integer(0)) }
    let names = try database.rows("SELECT path FROM photos WHERE fingerprint = 0") { $0.bytes(0).fileName.stableHash() }
    summary = CatalogSummary(fingerprints: fingerprints.sorted(), namesWithoutFingerprints: names.sorted())
  }
}
