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
  private let catalog: SharedCatalog
  private var nextGroup: Int = 1

  init(_ operation: FileOperation, catalog: SharedCatalog) {
    kind = operation.kind
    folder = operation.kind == .trash ? [] : operation.folder.resolved
    self.catalog = catalog
    guard !operation.isDryRun else { return }
    // Even one that comes to nothing is on record, or `--undo` would take an earlier one for it.
    let begun = try? catalog.write { [kind, folder] database throws(StoreError) in
      try database.beginOperation(kind, to: folder)
    }
    if let begun { (stored, nextGroup) = begun }
  }

  /// By their former paths, the files that operations of this kind have taken to this folder.
  var photosTaken: [Bytes: Transfer] {
    (try? catalog.read { database throws(StoreError) in try database.photosTaken(by: kind, to: folder) }) ?? [:]
  }

  /// A nil group changes no file, and is not recorded.
  package func begin(_ planned: [[Transfer]?]) throws(StoreError) -> [StoredGroup?] {
    let all: [Transfer] = planned.flatMap { $0 ?? [] }
    guard !all.isEmpty else { return planned.map { _ in nil } }
    let missing = Set(
      Set(all.map(\.target.folderPrefix)).flatMap { $0.ancestors.prefix { (try? Files.exists($0)) == false } })
    let folders: [Transfer] = missing.map {
      Transfer(role: .folder, source: [], target: $0, file: all[0].file, device: 0)
    }
    let (operation, groups, next) = try catalog.write { [stored, nextGroup, kind, folder] database throws(StoreError) in
      let (operation, first) =
        if let stored { (stored, nextGroup) } else { try database.beginOperation(kind, to: folder) }
      let groups: [StoredGroup?] = zip(planned, first...).map { transfers, number in
        transfers.map { StoredGroup(number: number, transfers: $0, isDone: false) }
      }
      for group in groups.compactMap({ $0 }) + [StoredGroup(number: 0, transfers: folders, isDone: true)] {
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
