import Checking
import Host
import LibraryAPI
import MarkRules
import Model
import Photos
import Storage

/// Finds cargoes their places, in the destinations or the trash, and has them carried there a batch at a time.
final class Dispatcher {
  private struct Planned {
    /// Each item has one for each destination.
    let cargoes: [Cargo]
    /// Each target once.
    let transfers: [Transfer]
    let isRenamed: Bool
    let work: Int

    var photos: [PhotoID] { cargoes.reduce(into: []) { if !$0.contains($1.item.photo) { $0.append($1.item.photo) } } }
    var changesFiles: Bool { transfers.contains { $0.makesTarget || $0.removesSource } }
  }

  let log: OperationLog
  /// Where each file has gone.
  private(set) var targets: [Bytes: Bytes] = [:]
  /// Those of them that were not there already.
  private(set) var madeSources: Set<Bytes> = []
  private let operation: FileOperation
  /// Nil for cargoes from another machine, which has checked them and keeps their sources.
  private let check: ChoiceCheck?
  private let parts: FileOperations
  private let pace: Pace
  private let tally: Tally
  private let trash: Trash
  /// The trash is none of these.
  private var destinations: [Destination] = []
  private var sequence: SequenceNumbers?
  private var batch: [Planned] = []
  private var trashNotes: [Bytes: Bytes] = [:]

  /// Each file of a batch is held open, and what a kill cuts short of one is done again.
  private static let mostFilesInBatch: Int = 256
  private static let mostBytesInBatch: Int = 512 << 20
  private static let mostExportsInBatch: Int = 16

  init(_ operation: FileOperation, check: ChoiceCheck?, parts: FileOperations, pace: Pace, tally: Tally)
    throws(TransferError)
  {
    self.operation = operation
    self.check = check
    self.parts = parts
    self.pace = pace
    self.tally = tally
    trash = parts.newTrash(isDryRun: operation.isDryRun)
    sequence = operation.layout.flatMap(SequenceNumbers.init)
    var recorded: FileOperation = operation
    if check == nil && operation.kind == .move { recorded.kind = .copy }
    log = OperationLog(recorded, catalog: parts.store.catalog)
    for folder in operation.folders {
      destinations.append(try Destination(folder, for: operation, store: parts.store, advance: pace.advance))
    }
    if destinations.count == 2 && destinations[0].root == destinations[1].root {
      throw TransferError("the backup must go to another folder than the copy")
    }
  }

  func add(_ cargoes: [Cargo]) {
    guard !cargoes.isEmpty else { return }
    do throws(TransferError) {
      guard let placement = try destinations.isEmpty ? placeInTrash(cargoes) : placeInDestinations(cargoes) else {
        return
      }
      let work: Int = cargoes.reduce(0) { $0 + $1.item.work(by: operation.kind) }
      batch.append(
        Planned(
          cargoes: placement.cargoes,
          transfers: transfers(of: placement.cargoes) + Stitcher.reliance(on: cargoes[0].frames),
          isRenamed: placement.isRenamed,
          work: work))
    } catch {
      tally.note(error)
    }
    let isFull: Bool =
      batch.reduce(0) { $0 + $1.transfers.count }
      >= (operation.kind == .export ? Self.mostExportsInBatch : Self.mostFilesInBatch)
      || batch.reduce(0) { $0 + $1.work } >= Self.mostBytesInBatch
    if isFull { carryOutBatch() }
  }

  /// An export that has been made is written, even after a stop.
  func finish() { if !tally.mustStop || operation.kind == .export { carryOutBatch(isLast: true) } }

  /// Returns a target as the user would spell it.
  func given(_ target: Bytes) -> Bytes { destination(of: target)?.given(target) ?? target }

  /// One destination may lie inside the other.
  private func destination(of target: Bytes) -> Destination? {
    destinations.filter { target.starts(with: $0.root) }.max { $0.root.count < $1.root.count }
  }

  private var removesSources: Bool { operation.kind.removesSources && check != nil }

  /// A photo and its backup go in one step, so that it reaches both folders or neither.
  private func placeInDestinations(_ cargoes: [Cargo]) throws(TransferError) -> Destination.Placement? {
    let numbered: [Cargo] = sequence?.numbering(cargoes, in: destinations) ?? cargoes
    var all = Destination.Placement(cargoes: [])
    for destination in destinations {

      var placement: Destination.Placement? = try destination.place(numbered)
      if placement == nil {
        carryOutBatch()
        placement = tally.mustStop ? nil : try destination.place(numbered)
      }
      guard let placement else { return nil }
      all.cargoes += placement.cargoes
      all.isRenamed = all.isRenamed || placement.isRenamed
    }
    return all
  }

  private func placeInTrash(_ cargoes: [Cargo]) throws(TransferError) -> Destination.Placement? {
    var placed: [Cargo] = cargoes
    var seen: Set<Bytes> = []
    for index in placed.indices {
      placed[index].transfers.removeAll { !isFree($0, toGoWith: cargoes) || !seen.insert($0.source).inserted }
      for (place, transfer) in placed[index].transfers.enumerated() {
        let (target, note) = try trash.place(transfer.source)
        placed[index].transfers[place].target = target
        trashNotes[target] = note
      }
    }
    return Destination.Placement(cargoes: placed)
  }

  private func isFree(_ transfer: Transfer, toGoWith cargoes: [Cargo]) -> Bool {
    let items: [SourceItem] = cargoes.map(\.item)
    return items.lazy.flatMap(\.files).first { $0.path == transfer.source }.map {
      Gathering.isFree($0, toGoWith: items)
    } == true
  }

  /// A companion that several have is copied for each, and leaves with the last, unless a photo that stays has it too.
  private func transfers(of cargoes: [Cargo]) -> [Transfer] {
    var seen: Set<Bytes> = []
    var transfers: [Transfer] = cargoes.flatMap(\.transfers).filter { seen.insert($0.target).inserted }
    var settled = Set(transfers.filter(\.isInPlace).map(\.source))
    for index in transfers.indices.reversed()
    where removesSources && transfers[index].role != .newSidecar {
      let staysInUse: Bool = cargoes.contains {
        $0.transfers[0].isInPlace && $0.item.files.contains { $0.path == transfers[index].source }
      }
      transfers[index].removesSource =
        !staysInUse && isFree(transfers[index], toGoWith: cargoes) && settled.insert(transfers[index].source).inserted
    }
    return transfers
  }

  private func carryOutBatch(isLast: Bool = false) {
    let planned: [Planned] = exchange(&batch, with: [])
    defer {
      for destination in destinations { destination.forgetClaims() }
      trashNotes = [:]
      pace.finish(photos: planned.reduce(0) { $0 + $1.photos.count }, work: planned.reduce(0) { $0 + $1.work })
    }
    guard !operation.isDryRun else { return planned.forEach(noteSuccess) }
    let groups: [StoredGroup?]
    do { groups = try log.begin(planned.map { $0.changesFiles ? $0.transfers : nil }) } catch {
      return tally.note(TransferError(error.reason, isLasting: true))
    }
    // With nothing on record, no file is to be changed either.
    guard let stored = log.stored else { return planned.forEach(noteSuccess) }
    let photos: [[PhotoID]] = planned.map { operation.kind == .stitch ? check?.choice.photos ?? [] : $0.photos }
    let aside = SetAside(operation: stored, advance: pace.advance)
    let carrier = Carrier(planned.map(\.transfers), aside: aside, trash: trash, notes: trashNotes) {
      [check] index throws(TransferError) in
      let verdict: CheckReport? = check?.check(photos[index], upcoming: Array(photos[index...].joined())).report
      if let objection = verdict?.objections.first { throw TransferError(objection) }
    }
    do {
      carrier.makeTargets()
      tally.report.notices += try parts.store.handOver(carrier.succeeded.flatMap { arrivals(of: planned[$0]) })
    } catch {
      carrier.fail(with: TransferError(error.reason, isLasting: true))
    }
    carrier.removeSources()
    for index in planned.indices {
      if let failure = carrier.failures[index] { tally.note(failure) } else { noteSuccess(of: planned[index]) }
    }
    let failed: [StoredGroup] = carrier.failures.keys.sorted().compactMap { groups[$0] }
    let settled: [StoredGroup] = parts.putBack(failed, of: stored).settled
    do {
      if check != nil { try noteDepartures(of: carrier.succeeded.map { planned[$0] }) }
      try log.end(
        done: carrier.succeeded.compactMap { groups[$0] }, forgetting: settled,
        isComplete: isLast && !tally.mustStop && !tally.hasFailed)
    } catch {
      tally.note(TransferError(error.reason, isLasting: true))
    }
  }

  private func noteDepartures(of done: [Planned]) throws(StoreError) {
    for folder in operation.kind == .copy ? destinations.map(\.root) : [] {
      let copies = done.flatMap(\.cargoes).flatMap(\.copies).filter { destination(of: $0.target)?.root == folder }
      try parts.store.catalog.noteCopies(copies, to: folder)
    }
    if operation.kind == .move {
      try parts.store.catalog.noteMovedCopies(
        done.flatMap(\.transfers).filter(\.removesSource).map { ($0.source, $0.target) })
    }
    if operation.kind == .trash {
      try parts.store.noteTrashing(of: done.flatMap(\.transfers).filter { $0.role == .photo }.map(\.source))
    }
    for (item, pair) in done.flatMap(\.cargoes).map({ ($0.item, $0.partedPair) }) {
      guard let pair,
        let other = pair.files.firstIndex(where: { $0.file.path?.fileName != item.files[0].path.fileName })
      else { continue }
      try parts.store.leave(pair, toFileAt: other)
    }
  }

  private func arrivals(of planned: Planned) -> [Arrival] {
    planned.cargoes.flatMap { cargo in
      cargo.transfers.filter { !$0.isInPlace }.compactMap { transfer in
        cargo.marks(of: transfer).map {
          Arrival(
            path: transfer.target, record: $0.record, values: $0.values, isMove: removesSources,
            wasThere: !transfer.makesTarget, replacesMarks: transfer.replacesMarks)
        }
      }
    }
  }

  private func noteSuccess(of planned: Planned) {
    for photo in planned.photos {
      let own: [Cargo] = planned.cargoes.filter { $0.item.photo == photo }
      let cargo: Cargo = own[0]
      var item = OperationReport.Item(photo: photo)
      let prefix: Bytes = cargo.item.files[0].given.folderPrefix
      for transfer in own.flatMap(\.transfers) {
        let given: Bytes? = cargo.item.files.first { $0.path == transfer.source }?.given
        let paths = FileMove(
          from: given ?? prefix + transfer.source.fileName,
          to: self.given(transfer.target)
        )
        if transfer.role == .photo { item.files.append(paths) } else { item.companions.append(paths) }
        targets[transfer.source] = transfer.target
        if transfer.makesTarget { madeSources.insert(transfer.source) }
      }
      item.hasLeft =
        removesSources && !cargo.transfers[0].isInPlace
        && item.files[0].from == parts.registry.list.id(of: cargo.item.photo)
      tally.report.items.append(item)
      if !own.flatMap(\.transfers).contains(where: { $0.role == .photo && $0.makesTarget }) {
        tally.report.foundCount += 1
      }
      for frame in cargo.frames.dropFirst() where check != nil {
        var other = OperationReport.Item(photo: frame.photo)
        other.files = [FileMove(from: frame.files[0].given, to: item.files[0].to)]
        tally.report.items.append(other)
      }
      if planned.isRenamed && cargo.transfers[0].makesTarget { tally.report.renamedCount += 1 }
    }
  }
}
