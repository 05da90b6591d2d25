import Catalog
import Host
import Model
import Photos
import Storage

/// A copy, move, export or trashing that the catalog has a record of.
struct StoredOperation {
  let id: Int
  let kind: FileOperation.Kind
  /// In seconds since 1970.
  let started: Double

  init(_ entry: UndoEntry, of kind: FileOperation.Kind) {
    id = entry.id
    self.kind = kind
    started = entry.started
  }
}

/// The files that go, and come back, in one step.
struct StoredGroup {
  let number: Int
  var transfers: [Transfer]
  /// False from before its first file is touched until after its last.
  var isDone: Bool

  /// The second folder of a copy to two, which is not stored. A photo lies as deep in it as in the first.
  func backupFolder(beside folder: Bytes) -> Bytes? {
    guard let first = transfers.first(where: { $0.role == .photo && $0.target.starts(with: folder.joined(with: [])) }),
      let second = transfers.first(where: { $0.source == first.source && $0.target != first.target })
    else { return nil }
    let depth: Int = first.target.dropFirst(folder.count).split(separator: .slash).count
    return (0..<depth).reduce(second.target) { path, _ in Bytes(path.folderPrefix.dropLast()) }
  }
}

extension Database {
  private static let transferColumns: String =
    "role, source, target, made, removed, device, inode, born, size, modified, hash"

  /// The last one goes on if it was the same and was cut short, so that one undoing reverses both. So does one
  /// that has this ticket.
  func beginOperation(_ kind: FileOperation.Kind, to folder: Bytes, ticket: Int?) throws(StoreError) -> (
    operation: StoredOperation, nextGroup: Int
  ) {
    let unfinished = try operations(
      """
      WHERE kind = ?1 AND (ticket = ?2 OR ?2 IS NULL AND ticket IS NULL
        AND id = (SELECT max(id) FROM operations) AND NOT is_complete AND folder = ?3 AND started > ?4)
      """, [kind.rawValue, ticket, folder, Clock.calendarTime - 86_400])
    if let operation = unfinished.first {
      let last = try rows("SELECT max(item) FROM operation_files WHERE operation = ?", [operation.id]) { $0.integer(0) }
      return (operation, max(0, last.first ?? 0) + 1)
    }
    let entry: UndoEntry = try addUndoEntry(.files(kind), target: folder, at: Clock.calendarTime, ticket: ticket)
    return (StoredOperation(entry, of: kind), 1)
  }

  func completeOperation(_ id: Int) throws(StoreError) {
    try run("UPDATE operations SET is_complete = 1 WHERE id = ?", [id])
  }

  func forgetOperation(_ id: Int) throws(StoreError) { try run("DELETE FROM operations WHERE id = ?", [id]) }

  func operationsWithPendingGroups() throws(StoreError) -> [StoredOperation] {
    try operations("WHERE id IN (SELECT operation FROM operation_files WHERE NOT is_done) ORDER BY id DESC", [])
  }

  /// In the order made. Group 0 holds the folders.
  func groups(of operation: Int) throws(StoreError) -> [StoredGroup] {
    let sql =
      "SELECT \(Self.transferColumns), item, is_done FROM operation_files WHERE operation = ? ORDER BY item, rowid"
    var groups: [StoredGroup] = []
    _ = try rows(sql, [operation]) { row in
      if groups.last?.number != row.integer(11) {
        groups.append(StoredGroup(number: row.integer(11), transfers: [], isDone: row.integer(12) != 0))
      }
      var transfer = Transfer(
        role: row.text(0).flatMap(Transfer.Role.init) ?? .photo, source: row.bytes(1), target: row.bytes(2),
        makesTarget: row.integer(3) != 0, removesSource: row.integer(4) != 0,
        file: FileIdentity(inode: row.integer(6), born: row.integer(7), size: row.integer(8), modified: row.integer(9)),
        device: UInt64(truncatingIfNeeded: row.integer(5)))
      transfer.hash = row.optionalInteger(10).map(UInt64.init(truncatingIfNeeded:))
      groups[groups.count - 1].transfers.append(transfer)
    }
    return groups
  }

  /// Where photos went that operations like this one have taken from their paths.
  func photosTaken(by kind: FileOperation.Kind, to folder: Bytes) throws(StoreError) -> [Bytes: Transfer] {
    var taken: [Bytes: Transfer] = [:]
    for operation in try operations("WHERE kind = ? AND folder = ? ORDER BY id", [kind.rawValue, folder]) {
      for transfer in try groups(of: operation.id).filter(\.isDone).flatMap(\.transfers) where transfer.removesSource {
        taken[transfer.source] = transfer
      }
    }
    return taken
  }

  /// In place of what was stored of it, except that folders are added.
  func save(_ group: StoredGroup, of operation: Int) throws(StoreError) {
    if group.number > 0 { try forgetGroup(group.number, of: operation) }
    for transfer in group.transfers {
      let file: FileIdentity = transfer.file
      try run(
        "INSERT INTO operation_files (\(Self.transferColumns), item, is_done, operation) VALUES (\(Self.holes(14)))",
        [
          transfer.role.rawValue, transfer.source, transfer.target, transfer.makesTarget ? 1 : 0,
          transfer.removesSource ? 1 : 0,
          Int(truncatingIfNeeded: transfer.device), file.inode, file.born, file.size, file.modified,
          transfer.hash.map(Int.init(truncatingIfNeeded:)), group.number, group.isDone ? 1 : 0, operation,
        ])
    }
  }

  func forgetGroup(_ number: Int, of operation: Int) throws(StoreError) {
    try run("DELETE FROM operation_files WHERE operation = ? AND item = ?", [operation, number])
  }

  private func operations(_ condition: String, _ values: [(any SQLValue)?]) throws(StoreError) -> [StoredOperation] {
    try undoEntries(condition, values).compactMap { entry in
      if case .files(let kind) = entry.subject { StoredOperation(entry, of: kind) } else { nil }
    }
  }
}
