import Decoding
import Geometry
import Host
import Library
import Photos
import Picker

/// The picker's state, and all that feeds it except a terminal: the item feed, the workers and the keeper.
final class Engine {
  var state: PickerState
  var survey: Survey = Survey()
  /// Whether each photo's annotation is looked up as its facts arrive.
  var readsAnnotations: Bool
  /// Effects that are not the engine's to run.
  var effects: [Effect] = []
  /// Whether anything has changed since this was last cleared.
  var hasNews: Bool = false
  var onIndexed: (Item, String?) -> Void = { _, _ in }
  private(set) var warnings: [String] = []
  private(set) var skippedFolders: Bool = false
  /// Why an item's annotation may be wrong.
  private(set) var doubts: [Item: String] = [:]
  private(set) var failure: Failure?
  private(set) var unansweredReads: Int = 0
  private(set) var unsavedChanges: Int?
  private(set) lazy var loader: Loader = Loader(usesCache: options.usesCache)
  let keeper: Keeper
  let options: Options
  private let feed: Mailbox<ItemFeed.Message>
  private var hasWorkers: Bool = false

  init(options: Options, source: Source) throws(Failure) {
    self.options = options
    readsAnnotations = options.command == .pick
    state = PickerState(
      settings: options.settings, items: source.placeholders.map(ItemList.init(placeholders:)) ?? ItemList(),
      display: Display(size: .zero))
    state.expect(start: source.start, selected: source.preselected)
    do {
      feed = try source.feed.start()
      keeper = try Keeper(options.keeping)
    } catch {
      throw Failure("cannot start a thread: \(error)")
    }
    if options.command == .pick { startWorkers() }
    // Runs the effects that the options alone have given rise to.
    send(.tick, at: Clock.now)
  }

  var descriptors: [Descriptor] {
    [feed.descriptor, keeper.answers.descriptor] + (hasWorkers ? loader.descriptors : [])
  }
  var demand: Demand { state.demand(isExhaustive: options.command != .pick) }
  var isMeasuring: Bool { (hasWorkers && !loader.isIdle) || unansweredReads > 0 }

  func nextDeadline(after now: Double) -> Double? { hasWorkers ? loader.nextCheck(after: now) : nil }

  func send(_ event: Event, at now: Double) {
    hasNews = true
    for effect in state.update(event, at: now) { run(effect) }
  }

  /// Takes in what has come from the feed, the workers and the keeper.
  func collect(_ readable: Set<Descriptor>, at now: Double) {
    for message in feed.take() { take(message, at: now) }
    var fresh: [Subject] = []
    for result in hasWorkers ? loader.collect(readable, at: now) : [] { take(result, fresh: &fresh, at: now) }
    read(fresh)
    for answer in keeper.answers.take() { take(answer, at: now) }
  }

  /// Gives the workers their next jobs.
  func dispatch(at now: Double) {
    let demand: Demand = demand
    if !demand.measures.isEmpty || !survey.urgent.isEmpty { startWorkers() }
    guard hasWorkers else { return }
    loader.dispatch(state.items, at: now) { survey.next(for: state, demand: demand) }
  }

  /// Runs without a screen until `isDone`, or until `deadline`.
  func run(until isDone: () -> Bool, deadline: Double? = nil) throws(Failure) {
    while true {
      let now: Double = Clock.now
      dispatch(at: now)
      if let failure { throw failure }
      if isDone() || now >= deadline ?? .infinity { return }
      let wake: Double? = [deadline, nextDeadline(after: now)].compactMap { $0 }.min()
      collect(Poll.wait(reading: descriptors, timeout: wake.map { $0 - now }).readable, at: Clock.now)
    }
  }

  /// Looks up the annotations of items whose facts are known.
  func read(_ subjects: [Subject]) {
    guard !subjects.isEmpty else { return }
    unansweredReads += subjects.count
    keeper.send(.read(subjects))
  }

  func subject(_ item: Item) -> Subject { Subject(item, of: state.items, facts: state.knowledge.facts[item]) }

  private func startWorkers() {
    _ = loader
    hasWorkers = true
  }

  private func run(_ effect: Effect) {
    switch effect {
    case .annotate(let item, let change): keeper.send(.store(subject(item), change))
    case .saveAlbum(let name, let items): keeper.send(.saveAlbum(name, StoredList(items, of: state.items)))
    case .listAlbums: keeper.send(.listAlbums)
    case .openAlbum(let name): keeper.send(.openAlbum(name))
    case .renameAlbum(let name, let newName): keeper.send(.renameAlbum(name, to: newName))
    case .deleteAlbum(let name): keeper.send(.deleteAlbum(name))
    case .fetchAlbumMembers(let name): keeper.send(.albumMembers(name))
    case .finish(.failed(let reason)): failure = failure ?? Failure(reason)
    default: effects.append(effect)
    }
  }

  private func take(_ message: ItemFeed.Message, at now: Double) {
    switch message {
    case .paths(let batch): send(.itemsArrived(batch), at: now)
    case .warning(let text):
      warnings.append(text)
      send(.notice(Notice(text, isWarning: true)), at: now)
    case .failed(let reason): failure = failure ?? Failure(reason)
    case .ended(let skipped):
      skippedFolders = skipped
      send(.itemsEnded, at: now)
    }
  }

  private func take(_ result: Loader.Result, fresh: inout [Subject], at now: Double) {
    func learn(_ facts: PhotoFacts, of item: Item) {
      let isNew: Bool = state.knowledge.facts[item] == nil
      send(.facts(item, facts), at: now)
      if isNew && readsAnnotations { fresh.append(subject(item)) }
    }
    switch result {
    case .facts(let item, let facts): learn(facts, of: item)
    case .likeness(let item, let likeness): send(.likeness(item, likeness), at: now)
    case .sharpness(let item, let sharpness): send(.sharpness(item, sharpness), at: now)
    case .measureFailed(let item, let measure, let reason):
      learn(PhotoFacts(error: reason, isUnread: true), of: item)
      if measure != .facts { send(measure == .likeness ? .likeness(item, nil) : .sharpness(item, nil), at: now) }
    case .pictureArrived: hasNews = true
    case .pictureFailed(let item, let reason):
      learn(PhotoFacts(error: reason, isUnread: true), of: item)
      send(.pictureFailed(item, reason: reason), at: now)
    case .indexed(let item, let failure): onIndexed(item, failure)
    }
  }

  private func take(_ answer: Keeper.Answer, at now: Double) {
    func warn(_ text: String) { send(.notice(Notice(text, isWarning: true)), at: now) }
    switch answer {
    case .read(let item, let reading):
      unansweredReads -= 1
      if let problem = reading.problem, doubts.isEmpty || (doubts.count < 50 && !doubts.values.contains(problem)) {
        warn("Ratings may be missing: \(problem)")
      }
      doubts[item] = reading.problem
      send(.annotation(item, reading.annotation, edited: reading.edited, confirmsSave: false), at: now)
    case .stored(let item, let reading):
      send(.annotation(item, reading.annotation, edited: reading.edited, confirmsSave: true), at: now)
      if let problem = reading.problem { warn("In the catalog only: \(problem)") }
    case .albums(let albums): send(.albumsListed(albums), at: now)
    case .album(let name, let list):
      guard (list.placeholders > 0) == state.items.arePlaceholders else {
        return warn("\(name) is of other photos: open it with --album")
      }
      send(.albumOpened(name: name, list.spelled(as: state.items)), at: now)
    case .albumMembers(let name, let members): send(.albumMembers(name: name, members), at: now)
    case .unfinishedSelection(let count):
      guard state.notice == nil else { return }
      send(.notice(Notice("\(count) selected last time: --resume brings \(count == 1 ? "it" : "them") back")), at: now)
    case .done(let text): send(.notice(Notice(text)), at: now)
    case .refused(let reason):
      if options.command == .pick { warn(reason) } else { failure = failure ?? Failure(reason) }
    case .trouble(let reason): send(.storageTrouble(reason), at: now)
    case .finished(let count): unsavedChanges = count
    }
  }
}

extension Options {
  var keeping: Keeper.Configuration {
    Keeper.Configuration(folder: UserFolder.data.path, sidecars: sidecars, isReadOnly: settings.isReadOnly) {
      Photo.facts(of: $0)
    }
  }
}
