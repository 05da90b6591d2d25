import Checking
import Host
import LibraryAPI
import MarkRules
import Model
import Photos
import Storage

/// One copy, move, export, stitching or trashing. It plans groups of items, and has them carried out a batch at a time.
final class OperationRun {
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

  private var report: OperationReport
  private let operation: FileOperation
  private let check: ChoiceCheck
  private let gathering: Gathering
  private let parts: FileOperations
  private let pace: Pace
  private let trash: Trash
  private let exporter: Exporter
  private let log: OperationLog
  /// The trash is none of these.
  private var destinations: [Destination] = []
  private var sequence: SequenceNumbers?
  private var batch: [Planned] = []
  private var trashNotes: [Bytes: Bytes] = [:]
  /// Where each file has gone.
  private var targets: [Bytes: Bytes] = [:]
  private var mustStop: Bool = false
  /// Whether there is work that running the command again may finish. A photo that fails the check leaves none.
  private var hasFailed: Bool = false
  /// The marks of the pairs of which one file is to leave.
  private var partedPairs: [PhotoID: MergedMarks] = [:]

  /// Each file of a batch is held open, and what a kill cuts short of one is done again.
  private static let mostFilesInBatch: Int = 256
  private static let mostBytesInBatch: Int = 512 << 20
  private static let mostExportsInBatch: Int = 16

  init(_ operation: FileOperation, check: ChoiceCheck, parts: FileOperations) {
    let table: PhotoTable = check.describeAll()
    self.operation = operation
    self.check = check
    self.parts = parts
    report = OperationReport(operation.kind)
    gathering = Gathering(check.choice, in: table, store: parts.store, for: operation.kind)
    let items: [SourceItem] = gathering.groups.flatMap { $0 }
    pace = parts.pace(
      operation.kind.task, photos: items.count, work: items.reduce(0) { $0 + Self.work(on: $1, by: operation.kind) })
    trash = parts.newTrash(isDryRun: operation.isDryRun)
    exporter = Exporter(items, for: operation, in: table, workers: parts.workers)
    sequence = operation.layout.flatMap(SequenceNumbers.init)
    log = OperationLog(operation, catalog: parts.store.catalog)
  }

  func run() -> OperationReport {
    do throws(TransferError) {
      for folder in operation.kind == .trash ? [] : [operation.folder] + [operation.backupFolder].compactMap({ $0 }) {
        destinations.append(try Destination(folder, for: operation, store: parts.store, advance: pace.advance))
      }
      if destinations.count == 2 && destinations[0].root == destinations[1].root {
        throw TransferError("the backup must go to another folder than the copy")
      }
    } catch {
      report.problems = [error.reason]
      return report
    }
    accountForMissing()
    for groups in gathering.groups.batches(of: Self.mostFilesInBatch) where !mustStop {
      let photos: [PhotoID] = groups.flatMap { $0.map(\.photo) }
      let marks: [PhotoID: MergedMarks] = loadMarks(of: photos)
      var upcoming: ArraySlice<PhotoID> = photos[...]
      for group in groups where !mustStop {
        upcoming = upcoming.dropFirst(group.count)
        report.wasStopped = !pace.advance(0)
        mustStop = report.wasStopped
        if !mustStop { add(group, marks: marks, upcoming: upcoming) }
      }
    }
    if !mustStop || operation.kind == .export { carryOutBatch(isLast: true) }
    for item in gathering.repeats {
      guard let target = targets[item.files[0].path] else { continue }
      var done = OperationReport.Item(photo: item.photo)
      done.files = [FileMove(from: item.files[0].given, to: given(target))]
      done.hasLeft = (try? Files.exists(item.files[0].path)) == false
      report.items.append(done)
    }
    report.notices += [leftBehind].compactMap { $0 }
    report.id = log.changedAnything ? log.stored?.id : nil
    return report
  }

  /// One destination may lie inside the other.
  private func destination(of target: Bytes) -> Destination? {
    destinations.filter { target.starts(with: $0.root) }.max { $0.root.count < $1.root.count }
  }

  /// Returns a target as the user would spell it.
  private func given(_ target: Bytes) -> Bytes { destination(of: target)?.given(target) ?? target }

  /// Names the files that share a stem with a photo that has gone somewhere, and have not gone with it.
  private var leftBehind: String? {
    guard !operation.kind.makesJPEGs else { return nil }
    var seen: Set<Bytes> = []
    let names: [String] = gathering.groups.joined()
      .filter { item in targets[item.files[0].path].map { $0 != item.files[0].path } == true }
      // Whoever trashes one file of a pair means the rest to stay.
      .filter { operation.kind != .trash || check.choice.halves[$0.photo] == nil }
      .flatMap(gathering.namesakes).filter { targets[$0.path] == nil && seen.insert($0.path).inserted }
      .map(\.given.escaped)
    guard !names.isEmpty else { return nil }
    return "\(operation.isDryRun ? "would leave" : "left") behind \(counted(names.count, "file")) "
      + "named like \(report.items.count == 1 ? "the photo" : "these photos"): "
      + names.prefix(3).joined(separator: ", ") + (names.count > 3 ? " and \(names.count - 3) more" : "")
  }

  /// A moved file is read twice, unless it is only renamed, which takes no time to speak of.
  private static func work(on item: SourceItem, by kind: FileOperation.Kind) -> Int {
    item.files.count * Pace.workPerFile + (kind == .move ? 2 : kind == .trash ? 0 : 1) * item.byteCount
  }

  /// When a command is run again, the files that it names may have gone where they should.
  private func accountForMissing() {
    let taken: [Bytes: Transfer] = gathering.failures.isEmpty || !operation.kind.removesSources ? [:] : log.photosTaken
    for (item, reason, isMissing) in gathering.failures {
      let earlier: [Transfer] = item.files.compactMap { taken[$0.folderPrefix.resolved.joined(with: $0.fileName)] }
      guard isMissing, earlier.count == item.files.count,
        earlier.allSatisfy({ (try? FileStatus(of: $0.target)).map($0.isTarget) == true })
      else {
        report.problems.append(reason)
        hasFailed = true
        continue
      }
      var done = OperationReport.Item(photo: item.photo)
      done.files = zip(item.files, earlier).map { FileMove(from: $0, to: given($1.target)) }
      report.items.append(done)
      report.foundCount += 1
    }
  }

  private func loadMarks(of photos: [PhotoID]) -> [PhotoID: MergedMarks] {
    let parted: [PhotoID] = operation.kind.removesSources ? photos.filter { check.choice.halves[$0] != nil } : []
    let wanted: [PhotoID] = operation.kind == .trash ? parted : photos
    guard !wanted.isEmpty else { return [:] }
    do {
      let marks = try parts.store.load(parts.registry.requests(for: wanted, .description), urgency: .immediate)
      for pair in marks where pair.files.count == 2 && parted.contains(pair.request.photo) {
        partedPairs[pair.request.photo] = pair
      }
      return Dictionary(uniqueKeysWithValues: marks.map { ($0.request.photo, supposing($0)) })
    } catch {
      note(TransferError(error.reason, isLasting: true))
      return [:]
    }
  }

  /// A dry run names the photos as it would if `--mark` had been given to them.
  private func supposing(_ table: PhotoTable, of photo: PhotoID) -> PhotoTable {
    guard !operation.supposedMarks.saysNothing else { return table }
    var supposed = PhotoCollection(table: table)
    supposed.apply(MarksChange(id: 0, photo: photo, edit: .set(operation.supposedMarks)))
    return supposed.table
  }

  private func supposing(_ stored: MergedMarks) -> MergedMarks {
    var values: Marks = operation.supposedMarks
    if !operation.supposedTags.isEmpty { values.tags = operation.supposedTags.applied(to: stored.shown.tags ?? .empty) }
    var marks: MergedMarks = stored
    for index in marks.files.indices where !values.saysNothing {
      marks.files[index].set(values.fields, to: values, by: .picksel, at: Clock.calendarTime)
    }
    return marks
  }

  private func add(_ group: [SourceItem], marks: [PhotoID: MergedMarks], upcoming: ArraySlice<PhotoID>) {
    let (checked, verdict) = check.check(group.map(\.photo), upcoming: Array(upcoming))
    for objection in verdict.objections {
      exporter.skip(objection.photo)
      note(TransferError(objection))
    }
    var cargoes: [Cargo] = []
    if operation.kind == .stitch {
      guard verdict.objections.isEmpty else { return }
      let stitcher = Stitcher(operation: operation, exporter: exporter, workers: parts.workers, pace: pace)
      do {
        let (cargo, shortfalls) = try stitcher.panorama(of: group, checked: checked, stored: marks[group[0].photo])
        cargoes = [cargo]
        report.notices += shortfalls
      } catch {
        note(error)
      }
    } else {
      for item in group where checked.photos.contains(item.photo) {
        do { cargoes.append(try cargo(of: item, checked: checked, marks: marks[item.photo])) } catch { note(error) }
      }
    }
    guard !cargoes.isEmpty else { return }
    do throws(TransferError) {
      guard let placement = try destinations.isEmpty ? placeInTrash(cargoes) : placeInDestinations(cargoes) else {
        return
      }
      let work: Int = cargoes.reduce(0) { $0 + Self.work(on: $1.item, by: operation.kind) }
      batch.append(
        Planned(
          cargoes: placement.cargoes,
          transfers: transfers(of: placement.cargoes) + (operation.kind == .stitch ? Stitcher.reliance(on: group) : []),
          isRenamed: placement.isRenamed,
          work: work))
    } catch {
      note(error)
    }
    let isFull: Bool =
      batch.reduce(0) { $0 + $1.transfers.count }
      >= (operation.kind == .export ? Self.mostExportsInBatch : Self.mostFilesInBatch)
      || batch.reduce(0) { $0 + $1.work } >= Self.mostBytesInBatch
    if isFull { carryOutBatch() }
  }

  private func cargo(of item: SourceItem, checked: CheckedPhotos, marks: MergedMarks?) throws(TransferError) -> Cargo {
    let photo: SourceFile = item.files[0]
    let jpeg = operation.kind == .export ? try exporter.jpeg(of: item, checked: checked, stored: marks) : nil
    if operation.kind == .move, let link = item.files.first(where: { $0.isPhoto && $0.isLink }) {
      throw TransferError("\(link.given.escaped) is a symbolic link: copy it, or move the file that it leads to")
    }
    if operation.kind.removesSources {
      try attempt(on: photo.given) { () throws(SystemError) in try Folder.checkWritable(photo.path.folderPrefix) }
    }
    let place: TableCell<Bytes>? = operation.layout?.path(of: item.photo, in: supposing(checked.table, of: item.photo))
    guard place == nil || place?.known != nil else {
      throw TransferError("\(photo.given.escaped) cannot be named: \(place?.failure?.reason ?? "it was not read")")
    }
    var cargo = Cargo(item, place: place?.known)
    cargo.sources = checked.table.copiedFiles(of: [item.photo])
    if let jpeg {
      cargo.transfers = [cargo.transfers[0]]
      cargo.transfers[0].target = cargo.stem + Bytes(".jpg")
      cargo.transfers[0].content = jpeg.bytes
      report.notices += jpeg.shortfalls
      pace.advance(Self.work(on: item, by: .export))
    } else if operation.kind == .trash {
      for index in cargo.transfers.indices where cargo.transfers[index].role == .photo {
        cargo.transfers[index].keptFiles = checked.keptFiles(for: item.photo)
      }
    } else if let marks {
      try cargo.bringAlong(marks, writingSidecarsAs: parts.sidecarNames)
      if let taken = checked.table.headers[item.photo].known?.taken,
        try !cargo.keepDateOfName(taken, writingSidecarsAs: parts.sidecarNames)
      {
        report.notices.append(
          "only the name of \(item.files[0].given.escaped) gives its date, \(taken.iso), and --sidecars never does not keep that"
        )
      }
    }
    return cargo
  }

  /// A photo and its backup go in one step, so that it reaches both folders or neither.
  private func placeInDestinations(_ cargoes: [Cargo]) throws(TransferError) -> Destination.Placement? {
    let numbered: [Cargo] = sequence?.numbering(cargoes, in: destinations) ?? cargoes
    var all = Destination.Placement(cargoes: [])
    for destination in destinations {

      var placement: Destination.Placement? = try destination.place(numbered)
      if placement == nil {
        carryOutBatch()
        placement = mustStop ? nil : try destination.place(numbered)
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
    where operation.kind.removesSources && transfers[index].role != .newSidecar {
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
      return note(TransferError(error.reason, isLasting: true))
    }
    // With nothing on record, no file is to be changed either.
    guard let stored = log.stored else { return planned.forEach(noteSuccess) }
    let photos: [[PhotoID]] = planned.map { operation.kind == .stitch ? check.choice.photos : $0.photos }
    let aside = SetAside(operation: stored, advance: pace.advance)
    let carrier = Carrier(planned.map(\.transfers), aside: aside, trash: trash, notes: trashNotes) {
      [check] index throws(TransferError) in
      let verdict: CheckReport = check.check(photos[index], upcoming: Array(photos[index...].joined())).report
      if let objection = verdict.objections.first { throw TransferError(objection) }
    }
    do {
      carrier.makeTargets()
      report.notices += try parts.store.handOver(carrier.succeeded.flatMap { arrivals(of: planned[$0]) })
    } catch {
      carrier.fail(with: TransferError(error.reason, isLasting: true))
    }
    carrier.removeSources()
    for index in planned.indices {
      if let failure = carrier.failures[index] { note(failure) } else { noteSuccess(of: planned[index]) }
    }
    let failed: [StoredGroup] = carrier.failures.keys.sorted().compactMap { groups[$0] }
    let settled: [StoredGroup] = parts.putBack(failed, of: stored).settled
    do {
      try noteDepartures(of: carrier.succeeded.map { planned[$0] })
      try log.end(
        done: carrier.succeeded.compactMap { groups[$0] }, forgetting: settled,
        isComplete: isLast && !mustStop && !hasFailed)
    } catch {
      note(TransferError(error.reason, isLasting: true))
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
    for item in done.flatMap(\.cargoes).map(\.item) {
      guard let pair = partedPairs.removeValue(forKey: item.photo),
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
            path: transfer.target, record: $0.file.record, values: $0.values, isMove: operation.kind == .move,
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
      }
      item.hasLeft =
        operation.kind.removesSources && !cargo.transfers[0].isInPlace
        && item.files[0].from == parts.registry.list.id(of: cargo.item.photo)
      report.items.append(item)
      if !own.flatMap(\.transfers).contains(where: { $0.role == .photo && $0.makesTarget }) { report.foundCount += 1 }
      for frame in operation.kind == .stitch ? gathering.groups[0].dropFirst() : [] {
        var other = OperationReport.Item(photo: frame.photo)
        other.files = [FileMove(from: frame.files[0].given, to: item.files[0].to)]
        report.items.append(other)
      }
      if planned.isRenamed && cargo.transfers[0].makesTarget { report.renamedCount += 1 }
    }
  }

  private func note(_ error: TransferError) {
    if let photo = error.refusedPhoto { report.refused.append(photo) } else { hasFailed = true }
    if error.isCancellation {
      report.wasStopped = true
    } else if report.problems.last != error.reason {
      report.problems.append(error.reason)
    }
    if error.isCancellation || error.isLasting { mustStop = true }
  }
}
