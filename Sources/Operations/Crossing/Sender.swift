import Checking
import Decoding
import Host
import LibraryAPI
import MarkRules
import Model
import Photos

/// The source's part in an operation whose destination is on another machine. It holds no lock while it waits for that.
final class Sender {
  private let operation: FileOperation
  private let check: ChoiceCheck
  private let parts: FileOperations
  private let tally: Tally
  private let packer: Packer
  /// The last shipment's cargoes, and the transfer of each of its parcels.
  private var groups: [[Cargo]] = []
  private var transfers: [Transfer] = []
  /// Where the files of all shipments have arrived.
  private var targets: [Bytes: Bytes] = [:]
  private var releasedCount: Int = 0
  private let started: Double = Clock.calendarTime

  /// The files are read for their hashes and then for their bytes, and this many stay in memory between the two.
  private static let mostBytes: Int = 256 << 20
  private static let mostFiles: Int = 512
  /// Exports take a while to make, and nothing crosses meanwhile.
  private static let mostExports: Int = 16

  init(_ operation: FileOperation, check: ChoiceCheck, parts: FileOperations) {
    self.operation = operation
    self.check = check
    self.parts = parts
    tally = Tally(operation.kind)
    packer = Packer(operation, check: check, parts: parts, tally: tally)
    tally.report.problems = packer.gathering.failures.map(\.reason)
  }

  func pack() -> Shipment {
    var shipment = Shipment()
    groups = []
    transfers = []
    while transfers.count < (operation.kind == .export ? Self.mostExports : Self.mostFiles),
      transfers.reduce(0, { $0 + ($1.content?.count ?? $1.file.size) }) < Self.mostBytes, let cargoes = packer.next()
    {
      guard !cargoes.isEmpty else { continue }
      do {
        shipment.groups.append(try cargoes.map(item(of:)))
        groups.append(cargoes)
        transfers += cargoes.flatMap(\.transfers)
      } catch {
        tally.note(error)
      }
    }
    shipment.isLast = packer.isFinished
    shipment.report = exchange(&tally.report, with: OperationReport(operation.kind))
    return shipment
  }

  func read(parcel number: Int, offset: Int, count: Int) throws(TransferError) -> Bytes {
    guard transfers.indices.contains(number), offset >= 0, (0...1 << 20).contains(count) else {
      throw TransferError("there is no such file to send")
    }
    let transfer: Transfer = transfers[number]
    if let content = transfer.content { return Bytes(content.dropFirst(offset).prefix(count)) }
    return try attempt(on: transfer.source) { () throws(SystemError) in
      let file = try Descriptor(openingAtOnce: transfer.source)
      defer { file.close() }
      return try file.read(at: min(offset, transfer.file.size), count: count)
    }
  }

  /// Of a move, the report has the photos that have gone to the trash. Returns nil if it is stopped before its turn.
  func release(_ photos: Set<PhotoID>, targets reached: [Bytes: Bytes], in folder: Bytes) -> OperationReport? {
    let arrived: [[Cargo]] = groups.filter { $0.allSatisfy { photos.contains($0.item.photo) } }
    targets.merge(reached) { $1 }
    releasedCount += photos.count
    var report: OperationReport? = operation.kind == .move ? trash(arrived) : OperationReport(operation.kind)
    if operation.kind == .copy && !operation.isDryRun {
      do { try parts.store.catalog.noteCopies(copies(of: Array(arrived.joined())), to: folder) } catch {
        report?.problems.append(error.reason)
      }
    }
    if packer.isFinished, let notice = packer.leftBehind(by: targets, photoCount: releasedCount) {
      report?.notices.append(notice)
    }
    return report
  }

  private func copies(of cargoes: [Cargo]) -> [(key: UInt64, target: Bytes)] {
    cargoes.flatMap { cargo in
      var placed: Cargo = cargo
      placed.transfers.removeAll { targets[$0.source] == nil }
      for (index, transfer) in placed.transfers.enumerated() {
        placed.transfers[index].target = targets[transfer.source] ?? []
      }
      return placed.copies
    }
  }

  /// The check is the move's own, and a file that has changed since it was packed stays.
  private func trash(_ arrived: [[Cargo]]) -> OperationReport? {
    var trashing: FileOperation = operation
    trashing.kind = .trash
    return parts.change(by: .trash) { () throws(TransferError) in
      let tally = Tally(.trash)
      let dispatcher = try Dispatcher(trashing, check: check, parts: parts, pace: packer.pace, tally: tally)
      let current: [Bytes: Marks] = try currentMarks(of: arrived.joined().map(\.item.photo))
      let later = LaterCompanions()
      for cargoes in arrived where !tally.mustStop {
        let own = Set(cargoes.flatMap(\.item.files).map(\.path))
        let photos: [Bytes] = cargoes.flatMap(\.item.files).filter(\.isPhoto).map(\.path)
        // The kernel's clock for files lags by a tick.
        if let gained = photos.flatMap({ later.names(beside: $0, besides: own, since: started - 0.02) }).first {
          tally.note(
            TransferError("\(photos[0].escaped) stays, since it has gained \(gained.escaped) while it was being copied")
          )
          continue
        }
        if let changed = cargoes.lazy.flatMap(\.marks).first(where: { current[$0.key] != $0.value.record.shown }) {
          tally.note(
            TransferError("\(changed.key.escaped) stays, since its marks have changed while it was being copied"))
          continue
        }
        dispatcher.add(
          cargoes.map { sent in
            var cargo = Cargo(sent.item, place: nil)
            cargo.partedPair = sent.partedPair
            return cargo
          })
      }
      dispatcher.finish()
      return tally.report
    }
  }

  private func currentMarks(of photos: [PhotoID]) throws(TransferError) -> [Bytes: Marks] {
    do {
      let loaded: [MergedMarks] = try parts.store.load(
        parts.registry.requests(for: photos, .description), urgency: .immediate)
      // A dry run has only supposed the marks that were packed.
      if operation.isDryRun {
        return groups.joined().reduce(into: [:]) { $0.merge($1.marks.mapValues(\.record.shown)) { $1 } }
      }
      return Dictionary(loaded.flatMap(\.files).map { ($0.file.catalogPath, $0.record.shown) }) { $1 }
    } catch { throw TransferError(error.reason, isLasting: true) }
  }

  private func item(of cargo: Cargo) throws(TransferError) -> Shipment.Item {
    Shipment.Item(
      photo: cargo.item.photo, place: cargo.place,
      parcels: try cargo.transfers.map { transfer throws(TransferError) in try parcel(of: transfer, in: cargo) },
      keepsDate: cargo.keepsDate, frames: cargo.frames.map(\.files[0].path))
  }

  private func parcel(of transfer: Transfer, in cargo: Cargo) throws(TransferError) -> Parcel {
    let file: SourceFile? = cargo.item.files.first { $0.path == transfer.source }
    var parcel = Parcel()
    parcel.role = transfer.role.rawValue
    parcel.source = transfer.source
    parcel.given = file?.given ?? cargo.item.files[0].given.folderPrefix + transfer.source.fileName
    parcel.name = transfer.target
    parcel.users = file?.users ?? []
    parcel.size = transfer.content?.count ?? transfer.file.size
    parcel.modified = transfer.content == nil ? transfer.file.modified : transfer.keptTime ?? 0
    parcel.mode = transfer.access.modeElsewhere
    parcel.sample = NameSeries.sample(of: transfer)
    parcel.hash = try attempt(on: transfer.source) { () throws(SystemError) in
      if let content = transfer.content { return WholeHash.of(content) }
      return try WholeHash.of(fileAt: transfer.source, advance: packer.pace.advance)
    }
    parcel.record = cargo.marks(of: transfer).map {
      Parcel.Record(
        values: $0.values, embedded: $0.record.embedded, otherwise: $0.record.otherwise, edited: $0.record.edited,
        fingerprint: $0.record.fingerprint, isInDoubt: $0.isInDoubt, isInCatalog: $0.isInCatalog)
    }
    return parcel
  }
}
