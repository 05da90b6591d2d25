import Catalog
import Checking
import Host
import LibraryAPI
import Model
import Operations
import Photos
import Scanning
import Searching
import Storage

/// Carries out every `Act`, each behind a `ChoiceCheck`.
final class ActRunner: CurrentPhotos {
  let opened: Int
  let resumedFromFilter: Set<Bytes>
  private let source: any PhotoSource
  private let registry: PhotoRegistry
  private let fetcher: RowFetcher
  private let saver: MarksSaver
  private let albums: AlbumStore
  private let operations: FileOperations
  private let stackChoices: StackChoiceStore
  private let unsaved: UnsavedWork
  private let purge: CachePurge
  private let desk: CrossingDesk
  private let deskThread: ThreadPool = ThreadPool(limit: 1)
  private let places: Guarded<TableCell<Gazetteer>> = Guarded(.pending)
  /// A check that the user has given up may still be waiting for a stalled file.
  private let threads: ThreadPool = ThreadPool(limit: 8)

  init(
    source: any PhotoSource, registry: PhotoRegistry, fetcher: RowFetcher, saver: MarksSaver, albums: AlbumStore,
    operations: FileOperations, stackChoices: StackChoiceStore, unsaved: UnsavedWork, purge: CachePurge,
    resumedFromFilter: Set<Bytes>, opened: Int?
  ) {
    // Files are stamped by a clock that ticks only a few hundred times a second.
    self.opened = opened ?? Int((Clock.calendarTime - 0.01) * 1e9)
    desk = CrossingDesk(operations)
    self.resumedFromFilter = resumedFromFilter
    self.source = source
    self.registry = registry
    self.fetcher = fetcher
    self.saver = saver
    self.albums = albums
    self.operations = operations
    self.stackChoices = stackChoices
    self.unsaved = unsaved
    self.purge = purge
  }

  func perform(_ act: Act, on choice: Choice, respond: @escaping OpenList.Respond) {
    let makeCheck: @Sendable () -> ChoiceCheck = { ChoiceCheck(choice, for: act, on: self) }
    switch act {
    case .print: threads.run { respond(.checked(makeCheck().check(choice.photos).report)) }
    case .runCommand:
      threads.run { [saver] in
        // The command may read the marks, or move their sidecars.
        _ = saver.waitUntilSaved()
        respond(.checked(makeCheck().check(choice.photos).report))
      }
    case .mark(let changes):
      // A key's marks need no look at the disk, and must be queued in the order of the keys.
      guard makeCheck().needsDisk else { return respond(mark(changes, checkedBy: makeCheck())) }
      threads.run { respond(self.mark(changes, checkedBy: makeCheck())) }
    case .saveAlbum(let name): albums.save(as: name, checkedBy: makeCheck, respond: respond)
    case .carryAlbums(let copies):
      albums.replace(copies, checkedBy: makeCheck, reread: { [fetcher] in fetcher.reread($0) }, respond: respond)
    case .findCompanions:
      threads.run { [source, operations] in
        guard source.traits.hasFiles else { return respond(.companions(CompanionReport())) }
        let check: ChoiceCheck = makeCheck()
        let report: CheckReport = check.check(choice.photos).report
        guard report.objections.isEmpty else { return respond(.checked(report)) }
        respond(.companions(Gathering(choice, in: check.describeAll(), store: operations.store, for: nil).report))
      }
    case .operate(let operation):
      changeFiles(on: operation.crossesMachines ? deskThread : threads, respond: respond) {
        self.operate(operation, checkedBy: makeCheck())
      }
    }
  }

  func answer(_ request: CrossingRequest, respond: @escaping OpenList.Respond) {
    changeFiles(on: deskThread, respond: respond) { [desk] in desk.answer(request) }
  }

  /// An operation that involved another machine is for the caller to undo.
  func undo(_ id: Int?, skips: Bool, respond: @escaping OpenList.Respond) {
    changeFiles(on: threads, respond: respond) { [operations] in
      let journey: Journey?? = try? operations.store.catalog.read { database throws(StoreError) in
        try database.journey(withID: id)
      }
      return journey?.map(LibraryReply.journey) ?? operations.undo(id, skips: skips).map(LibraryReply.operated)
    }
  }

  func markLate(_ marks: [LateMarks], respond: @escaping OpenList.Respond) {
    changeFiles(on: threads, respond: respond) { [operations, registry] in
      do throws(StoreError) {
        operations.store.catalog.forgetFailures()
        return .texts(try operations.store.apply(marks, in: registry.commonFolder))
      } catch { return .refused(error.reason) }
    }
  }

  /// The program does not end in the middle of this work, which returns nil if it is stopped before its turn.
  private func changeFiles(
    on threads: ThreadPool, respond: @escaping OpenList.Respond, _ work: @escaping @Sendable () -> LibraryReply?
  ) {
    operations.setStopped(false)
    unsaved.begin()
    threads.run { [unsaved, purge] in
      let reply: LibraryReply = work() ?? .refused("stopped while waiting for another run")
      if case .operated(let report) = reply { purge.follow(report) }
      respond(reply)
      unsaved.end()
    }
  }

  var emptyTable: PhotoTable { registry.emptyTable }

  var gazetteer: TableCell<Gazetteer> {
    places.withLock { places in
      if places.known == nil { places = InstalledPlaces.load() }
      return places
    }
  }

  func reread(_ photos: [PhotoID]) -> [PhotoRow] {
    let unsaved = Set(photos.filter(saver.hasUnsavedChanges))
    var rows: [PhotoRow] = fetcher.reread(photos)
    for index in rows.indices where unsaved.contains(rows[index].photo) { rows[index].marks = .pending }
    return rows
  }

  func companions(of photos: [[Bytes]]) -> [[Holding]] { photos.map(CompanionHoldings().holdings(besideFiles:)) }

  func members(ofAlbum name: String, unlessStill known: AlbumMembers?) -> TableCell<AlbumMembers>? {
    albums.members(of: name, unlessStill: known)
  }

  func currentStackChoices() -> TableCell<[FrameKey: StackChoice]> { stackChoices.read() }
  func earlierCopies(of files: [CopiedFile]) -> [TableCell<[Bytes]>] {
    operations.store.catalog.earlierCopies(of: files, readingFrom: operations.store.source)
  }

  /// If any photo fails the check, none is marked.
  private func mark(_ changes: [MarksChange], checkedBy check: ChoiceCheck) -> LibraryReply {
    let (checked, report) = check.check(check.choice.photos)
    if report.objections.isEmpty { saver.save(changes, of: checked) }
    return .checked(report)
  }

  private func operate(_ operation: FileOperation, checkedBy check: ChoiceCheck) -> LibraryReply? {
    guard source.traits.hasFiles else { return .refused("these photos have no files to \(operation.kind.rawValue)") }
    guard saver.waitUntilSaved() else { return .refused("marks are not being saved: \(saver.failure ?? "")") }
    if let refusal = check.choice.refusal(of: operation) { return .refused(refusal) }
    check.describeAll()
    if operation.crossesMachines { return desk.beginSending(operation, checkedBy: check) }
    return operations.perform(operation, checkedBy: check).map(LibraryReply.operated)
  }
}
