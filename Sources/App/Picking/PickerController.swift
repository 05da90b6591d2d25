import Arranging
import Geometry
import Host
import LibraryAPI
import Model
import Photos
import Picker

/// Joins the picker to the collection and the arranger: it carries out the picker's effects, and tells it the news.
/// It knows no terminal, and but for `wait` is given the time.
package final class PickerController {
  package private(set) var state: PickerState
  package let collection: OpenCollection
  /// Effects that wait, in order, for whoever has the terminal.
  package var terminalEffects: [TerminalEffect] = []
  /// Whether anything has changed since this was last cleared, and whether the user is waiting to see it.
  var news: (isAny: Bool, isAwaited: Bool) = (false, false)
  var loader: ScreenLoader
  let commands: ScreenCommands
  private let arranger: any ArrangementMaker
  private let start: Bytes?
  /// Replies that the picker hears once it has the table that came with them.
  private var replies: [(reply: LibraryReply, handler: ReplyHandler)] = []
  private var hasStartArrived: Bool = false
  /// The table that was last handed over for arranging, and whether it had all that the rule needs.
  private var submitted: (tableRevision: Int, wasComplete: Bool) = (-1, false)
  private var submittedCopies: CopySets?
  /// How many vectors and contents were then on order, or have been ordered for that arrangement.
  private var submittedOrders: Int = 0
  /// When background changes may next be arranged. Nil while an arrangement is being made.
  private var nextArranging: Double? = -.infinity
  /// The presence that the table was last told of.
  private var presence: Presence = Presence()
  private var reportedProblems: Set<String> = []

  /// `start` is the ID of the first focus, if the options name one.
  package init(
    collection: OpenCollection, arranger: any ArrangementMaker, settings: Settings, selection: Selection = Selection(),
    start: Bytes? = nil, at now: Double
  ) {
    self.collection = collection
    self.arranger = arranger
    self.start = start

    commands = ScreenCommands(collection: collection, settings: settings)
    state = PickerState(
      settings: settings, photos: collection.table, selection: selection, display: Display(size: .zero))
    loader = ScreenLoader(library: collection.library)
    send(.tick, at: now)
  }

  var descriptors: [Descriptor] {
    [collection.library.descriptor, arranger.descriptor] + commands.descriptors
  }

  /// When `collect` is due even if nothing is readable.
  var nextDeadline: Double? {
    collection.library.hasUnread
      ? -.infinity : collection.table.revision > submitted.tableRevision ? nextArranging : nil
  }

  /// Why calls were refused whose replies came only after the screen had closed.
  var unheardRefusals: [String] { replies.compactMap(\.reply.refusal) }

  package func send(_ event: Event, at now: Double) {
    apply(event, at: now)
    while terminalEffects.isEmpty && state.canResume {
      apply(.resume, at: now)
      news.isAwaited = true
    }
  }

  /// Takes in what has come from the library and the arranger.
  package func collect(at now: Double) {
    let events = collection.collect()
    let changed = Set(exchange(&collection.changedFiles, with: []))
    let replaced: [PhotoID] = commands.watch.replaced(by: events, changed: changed, since: state)
    loader.forget(changed)
    if !events.isEmpty { publishTable(at: now) }
    if !replaced.isEmpty { apply(.filesReplaced(replaced), at: now) }
    for event in events { handle(event, at: now) }
    for (reply, handler) in exchange(&replies, with: []) { pass(reply, to: handler, at: now) }
    if let first = exchange(&collection.lateNotices, with: []).first {
      apply(.notice(Notice(first, isWarning: true)), at: now)
    }
    commands.collectEndings()
    passCommandNews(at: now)
    if let (arrangement, seconds) = arranger.newestArrangement() {
      // Pausing in proportion to the work keeps arranging to a fixed share of the time.
      nextArranging = now + max(0.1, 8 * seconds)
      adopt(arrangement, at: now)
    }
    if let suggestions = arranger.newestSuggestions() {
      if suggestions.typed != state.filterHints.suggestions?.typed { news.isAwaited = true }
      apply(.suggested(suggestions), at: now)
    }
    collection.findCopiesIfDue(for: state.rule)
    if isArrangingDue(at: now) { arrange(at: now) }
    if state.canResume { send(.tick, at: now) }
  }

  /// Reads the files again, and decodes these photos again, after something may have changed them.
  func reload(_ photos: Set<PhotoID>, at now: Double) {
    loader.forget(photos)
    collection.refresh(retrying: photos)
    fetchWhatIsNeeded()
    publishTable(at: now)
  }

  /// Has the library find the places, faces and words that the screen shows. The photos come most needed first.
  package func findShownContents(of photos: [PhotoID]) {
    let sources: Sources = state.shownSources.union(state.inspectedSources)
    collection.prepare(sources)
    var seen: Set<PhotoID> = []
    let candidates: [PhotoID] = state.inspectedPhotos + (state.shownSources.contents.isEmpty ? [] : photos)
    let wanted: [PhotoID] = candidates.filter { !$0.isCover && seen.insert($0).inserted }
    let content: Content? = sources.contents.first { content in
      wanted.contains { collection.table.lacks(content, in: $0) }
    }
    collection.order(content ?? .faces, of: content == nil ? [] : wanted, isForScreen: true)
  }

  func passCommandNews(at now: Double) {
    for item in commands.dequeueNews() {
      news.isAwaited = true
      switch item {
      case .event(let event): apply(event, at: now)
      case .changed(let photos): reload(Set(photos + loader.visible.map(\.photo)), at: now)
      }
    }
  }

  /// Runs with no screen until the state is ready, for at most so many seconds.
  func wait(atMost seconds: Double, until isReady: (PickerState) -> Bool) throws(Failure) {
    let deadline = Clock.now + seconds
    while true {
      if let failure = collection.fatalFailure { throw failure }
      for case .finish(.failed(let reason)) in terminalEffects { throw Failure(reason) }
      if isReady(state) || Clock.now >= deadline { return }
      _ = Poll.wait(reading: descriptors, timeout: min(deadline, nextDeadline ?? deadline, Clock.now + 60) - Clock.now)
      collect(at: Clock.now)
    }
  }

  private func apply(_ event: Event, at now: Double) {
    news.isAny = true
    for effect in state.update(event, at: now) {
      switch effect {
      case .arrange: arrange(at: now)
      case .call(let request, let handler):
        if case .reread(_, partingBrokenPairs: true) = request { commands.watch.start() }
        collection.send(request, then: handler.map { handler in { [unowned self] in replies.append(($0, handler)) } })
        fetchWhatIsNeeded()
        if collection.table.revision != state.photos.revision { publishTable(at: now) }
      case .change(let changes):
        collection.change(changes)
        publishTable(at: now)
      case .bringIn:
        collection.bringInUnlisted()
        publishTable(at: now)
      case .command(let request):
        commands.handle(request)
        passCommandNews(at: now)
      case .terminal(let effect): terminalEffects.append(effect)
      }
    }
    if state.settings.rule.presence != presence {
      presence = state.settings.rule.presence
      collection.setAbsent(Set(presence.absent))
      publishTable(at: now)
    }
  }

  private func pass(_ reply: LibraryReply, to handler: @escaping ReplyHandler, at now: Double) {
    if case .operated(let report) = reply, report.id != nil {
      // Stacks and copies must be worked out again without the photos that have gone, or with those that are back.
      reload(report.isUndoing ? state.settings.rule.presence.departed : [], at: now)
    }
    apply(.reply(reply, handler), at: now)
    if case .operated = reply { news.isAwaited = true }
  }

  /// Suggestions, of terms and of tags, come from every photo's description. A resumed selection needs them too, since
  /// the check can notice a change only in marks that had been read.
  private func fetchWhatIsNeeded() {
    let describesAll: Bool = state.offersSuggestions || (state.settings.isResumed && !state.selection.isEmpty)
    collection.fetch(for: state.rule, and: state.shownSources.ofRows.union(describesAll ? .description : []))
    if state.settings.caption?.showsAlbums == true { collection.findAllAlbums() }
    collection.findCopiesIfDue(for: state.rule)
  }

  /// Whether the answer takes no work, and so no thread.
  private var isPlain: Bool { state.rule.isPlain && state.draft == nil }

  private func publishTable(at now: Double) {
    apply(.photosChanged(collection.table), at: now)
    let status = SavingStatus(
      unsavedCount: collection.photos.unsavedCount, trouble: collection.trouble, link: collection.link.trouble)
    if status != state.status.saving { apply(.savingChanged(status), at: now) }
  }

  private var orderCount: Int { collection.searching.orders.count + collection.contentOrders.count }

  private var isTableComplete: Bool {
    collection.table.isListComplete && Completeness.progress(towards: state.rule, in: collection.table) == nil
  }

  /// The first photos, and the change that completes the answer, do not wait their turn.
  private func isArrangingDue(at now: Double) -> Bool {
    guard collection.table.revision > submitted.tableRevision else { return false }
    if isPlain || (!submitted.wasComplete && isTableComplete) { return true }
    guard let nextArranging else { return false }
    let isAwaited = state.input.wait != nil && !state.arrangement.completeness.isWaiting
    let isEndOfList = collection.table.isListComplete && !state.arrangement.isListComplete
    let hasNewCopies = collection.table.copySets !== submittedCopies
    let hasAllOrders: Bool = submittedOrders > 0 && orderCount == 0
    return now >= nextArranging || hasAllOrders || isAwaited || isEndOfList || hasNewCopies
  }

  private func arrange(at now: Double) {
    var input = state.arrangementInput
    input.table = collection.table
    fetchWhatIsNeeded()
    submitted = (input.table.revision, isTableComplete)
    submittedCopies = input.table.copySets
    submittedOrders = orderCount
    if isPlain {
      nextArranging = now
      adopt(Arrangement(plain: input), at: now)
    } else {
      nextArranging = nil
      arranger.submit(input)
    }
  }

  private func adopt(_ arrangement: Arrangement, at now: Double) {
    let old = state.arrangement
    guard (arrangement.revision, arrangement.tableRevision) >= (old.revision, old.tableRevision) else { return }
    if arrangement.tableRevision == 0 { nextArranging = now }
    func isRead(_ made: Arrangement) -> Bool { made.isListComplete && made.completeness.progress == nil }
    if arrangement.revision > old.revision || (isRead(arrangement) && !isRead(old)) { news.isAwaited = true }
    if !arrangement.unranked.isEmpty { collection.library.send(.fetch(.sharpness, arrangement.unranked, .background)) }
    collection.compareFrames(for: arrangement)
    // The files are checked once what the index says of them is on the screen.
    let isShown: Bool =
      isRead(arrangement) || ((arrangement.coverage != nil || arrangement.unread != nil) && isTableComplete)
    if collection.table.isVerifying && isShown { collection.library.send(.verify) }
    collection.orderVectors(for: arrangement.coverage)
    collection.order(arrangement.unread?.content ?? .faces, of: arrangement.unread?.photos ?? [])
    submittedOrders = max(submittedOrders, orderCount)
    apply(.arranged(arrangement), at: now)
  }

  private func handle(_ event: LibraryEvent, at now: Double) {
    func say(_ text: String) { apply(.notice(Notice(text)), at: now) }
    func warn(_ text: String) { apply(.notice(Notice(text, isWarning: true)), at: now) }
    switch event {
    case .listed(_, let preselected, let ranks, let start):
      if start != nil { hasStartArrived = true }
      if start != nil || !preselected.isEmpty {
        apply(.expectedArrived(preselected: Array(zip(preselected, ranks)), start: start), at: now)
      }
    case .listEnded:
      let unknown = collection.unknownIDs
      if let first = unknown.first {
        warn("\(counted(unknown.count, "preselected ID")) not found, such as \(first.text)")
      }
      if let start, !hasStartArrived { warn("No photo is called \(start.text)") }
    case .broughtIn:
      let place: String = state.rule.sort == .given && !state.rule.isReversed ? " at the end" : ""
      say(collection.broughtIn.summary.map { "Added \($0)\(place)." } ?? "No videos or graphics are hidden.")
    case .subfoldersFound(let contents): apply(.subfoldersFound(contents), at: now)
    case .listWarning(let text): warn(text)
    case .search(let news): apply(.search(news), at: now)

    case .leftBehind(let notices): if let first = notices.first { warn(first) }
    case .rows(let rows, _):
      let (gone, back) = commands.watch.goneAndBack(among: rows.map(\.photo), in: state)
      if !gone.isEmpty || !back.isEmpty {
        apply(.filesChecked(gone: gone, back: back), at: now)
        news.isAwaited = true
      }
      // A photo that cannot be read at all says so on its tile.
      for row in rows where reportedProblems.count < 20 {
        guard let failure = row.marks.rest.failure, failure.kind == .unreadable, row.header.known != nil else {
          continue
        }
        if reportedProblems.insert(failure.reason).inserted { warn("Ratings may be missing: \(failure.reason)") }
      }
    case .decoded(let want, let decoded):
      let stage: ScreenLoader.Stage = loader.stage
      loader.apply(decoded, for: want)
      if loader.stage > stage { news.isAwaited = true }
    case .saved(_, let problem):
      for (photo, marks) in exchange(&collection.overwritten, with: []) {
        let undo = state.settings.keymap.name(of: .undo)
        warn(
          "Another program had just given \(collection.table.list.name(of: photo)) \(marks.summary). Press \(undo) to bring that back."
        )
      }
      if let problem { warn("Saved in the catalog, but not in the sidecar: \(problem)") }
    case .operating(let progress): apply(.operating(progress), at: now)
    case .photosFoundHere: apply(.photosFoundHere, at: now)
    case .unfinishedSelection(let count):
      if state.status.notice == nil {
        say("You selected \(count) last time. Use --resume to get \(count == 1 ? "it" : "them") back.")
      }
    case .link(nil): say("The link is back.")
    case .reply, .lost, .link, .listFailed, .verifying, .trouble, .progress, .unlisted, .comparing, .parted, .contents:
      break
    }
  }
}
