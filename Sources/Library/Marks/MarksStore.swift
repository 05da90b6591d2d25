import Decoding
import Host
import PhotoCollection
import Photos

/// Reads marks from the catalog and sidecars, and changes them there. Every call blocks.
///
/// No transaction is open while a file is read. So a write first checks that the records are still as they were read,
/// and starts over if another thread or instance has got in between.
final class MarksStore: Sendable {
  private let catalog: SharedCatalog
  private let source: any PhotoSource
  private let sidecars: SidecarWriter
  private let mode: SidecarMode
  private let isReadOnly: Bool

  private static let mostTries: Int = 100

  init(catalog: SharedCatalog, source: any PhotoSource, mode: SidecarMode, isReadOnly: Bool) {
    self.catalog = catalog
    self.source = source
    sidecars = SidecarWriter(catalog: catalog)
    self.mode = mode
    self.isReadOnly = isReadOnly
  }

  func summary(forLookingUp count: Int) -> CatalogSummary? {
    catalog.reader.withLock { $0.summary(forLookingUp: count) }
  }

  /// One cell for each. What it finds to have moved, or changed in a sidecar, is noted in the catalog.
  func read(_ inspections: [Inspection], urgency: Urgency) -> [MarksCell] {
    guard !inspections.isEmpty else { return [] }
    var merged: [Int: MergedMarks]
    do { merged = try merge(inspections, urgency: urgency, skippingUnmarked: true) } catch {
      return Array(repeating: MarksCell(failure: ReadFailure(.unreadable, error.reason)), count: inspections.count)
    }
    let outOfDate = merged.filter { $0.value.files.contains(where: \.isOutOfDate) }.sorted { $0.key < $1.key }
    // If it cannot be noted now, the next reading finds the same again.
    if !isReadOnly, !outOfDate.isEmpty, let saved = try? save(outOfDate.map(\.value), urgency: urgency, { _ in }) {
      for (index, marks) in zip(outOfDate.map(\.key), saved) { merged[index] = marks }
    }
    return inspections.indices.map { index in
      if let cell = merged[index]?.cell { return cell }
      let header = inspections[index].file.header
      return MarksCell(header.known?.marks ?? Marks(), rest: header.map { _ in })
    }
  }

  /// Changes one photo's records. `change` may be called again, with newer ones.
  func update(_ request: PhotoRequest, seenAs identity: PhotoIdentity?, _ change: (inout MergedMarks) -> Void)
    throws(StoreError) -> MergedMarks
  {
    let current = try load([request], seenAs: [identity], urgency: .immediate)
    return try save(current, urgency: .immediate, change)[0]
  }

  /// Brings each file's sidecars into line with its part of `values`, as `--sidecars` allows. Returns the first problem.
  func writeSidecars(of marks: MergedMarks, values: [Marks]) -> String? {
    guard mode != .never else { return nil }
    let written = zip(marks.files, values).map { sidecars.write($1, beside: $0, creates: mode == .always) }
    // The change is in the catalog either way, and the next reading will find that the sidecar agrees.
    try? sidecars.noteAsSeen(written)
    return written.lazy.compactMap(\.problem).first
  }

  /// Writes all that the catalog holds of these photos to their sidecars. Returns how many it holds something of.
  func export(_ requests: [PhotoRequest]) -> (count: Int, problems: [String]) {
    var count = 0
    var problems: [String] = []
    for start in stride(from: 0, to: requests.count, by: 256) {
      do {
        let some = Array(requests[start...].prefix(256))
        let known = try load(some, seenAs: some.map { _ in nil }, urgency: .immediate)
          .filter { $0.isInCatalog && $0.files[0].file.path != nil }
        let written = try save(known, urgency: .immediate) { _ in }.map { marks in
          marks.files.map { sidecars.write(marks.stored, beside: $0, creates: true) }
        }
        try sidecars.noteAsSeen(written.flatMap { $0 })
        let failed = written.compactMap { $0.lazy.compactMap(\.problem).first }
        count += written.count - failed.count
        problems += failed
      } catch {
        return (count, problems + [error.reason])
      }
    }
    return (count, problems)
  }

  private func load(_ requests: [PhotoRequest], seenAs identities: [PhotoIdentity?], urgency: Urgency)
    throws(StoreError)
    -> [MergedMarks]
  {
    var inspections = source.inspectAll(requests, urgency: urgency)
    for index in inspections.indices { inspections[index].file.seenAs = identities[index] }
    let merged = try merge(inspections, urgency: urgency, skippingUnmarked: false)
    return inspections.indices.compactMap { merged[$0] }
  }

  /// By their places among `inspections`. An unmarked photo is a lone file with no record and no sidecar.
  private func merge(_ inspections: [Inspection], urgency: Urgency, skippingUnmarked: Bool) throws(StoreError)
    -> [Int: MergedMarks]
  {
    var files: [InspectedFile] = []
    files.reserveCapacity(inspections.count)
    for inspection in inspections {
      files.append(inspection.file)
      if let partner = inspection.partner { files.append(partner) }
    }
    let found = try catalog.reader.withLock { finder throws(StoreError) in try finder.find(files) }
    var vacated = vacated(among: found.values.flatMap(\.elsewhere), urgency: urgency)
    var merged: [Int: MergedMarks] = [:]
    var next = 0
    for (index, inspection) in inspections.enumerated() {
      let places = next..<next + (inspection.partner == nil ? 1 : 2)
      next = places.upperBound
      let file = inspection.file
      let isPlain =
        places.count == 1 && file.sidecars.isEmpty && file.listingProblem == nil
        && file.header.failure?.kind != .unreadable
      if skippingUnmarked && isPlain && found[places.lowerBound] == nil { continue }
      let marks = places.map { place in
        let left = (found[place]?.elsewhere ?? []).filter { vacated.contains($0.id) }
        let name = left.isEmpty ? [] : files[place].catalogPath.fileName
        let origin = left.first { $0.path.fileName == name } ?? left.first
        if let origin { vacated.remove(origin.id) }
        return FileMarks(files[place], stored: found[place]?.own, origin: origin)
      }
      merged[index] = MergedMarks(inspection.request, files: marks)
    }
    return merged
  }

  /// The IDs of the records whose paths are gone, or hold another picture by now.
  private func vacated(among candidates: [PhotoRecord], urgency: Urgency) -> Set<Int?> {
    guard !candidates.isEmpty else { return [] }
    let records = Array(Dictionary(candidates.map { ($0.id, $0) }) { $1 }.values)
    let requests = records.map { PhotoRequest(photo: 0, id: $0.path, sources: [.file, .header]) }
    let left = zip(records, source.inspectAll(requests, urgency: urgency)).filter { record, inspection in
      let file = inspection.file
      guard file.header.failure?.kind != .unreadable else { return false }
      return file.catalogPath != record.path || file.fingerprint != UInt64(truncatingIfNeeded: record.fingerprint)
    }
    return Set(left.map(\.0.id))
  }

  /// Returns them as they were saved.
  private func save(_ loaded: [MergedMarks], urgency: Urgency, _ change: (inout MergedMarks) -> Void) throws(StoreError)
    -> [MergedMarks]
  {
    var all = loaded
    var unsaved = Array(all.indices)
    for _ in 0..<Self.mostTries where !unsaved.isEmpty {
      for index in unsaved { change(&all[index]) }
      // A sidecar that was read before its record may be older than the record, and would seem to have changed.
      let current = unsaved.filter { all[$0].files.allSatisfy(Self.areSidecarsCurrent) }
      let done = try catalog.write { [all] database throws(StoreError) in
        var stored: Set<Int> = []
        for index in current where try Self.store(all[index], in: database) { stored.insert(index) }
        return stored
      }
      unsaved.removeAll(where: done.contains)
      guard !unsaved.isEmpty else { return all }
      let again = try load(
        unsaved.map { all[$0].request }, seenAs: unsaved.map { all[$0].files[0].file.seenAs }, urgency: urgency)
      for (index, marks) in zip(unsaved, again) { all[index] = marks }
    }
    guard unsaved.isEmpty else { throw StoreError("another program keeps changing the same photo") }
    return all
  }

  private static func areSidecarsCurrent(_ marks: FileMarks) -> Bool {
    marks.sidecars.allSatisfy { $0.stamp == nil || (try? FileStatus(of: $0.sidecar.path).stamp) == $0.stamp }
  }

  /// False, with nothing written, if a record is no longer as it was read.
  private static func store(_ marks: MergedMarks, in database: Database) throws(StoreError) -> Bool {
    for file in marks.files {
      guard try database.records(at: file.record.path).own(fingerprint: file.file.fingerprint) == file.stored,
        try database.record(withID: file.origin?.id) == file.origin
      else { return false }
    }
    for file in marks.files {
      // The old record stays, in case its folder is only unmounted.
      if let origin = file.origin { try database.markAsMoved(origin) }
      if file.record != file.stored { try database.save(file.record) }
    }
    return true
  }
}
