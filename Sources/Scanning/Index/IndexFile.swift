import Decoding
import Host
import Photos
import Storage

/// The index: an SQLite file in the cache folder, with a row for each folder of photos, each pair of files
/// that has been compared, and each of a model's files. Nothing in it is believed without a checksum and a matching stamp,
/// so every failure only means reading the files again, and is silent.
package final class IndexFile: Sendable {
  /// A folder is found by its path, or by its inode if it has been renamed.
  package struct FolderKey: Sendable {
    let path: Bytes
    let status: FileStatus

    func isSameFolder(as other: FileStatus) -> Bool { status.device == other.device && status.stamp == other.stamp }

    fileprivate var columns: [(any SQLValue)?] {
      [path, Int(truncatingIfNeeded: status.device), Int(truncatingIfNeeded: status.stamp.inode)]
    }
  }

  struct Row {
    let key: FolderKey
    let entries: Bytes
    /// The versions that have left `entries`.
    let past: [PastVersion]
  }

  private struct State {
    var database: Database?
    /// After a failure it is not read for a while, since each try may wait on a lock.
    var nextRead: Double = 0
  }

  private let folder: Bytes
  private let state: Guarded<State> = Guarded(State())

  private static let version: Int = 4
  /// A mount that numbers its files anew adds a past version of each, every time.
  private static let mostPastVersions: Int = 500_000
  private static let folderMatch: String =
    "rowid = coalesce((SELECT rowid FROM folders WHERE path = ?), (SELECT rowid FROM folders WHERE device = ? AND inode = ?))"
  private static let schema: String = """
    CREATE TABLE IF NOT EXISTS folders (
      path BLOB PRIMARY KEY, device INTEGER NOT NULL, inode INTEGER NOT NULL, entries BLOB NOT NULL,
      UNIQUE (device, inode));
    CREATE TABLE IF NOT EXISTS comparisons (key INTEGER PRIMARY KEY, answer INTEGER NOT NULL, seal INTEGER NOT NULL);
    CREATE TABLE IF NOT EXISTS past (folder BLOB NOT NULL, name, inode, size, modified, changed, fingerprint);
    CREATE INDEX IF NOT EXISTS past_by_folder ON past (folder);
    PRAGMA user_version = \(version)
    """

  package init(folder: Bytes) { self.folder = folder }

  private var path: Bytes { folder.joined(with: Bytes("index.sqlite")) }

  func entries(of key: FolderKey) -> Bytes? {
    read { database throws(StoreError) in
      try database.rows("SELECT entries FROM folders WHERE " + Self.folderMatch, key.columns) { $0.bytes(0) }.first
    }
  }

  func store(_ rows: [Row]) {
    guard !rows.isEmpty else { return }
    write { database throws(StoreError) in
      for row in rows {
        try database.run("INSERT OR REPLACE INTO folders VALUES (?, ?, ?, ?)", row.key.columns + [row.entries])
        for version in row.past {
          let stamp: FileStamp = version.stamp
          try database.run(
            "INSERT INTO past VALUES (?, ?, ?, ?, ?, ?, ?)",
            [
              row.key.path, Int(truncatingIfNeeded: version.key.bits), Int(truncatingIfNeeded: stamp.inode), stamp.size,
              stamp.modified, stamp.changed, Int(truncatingIfNeeded: version.fingerprint),
            ])
        }
      }
      try database.run("DELETE FROM past WHERE rowid <= (SELECT max(rowid) FROM past) - ?", [Self.mostPastVersions])
    }
  }

  /// The canonical paths of the folders that it knows, with the devices that they were on.
  package var folders: [(path: Bytes, device: UInt64)] {
    read { database throws(StoreError) in
      try database.rows("SELECT path, device FROM folders") { ($0.bytes(0), UInt64(truncatingIfNeeded: $0.integer(1))) }
    } ?? []
  }

  /// Forgets every version of the files of a folder that have these names, or else of those that have none of them.
  package func forget(in path: Bytes, names: [Bytes], areKept: Bool) -> [PastVersion] {
    let named = Set(names.map { $0.stableHash() | 1 })
    func isGone(_ key: UInt64) -> Bool { named.contains(key | 1) != areKept }
    var gone: [PastVersion] = []
    write { database throws(StoreError) in
      // A folder that has been renamed is on record under its former path.
      let key: [(any SQLValue)?] =
        (try? FileStatus(of: path)).map { FolderKey(path: path, status: $0).columns } ?? [path, nil, nil]
      let found = try database.rows("SELECT path, entries FROM folders WHERE " + Self.folderMatch, key) {
        ($0.bytes(0), $0.bytes(1))
      }
      guard let (folder, entries) = found.first else { return }
      let stored = StoredEntries(entries)
      // A file that has been renamed is on record under its former name too.
      let inodes = Set(
        stored.keys.filter(isGone).compactMap { stored.entry(for: IndexEntry.Key(bits: $0))?.stamp.inode })
      let dropped: [IndexEntry.Key] = stored.keys.filter(isGone).map(IndexEntry.Key.init(bits:))
      gone = dropped.compactMap { PastVersion(stored.entry(for: $0), for: $0) }
      if !dropped.isEmpty {
        let rest: Bytes = StoredEntries.encode(keys: stored.keys.filter { !isGone($0) }, entry: stored.entry(for:))
        try database.run("UPDATE folders SET entries = ? WHERE path = ?", [rest, folder])
      }
      let sql: String = "SELECT rowid, name, inode, size, modified, changed, fingerprint FROM past WHERE folder = ?"
      let past: [(id: Int, version: PastVersion)] = try database.rows(sql, [folder]) { row in
        func bits(_ column: Int32) -> UInt64 { UInt64(truncatingIfNeeded: row.integer(column)) }
        let stamp = FileStamp(inode: bits(2), size: row.integer(3), modified: row.integer(4), changed: row.integer(5))
        return (row.integer(0), PastVersion(key: IndexEntry.Key(bits: bits(1)), stamp: stamp, fingerprint: bits(6)))
      }
      for (id, version) in past where isGone(version.key.bits) || (!areKept && inodes.contains(version.stamp.inode)) {
        gone.append(version)
        try database.run("DELETE FROM past WHERE rowid = ?", [id])
      }
    }
    return gone
  }

  /// For each question, the answer that was stored.
  package func answers(to questions: [Bytes]) -> [Int?] {
    let answers: [Int?]? = read { database throws(StoreError) in
      try database.transaction(onlyReads: true) { () throws(StoreError) in
        try questions.map { question throws(StoreError) in
          try database.rows("SELECT answer, seal FROM comparisons WHERE key = ?", [Self.hash(question, seed: 0)]) {
            $0.integer(1) == Self.seal($0.integer(0), to: question) ? $0.integer(0) : nil
          }.first ?? nil
        }
      }
    }
    return answers ?? questions.map { _ in nil }
  }

  package func store(answers: [(question: Bytes, answer: Int)]) {
    guard !answers.isEmpty else { return }
    write { database throws(StoreError) in
      for (question, answer) in answers {
        try database.run(
          "INSERT OR REPLACE INTO comparisons VALUES (?, ?, ?)",
          [Self.hash(question, seed: 0), answer, Self.seal(answer, to: question)])
      }
    }
  }

  /// Returns the bytes freed.
  @discardableResult
  package func remove() -> Int {
    let size = (try? FileStatus(of: path).size) ?? 0
    Files.remove(path + Bytes("-journal"))
    return Files.remove(path) ? size : 0
  }

  private static func hash(_ question: Bytes, seed: Int) -> Int {
    Int(truncatingIfNeeded: question.stableHash(seed: UInt64(truncatingIfNeeded: seed)))
  }

  /// It also tells two questions that have one key apart.
  private static func seal(_ answer: Int, to question: Bytes) -> Int { hash(question, seed: ~answer) }

  private func read<Value>(_ body: (Database) throws(StoreError) -> Value?) -> Value? {
    state.withLock { state in
      guard Clock.now >= state.nextRead else { return nil }
      do throws(StoreError) {
        guard let database = try open(&state, creates: false) else { return nil }
        return try body(database)
      } catch {
        recover(from: error, &state)
        return nil
      }
    }
  }

  private func write(_ body: (Database) throws(StoreError) -> Void) {
    state.withLock { state in
      // A second try follows the removal of a damaged file.
      for _ in 0..<2 {
        do throws(StoreError) {
          guard let database = try open(&state, creates: true) else { return }
          return try database.transaction { () throws(StoreError) in try body(database) }
        } catch {
          recover(from: error, &state)
          guard error.isDamage else { return }
        }
      }
    }
  }

  private func open(_ state: inout State, creates: Bool) throws(StoreError) -> Database? {
    if let database = state.database { return database }
    let status = try? FileStatus(of: path)
    guard status == nil || status?.kind == .file else { throw StoreError(damage: "it is not a file") }
    guard creates || status != nil else { return nil }
    if creates { try? Folder.create(folder) }
    let database = try Database(path: path, creates: creates, patience: 300)
    // A power cut may then tear it, which the checksums catch.
    try database.execute("PRAGMA synchronous = OFF")
    // A photo's faces and words must not linger in the file once the photo has gone.
    try database.execute("PRAGMA secure_delete = ON")
    let sql =
      "SELECT user_version, (SELECT group_concat(name) FROM pragma_table_info('folders')) FROM pragma_user_version"
    let found = try database.rows(sql) { (version: $0.integer(0), columns: $0.text(1)) }.first
    if found?.version == 0 && found?.columns == nil {
      guard creates else { return nil }
      try database.transaction { () throws(StoreError) in try database.execute(Self.schema) }
    } else if found?.version != Self.version || found?.columns != "path,device,inode,entries" {
      throw StoreError(damage: "it is another version's")
    }
    state.database = database
    return database
  }

  private func recover(from error: StoreError, _ state: inout State) {
    state.database = nil
    state.nextRead = Clock.now + 5
    guard error.isDamage else { return }
    remove()
    // Without the index, nothing could tell whose thumbnails these are once their photos are gone.
    _ = try? ThumbnailCache(folder: folder).clear()
  }
}
