import Decoding
import Host
import PhotoCollection
import Photos

/// Sends an event to the thread that draws. Any thread may call it.
typealias PostEvent = @Sendable (LibraryEvent) -> Void

/// The library over a source of photos, real or made up. It only hands each request to the part whose job it is.
package final class ThreadedLibrary: Library {
  private let events: Mailbox<LibraryEvent>
  private let workers: WorkerService
  private let source: any PhotoSource
  private let registry: PhotoRegistry
  private let unlisted: UnlistedFiles
  private let feed: PathFeed
  private let marks: MarksStore
  private let fetcher: RowFetcher
  private let saver: MarksSaver
  private let albums: AlbumStore
  private let runs: RunStore?
  private let unsaved: UnsavedWork
  private let copies: CopyFinder
  private let searcher: Searcher
  private let queries: PastQueries
  private let operations: FileOperations
  /// For requests that are one long piece of work.
  private let chores: ThreadPool = ThreadPool(limit: 2)

  /// Each is at most a few hundred rows, or one block of the list.
  private static let eventsPerTurn: Int = 32

  package init(_ options: LibraryOptions) throws(SystemError) {
    let events = try Mailbox<LibraryEvent>()
    let post: PostEvent = { events.send($0) }
    let waitForRoom: @Sendable () -> Void = { events.waitForRoom(2 * Self.eventsPerTurn) }
    var configuration = options.workers
    configuration.cacheLimit = options.cache?.limit
    let workers = try WorkerService(configuration) { post(.decoded($0, $1)) }
    let source: any PhotoSource =
      options.placeholders.map { PlaceholderPhotos(count: $0, workers: workers) }
      ?? DiskPhotos(feed: options.feed, cache: options.cache, workers: workers, clearsDrafts: !options.isReadOnly)
    let registry = PhotoRegistry(options, post: post)
    let catalog = SharedCatalog(folder: options.dataFolder, isReadOnly: options.isReadOnly, post: post)
    let digests = DigestQueue(workers: workers, catalog: catalog)
    let unsaved = UnsavedWork(post: post) {
      source.flush()
      digests.finish()
    }
    let marks = MarksStore(catalog: catalog, source: source, digests: digests, options: options, post: post)
    let saver = MarksSaver(store: marks, catalog: catalog, registry: registry, unsaved: unsaved, post: post)
    let fetcher = RowFetcher(
      source: source, marks: marks, registry: registry, workers: workers, saver: saver,
      verifiesLater: options.isInteractive, waitForRoom: waitForRoom, post: post)
    self.events = events
    self.workers = workers
    self.source = source
    self.registry = registry
    feed = options.feed
    self.marks = marks
    self.fetcher = fetcher
    self.saver = saver
    self.unsaved = unsaved
    copies = CopyFinder(workers: workers, index: source.index, post: post)
    searcher = Searcher(source: source, options: options, post: post)
    let queries = PastQueries(folder: options.dataFolder, isReadOnly: options.isReadOnly, unsaved: unsaved)
    self.queries = queries
    if options.isInteractive { chores.run { post(.pastQueries(queries.read())) } }
    let albums = AlbumStore(marks: marks, registry: registry, unsaved: unsaved, post: post) { fetcher.resume() }
    self.albums = albums
    let unlisted = UnlistedFiles(registry: registry, post: post) { fetcher.resume() }
    self.unlisted = unlisted
    let operations = FileOperations(store: marks, registry: registry, workers: workers, options: options, post: post)
    self.operations = operations
    runs = options.run.map {
      RunStore(
        sources: $0.sources, resumed: $0.resumed, isResumed: options.isResumed,
        catalog: catalog, registry: registry, unlisted: unlisted,
        unsaved: unsaved, post: post)
    }
    try startThread {
      func take(_ message: PathFeed.Message) {
        waitForRoom()
        switch message {
        case .paths(let batch):
          registry.add(batch)
          fetcher.resume()
        case .unlisted(let paths, let liveVideos): unlisted.note(paths, liveVideos: liveVideos)
        case .warning(let text): post(.listWarning(text))
        case .failed(let reason): post(.listFailed(reason))
        case .ended(let skippedFolders):
          unlisted.endList()
          registry.endList()
          post(.listEnded(skippedFolders: skippedFolders))
        }
      }
      for warning in options.warnings + (options.mendsOperations ? operations.mendInterrupted() : []) {
        take(.warning(warning))
      }
      if let name = options.album { albums.list(name, take) } else { source.list(take) }
      if options.looksForPhotosHere && FolderScan.holdsPhotos(Bytes(".")) { post(.photosFoundHere) }
    }
  }

  package var descriptor: Descriptor { events.descriptor }

  package func takeEvents() -> [LibraryEvent] { events.take(atMost: Self.eventsPerTurn) }

  package func send(_ request: LibraryRequest) {
    switch request {
    case .fetchForAll(let sources): fetcher.fetchForAll(sources)
    case .fetch(let sources, let photos, let urgency): fetcher.fetch(sources, of: photos, urgency: urgency)
    case .verify: fetcher.verify()
    case .refresh(let number): fetcher.refresh(number)
    case .reread(let photos):
      chores.run { [fetcher, events] in
        fetcher.reread(photos)
        events.send(.reread)
      }
    case .partAndReread(let photos):
      chores.run { [registry, fetcher, events] in
        fetcher.reread(photos + registry.partBrokenPairs(among: photos))
        events.send(.reread)
        fetcher.resume()
      }
    case .decode(let wishes):
      let list = registry.list
      workers.want(
        wishes.map { want, file, isVisible, isNew in
          let target = source.target(ofID: file ?? list.id(of: want.photo))
          return WorkerService.BitmapOrder(want, of: target, isVisible: isVisible, isNew: isNew)
        })
    case .bringIn: chores.run { [unlisted] in unlisted.bringIn() }
    case .relist(let output, let fields):
      chores.run { [feed, registry, fetcher, events] in
        for event in Relister(feed: feed, registry: registry).relist(from: output, needing: fields) {
          events.send(event)
        }
        fetcher.resume()
      }
    case .noteFailure(let photo, let failure): source.noteDecoding(of: registry.list.id(of: photo), failure: failure)
    case .decodeAgainIfFailed(let photos):
      chores.run { [source, registry, events] in
        events.send(.decodedAgain(source.decodeAgainIfFailed(photos, in: registry.list)))
      }
    case .change(let changes): saver.save(changes)
    case .listTags:
      chores.run { [marks, events] in
        events.send(.tags((try? marks.catalog.read { database throws(StoreError) in try database.tagLists() }) ?? [:]))
      }
    case .album(let request): albums.handle(request)
    case .findAlbums(let photos, let table): albums.find(holding: photos, in: table)
    case .findCopies(let kind, let table): copies.find(kind, in: table)
    case .stopFindingCopies: copies.cancel()
    case .search(let request): searcher.handle(request)
    case .rememberQuery(let query): queries.add(query)
    case .recordRun(let count, let focus, let selection, let isAccepted, let extras, let options):
      runs?.record(
        count: count, focus: focus, selection: selection, isAccepted: isAccepted, extras: extras, options: options)
    case .exportSidecars(let photos):
      chores.run { [marks, registry, events] in
        let (count, problems) = marks.export(registry.requests(for: photos, .description))
        events.send(.exported(count: count, problems: problems))
      }
    case .findCompanions(let items, let table):
      chores.run { [source, events] in events.send(.companions(Gathering(items, in: table, source: source).report)) }
    case .operate(let operation, let items, let table): operate { $0.perform(operation, on: items, in: table) }
    case .undoOperation(let id, let skips): operate { $0.undo(id, skips: skips) }
    case .stopOperating: operations.setStopped(true)
    case .history(let photos):
      chores.run { [marks, registry, events] in
        events.send(.history(marks.history(of: registry.requests(for: photos, .description))))
      }
    case .restore(let photos, let time):
      chores.run { [marks, registry, events] in
        events.send(.history(marks.restore(registry.requests(for: photos, .description), to: time)))
      }
    case .fillCache(let photos):
      chores.run { [source, marks, registry, events] in
        let report = source.fillCache(registry.requests(for: photos, .description)) {
          events.send(.progress(done: $0, total: photos.count))
        }
        marks.hashMarked(registry.requests(for: photos, .description))
        events.send(.cacheFilled(report))
      }
    case .finish:
      fetcher.fetchForAll([])
      copies.cancel()
      searcher.handle(.findVectors([], in: PhotoTable(arePlaceholders: false)))
      operations.setStopped(true)
      chores.run { [saver, unsaved] in
        saver.finish()
        unsaved.finish()
      }
    }
  }

  /// The program does not end in the middle of it.
  private func operate(_ work: @escaping @Sendable (FileOperations) -> OperationReport) {
    operations.setStopped(false)
    unsaved.begin()
    chores.run { [operations, unsaved, events] in
      events.send(.operated(work(operations)))
      unsaved.end()
    }
  }
}
