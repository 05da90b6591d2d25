import Arranging
import Host
import LibraryAPI
import Model
import Photos

// Waiting for the library where there is no screen.
extension OpenCollection {
  /// `handle` sees each event after the collection has.
  func wait(until isDone: () -> Bool, handle: (LibraryEvent) -> Void = { _ in }) throws(Failure) {
    while true {
      if let fatalFailure { throw fatalFailure }
      if isDone() { return }
      library.waitForEvents()
      for event in collect() { handle(event) }
    }
  }

  /// Makes a call and waits for its reply. A refusal is thrown.
  @discardableResult
  func ask(_ request: LibraryRequest, handle: (LibraryEvent) -> Void = { _ in }) throws(Failure) -> LibraryReply {
    var answer: LibraryReply?
    send(request) { answer = $0 }
    try wait(until: { answer != nil }, handle: handle)
    guard let answer, answer.refusal == nil else { throw Failure(answer?.refusal) }
    return answer
  }

  /// The final arrangement, of a list that is complete. It may be in doubt, but waits for nothing.
  func finalArrangement(_ rule: ArrangementRule, selection: Selection, spareFrames: SpareFrames = [:]) throws(Failure)
    -> Arrangement
  {
    if let kind = rule.soughtCopies { try findCopies(kind, for: rule) }
    var arranger = Arranger()
    var arrangedCount: Int = 0
    try wait {
      // Naming places and going through words take long enough to be worth doing while the rest is still being read.
      if rule.sources != rule.sources.ofRows, !rule.isStacking, table.settledCount(of: .header) > arrangedCount + 16_384
      {
        arrangedCount = table.settledCount(of: .header)
        _ = arranger.arrange(ArrangementInput(table: table, rule: rule, selection: selection))
      }
      return Completeness.progress(towards: rule, in: table) == nil
        && rule.query.albumNames.allSatisfy { !table.members(ofAlbum: $0).isPending }
    }
    while true {
      let arrangement = arranger.arrange(
        ArrangementInput(table: table, rule: rule, selection: selection, spareFrames: spareFrames))
      guard arrangement.completeness.isWaiting else { return arrangement }
      try fetch(.sharpness, of: arrangement.unranked, urgency: .background)
      if let unread = arrangement.unread { try find(unread.content, of: unread.photos) }
      if let coverage = arrangement.coverage, rule.usesVectors {
        try findVectors(for: coverage, mustKeep: rule.search == nil)
      }
      findCopiesIfDue(for: rule)
      compareFrames(for: arrangement)
      try wait { table.revision > arrangement.tableRevision }
    }
  }

  /// It may read for an hour, so it shows how it goes.
  private func findCopies(_ kind: CopyKind, for rule: ArrangementRule) throws(Failure) {
    var bar: (task: String, line: ProgressBar)?
    defer { bar?.line.erase() }
    try wait {
      findCopiesIfDue(for: rule)
      if let progress = Completeness.progress(towards: rule, in: table) ?? table.copyProgress {
        if progress.task != bar?.task {
          bar?.line.erase()
          bar = (progress.task, ProgressBar(progress.task, on: .standardError))
        }
        bar?.line.count(progress.done, of: progress.total)
        bar?.line.draw()
      }
      return table.hasCurrentCopies(kind)
    }
  }

  /// Returns once these sources are known, or have failed, for each of the photos.
  func fetch(_ sources: Sources, of wanted: [PhotoID], urgency: Urgency = .caption) throws(Failure) {
    // Marks whose saving has been given up stay as they are.
    let unsaved = Set(photos.unsaved.map(\.photo))
    func isPending(in table: PhotoTable) -> (PhotoID) -> Bool {
      { !table.pending(unsaved.contains($0) ? sources.subtracting(.marks) : sources, of: $0).isEmpty }
    }
    var missing = wanted.filter(isPending(in: table))[...]
    library.send(.fetch(sources, Array(missing), urgency))
    try wait {
      missing = missing[(missing.firstIndex(where: isPending(in: table)) ?? missing.endIndex)...]
      return missing.isEmpty
    }
    if sources.contains(.places) { try findPlaces(of: wanted) }
    for content in sources.contents { try find(content, of: wanted) }
  }

  /// Returns once the table knows which albums hold these photos.
  func waitForAlbums(holding wanted: [PhotoID]) throws(Failure) {
    var isDone: Bool = false
    // For a great many photos, ruling albums out costs more than reading them all.
    findAlbums(holding: wanted.count > 10_000 ? nil : wanted) { isDone = true }
    try wait { isDone }
  }

  /// Returns once those of these that have failed to decode before have been tried again.
  func decodeAgainIfFailed(_ wanted: [PhotoID]) throws(Failure) {
    try ask(.decodeAgainIfFailed(wanted.filter { [table] in table.problem(of: $0) == nil }))
  }

  /// Waits for as long as saving makes progress, and shows it. `interruption` becomes readable to give up early.
  @discardableResult
  func finish(showingOn screen: Descriptor, interruption: Signals? = nil) -> (isDone: Bool, signal: Int32?) {
    var isDone: Bool = false
    var isRefused: Bool = false
    library.send(.finish) { reply in
      isRefused = reply.refusal != nil
      isDone = !isRefused
    }
    var bar = ProgressBar("saving", on: screen, hint: interruption == nil ? "" : "press Ctrl-C to give up")
    defer { bar.erase() }
    // One stalled photo is given up at its deadline, and what waited for it is saved then.
    let patience: Double = Limits.deadline + 10
    let start: Double = Clock.now
    var lastProgress: Double = start
    while Clock.now < lastProgress + patience && library.loss == nil {
      // A signal that came with the one that ended the run must not cut short a save of a few milliseconds.
      let signals: Signals? = Clock.now > start + 0.5 ? interruption : nil
      library.waitForEvents(or: signals.map { [$0.descriptor] } ?? [], timeout: 0.2)
      for case .progress(let done, let total) in collect() {
        bar.count(done, of: total)
        lastProgress = Clock.now
      }
      if isDone || isRefused { break }
      for case .terminate(let number) in signals?.dequeue() ?? [] where number != Signals.hangUp {
        return (false, number)
      }
      bar.draw()
    }
    return (isDone, nil)
  }
}
