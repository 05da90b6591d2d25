import Catalog
import Host
import MarkRules
import Model
import Photos
import Storage

/// Puts groups of files back as they were before an operation, from whatever state they are in. It overwrites no file,
/// and takes away a copy only if its original is there to be seen.
struct Reversal {
  enum Outcome {
    case undone([OperationReport.Item])
    /// It never can be, and so is forgotten.
    case abandoned(String)
    case failed(TransferError)
  }

  private struct Steps {
    var back: [Transfer] = []
    /// What was made, and goes once the others are back.
    var spare: [Transfer] = []
    var arrivals: [Arrival] = []
    /// The records of the copies that were made, by their targets.
    var copies: [Bytes: PhotoRecord] = [:]
  }

  private enum Obstacle: Error {
    case final(String)
    case passing(TransferError)
  }

  let operation: StoredOperation
  let store: MarksStore
  /// False where a group that has failed, or was cut short, is being cleared up.
  let isUndoing: Bool
  let trash: Trash
  let advance: (Int) -> Bool
  /// The originals on another machine that have just been seen there. Nil if that machine has not been asked.
  var originalsElsewhere: Set<Bytes>?
  let later: LaterCompanions = LaterCompanions()

  /// One for each group. `begin` gets the places of those that are about to be touched.
  func reverse(_ groups: [StoredGroup], isDryRun: Bool = false, begin: ([Int]) throws(StoreError) -> Void = { _ in })
    -> [Outcome]
  {
    var outcomes: [Outcome] = groups.map { .undone(items(of: $0)) }
    var planned: [(place: Int, steps: Steps)] = []
    for (place, group) in groups.enumerated() {
      do { planned.append((place, try steps(for: group))) } catch {
        switch error {
        case .final(let reason): outcomes[place] = .abandoned(reason)
        case .passing(let error): outcomes[place] = .failed(error)
        }
      }
    }
    guard !isDryRun else { return outcomes }
    let carrier = Carrier(planned.map(\.steps.back), aside: aside, trash: trash)
    do throws(StoreError) {
      try begin(planned.map(\.place))
      carrier.makeTargets()
      // Marks follow a renamed file by themselves, so a catalog that fails need not hold up the rest.
      _ = try? store.handOver(carrier.succeeded.flatMap { planned[$0].steps.arrivals })
    } catch {
      carrier.fail(with: TransferError(error.reason, isLasting: true))
    }
    carrier.removeSources()
    var removed: [PhotoRecord] = []
    var emptied: [Bytes] = []
    var returned: [(from: Bytes, to: Bytes)] = []
    for (index, (place, steps)) in planned.enumerated() {
      do throws(TransferError) {
        if let failure = carrier.failures[index] { throw failure }
        if operation.kind == .move { returned += steps.back.filter(\.removesSource).map { ($0.source, $0.target) } }
        for transfer in steps.spare {
          try removeCopy(transfer)
          if operation.kind == .copy { emptied.append(transfer.target) }
          if let record = steps.copies[transfer.target] { removed.append(record) }
        }
        for transfer in groups[place].transfers
        where operation.kind == .trash && (try? Files.exists(transfer.target)) == false {
          Files.remove(Trash.note(of: transfer.target))
        }
      } catch {
        outcomes[place] = .failed(error)
      }
    }
    try? store.catalog.forgetCopies(at: emptied)
    try? store.catalog.noteMovedCopies(returned)
    if !removed.isEmpty {
      _ = try? store.catalog.write { [removed] database throws(StoreError) in
        for record in removed { try database.retire(removedCopy: record) }
      }
    }
    return outcomes
  }

  private var aside: SetAside { SetAside(operation: operation, advance: advance) }

  /// Only the remains of a failure are deleted, and only if nothing is lost with them. All else goes to the trash.
  private func goesToTrash(_ transfer: Transfer) -> Bool {
    isUndoing || (transfer.role == .photo && transfer.hash != nil)
  }

  private func removeCopy(_ transfer: Transfer) throws(TransferError) {
    if transfer.role != .newSidecar && !transfer.source.isElsewhere {
      try aside.prove(transfer.target, isApartFrom: [transfer.source])
    }
    guard !goesToTrash(transfer) else { return try trash.receive(transfer.target) }
    try attempt(on: transfer.target) { () throws(SystemError) in try Files.delete(transfer.target) }
  }

  /// Each item's own files come first, and a RAW comes after its JPEG.
  private func items(of group: StoredGroup) -> [OperationReport.Item] {
    var items: [OperationReport.Item] = []
    for transfer in group.transfers where transfer.role != .newSidecar {
      let isPartner: Bool = items.last?.files.count == 1 && FileKind(of: transfer.source) == .raw
      let isBackup: Bool = items.last?.files.contains { $0.to == transfer.source } == true
      if items.isEmpty || (transfer.role == .photo && !isPartner && !isBackup) {
        items.append(OperationReport.Item(photo: nil))
      }
      let paths = FileMove(from: transfer.target, to: transfer.source)
      if transfer.role == .photo {
        items[items.count - 1].files.append(paths)
      } else {
        items[items.count - 1].companions.append(paths)
      }
    }
    // A file that was there before the copy stays.
    let staying = Set(group.transfers.filter { !$0.makesTarget && !operation.kind.removesSources }.map(\.target))
    for index in items.indices {
      items[index].files.removeAll { staying.contains($0.from) }
      items[index].companions.removeAll { staying.contains($0.from) }
    }
    return items
  }

  private func steps(for group: StoredGroup) throws(Obstacle) -> Steps {
    if !group.isDone, !store.isReadOnly, let failure = aside.putBack(group) { throw .passing(failure) }
    if isUndoing, originalsElsewhere == nil, let first = group.transfers.first, first.source.isElsewhere {
      throw .passing(TransferError("\(first.target.escaped) came from another machine, and only that can undo it"))
    }
    var steps = Steps()
    let states: [(source: FileStatus?, target: FileStatus?)] = try group.transfers.map { transfer throws(Obstacle) in
      (try status(of: transfer.source), try status(of: transfer.target))
    }
    // Sources are removed only once all targets are there, unless they are renamed.
    let hasAllTargets: Bool = !states.contains { $0.target == nil }
    if group.isDone { try checkRelatives(in: group, targets: states.map(\.target)) }
    var made: [Transfer] = []
    for (transfer, (source, target)) in zip(group.transfers, states) {
      guard let target else {
        if group.isDone && transfer.role == .photo && transfer.removesSource && source == nil {
          throw loss(of: transfer)
        }
        continue
      }
      guard transfer.removesSource && source == nil else {
        if transfer.removesSource && group.isDone && (operation.kind == .trash || !isIdentical(transfer)) {
          throw .passing(TransferError("another file has taken the place of \(transfer.source.escaped)"))
        }
        if transfer.makesTarget { made.append(transfer) }
        continue
      }
      guard group.isDone || hasAllTargets || target.stamp.inode == UInt64(truncatingIfNeeded: transfer.file.inode)
      else {
        throw .final("\(transfer.source.escaped) has gone, so \(transfer.target.escaped) stays")
      }
      steps.back.append(try wayBack(of: transfer, from: target))
    }
    // Marks follow a renamed file by themselves, and half a pair would be read with the other half's sidecar.
    if group.isDone || hasAllTargets || steps.back.isEmpty { try addMarks(of: group, made: made, to: &steps) }
    for transfer in made { try addRemoval(of: transfer, beside: made.first { $0.role == .photo }, to: &steps) }
    return steps
  }

  /// A panorama goes only while all its frames are there, and a copy only together with its backup.
  private func checkRelatives(in group: StoredGroup, targets: [FileStatus?]) throws(Obstacle) {
    let present: [Transfer] = zip(group.transfers, targets).filter { $0.role == .photo && $1 != nil }.map(\.0)
    for (transfer, target) in zip(group.transfers, targets) where !present.isEmpty {
      let isFrame: Bool = operation.kind == .stitch && !transfer.makesTarget
      if isFrame && transfer.source.isElsewhere {
        if isThereElsewhere(transfer) { continue }
        throw .final("\(present[0].target.escaped) stays, since \(transfer.source.escaped) is not there")
      }
      guard
        isFrame
          ? target.map(transfer.isTarget) != true
          : target == nil && present.contains(where: { $0.source == transfer.source })
      else { continue }
      let reason: String = "\(present[0].target.escaped) stays, since \(transfer.target.escaped) is not there"
      // A disk that is not mounted leaves an empty folder, or none.
      if (try? Folder.entries(of: transfer.target.folderPrefix))?.isEmpty != false {
        throw .passing(TransferError(reason))
      }
      if isFrame { throw .final(reason) }
    }
  }

  /// A folder that is not there may be on a disk that will come back.
  private func loss(of transfer: Transfer) -> Obstacle {
    let reason: String = "\(transfer.target.escaped) is no longer there"
    return (try? Files.exists(transfer.target.folderPrefix)) == true ? .final(reason) : .passing(TransferError(reason))
  }

  private func wayBack(of transfer: Transfer, from target: FileStatus) throws(Obstacle) -> Transfer {
    guard transfer.role != .photo || transfer.isTarget(target) || target.kind == .link else {
      throw .final("\(transfer.target.escaped) is no longer the file that was put there")
    }
    // A folder that has been removed is made again, but not in place of a disk that is not mounted.
    let folder: Bytes = transfer.source.folderPrefix
    if (try? Files.exists(folder)) != true,
      folder.ancestors.lazy.compactMap({ try? FileStatus(of: $0) }).first?.device != transfer.device
    {
      throw .passing(TransferError("\(folder.escaped) is not there"))
    }
    var back = Transfer(
      transfer.role, from: transfer.target, (try? FileStatus(of: transfer.target)) ?? target, to: transfer.source)
    back.removesSource = transfer.makesTarget
    back.isFromTrash = operation.kind == .trash
    return back
  }

  /// Marks, and companions, that a photo has got since go back with it. A copy that has got any stays.
  private func addMarks(of group: StoredGroup, made: [Transfer], to steps: inout Steps) throws(Obstacle) {
    guard operation.kind != .trash else { return addMarksOfCopied(amongTrashed: group, to: &steps) }
    for photo in group.transfers where photo.role == .photo {
      let goesBack: Bool = steps.back.contains { $0.source == photo.target }
      guard goesBack || made.contains(where: { $0.target == photo.target }) else { continue }
      let marks: FileMarks?
      do {
        // One that was joined with a file that was there takes its own marks back.
        let request = PhotoRequest(photo: 0, id: photo.makesTarget ? photo.target : photo.source, sources: .description)
        marks = try store.load([request], urgency: .immediate).first?.files.first
      } catch { throw .passing(TransferError(error.reason, isLasting: true)) }
      guard let marks else { continue }
      let added: [Sidecar] = marks.sidecars.map(\.sidecar).filter { sidecar in
        photo.makesTarget && !group.transfers.contains { $0.target == sidecar.path }
      }
      let others = later.companions(of: photo, in: group, since: operation.started)
      guard goesBack else {
        if marks.record.edited ?? 0 > arrival(of: photo) || !added.isEmpty || !others.isEmpty {
          throw .final("\(photo.target.escaped) has been marked or edited since, so it stays")
        }
        steps.copies[photo.target] = marks.record
        continue
      }
      steps.arrivals.append(
        Arrival(path: photo.source, record: marks.record, values: marks.record.values, isMove: true))
      for sidecar in added {
        try addWayBack(of: sidecar.path, to: sidecar.naming.base(for: photo.source) + Bytes(".xmp"), to: &steps)
      }
      for (path, place) in others { try addWayBack(of: path, to: place, to: &steps) }
    }
  }

  /// A file from a nested subvolume reached the trash as a copy, so its marks cannot follow it back by themselves.
  private func addMarksOfCopied(amongTrashed group: StoredGroup, to steps: inout Steps) {
    for photo in group.transfers where photo.role == .photo {
      guard steps.back.contains(where: { $0.source == photo.target && $0.device != photo.device }),
        let record = try? store.load(
          [PhotoRequest(photo: 0, id: photo.source, sources: .description)], urgency: .immediate
        )
        .first?.files.first?.record
      else { continue }
      steps.arrivals.append(Arrival(path: photo.source, record: record, values: record.values, isMove: true))
    }
  }

  /// When the target was made, in seconds since 1970, as nearly as is known.
  private func arrival(of photo: Transfer) -> Double {
    max(operation.started, (try? FileStatus(of: photo.target)).map { seconds($0.born) } ?? 0)
  }

  private func addWayBack(of sidecar: Bytes, to source: Bytes, to steps: inout Steps) throws(Obstacle) {
    guard let found = try status(of: sidecar), try status(of: source) == nil,
      !steps.back.contains(where: { $0.source == sidecar || $0.target == source })
    else { return }
    var back = Transfer(.companion, from: sidecar, found, to: source)
    back.removesSource = true
    steps.back.append(back)
  }

  private func addRemoval(of transfer: Transfer, beside photo: Transfer?, to steps: inout Steps) throws(Obstacle) {
    // A shared companion's original may be among those that are on their way back.
    let original: Bytes = steps.back.first { $0.target == transfer.source }?.source ?? transfer.source
    let hasOriginal: Bool =
      transfer.role == .newSidecar
      || (original.isElsewhere ? isThereElsewhere(transfer) : (try? FileStatus(of: original).kind) == .file)
    let isAsMade: Bool =
      transfer.hash != nil
      ? transfer.holdsItsContent : (try? Files.areIdentical(transfer.target, original, advance: advance)) == true
    guard advance(0) else { throw .passing(TransferError(.cancelled, at: transfer.target)) }
    var obstacle: String? =
      !hasOriginal ? "\(transfer.source.escaped) is not there" : isAsMade ? nil : "it or its original has changed"
    if obstacle == nil && goesToTrash(transfer) {
      do { try trash.checkRoom(for: transfer.target) } catch { obstacle = error.reason }
    }
    guard let obstacle else { return steps.spare.append(transfer) }
    if isUndoing, steps.back.isEmpty, (try? Files.exists(transfer.source.folderPrefix)) != true, transfer.role == .photo
    {
      // The card that it was copied from may be put back.
      throw .passing(TransferError("\(transfer.target.escaped) stays, since \(obstacle)"))
    } else if steps.back.isEmpty {
      let others: String? = transfer.role == .photo ? nil : photo.map { ", and so does \($0.target.escaped)" }
      throw .final("\(transfer.target.escaped) stays\(others ?? ""), since \(obstacle)")
    } else if transfer.role == .newSidecar {
      try addWayBack(of: transfer.target, to: transfer.source, to: &steps)
    }
  }

  /// What has failed to arrive has not been released by the machine that sent it.
  private func isThereElsewhere(_ transfer: Transfer) -> Bool {
    !isUndoing || originalsElsewhere?.contains(transfer.source) == true
  }

  private func isIdentical(_ transfer: Transfer) -> Bool {
    (try? Files.areIdentical(transfer.source, transfer.target, advance: advance)) == true
  }

  private func status(of path: Bytes) throws(Obstacle) -> FileStatus? {
    do { return try FileStatus(ofEntry: path) } catch {
      guard error.namesNoFile else { throw .passing(TransferError(error, at: path)) }
      return nil
    }
  }
}
