import Host
import LibraryAPI
import Model
import Photos

/// Leads two machines' libraries through a copy, a move, an export or a stitching, one shipment at a time: the source
/// packs it, the destination says what it lacks, the bytes cross, the destination lands them, and the source lets go.
final class Courier {
  private let source: Line
  private let destination: Line
  private let choice: Choice
  /// With its folders as the destination knows them.
  private let operation: FileOperation
  private let isStopped: () -> Bool
  private let post: PostEvent
  private var report: OperationReport
  /// How many photos the earlier shipments have dealt with.
  private var doneCount: Int = 0
  private let start: Double = Clock.now
  private var lastTold: Double = 0

  private static let chunkLength: Int = 128 << 10
  /// As much as ssh itself keeps under way.
  private static let mostUnderWay: Int = 2 << 20

  init(
    _ operation: FileOperation, on choice: Choice, from source: Line, to destination: Line,
    isStopped: @escaping () -> Bool,
    post: @escaping PostEvent
  ) {
    self.source = source
    self.destination = destination
    self.choice = choice
    self.operation = operation
    self.isStopped = isStopped
    self.post = post
    report = OperationReport(operation.kind)
  }

  func run() -> OperationReport {
    do throws(LinkError) {
      var request: LibraryRequest? = .act(.operate(operation), on: choice)
      while let next = request {
        guard case .shipment(var shipment) = try source.call(next).get() else { throw .unexpectedReply }
        report.add(shipment.report)
        shipment.report = OperationReport(nil)
        shipment.origin = source.host ?? Environment.hostName
        try deliver(shipment)
        doneCount += shipment.groups.joined().count
        report.wasStopped = report.wasStopped || (isStopped() && !shipment.isLast)
        request = shipment.isLast || report.wasStopped ? nil : .crossing(.packMore)
      }
    } catch {
      report.problems.append(error.reason + (source.isUp && destination.isUp ? "" : "; do the same again to finish"))
    }
    _ = destination.call(.finish).wait()
    // A panorama stands for all of its frames.
    for photo in operation.kind == .stitch ? choice.photos : [] {
      guard let first = report.items.first, first.photo != photo else { continue }
      var frame = OperationReport.Item(photo: photo)
      frame.files = first.files
      report.items.append(frame)
    }
    return report
  }

  private func deliver(_ packed: Shipment) throws(LinkError) {
    var shipment: Shipment = packed
    var arriving: FileOperation = operation
    arriving.ticket = operation.ticket.map { $0 + 1 }
    var interruption: LinkError?
    if !operation.isDryRun {
      if operation.kind == .move { try proveApart(shipment) }
      guard case .lacking(let lacking) = try destination.ask(.expect(shipment, arriving)) else {
        throw .unexpectedReply
      }
      // What has crossed whole is put in place, even if the rest cannot be.
      let (missing, failure) = carry(lacking, of: shipment.parcels, photoCount: shipment.groups.joined().count)
      let sources = Set(missing.map(\.source))
      shipment.groups.removeAll { $0.contains { $0.parcels.contains { sources.contains($0.source) } } }
      interruption = failure
      if failure == nil && !missing.isEmpty && isStopped() { report.wasStopped = true }
    }
    do throws(LinkError) {
      guard case .landed(let landing, let targets) = try destination.ask(.land(shipment, arriving)) else {
        throw .unexpectedReply
      }
      try release(shipment, after: landing, targets: targets)
    } catch { throw interruption ?? error }
    if let interruption { throw interruption }
  }

  /// Returns the parcels that have not crossed whole, and the failure that has ended the work, if one has.
  private func carry(_ lacking: [Int: Int], of parcels: [Parcel], photoCount: Int) -> (
    missing: [Parcel], failure: LinkError?
  ) {
    typealias Chunk = (number: Int, offset: Int, count: Int)
    let numbers: [Int] = parcels.indices.filter {
      lacking[$0].map { [size = parcels[$0].size] in $0 < size || size == 0 } == true
    }
    var left: [Int: Int] = Dictionary(
      uniqueKeysWithValues: numbers.map { ($0, parcels[$0].size - min(parcels[$0].size, lacking[$0] ?? 0)) })
    let total: Double = left.values.reduce(1) { $0 + Double($1) }
    var chunks = numbers.lazy.flatMap { [left] number in
      stride(from: parcels[number].size - (left[number] ?? 0), to: max(1, parcels[number].size), by: Self.chunkLength)
        .lazy.map {
          Chunk(number, $0, min(Self.chunkLength, parcels[number].size - $0))
        }
    }.makeIterator()
    var reading: [(chunk: Chunk, answer: Line.Answer)] = []
    var writing: [(chunk: Chunk, answer: Line.Answer)] = []
    var unreadable: Set<Int> = []
    var failure: LinkError?
    var carried: Double = 0
    while true {
      while failure == nil, !isStopped(),
        (reading + writing).reduce(0, { $0 + $1.chunk.count + 8192 }) < Self.mostUnderWay,
        let chunk = chunks.next()
      {
        reading.append(
          (chunk, source.call(.crossing(.read(parcel: chunk.number, offset: chunk.offset, count: chunk.count)))))
      }
      if let (chunk, answer) = writing.first, answer.hasCome || reading.isEmpty {
        writing.removeFirst()
        do { try answer.get() } catch {
          failure = failure ?? error
          continue
        }
        left[chunk.number] = left[chunk.number].flatMap { $0 > chunk.count ? $0 - chunk.count : nil }
        carried += Double(chunk.count)
        tell(Double(photoCount) * carried / total)
      } else if let (chunk, answer) = reading.first {
        reading.removeFirst()
        let reply: LibraryReply = answer.wait()
        // A part must have no holes, since its length says where to go on.
        guard failure == nil, !unreadable.contains(chunk.number) else { continue }
        if case .bytes(let bytes) = reply, bytes.count == chunk.count {
          let store = CrossingRequest.store(
            bytes, offset: chunk.offset, part: parcels[chunk.number].part, folder: operation.folder)
          writing.append((chunk, destination.call(.crossing(store))))
        } else if !source.isUp {
          failure = LinkError(reply.refusal ?? "")
        } else {
          unreadable.insert(chunk.number)
          report.problems.append(
            reply.refusal ?? "\(parcels[chunk.number].given.on(source.host).escaped) has changed meanwhile")
        }
      } else {
        return (left.keys.map { parcels[$0] }, failure)
      }
    }
  }

  private func release(_ shipment: Shipment, after landing: OperationReport, targets: [Bytes: Bytes]) throws(LinkError)
  {
    // The destination is believed only about what it was sent.
    let sent: [PhotoID: Set<Bytes>] = Dictionary(
      shipment.groups.joined().map { ($0.photo, Set($0.parcels.map(\.given))) }
    ) { $0.union($1) }
    var landed: OperationReport = landing
    landed.refused = []
    landed.items.removeAll { item in
      item.photo.flatMap { sent[$0] }?.isSuperset(of: (item.files + item.companions).map(\.from)) != true
    }
    for index in landed.items.indices { landed.items[index].hasLeft = false }
    landed = landed.naming(from: source.host, to: destination.host)
    let isMove: Bool = operation.kind == .move
    var part: OperationReport = landed
    part.items = isMove ? [] : landed.items
    report.add(part)
    let name: String = destination.host ?? Environment.hostName
    let request = CrossingRequest.release(
      landed.items.compactMap(\.photo), targets: targets.mapValues { $0.on(name) }, folder: operation.folder.on(name))
    guard case .operated(var trashing) = try source.ask(request) else { throw .unexpectedReply }
    let trashed: [PhotoID?: Bool] = Dictionary(trashing.items.map { ($0.photo, $0.hasLeft) }) { $1 }
    trashing.items = (isMove ? landed.items : []).compactMap { item in
      var moved: OperationReport.Item = item
      moved.hasLeft = trashed[item.photo] == true
      return trashed[item.photo] == nil ? nil : moved
    }
    trashing.foundCount = 0
    report.add(trashing)
  }

  /// The destination may be the source's own folder, through a mount. So each machine makes a hidden file in its folders
  /// for a moment, and the other must not see it in its own.
  private func proveApart(_ shipment: Shipment) throws(LinkError) {
    var supposed: FileOperation = operation
    supposed.isDryRun = true
    guard case .landed(_, let targets) = try destination.ask(.land(shipment, supposed)) else { throw .unexpectedReply }
    let pairs: [[Bytes]] = Array(
      Set(
        shipment.parcels.compactMap { parcel in
          targets[parcel.source].map { [parcel.source.folderPrefix, $0.folderPrefix] }
        }))
    for (side, planter, looker) in [(0, source, destination), (1, destination, source)] {
      defer { _ = try? planter.ask(.plantProbes([])) }
      guard case .paths(let names) = try planter.ask(.plantProbes(pairs.map { $0[side] })),
        case .paths(let seen) = try looker.ask(
          .findFiles(zip(pairs, names).map { OriginalFile(path: $0[1 - side] + $1) }))
      else { throw .unexpectedReply }
      guard let first = seen.first else { continue }
      throw LinkError(
        "the photos stay, because \(first.folderPrefix.on(looker.host).escaped) is one folder that both machines see")
    }
  }

  private func tell(_ photosOfShipment: Double) {
    guard Clock.now > lastTold + 0.05 else { return }
    lastTold = Clock.now
    let done: Double = Double(doneCount) + photosOfShipment
    let fraction: Double = min(1, done / Double(max(1, choice.photos.count)))
    let left: Double? = fraction > 0 && Clock.now > start + 1 ? (Clock.now - start) * (1 - fraction) / fraction : nil
    post(
      .operating(
        OperationProgress(
          task: operation.kind.task, done: Int(done), total: choice.photos.count, fraction: fraction, secondsLeft: left)
      ))
  }
}

extension OperationReport {
  /// Returns it with each path under the name of its machine.
  func naming(from source: String?, to destination: String?) -> OperationReport {
    func named(_ move: FileMove) -> FileMove { FileMove(from: move.from.on(source), to: move.to.on(destination)) }
    var report: OperationReport = self
    for (index, item) in items.enumerated() {
      report.items[index].files = item.files.map(named)
      report.items[index].companions = item.companions.map(named)
    }
    return report
  }
}
