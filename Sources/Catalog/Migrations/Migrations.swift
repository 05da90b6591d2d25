import Host
import Photos
import Storage

/// The catalog's format. Each step makes one version from the one before. A released step never changes: add another.
enum Migrations {
  /// "pkSL", which marks a database as ours.
  static let applicationID: Int = 0x706B_534C
  static let latest: Int = 3

  /// Brings the database up to date, and keeps a copy of the older version if it has a `path`.
  /// One that is newer, or not ours, is refused untouched.
  static func apply(to database: Database, at path: Bytes?) throws(StoreError) {
    guard try version(of: database) < latest else { return }
    if let path { try keepCopy(of: database, at: path) }
    try database.transaction { () throws(StoreError) in
      // Another instance may have got there first.
      let found = try version(of: database)
      if found < 1 { try database.execute(version1) }
      if found < 2 { try makeVersion2(database) }
      if found < 3 { try makeVersion3(database) }
      try database.execute("PRAGMA application_id = \(applicationID); PRAGMA user_version = \(latest)")
    }
  }

  static func version(of database: Database) throws(StoreError) -> Int {
    let sql: String =
      "SELECT user_version, application_id, (SELECT count(*) FROM sqlite_master) FROM pragma_user_version, pragma_application_id"
    let found: [[Int]] = try database.rows(sql) { row in (0..<3).map(row.integer) }
    guard let marks = found.first, marks[0] <= latest else {
      throw StoreError("the catalog is from a newer picksel")
    }
    guard marks[0] >= 0, marks[1] == applicationID || marks[2] == 0 else {
      throw StoreError("the catalog is another program's database")
    }
    return marks[0]
  }

  /// Each instance has a draft of its own, since two may upgrade at once.
  private static func keepCopy(of database: Database, at path: Bytes) throws(StoreError) {
    try database.transaction(onlyReads: true) { () throws(StoreError) in
      let found: Int = try version(of: database)
      guard (1..<latest).contains(found) else { return }
      let copy = path.withoutExtension + Bytes("-version-\(found).sqlite")
      let draft = copy + Bytes(".\(UInt32.random(in: 0...UInt32.max)).part")
      defer { Files.remove(draft) }
      try database.copy(to: Database(path: draft, creates: true))
      do { try Files.rename(draft, to: copy) } catch {
        throw StoreError("a copy of the catalog cannot be kept before it is upgraded: \(error)")
      }
    }
  }

  private static let version1: String =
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

  private static func makeVersion3(_ database: Database) throws(StoreError) {
    try Version1Records.giveAlbumsLineages(in: database)
    try database.execute(
      """
      ALTER TABLE albums DROP COLUMN fingerprints;
      ALTER TABLE runs ADD COLUMN halves TEXT;
      ALTER TABLE runs ADD COLUMN grounds INTEGER NOT NULL DEFAULT 0;
      ALTER TABLE photos ADD COLUMN volume INTEGER;
      ALTER TABLE photos ADD COLUMN marked_in INTEGER;
      ALTER TABLE photos ADD COLUMN is_trashed INTEGER NOT NULL DEFAULT 0;
      ALTER TABLE photos ADD COLUMN inherited_albums INTEGER NOT NULL DEFAULT 0;
      ALTER TABLE photos ADD COLUMN ancestors TEXT;
      ALTER TABLE photos ADD COLUMN other_rating INTEGER;
      ALTER TABLE photos ADD COLUMN other_label TEXT;
      ALTER TABLE photos ADD COLUMN other_title TEXT;
      ALTER TABLE photos ADD COLUMN other_note TEXT;
      ALTER TABLE photos ADD COLUMN other_tags TEXT;
      ALTER TABLE photos ADD COLUMN other_class TEXT;
      ALTER TABLE photos ADD COLUMN turn INTEGER;
      ALTER TABLE photos ADD COLUMN other_turn INTEGER;
      ALTER TABLE photos ADD COLUMN orientation INTEGER;
      ALTER TABLE photos ADD COLUMN stars_cleared INTEGER NOT NULL DEFAULT 0;
      ALTER TABLE photos ADD COLUMN folder INTEGER;
      ALTER TABLE photos ADD COLUMN moved REAL;
      ALTER TABLE sidecars ADD COLUMN turn INTEGER;
      ALTER TABLE runs ADD COLUMN seen TEXT;
      ALTER TABLE runs ADD COLUMN spare_frames TEXT;
      ALTER TABLE runs ADD COLUMN rejects TEXT;
      ALTER TABLE operations ADD COLUMN ticket INTEGER;
      CREATE TABLE stack_choices (
        frame INTEGER PRIMARY KEY, stack INTEGER, kind TEXT, changed REAL NOT NULL);
      CREATE TABLE copies (
        source INTEGER NOT NULL, target BLOB NOT NULL, folder BLOB NOT NULL, PRIMARY KEY (source, target)) WITHOUT ROWID;
      CREATE INDEX copies_by_target ON copies (target);
      CREATE INDEX photos_of_keepers ON photos (marked_in) WHERE rating > 1;
      CREATE INDEX photos_by_shot ON photos (shot) WHERE shot NOT NULL AND handed_on IS NULL;
      UPDATE photos SET handed_on = 0 WHERE handed_on NOT NULL;
      UPDATE photos SET is_trashed = 1 WHERE path IN (
        SELECT source FROM operation_files JOIN operations ON id = operation WHERE kind = 'trash' AND is_done);
      CREATE TABLE former_albums (
        operation INTEGER PRIMARY KEY REFERENCES operations ON DELETE CASCADE, saved REAL NOT NULL,
        count INTEGER NOT NULL, folder BLOB NOT NULL, placeholders INTEGER NOT NULL, ids BLOB NOT NULL,
        partners BLOB NOT NULL, lineages TEXT NOT NULL);
      """)
  }

  private static func makeVersion2(_ database: Database) throws(StoreError) {
    try database.execute(
      """
      CREATE TABLE new_photos (
        id INTEGER PRIMARY KEY AUTOINCREMENT, path BLOB NOT NULL, fingerprint INTEGER NOT NULL,
        rating INTEGER, label TEXT, title TEXT, note TEXT, edited REAL,
        changed REAL, noted REAL, handed_on REAL, lineage INTEGER, set_unseen INTEGER NOT NULL DEFAULT 0,
        inode INTEGER, born INTEGER, size INTEGER, modified INTEGER, links INTEGER, handle INTEGER,
        shot INTEGER, is_wide INTEGER, file_hash INTEGER, picture_hash INTEGER,
        embedded_rating INTEGER, embedded_label TEXT, embedded_title TEXT, embedded_note TEXT,
        disowned_reject INTEGER NOT NULL DEFAULT 0, tags TEXT, embedded_tags TEXT, class TEXT, embedded_class TEXT);
      INSERT INTO new_photos (id, path, fingerprint, rating, label, title, note, edited, changed, noted, handed_on)
        SELECT id, path, fingerprint, rating, label, title, note, edited, edited, edited,
          CASE WHEN has_moved THEN 0 END FROM photos;
      UPDATE new_photos SET set_unseen = (
        SELECT max(rating NOT NULL) + 2 * max(label NOT NULL) + 4 * max(title NOT NULL) + 8 * max(note NOT NULL)
        FROM sidecars_seen WHERE photo = id AND keeps_extension >= 2)
        WHERE id IN (SELECT photo FROM sidecars_seen WHERE keeps_extension >= 2);
      CREATE TABLE sidecars (
        photo INTEGER NOT NULL REFERENCES new_photos ON DELETE CASCADE, keeps_extension INTEGER NOT NULL,
        base BLOB NOT NULL, rating INTEGER, label TEXT, title TEXT, note TEXT, flag_rating INTEGER, flag_label TEXT,
        inode INTEGER, born INTEGER, size INTEGER, modified INTEGER, links INTEGER, handle INTEGER, tags TEXT, class TEXT);
      """)
    let seen = try database.rows(
      "SELECT photo, keeps_extension, path FROM sidecars_seen JOIN photos ON id = photo WHERE keeps_extension < 2"
    ) { (photo: $0.integer(0), naming: $0.integer(1), path: $0.bytes(2)) }
    for (photo, naming, path) in seen {
      try database.run(
        """
        INSERT INTO sidecars (photo, keeps_extension, base, rating, label, title, note)
        SELECT photo, keeps_extension, ?, rating, label, title, note FROM sidecars_seen
        WHERE photo = ? AND keeps_extension = ?
        """, [naming == 0 ? path.withoutExtension : path, photo, naming])
    }
    try database.execute(
      """
      DROP TABLE sidecars_seen;
      DROP TABLE photos;
      ALTER TABLE new_photos RENAME TO photos;
      CREATE INDEX photos_by_path ON photos (path);
      CREATE INDEX photos_by_fingerprint ON photos (fingerprint, shot);
      CREATE INDEX photos_by_inode ON photos (inode) WHERE inode NOT NULL;
      CREATE INDEX photos_by_lineage ON photos (lineage) WHERE lineage NOT NULL;
      CREATE INDEX sidecars_by_photo ON sidecars (photo);
      CREATE INDEX sidecars_by_base ON sidecars (base);
      CREATE INDEX sidecars_by_inode ON sidecars (inode) WHERE inode NOT NULL;
      CREATE TABLE journal (
        id INTEGER PRIMARY KEY, photo INTEGER NOT NULL REFERENCES photos, time INTEGER NOT NULL,
        source TEXT NOT NULL, field TEXT NOT NULL, former TEXT NOT NULL, value TEXT NOT NULL);
      CREATE INDEX journal_by_photo ON journal (photo, time);
      ALTER TABLE runs ADD COLUMN stored REAL;
      ALTER TABLE runs ADD COLUMN unlisted BLOB;
      ALTER TABLE runs ADD COLUMN extras TEXT;
      ALTER TABLE runs ADD COLUMN options BLOB;
      ALTER TABLE albums ADD COLUMN lineages TEXT NOT NULL DEFAULT '';
      CREATE TABLE operations (
        id INTEGER PRIMARY KEY AUTOINCREMENT, kind TEXT NOT NULL, folder BLOB NOT NULL, started REAL NOT NULL,
        is_complete INTEGER NOT NULL DEFAULT 0);
      CREATE TABLE operation_files (
        operation INTEGER NOT NULL REFERENCES operations ON DELETE CASCADE, item INTEGER NOT NULL,
        is_done INTEGER NOT NULL, role TEXT NOT NULL, source BLOB NOT NULL, target BLOB NOT NULL,
        made INTEGER NOT NULL, removed INTEGER NOT NULL, device INTEGER NOT NULL, inode INTEGER NOT NULL,
        born INTEGER NOT NULL, size INTEGER NOT NULL, modified INTEGER NOT NULL, hash INTEGER);
      CREATE INDEX operation_files_by_item ON operation_files (operation, item);
      CREATE INDEX operation_files_pending ON operation_files (operation) WHERE NOT is_done;
      """)
  }
}
