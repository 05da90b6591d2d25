/// The catalog's format. Step n takes version n to n + 1. A released step never changes: add another.
enum Migrations {
  /// "pkSL", which marks a database as ours.
  static let applicationID: Int = 0x706B_534C

  static let steps: [String] = [
    """
    CREATE TABLE photos (
      id INTEGER PRIMARY KEY, path BLOB NOT NULL, fingerprint INTEGER NOT NULL,
      rating INTEGER, label TEXT, title TEXT, note TEXT, edited REAL, has_moved INTEGER NOT NULL DEFAULT 0,
      UNIQUE (path, fingerprint));
    CREATE INDEX photos_by_fingerprint ON photos (fingerprint);
    CREATE TABLE sidecars_seen (
      photo INTEGER NOT NULL REFERENCES photos ON DELETE CASCADE, keeps_extension INTEGER NOT NULL,
      rating INTEGER, label TEXT, title TEXT, note TEXT,
      PRIMARY KEY (photo, keeps_extension)) WITHOUT ROWID;
    CREATE TABLE albums (
      name TEXT PRIMARY KEY, saved REAL NOT NULL, count INTEGER NOT NULL,
      folder BLOB NOT NULL, placeholders INTEGER NOT NULL, ids BLOB NOT NULL, partners BLOB NOT NULL,
      fingerprints TEXT NOT NULL);
    CREATE TABLE runs (
      id INTEGER PRIMARY KEY AUTOINCREMENT, sources BLOB NOT NULL, folder BLOB NOT NULL, placeholders INTEGER NOT NULL,
      touched REAL NOT NULL, is_accepted INTEGER NOT NULL, focus INTEGER NOT NULL, selection TEXT NOT NULL);
    CREATE TABLE run_items (
      run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE, ids BLOB NOT NULL, partners BLOB NOT NULL);
    CREATE INDEX run_items_by_run ON run_items (run);
    """
  ]

  /// Brings the database up to date. One that is newer, or not ours, is refused untouched.
  static func apply(to database: Database) throws(StoreError) {
    guard try version(of: database) < steps.count else { return }
    try database.transaction { () throws(StoreError) in
      // Another instance may have got there first.
      for step in steps.dropFirst(try version(of: database)) { try database.execute(step) }
      try database.execute("PRAGMA application_id = \(applicationID); PRAGMA user_version = \(steps.count)")
    }
  }

  static func version(of database: Database) throws(StoreError) -> Int {
    let sql: String =
      "SELECT user_version, application_id, (SELECT count(*) FROM sqlite_master) FROM pragma_user_version, pragma_application_id"
    let found: [[Int]] = try database.rows(sql) { row in (0..<3).map(row.integer) }
    guard let marks = found.first, marks[0] <= steps.count else {
      throw StoreError("the catalog is from a newer picksel")
    }
    guard marks[0] >= 0, marks[1] == applicationID || marks[2] == 0 else {
      throw StoreError("the catalog is another program's database")
    }
    return marks[0]
  }
}
