import CSQLite
import Host
import Photos

/// Why something could not be read or saved.
package struct StoreError: Error, Equatable, Sendable {
  package let reason: String
  /// Whether the database itself is at fault, so that waiting will not help.
  package var isDamage: Bool = false

  package init(_ reason: String) { self.reason = reason }

  package init(damage reason: String) {
    self.reason = reason
    isDamage = true
  }
}

/// A value for a `?` in a statement. Users' text reaches SQL in no other way.
package protocol SQLValue {
  func bind(to statement: OpaquePointer, at index: Int32) -> Int32
}

extension Int: SQLValue {
  package func bind(to statement: OpaquePointer, at index: Int32) -> Int32 {
    sqlite3_bind_int64(statement, index, Int64(self))
  }
}

extension Double: SQLValue {
  package func bind(to statement: OpaquePointer, at index: Int32) -> Int32 {
    sqlite3_bind_double(statement, index, self)
  }
}

extension String: SQLValue {
  package func bind(to statement: OpaquePointer, at index: Int32) -> Int32 {
    picksel_bind_text(statement, index, self, UInt64(utf8.count))
  }
}

extension [UInt8]: SQLValue {
  package func bind(to statement: OpaquePointer, at index: Int32) -> Int32 {
    picksel_bind_blob(statement, index, self, UInt64(count))
  }
}

/// One SQLite connection, for one thread at a time.
package final class Database {
  package struct Row {
    fileprivate let statement: OpaquePointer

    package func integer(_ column: Int32) -> Int { Int(sqlite3_column_int64(statement, column)) }
    package func optionalInteger(_ column: Int32) -> Int? { isNull(column) ? nil : integer(column) }
    package func real(_ column: Int32) -> Double? { isNull(column) ? nil : sqlite3_column_double(statement, column) }
    package func bytes(_ column: Int32) -> Bytes { Bytes(content(column)) }

    package func text(_ column: Int32) -> String? {
      isNull(column) ? nil : String(decoding: content(column), as: UTF8.self)
    }

    private func content(_ column: Int32) -> UnsafeRawBufferPointer {
      let start: UnsafeRawPointer? = sqlite3_column_blob(statement, column)
      return UnsafeRawBufferPointer(start: start, count: Int(sqlite3_column_bytes(statement, column)))
    }

    private func isNull(_ column: Int32) -> Bool { sqlite3_column_type(statement, column) == SQLITE_NULL }
  }

  private var connection: OpaquePointer?
  private var statements: [String: OpaquePointer] = [:]

  /// Set on an SMB share, where SQLite's own locks fail, since it changes a lock while it holds it. There connections
  /// take turns, each locking all the bytes that SQLite would, so that they also keep out an instance on the server.
  private let turns: (file: Descriptor, patience: Double)?
  private var hasTurn: Bool = false

  private static let lockedBytes: Range<Int> = 0x4000_0000..<0x4000_0200

  /// `patience` is how many milliseconds it waits for another connection to finish writing. A new file is private.
  package init(path: Bytes, creates: Bool, patience: Int32 = 3000) throws(StoreError) {
    let isFile: Bool = path != Bytes(":memory:")
    if creates && isFile { try? Files.create(path, holding: []) }
    let isOnShare: Bool =
      isFile && (try? FileStatus(of: path)).map { FileSystem.holding($0, at: path).hasMandatoryLocks } == true
    let lock: Descriptor? = isOnShare ? try? Descriptor(opening: path, flags: Descriptor.readAndWrite) : nil
    turns = lock.map { ($0, Double(patience) / 1000) }
    let flags: Int32 = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | (creates ? SQLITE_OPEN_CREATE : 0)
    guard sqlite3_open_v2(path.cString, &connection, flags, turns == nil ? "unix" : "unix-none") == SQLITE_OK else {
      throw failure
    }
    sqlite3_busy_timeout(connection, patience)
    try execute("PRAGMA foreign_keys = ON")
  }

  deinit {
    for statement in statements.values { sqlite3_finalize(statement) }
    sqlite3_close(connection)
    turns?.file.close()
  }

  package var changedRows: Int { Int(sqlite3_changes(connection)) }
  package var lastInsertedID: Int { Int(sqlite3_last_insert_rowid(connection)) }

  /// Replaces all that the other holds.
  package func copy(to other: Database) throws(StoreError) {
    guard let backup = sqlite3_backup_init(other.connection, "main", connection, "main") else { throw other.failure }
    let status: Int32? = try? takingTurn { sqlite3_backup_step(backup, -1) }
    guard sqlite3_backup_finish(backup) == SQLITE_OK else { throw other.failure }
    guard status == SQLITE_DONE else { throw StoreError("the catalog is locked") }
  }

  /// Returns so many `?`, joined by commas.
  package static func holes(_ count: Int) -> String { repeatElement("?", count: count).joined(separator: ", ") }

  package func execute(_ script: String) throws(StoreError) {
    guard try takingTurn({ sqlite3_exec(connection, script, nil, nil, nil) }) == SQLITE_OK else { throw failure }
  }

  package func run(_ sql: String, _ values: [(any SQLValue)?] = []) throws(StoreError) {
    _ = try rows(sql, values) { _ in }
  }

  package func rows<Value>(_ sql: String, _ values: [(any SQLValue)?] = [], read: (Row) -> Value) throws(StoreError)
    -> [Value]
  {
    if turns != nil && !hasTurn { return try takingTurn { () throws(StoreError) in try rows(sql, values, read: read) } }
    var prepared: OpaquePointer? = statements[sql]
    guard prepared != nil || sqlite3_prepare_v2(connection, sql, -1, &prepared, nil) == SQLITE_OK,
      let statement = prepared
    else { throw failure }
    statements[sql] = statement
    defer {
      sqlite3_reset(statement)
      sqlite3_clear_bindings(statement)
    }
    for (value, index) in zip(values, Int32(1)...) {
      if let value, value.bind(to: statement, at: index) != SQLITE_OK { throw failure }
    }
    var results: [Value] = []
    while case let status = sqlite3_step(statement), status != SQLITE_DONE {
      guard status == SQLITE_ROW else { throw failure }
      results.append(read(Row(statement: statement)))
    }
    return results
  }

  /// All of `body` is stored, or none of it. Other writers wait meanwhile. One that `onlyReads` sees one state throughout.
  package func transaction<Value>(onlyReads: Bool = false, _ body: () throws(StoreError) -> Value) throws(StoreError)
    -> Value
  {
    if sqlite3_get_autocommit(connection) == 0 { return try body() }
    if turns != nil && !hasTurn {
      return try takingTurn { () throws(StoreError) in try transaction(onlyReads: onlyReads, body) }
    }
    try execute(onlyReads ? "BEGIN" : "BEGIN IMMEDIATE")
    do {
      let value: Value = try body()
      try execute("COMMIT")
      return value
    } catch {
      try? execute("ROLLBACK")
      throw error
    }
  }

  private func takingTurn<Value>(_ body: () throws(StoreError) -> Value) throws(StoreError) -> Value {
    guard let turns, !hasTurn else { return try body() }
    guard turns.file.lock(Self.lockedBytes, patience: turns.patience) else { throw StoreError("the catalog is locked") }
    hasTurn = true
    defer {
      hasTurn = false
      turns.file.unlock(Self.lockedBytes)
    }
    return try body()
  }

  private var failure: StoreError {
    switch sqlite3_errcode(connection) & 0xFF {
    case SQLITE_BUSY, SQLITE_LOCKED: StoreError("the catalog is locked")
    case SQLITE_CORRUPT, SQLITE_NOTADB: StoreError(damage: "the catalog is damaged")
    case SQLITE_READONLY: StoreError("the catalog is read-only")
    case SQLITE_FULL: StoreError("the catalog's disk is full")
    default: StoreError("the catalog failed: \(String(cString: sqlite3_errmsg(connection)))")
    }
  }
}
