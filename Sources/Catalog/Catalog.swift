import Host
import Photos
import Storage

/// The one file that holds ratings, albums and recent runs. It is made when something is first stored.
///
/// It keeps SQLite's rollback journal, because write-ahead logging needs shared memory, which NFS cannot give.
package final class Catalog {
  package let folder: Bytes?
  private let isReadOnly: Bool
  private var connection: Database?
  /// An older version that may not or cannot be upgraded is read from an upgraded copy in memory.
  private var older: (file: Database, upgraded: Database)?

  /// `folder` is nil if there is no home folder.
  package init(folder: Bytes?, isReadOnly: Bool = false) {
    self.folder = folder
    self.isReadOnly = isReadOnly
  }

  package var path: Bytes? { folder?.joined(with: Bytes("catalog.sqlite")) }

  /// Nil if nothing has been stored yet.
  package func existing() throws(StoreError) -> Database? {
    guard connection == nil, let path else { return connection }
    if let older, try Migrations.version(of: older.file) < Migrations.latest { return older.upgraded }
    older = nil
    do { _ = try FileStatus(of: path) } catch {
      if error.isMissingFile { return nil }
      throw StoreError("the catalog cannot be reached: \(error)")
    }
    let database: Database = try Database(path: path, creates: false)
    guard try Migrations.version(of: database) > 0 else { return nil }
    if !isReadOnly {
      for store in [path, path.folderPrefix] { Files.makePrivate(store) }
      try? Migrations.apply(to: database, at: path)
    }
    guard try Migrations.version(of: database) == Migrations.latest else {
      let upgraded = try Database(path: Bytes(":memory:"), creates: true)
      try database.copy(to: upgraded)
      try Migrations.apply(to: upgraded, at: nil)
      older = (database, upgraded)
      return upgraded
    }
    connection = database
    return database
  }

  /// Runs `body` in a transaction.
  package func write<Value>(_ body: (Database) throws(StoreError) -> Value) throws(StoreError) -> Value {
    let database: Database = try openOrCreate()
    return try database.transaction { () throws(StoreError) in
      // A newer picksel may have taken it over since it was opened.
      _ = try Migrations.version(of: database)
      return try body(database)
    }
  }

  private func openOrCreate() throws(StoreError) -> Database {
    if let connection { return connection }
    guard let folder, let path else { throw StoreError("there is no home folder for the catalog") }
    do { try Folder.create(folder) } catch { throw StoreError("the catalog's folder cannot be made: \(error)") }
    Files.makePrivate(folder)
    let database: Database = try Database(path: path, creates: true)
    try Migrations.apply(to: database, at: path)
    connection = database
    return database
  }
}
