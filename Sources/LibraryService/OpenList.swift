import Catalog
import Decoding
import Host
import LibraryAPI
import Model
import Operations
import Photos
import Scanning
import Searching
import Storage

/// A list of photos that is open, with the parts that work on it. It only hands each request to the part whose job it is.
final class OpenList: Sendable {
  typealias Respond = @Sendable (LibraryReply) -> Void

  let description: OpenedList
  private let plan: ListPlan
  private let events: Mailbox<LibraryEvent>
  private let workers: WorkerService
  private let source: any PhotoSource
  private let registry: PhotoRegistry
  private let unlisted: UnlistedFiles
  private let marks: MarksStore
  private let fetcher: RowFetcher
  private let saver: MarksSaver
  private let albums: AlbumStore
  private let runs: RunStore?
  private let unsaved: UnsavedWork
  private let copies: CopyFinder
  private let searcher: Searcher
  private let contents: ContentReader
  private let queries: PastQueries
  private let stackChoices: StackChoiceStore
  private let operations: FileOperations
  private let acts: ActRunner
  private let purge: CachePurge
  /// Nil unless the user may walk into subfolders.
  private let walker: FolderWalker?
  /// Runs the requests that are one long piece of work.
  private let chores: ThreadPool = ThreadPool(limit: 2)

  init(_ plan: ListPlan, settings: LibrarySettings, events: Mailbox<LibraryEvent>) throws(StoreError) {
    let post: PostEvent = { events.send($0) }
    let cache: ThumbnailCache? = settings.cacheFolder.map { ThumbnailCache(folder: $0, limit: settings.cacheSize ?? 0) }
    let (workers, source) = try Self.startSource(for: plan, settings: settings, cache: cache, post: post)
    var description: OpenedList = plan.opened
    description.traits = source.traits
    description.traits.otherSpellings = plan.opened.traits.otherSpellings
    let registry = PhotoRegistry(
      description, matchesAnySpelling: plan.matchesAnySpelling, tableName: plan.feed.table?.name, post: post)
    guard plan.options.known.map(registry.adopt) != false else { throw StoreError("the list cannot be taken up again") }
    let catalog = SharedCatalog(folder: settings.dataFolder, isReadOnly: settings.isReadOnly, post: post)
    let digests = DigestQueue(workers: workers, catalog: catalog)
    let unsaved = UnsavedWork(post: post) {
      source.flush()
      digests.finish { post(.progress(done: $0, total: $1)) }
    }
    marks = MarksStore(catalog: catalog, source: source, digests: digests, options: settings, post: post)
    let storedRun = Guarded<RunStore?>(nil)
    saver = MarksSaver(store: marks, catalog: catalog, registry: registry, unsaved: unsaved) { event in
      if case .saved = event { storedRun.withLock { $0 }?.noteOwnMarks() }
      post(event)
    }
    let fetcher = RowFetcher(
      source: source, marks: marks, registry: registry, workers: workers, saver: saver,
      verifiesLater: settings.isInteractive, waitForRoom: { events.waitForRoom(2 * LibraryEvent.mostPerTurn) },
      post: post)
    copies = CopyFinder(workers: workers, index: source.index, post: post)
    contents = ContentReader(source: source, settings: settings, post: post)
    searcher = Searcher(source: source, contents: contents, options: settings, post: post)
    queries = PastQueries(folder: settings.dataFolder, isReadOnly: settings.isReadOnly, unsaved: unsaved)
    stackChoices = StackChoiceStore(catalog: catalog, unsaved: unsaved)
    albums = AlbumStore(marks: marks, registry: registry, unsaved: unsaved, post: post) { fetcher.resume() }
    unlisted = UnlistedFiles(registry: registry, post: post) { fetcher.resume() }
    operations = FileOperations(store: marks, registry: registry, workers: workers, options: settings, post: post)
    walker =
      plan.feed.offersSubfolders
      ? (source as? DiskPhotos).map { [marks] in FolderWalker(disk: $0, feed: plan.feed, marks: marks) } : nil
    purge = CachePurge(source: source, cache: cache)
    acts = ActRunner(
      source: source, registry: registry, fetcher: fetcher, saver: saver, albums: albums, operations: operations,
      stackChoices: stackChoices, unsaved: unsaved, purge: purge, resumedFromFilter: plan.resumedFromFilter,
      opened: plan.options.known?.opened)
    runs =
      !plan.options.storesRun
      ? nil
      : RunStore(
        sources: plan.runKey, placeholders: source.placeholderCount, resumed: plan.continuedRun,
        isResumed: plan.options.resumedRun != nil, catalog: catalog, registry: registry, unlisted: unlisted,
        unsaved: unsaved, post: post)
    storedRun.withLock { [runs] in $0 = runs }
    self.description = description
    self.plan = plan
    self.events = events
    self.workers = workers
    self.source = source
    self.registry = registry
    self.fetcher = fetcher
    self.unsaved = unsaved
  }

  func startListing() {
    do {
      try startThread { [self] in
        let mended: [String] = plan.options.mendsOperations ? operations.mendInterrupted() : []
        for warning in plan.warnings + mended { pass(.warning(warning)) }
        if let name = plan.album { albums.list(name, pass) } else { source.list(pass) }
        if plan.options.looksForPhotosHere && FolderScan.holdsPhotos(Bytes(".")) { events.send(.photosFoundHere) }
      }
    } catch {
      events.send(.listFailed("cannot start a thread: \(error)"))
    }
  }

  /// Returns false if the request is not about a list.
  func handle(_ request: LibraryRequest, respond: @escaping Respond) -> Bool {
    func later(_ work: @escaping @Sendable (OpenList) -> LibraryReply) { chores.run { respond(work(self)) } }
    switch request {
    case .findRun, .open, .noteIdleCommand, .claimHint, .diagnose, .prepareCache, .clearCache, .downloadModel:
      return false
    case .fetchForAll(let sources): fetcher.fetchForAll(sources.ofRows)
    case .fetch(let sources, let photos, let urgency): fetcher.fetch(sources.ofRows, of: photos, urgency: urgency)
    case .verify: fetcher.verify()
    case .refresh: fetcher.refresh { respond(.done) }
    case .reread(let photos, let partsPairs):
      fetcher.noteChangeOfFiles()
      later { $0.reread(photos, partingBrokenPairs: partsPairs) }
    case .decode(let wishes): decode(wishes)
    case .decodeAgainIfFailed(let photos):
      later { .decodeFailures($0.source.decodeAgainIfFailed(photos, in: $0.registry.list)) }
    case .noteFailure(let photo, let failure): source.noteDecoding(of: registry.list.id(of: photo), failure: failure)
    case .openFolder(let path): walker?.open(path, add: { [self] in pass($0) }, respond: respond)
    case .findCover(let path): walker?.findCover(of: path, respond: respond)
    case .countPhotos(let path): walker?.countPhotos(in: path, respond: respond)
    case .bringIn: chores.run { [unlisted] in unlisted.bringIn() }
    case .relist(let output, let fields): later { $0.relist(from: output, needing: fields) }
    case .findCopies(let kind, let seen): copies.find(kind, in: seen.table(over: registry.emptyTable), respond: respond)
    case .stopFindingCopies: copies.cancel()
    case .compareFrames(let pairs): copies.compareFrames(pairs, respond: respond)
    case .search(let request): searcher.handle(request, emptyTable: registry.emptyTable)
    case .loadGazetteer: later { .gazetteer($0.acts.gazetteer) }
    case .prepareReader(let content): later { .reader($0.contents.prepare(content)) }
    case .findContents(let content, let photos, let seen, let isForScreen):
      contents.find(content, of: photos, in: seen.table(over: registry.emptyTable), isForScreen: isForScreen)
    case .fillCache(let photos): later { $0.fillCache(for: photos) }
    case .act(let act, let choice): acts.perform(act, on: choice, respond: respond)
    case .undo(let id, let skips): acts.undo(id, skips: skips, respond: respond)
    case .crossing(let request): acts.answer(request, respond: respond)
    case .markLate(let marks): acts.markLate(marks, respond: respond)
    case .ticketed(let ticket, let change):
      return handle(change) { [marks, start = Clock.calendarTime] reply in
        _ = try? marks.catalog.write { database throws(StoreError) in
          try database.giveLastAlbumChange(ticket, since: start)
        }
        respond(reply)
      }
    case .stopOperating: operations.setStopped(true)
    case .album(let request): albums.handle(request, respond: respond)
    case .findAlbums(let traces): albums.find(with: traces, respond: respond)
    case .listStackChoices: stackChoices.list(respond: respond)
    case .changeStacks(let changes):
      stackChoices.change(changes) { [runs] reply in
        runs?.noteOwnMarks()
        respond(reply)
      }
    case .findEarlierCopies(let files): later { .copyAnswers($0.acts.earlierCopies(of: files)) }
    case .listTags: later { .tags($0.marks.tagLists) }
    case .listQueries: later { .texts($0.queries.read()) }
    case .rememberQuery(let query): queries.add(query)
    case .recordRun(let snapshot): runs?.record(snapshot)
    case .writeSidecars(let photos):
      later { list in
        let (count, problems) = list.marks.export(list.registry.requests(for: photos, .description))
        return .sidecarsWritten(count: count, problems: problems)
      }
    case .history(let photos, let time):
      later { list in
        let requests: [PhotoRequest] = list.registry.requests(for: photos, .description)
        return .history(time.map { list.marks.restore(requests, to: $0) } ?? list.marks.history(of: requests))
      }
    case .finish:
      stopBackgroundWork()
      later { list in
        list.saver.finish()
        list.unsaved.finish()
        return .done
      }
    }
    return true
  }

  private static func startSource(
    for plan: ListPlan, settings: LibrarySettings, cache: ThumbnailCache?, post: @escaping PostEvent
  )
    throws(StoreError) -> (WorkerService, any PhotoSource)
  {
    var configuration = WorkerService.Configuration()
    configuration.program = settings.workerProgram
    configuration.cacheLimit = cache?.limit
    configuration.startsEarly = settings.isInteractive
    let workers: WorkerService
    do {
      workers = try WorkerService(configuration) { want, reply in DecodingNews(reply).map { post(.decoded(want, $0)) } }
    } catch {
      throw StoreError("cannot start a thread: \(error)")
    }
    let source: any PhotoSource =
      plan.placeholders.map { PlaceholderPhotos(count: $0.count, listing: $0.listed, workers: workers) }
      ?? DiskPhotos(feed: plan.feed, cache: cache, workers: workers, clearsDrafts: !settings.isReadOnly)
    return (workers, source)
  }

  private func pass(_ message: PathFeed.Message) {
    events.waitForRoom(2 * LibraryEvent.mostPerTurn)
    switch message {
    case .paths(let batch):
      registry.add(batch)
      fetcher.resume()
    case .unlisted(let paths, let liveVideos): unlisted.note(paths, liveVideos: liveVideos)
    case .folder(let contents): if !contents.subfolders.isEmpty { events.send(.subfoldersFound(contents)) }
    case .warning(let text): events.send(.listWarning(text))
    case .failed(let reason): events.send(.listFailed(reason))
    case .ended(let skippedFolders):
      unlisted.endList()
      registry.endList()
      events.send(.listEnded(skippedFolders: skippedFolders))
    }
  }

  private func reread(_ photos: [PhotoID], partingBrokenPairs: Bool) -> LibraryReply {
    fetcher.reread(photos + (partingBrokenPairs ? registry.partBrokenPairs(among: photos) : []))
    fetcher.resume()
    return .done
  }

  private func relist(from output: Bytes, needing fields: [String]) -> LibraryReply {
    defer { fetcher.resume() }
    return Relister(feed: plan.feed, registry: registry).relist(from: output, needing: fields) { [events] in
      events.send($0)
    }
  }

  private func decode(_ wishes: [BitmapWish]) {
    let list: PhotoList = registry.list
    workers.want(
      wishes.map { wish in
        let target: Job.Target = source.target(ofID: wish.file ?? list.id(of: wish.want.photo))
        return WorkerService.BitmapOrder(wish.want, of: target, isVisible: wish.isVisible, isNew: wish.isNew)
      })
  }

  private func fillCache(for photos: [PhotoID]) -> LibraryReply {
    let requests: [PhotoRequest] = registry.requests(for: photos, .description)
    let report: CacheReport = source.fillCache(requests) { events.send(.progress(done: $0, total: photos.count)) }
    marks.hashMarked(requests)
    let roots: [Bytes] = plan.feed.origins.compactMap { if case .folder(let path) = $0 { path } else { nil } }
    let list: PhotoList = registry.list
    purge.sweep(roots, listed: (0..<list.count).flatMap(list.files(of:)))
    return .cacheFilled(report)
  }

  private func stopBackgroundWork() {
    fetcher.fetchForAll([])
    copies.cancel()
    contents.stop()
    searcher.handle(.findVectors([], SeenPhotos([], in: PhotoTable())), emptyTable: PhotoTable())
    operations.setStopped(true)
  }
}

extension DecodingNews {
  /// Nil for what only the scheduler needs to hear.
  fileprivate init?(_ reply: Reply) {
    switch reply {
    case .bitmap(let bitmap, let part): self = .bitmap(bitmap, part: part)
    case .ended(.failed(let failure)): self = .failed(failure)
    case .ended(.finishedFromPreview): self = .finished(isFromPreview: true)
    case .ended: self = .finished(isFromPreview: false)
    case .answered, .advanced, .needsHeavyWork: return nil
    }
  }
}
