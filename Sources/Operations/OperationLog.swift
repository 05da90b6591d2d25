import Catalog
import Host
import Model
import Photos
import Storage

/// An operation's record in the catalog. Each group is written down before any of its files is touched.
final class OperationLog {
  /// Nil in a dry run, and while the catalog cannot be written.
  private(set) var stored: StoredOperation?
  private(set) var changedAnything: Bool = false
  private let kind: FileOperation.Kind
  private let folder: Bytes
  private let ticket: Int?
  private let catalog: SharedCatalog
  private var nextGroup: Int = 1

  init(_ operation: FileOperation, catalog: SharedCatalog) {
    kind = operation.kind
    folder = operation.kind == .trash ? [] : operation.folder.resolved
    ticket = operation.ticket
    self.catalog = catalog
    guard !operation.isDryRun else { return }
    // Even one that comes to nothing is on record, or `--undo` would take an earlier one for it.
    let begun = try? catalog.write { [kind, folder, ticket] database throws(StoreError) in
      try database.beginOperation(kind, to: folder, ticket: ticket)
    }
    if let begun { (stored, nextGroup) = begun }
  }

  /// By their former paths, the files that operations of this kind have taken to this folder.
  var photosTaken: [Bytes: Transfer] {
    (try? catalog.read { database throws(StoreError) in try database.photosTaken(by: kind, to: folder) }) ?? [:]
  }

  /// Call this before a folder is made for anything but a group's targets.
  func willMake(_ folder: Bytes) {
    guard let stored else { return }
    try? catalog.settle(stored, done: [Self.missing([folder])], forgetting: [])
  }

  /// The folders that must be made for these to exist, which an undoing removes again.
  private static func missing(_ folders: Set<Bytes>) -> StoredGroup {
    let paths = Set(folders.flatMap { $0.ancestors.prefix { (try? Files.exists($0)) == false } })
    let none = FileIdentity(inode: 0, born: 0, size: 0, modified: 0, links: 0, handle: 0)
    let transfers: [Transfer] = paths.map { Transfer(role: .folder, source: [], target: $0, file: none, device: 0) }
    return StoredGroup(number: 0, transfers: transfers, isDone: true)
  }

  /// A nil group changes no file, and is not recorded.
  package func begin(_ planned: [[Transfer]?]) throws(StoreError) -> [StoredGroup?] {
    let all: [Transfer] = planned.flatMap { $0 ?? [] }
    guard !all.isEmpty else { return planned.map { _ in nil } }
    let folders: StoredGroup = Self.missing(Set(all.map(\.target.folderPrefix)).filter { !$0.isElsewhere })
    let (operation, groups, next) = try catalog.write {
      [stored, nextGroup, kind, folder, ticket] database throws(StoreError) in
      let (operation, first) =
        if let stored { (stored, nextGroup) } else { try database.beginOperation(kind, to: folder, ticket: ticket) }
      let groups: [StoredGroup?] = zip(planned, first...).map { transfers, number in
        transfers.map { StoredGroup(number: number, transfers: $0, isDone: false) }
      }
      for group in groups.compactMap({ $0 }) + [folders] {
        try database.save(group, of: operation.id)
      }
      return (operation, groups, first + planned.count)
    }
    stored = operation
    nextGroup = next
    return groups
  }

  package func end(done: [StoredGroup], forgetting failed: [StoredGroup], isComplete: Bool) throws(StoreError) {
    guard let stored else { return }
    changedAnything = changedAnything || !done.isEmpty
    try catalog.settle(stored, done: done.map(\.asDone), forgetting: failed, isComplete: isComplete)
  }
}

extension StoredGroup {
  /// The group with each target's identity, by which an undoing knows it.
  var asDone: StoredGroup {
    var done = StoredGroup(number: number, transfers: transfers, isDone: true)
    for (index, transfer) in transfers.enumerated() {
      if let status = try? FileStatus(ofEntry: transfer.target) {
        done.transfers[index].file = FileIdentity(status, at: transfer.target)
      }
    }
    return done
  }
}

extension SharedCatalog {
  func settle(
    _ operation: StoredOperation, done: [StoredGroup], forgetting forgotten: [StoredGroup], isComplete: Bool = false
  ) throws(StoreError) {
    guard !done.isEmpty || !forgotten.isEmpty || isComplete else { return }
    try write { database throws(StoreError) in
      for group in done { try database.save(group, of: operation.id) }
      for group in forgotten { try database.forgetGroup(group.number, of: operation.id) }
      if isComplete { try database.completeOperation(operation.id) }
    }
  }
}
