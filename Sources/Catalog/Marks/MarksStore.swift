import Decoding
import Host
import LibraryAPI
import MarkRules
import Model
import Photos
import Scanning
import Storage

/// Reads marks from the catalog and sidecars, and changes them there. Every call blocks.
///
/// No transaction is open while a file is read. So a write first checks that the records are still as they were read,
/// and starts over if another thread or instance has got in between.
package final class MarksStore: Sendable {
  package let catalog: SharedCatalog
  package let source: any PhotoSource
  let digests: DigestQueue
  let search: FileSearch = FileSearch()
  package let isReadOnly: Bool
  private let sidecars: SidecarWriter
  let mode: SidecarMode
  private let isInteractive: Bool
  private let post: PostEvent

  private static let mostTries: Int = 100
  /// How many photos go in one transaction.
  static let batchSize: Int = 256

  package init(
    catalog: SharedCatalog, source: any PhotoSource, digests: DigestQueue, options: LibrarySettings,
    post: @escaping PostEvent
  ) {
    self.catalog = catalog
    self.source = source
    self.digests = digests
    self.post = post
    sidecars = SidecarWriter(catalog: catalog, names: options.sidecarNames)
    mode = options.sidecars
    isReadOnly = options.isReadOnly
    isInteractive = options.isInteractive
  }

  package func summary(forLookingUp count: Int) -> CatalogSummary? {
    catalog.reader.withLock { $0.summary(forLookingUp: count) }
  }

  /// The lists of tags in the catalog, with how many photos have each.
  package var tagLists: [TagList: Int] {
    (try? catalog.read { database throws(StoreError) in try database.tagLists() }) ?? [:]
  }

  /// Returns one cell for each inspection. What it finds to have moved, or changed in a sidecar, is noted in the catalog.
  /// So are the marks in the sidecars of photos that the screen shows, so that those outlast their sidecars.
  package func read(_ inspections: [Inspection], urgency: Urgency, areOnScreen: Bool) -> [MarksCell] {
    guard !inspections.isEmpty else { return [] }
    var merged: [Int: MergedMarks]
    do { merged = try merge(inspections, urgency: urgency, purpose: .showing) } catch {
      return Array(repeating: MarksCell(failure: ReadFailure(.unreadable, error.reason)), count: inspections.count)
    }
    for (index, marks) in areOnScreen && isInteractive ? merged : [:] {
      for file in marks.files.indices where marks.files[file].record.values.over(.blank) != .blank {
        merged[index]?.files[file].needsRecord = true
      }
    }
    let outOfDate = merged.filter { $0.value.files.contains(where: \.isOutOfDate) }.sorted { $0.key < $1.key }
    for (index, marks) in zip(outOfDate.map(\.key), bringUpToDate(outOfDate.map(\.value), urgency: urgency)) {
      merged[index] = marks
    }
    if isInteractive && !isReadOnly { digests.add(merged.values.flatMap { $0.files.map(\.record) }, areAwaited: false) }
    return inspections.indices.map { index in
      if let cell = merged[index]?.cell { return cell }
      let header = inspections[index].file.header
      return MarksCell(header.known?.marks ?? Marks(), rest: header.map { _ in })
    }
  }

  /// All that is known of each, with the catalog brought up to date as by `read`.
  package func load(_ requests: [PhotoRequest], urgency: Urgency) throws(StoreError) -> [MergedMarks] {
    bringUpToDate(try load(requests, urgency: urgency, purpose: .looking), urgency: urgency)
  }

  /// Changes the records of the photos that the user saw. `change` may be called again, with newer ones.
  func update(_ requests: [PhotoRequest], seenAs seen: [PhotoID: PhotoIdentity], _ change: (inout MergedMarks) -> Void)
    throws(StoreError) -> [MergedMarks]
  {
    let asGiven = Dictionary(requests.map { ($0.photo, $0) }) { first, _ in first }
    func load(_ requests: [PhotoRequest]) throws(StoreError) -> [MergedMarks] {
      let inspections: [Inspection] = inspect(requests.compactMap { asGiven[$0.photo] }, seenAs: seen)
      let merged = try merge(inspections, urgency: .immediate, purpose: .changing)
      return requests.indices.compactMap { merged[$0] }
    }
    return try save(load(requests), reload: load, change: change)
  }

  /// Changes the marks of whatever files are now at these paths.
  func update(_ requests: [PhotoRequest], urgency: Urgency, _ change: (inout MergedMarks) -> Void) throws(StoreError)
    -> [MergedMarks]
  {
    func load(_ requests: [PhotoRequest]) throws(StoreError) -> [MergedMarks] {
      try self.load(requests, urgency: urgency, purpose: .changing)
    }
    return try save(load(requests), reload: load, change: change)
  }

  /// Brings each file's sidecars into line with its part of `values`, as `--sidecars` allows. Returns each photo's
  /// first problem.
  func writeSidecars(of photos: [(marks: MergedMarks, values: [Marks])]) -> [String?] {
    guard mode != .never else { return photos.map { _ in nil } }
    let written = photos.map { marks, values in
      zip(marks.files, values).filter { !$1.saysNothing }.map {
        sidecars.write($1, beside: $0, creates: mode == .always)
      }
    }
    // The change is in the catalog either way, and the next reading will find that the sidecar agrees.
    try? sidecars.noteAsSeen(written.flatMap { $0 })
    return written.map { $0.lazy.compactMap(\.problem).first }
  }

  /// Returns once each of these that needs a hash has one.
  package func hashMarked(_ requests: [PhotoRequest]) {
    guard !isReadOnly, (try? catalog.read { _ in }) != nil else { return }
    for some in requests.batches(of: Self.batchSize) {
      let records = (try? load(some, urgency: .ahead))?.flatMap { $0.files.map(\.record) } ?? []
      digests.add(records, areAwaited: true)
      digests.finish { _, _ in }
    }
  }

  /// Writes all that the catalog holds of these photos to their sidecars. Returns how many it holds something of.
  package func export(_ requests: [PhotoRequest]) -> (count: Int, problems: [String]) {
    var count = 0
    var problems: [String] = []
    for some in requests.batches(of: Self.batchSize) {
      do throws(StoreError) {
        let known = try load(some, urgency: .immediate).filter { $0.isInCatalog && $0.files[0].file.identity != nil }
        let claimed = try update(known.map(\.request), urgency: .immediate) { marks in
          for index in marks.files.indices { sidecars.claimNewSidecars(of: &marks.files[index]) }
        }
        let written = claimed.map { marks in
          marks.files.map { sidecars.write(marks.sidecarValues(of: $0), beside: $0, creates: true) }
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

  enum Purpose {
    /// Leaves out a lone file with no record and no sidecar.
    case showing
    case looking, changing
  }

  private func load(_ requests: [PhotoRequest], urgency: Urgency, purpose: Purpose) throws(StoreError) -> [MergedMarks]
  {
    let merged = try merge(source.inspectAll(requests, urgency: urgency), urgency: urgency, purpose: purpose)
    return requests.indices.compactMap { merged[$0] }
  }

  /// If it cannot be noted now, the next reading finds the same again.
  private func bringUpToDate(_ loaded: [MergedMarks], urgency: Urgency) -> [MergedMarks] {
    func load(_ requests: [PhotoRequest]) throws(StoreError) -> [MergedMarks] {
      try self.load(requests, urgency: urgency, purpose: .looking)
    }
    if !isReadOnly, let saved = try? save(loaded, reload: load, change: { _ in }) { return saved }
    tell(about: loaded)
    return loaded
  }

  /// Returns the merged marks by their places among `inspections`. `origins` has the records of the files that some
  /// paths are known to come from.
  func merge(
    _ inspections: [Inspection], urgency: Urgency, purpose: Purpose, origins: [Bytes: RecordMatch.Origin] = [:]
  ) throws(StoreError)
    -> [Int: MergedMarks]
  {
    var files: [InspectedFile] = []
    files.reserveCapacity(inspections.count)
    for inspection in inspections {
      files.append(inspection.file)
      if let partner = inspection.partner { files.append(partner) }
    }
    for index in files.indices { files[index].noteTurnsInSidecars() }
    let found = try catalog.reader.withLock { finder throws(StoreError) in try finder.find(files) }
    let evidence = DiskEvidence(store: self, urgency: urgency)
    var matcher = RecordMatcher(for: files, related: found.related, evidence: evidence)
    let now = Clock.calendarTime
    var merged: [Int: MergedMarks] = [:]
    var next = 0
    for (index, inspection) in inspections.enumerated() {
      let places = next..<next + (inspection.partner == nil ? 1 : 2)
      next = places.upperBound
      let file = inspection.file
      let isPlain = places.count == 1 && file.sidecars.isEmpty && file.listingProblem == nil && !file.isUnreadable
      if purpose == .showing && isPlain && found.related[places.lowerBound] == nil { continue }
      let marks = places.map { place in
        let related = found.related[place] ?? RelatedRecords()
        let match: RecordMatch =
          files[place].path.flatMap { origins[$0] }.map {
            matcher.match(files[place], among: related, knownToComeFrom: $0)
          }
          ?? Version1Records.match(files[place], among: related, by: &matcher, isForChange: purpose == .changing)
        var marks = FileMarks(files[place], match: match, related: related, evidence: evidence, at: now)
        marks.albums = marks.record.lineage.flatMap { found.albums[$0] } ?? []
        marks.albumsOfOriginal = marks.original?.lineage.flatMap { found.albums[$0] } ?? []
        return marks
      }
      merged[index] = MergedMarks(inspection.request, files: marks, lastID: found.lastID)
    }
    return merged
  }

  /// Returns them as they were saved.
  func save(
    _ loaded: [MergedMarks], reload: ([PhotoRequest]) throws(StoreError) -> [MergedMarks],
    change: (inout MergedMarks) -> Void
  ) throws(StoreError) -> [MergedMarks] {
    var all = loaded
    var unsaved = Array(all.indices)
    for _ in 0..<Self.mostTries {
      for index in unsaved {
        change(&all[index])
        for file in all[index].files.indices where mode == .always && all[index].files[file].isSet {
          sidecars.claimNewSidecars(of: &all[index].files[file])
        }
      }
      unsaved.removeAll { !all[$0].files.contains(where: \.needsSaving) }
      // A sidecar that was read before its record may be older than the record, and would seem to have changed.
      let current = unsaved.filter { all[$0].files.allSatisfy(Self.areSidecarsCurrent) }
      let done: [Int: MergedMarks] =
        current.isEmpty
        ? [:]
        : try catalog.write { [all] database throws(StoreError) in
          var stored: [Int: MergedMarks] = [:]
          for index in current { stored[index] = try all[index].store(in: database) }
          return stored
        }
      for (index, marks) in done { all[index] = marks }
      unsaved.removeAll { done[$0] != nil }
      if unsaved.isEmpty {
        tell(about: all)
        digests.add(done.values.flatMap { $0.files.map(\.record) }.filter(\.isGuarded), areAwaited: true)
        return all
      }
      for (index, marks) in zip(unsaved, try reload(unsaved.map { all[$0].request })) { all[index] = marks }
    }
    throw StoreError("another program keeps changing the same photo")
  }

  private func tell(about all: [MergedMarks]) {
    let notices = all.flatMap { $0.files.flatMap(\.notices) }
    if !notices.isEmpty { post(.leftBehind(notices)) }
  }

  private static func areSidecarsCurrent(_ marks: FileMarks) -> Bool {
    marks.sidecars.allSatisfy { $0.stamp == nil || (try? FileStatus(of: $0.sidecar.path).stamp) == $0.stamp }
  }
}
