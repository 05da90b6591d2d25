import Decoding
import Host
import Photos

/// Carries out the transfers of some groups, in steps such that every file is whole somewhere whenever it is stopped:
/// copy under hidden names, sync, compare, give the names, sync those, and only then remove. Each step is made for all
/// groups before the next, so that they share the waits for the disk.
final class Carrier {
  /// Why each failed group has failed. What it had done by then is left for `Reversal`.
  private(set) var failures: [Int: TransferError] = [:]
  private let groups: [[Transfer]]
  private let notes: [Bytes: Bytes]
  private let aside: SetAside
  private let trash: Trash
  private let recheck: (Int) throws(TransferError) -> Void
  private var advance: (Int) -> Bool { aside.advance }
  /// The files that are being written, by their targets.
  private var drafts: [Bytes: NewFile] = [:]
  private var renamed: Set<Bytes> = []
  /// The folders that have new names in them.
  private var changedFolders: Set<Bytes> = []

  /// `notes` has the note for each target that is in a trash. `recheck` is called with a group's place just before each
  /// step that others can see, and throws to leave that group alone.
  init(
    _ groups: [[Transfer]], aside: SetAside, trash: Trash, notes: [Bytes: Bytes] = [:],
    recheck: @escaping (Int) throws(TransferError) -> Void = { _ in }
  ) {
    self.groups = groups
    self.notes = notes
    self.aside = aside
    self.trash = trash
    self.recheck = recheck
  }

  var succeeded: [Int] { groups.indices.filter { failures[$0] == nil } }

  /// Afterwards every target of a group that has not failed is on its disk.
  func makeTargets() {
    var stop: TransferError?
    forEachGroup { _, transfers throws(TransferError) in
      if let stop { throw stop }
      do throws(TransferError) {
        let made: [Transfer] = transfers.filter(\.makesTarget)
        for transfer in made { try makeFolder(for: transfer) }
        for transfer in made
        where drafts[transfer.target] == nil && notes[transfer.target] == nil && !isRename(transfer) {
          let twins: [Transfer] = made.filter {
            $0.source == transfer.source && $0.target != transfer.target && $0.content == nil && !$0.removesSource
              && drafts[$0.target] == nil
          }
          try makeDraft(of: transfer, alsoFor: transfer.content == nil ? twins : [])
        }
      } catch {
        if error.isLasting || error.isCancellation { stop = error }
        throw error
      }
    }
    forEachGroup { _, transfers throws(TransferError) in for transfer in transfers { try secure(transfer) } }
    // A photo that shows at the destination has its companions there.
    forEachGroup { index, transfers throws(TransferError) in
      try recheck(index)
      for transfer in transfers where !transfer.keptFiles.isEmpty {
        try aside.prove(transfer.source, isApartFrom: transfer.keptFiles)
      }
      for transfer in transfers.filter({ $0.role != .photo }) + transfers.filter({ $0.role == .photo })
      where transfer.makesTarget {
        try land(transfer)
      }
    }
    drafts = [:]
    for folder in changedFolders {
      do { try Folder.sync(folder) } catch { fail(with: TransferError(error, at: folder)) }
    }
  }

  /// A source is deleted only if its copy has just been written and read back. If an identical file was there already,
  /// the source goes to the trash.
  func removeSources() {
    forEachGroup { index, transfers throws(TransferError) in
      let leaving: [Transfer] = transfers.filter { $0.removesSource && !renamed.contains($0.target) }
      if !leaving.isEmpty && !transfers.contains(where: { renamed.contains($0.target) }) { try recheck(index) }
      for transfer in leaving {
        try checkSource(of: transfer)
        let isCompared: Bool = !transfer.makesTarget && transfer.content == nil
        try aside.prove(transfer.source, isApartFrom: [transfer.target], isCompared: isCompared)
        if !transfer.makesTarget { try trash.checkRoom(for: transfer.source) }
      }
      for transfer in leaving {
        if transfer.makesTarget {
          try attempt(on: transfer.source) { () throws(SystemError) in try Files.delete(transfer.source) }
        } else {
          try trash.receive(transfer.source)
        }
      }
    }
  }

  func fail(with error: TransferError) {
    for index in succeeded { failures[index] = error }
  }

  private func forEachGroup(_ step: (Int, [Transfer]) throws(TransferError) -> Void) {
    for index in succeeded {
      do { try step(index, groups[index]) } catch {
        failures[index] = error
        for transfer in groups[index] { drafts[transfer.target] = nil }
      }
    }
  }

  private func makeFolder(for transfer: Transfer) throws(TransferError) {
    let folder: Bytes = transfer.target.folderPrefix
    guard notes[transfer.target] == nil else { return }
    if !changedFolders.contains(folder) {
      let missing: [Bytes] = folder.ancestors.prefix { (try? Files.exists($0)) == false }
      for part in missing.reversed() {
        do { try Folder.create(part, isPrivate: false) } catch { throw TransferError(error, making: part) }
      }
      changedFolders.formUnion(folder.ancestors.prefix(missing.count + 1))
    }
  }

  /// A link that was renamed might lead nowhere.
  private func isRename(_ transfer: Transfer) -> Bool {
    transfer.removesSource && transfer.content == nil
      && (transfer.isFromTrash
        || ((try? FileStatus(of: transfer.target.folderPrefix).device) == transfer.device
          && !Files.isLink(transfer.source)))
  }

  /// The `twins` are other copies of the same source, which is read once for all.
  private func makeDraft(of transfer: Transfer, alsoFor twins: [Transfer] = []) throws(TransferError) {
    do throws(SystemError) {
      let draft = try NewFile(
        in: transfer.target.folderPrefix, access: transfer.content == nil ? .ownerAlone : transfer.access)
      if let content = transfer.content {
        try draft.write(content, modified: transfer.keptTime)
      } else {
        for twin in twins { drafts[twin.target] = try NewFile(in: twin.target.folderPrefix) }
        try draft.copy(
          transfer.arriving?.part ?? transfer.source, withOwner: transfer.removesSource,
          alsoTo: twins.compactMap { drafts[$0.target] },
          advance: advance)
      }
      drafts[transfer.target] = draft
    } catch {
      let targets: String = ([transfer] + twins).map(\.target.escaped).joined(separator: " and ")
      var failure = TransferError("\(transfer.source.escaped) to \(targets): \(error)", isLasting: error.isLasting)
      failure.isCancellation = error == .cancelled
      throw failure
    }
    if transfer.role != .newSidecar && transfer.arriving == nil { try checkSource(of: transfer) }
  }

  /// A file that was there already may be no further than memory either.
  private func secure(_ transfer: Transfer) throws(TransferError) {
    let isSound: Bool = try attempt(on: transfer.target) { () throws(SystemError) in
      guard let draft = drafts[transfer.target] else {
        if (transfer.removesSource || transfer.arriving != nil) && !transfer.makesTarget {
          try Files.sync(transfer.target)
          changedFolders.insert(transfer.target.folderPrefix)
        }
        return true
      }
      try draft.sync()
      if let arriving = transfer.arriving {
        let hash: SIMD2<UInt64> = try draft.readBack { file throws(SystemError) in
          try WholeHash.of(file, advance: advance)
        }
        // The next run must fetch it afresh.
        if hash != arriving.hash { Files.remove(arriving.part) }
        return hash == arriving.hash
      }
      guard transfer.removesSource else { return true }
      guard let content = transfer.content else { return try draft.isIdentical(to: transfer.source, advance: advance) }
      return try draft.holds(content)
    }
    guard isSound else { throw TransferError("\(transfer.source.escaped): its copy does not read back the same") }
  }

  private func land(_ transfer: Transfer) throws(TransferError) {
    if drafts[transfer.target] == nil {
      try checkSource(of: transfer)
      do throws(SystemError) {
        if let note = notes[transfer.target] {
          try Trash.move(transfer.source, to: transfer.target, note: note)
        } else if transfer.isFromTrash {
          try Files.move(transfer.source, to: transfer.target)
        } else {
          try Files.renameWithoutReplacing(transfer.source, to: transfer.target)
        }
        renamed.insert(transfer.target)
        return
      } catch {
        if error.mayRefuseName, (try? Files.exists(transfer.source)) == true {
          throw TransferError(error, making: transfer.target)
        }
        // Two mounts of one disk share a device, but allow no rename.
        guard error.isOtherFileSystem, notes[transfer.target] == nil else {
          throw TransferError(error, at: transfer.source)
        }
      }
      try makeDraft(of: transfer)
      try secure(transfer)
    }
    do { try drafts[transfer.target]?.publish(as: transfer.target) } catch {
      throw TransferError(error, making: transfer.target)
    }
  }

  private func checkSource(of transfer: Transfer) throws(TransferError) {
    let status: FileStatus = try attempt(on: transfer.source) { () throws(SystemError) in
      if let followed = try? FileStatus(of: transfer.source) { return followed }
      return try FileStatus(ofEntry: transfer.source)
    }
    let now = FileIdentity(status, at: transfer.source)
    // What a link leads to may have gone to the trash before it.
    guard (now.inode == transfer.file.inode && now.isUnchanged(since: transfer.file)) || status.kind == .link else {
      throw TransferError("\(transfer.source.escaped) has changed meanwhile")
    }
  }
}
