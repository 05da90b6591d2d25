import Host
import LibraryAPI
import MarkRules
import Model
import Photos

/// The destination's part in an operation on another machine's photos. It keeps nothing between calls but the hidden
/// files that the bytes are gathered in, so a run that was cut short is finished like any other.
struct Receiver {
  let shipment: Shipment
  let operation: FileOperation
  let parts: FileOperations

  private static let partPrefix: Bytes = Bytes(".picksel-part-")
  /// The seconds after which a part counts as given up.
  private static let longestWait: Double = 7 * 86_400

  static func store(_ bytes: Bytes, at offset: Int, inPart part: UInt64, of folder: Bytes) throws(TransferError) {
    let path: Bytes = path(ofPart: part, in: folder)
    try attempt(on: path.folderPrefix) { () throws(SystemError) in
      if offset == 0 { try Folder.create(path.folderPrefix, isPrivate: false) }
      try Files.write(bytes, at: max(0, offset), into: path)
    }
  }

  /// By their numbers, the parcels that a dry run would have to write, each with the count of its bytes that are here.
  func lacking() throws(TransferError) -> [Int: Int] {
    var supposed: FileOperation = operation
    supposed.isDryRun = true
    var needed: Set<Bytes> = try dispatch(supposed).dispatcher.madeSources
    var recorded: FileOperation = operation
    if operation.kind == .move { recorded.kind = .copy }
    OperationLog(recorded, catalog: parts.store.catalog).willMake(operation.folder.resolved.joined(with: []))
    var counts: [Int: Int] = [:]
    for (number, parcel) in shipment.parcels.enumerated() where needed.remove(parcel.source.on(shipment.origin)) != nil
    {
      let path: Bytes = Self.path(ofPart: parcel.part, in: operation.folder)
      let held: Int = (try? FileStatus(ofEntry: path).size) ?? 0
      if held > parcel.size || held == 0 { Files.remove(path) }
      counts[number] = held > parcel.size ? 0 : held
    }
    return counts
  }

  /// Returns nil if it is stopped before its turn.
  func land() -> (OperationReport, targets: [Bytes: Bytes])? {
    let paths: [Bytes] = shipment.parcels.map { Self.path(ofPart: $0.part, in: operation.folder) }
    for (parcel, path) in zip(shipment.parcels, paths)
    where !operation.isDryRun && (try? FileStatus(ofEntry: path).size) == parcel.size {
      let time: Int = parcel.modified == 0 ? Int(Clock.calendarTime * 1e9) : parcel.modified
      try? Files.setAttributes(of: path, mode: parcel.mode, modified: time)
    }
    var reached: [Bytes: Bytes] = [:]
    let report: OperationReport? = parts.change(by: operation.kind) { () throws(TransferError) in
      let (dispatcher, report) = try dispatch(operation)
      reached = dispatcher.targets
      return report
    }
    var targets: [Bytes: Bytes] = [:]
    for (parcel, path) in zip(shipment.parcels, paths) {
      targets[parcel.source] = reached[parcel.source.on(shipment.origin)]
      if !operation.isDryRun && (targets[parcel.source] != nil || report?.isWhole == true) { Files.remove(path) }
    }
    if shipment.isLast && !operation.isDryRun { removeAbandonedParts() }
    return report.map { ($0, targets) }
  }

  private static func path(ofPart part: UInt64, in folder: Bytes) -> Bytes {
    folder.resolved.joined(with: partPrefix + String(part, radix: 16).utf8)
  }

  private func removeAbandonedParts() {
    let folder: Bytes = operation.folder.resolved.joined(with: [])
    for entry in (try? Folder.entries(of: folder)) ?? [] where entry.name.starts(with: Self.partPrefix) {
      guard UInt64(Bytes(entry.name.dropFirst(Self.partPrefix.count)).text, radix: 16) != nil,
        let changed = try? FileStatus(ofEntry: folder + entry.name).stamp.changed
      else { continue }
      if Clock.calendarTime - Double(changed) / 1e9 > Self.longestWait { Files.remove(folder + entry.name) }
    }
  }

  private func dispatch(_ operation: FileOperation) throws(TransferError) -> (dispatcher: Dispatcher, OperationReport) {
    guard operation.kind != .trash, !shipment.origin.isEmpty, !shipment.origin.contains("/") else {
      throw TransferError("the other machine has sent something that is not a copy")
    }
    let tally = Tally(operation.kind)
    let pace: Pace = parts.pace(for: operation, photos: 0, work: 0)
    let dispatcher = try Dispatcher(operation, check: nil, parts: parts, pace: pace, tally: tally)
    for group in shipment.groups where !tally.mustStop { dispatcher.add(group.map(cargo(of:))) }
    dispatcher.finish()
    return (dispatcher, tally.report)
  }

  private func cargo(of item: Shipment.Item) -> Cargo {
    let files: [SourceFile] = item.parcels.map { SourceFile($0, from: shipment.origin) }
    var cargo = Cargo(SourceItem(photo: item.photo, files: files), place: item.place)
    cargo.keepsDate = item.keepsDate
    cargo.frames = item.frames.map { path in
      var frame = Parcel()
      frame.source = path
      return SourceItem(photo: item.photo, files: [SourceFile(frame, from: shipment.origin)])
    }
    for (index, (parcel, file)) in zip(item.parcels, files).enumerated() {
      let role: Transfer.Role =
        file.isPhoto ? .photo : parcel.role == Transfer.Role.newSidecar.rawValue ? .newSidecar : .companion
      cargo.transfers[index] = Transfer(role, from: file.path, file.status, to: file.name)
      cargo.transfers[index].arriving = Transfer.Arriving(
        part: Self.path(ofPart: parcel.part, in: operation.folder), hash: parcel.hash, sample: parcel.sample)
      guard let sent = parcel.record else { continue }
      var record = PhotoRecord(
        path: file.path, fingerprint: sent.fingerprint, values: sent.values, embedded: sent.embedded,
        edited: sent.edited)
      record.otherwise = sent.otherwise
      cargo.marks[file.path] = Cargo.CarriedMarks(
        record: record, values: sent.values, isInDoubt: sent.isInDoubt, isInCatalog: sent.isInCatalog)
    }
    return cargo
  }
}
