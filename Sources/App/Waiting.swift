import Decoding
import Host
import Library
import PhotoCollection
import Photos

// Waiting for the library where there is no screen.
extension OpenCollection {
  /// `handle` sees each event after the collection has.
  func wait(until isDone: () -> Bool, handle: (LibraryEvent) -> Void = { _ in }) throws(Failure) {
    while true {
      if let fatalFailure { throw fatalFailure }
      if isDone() { return }
      _ = Poll.wait(reading: [library.descriptor], timeout: nil)
      for event in collect() { handle(event) }
    }
  }

  /// The final arrangement, of a list that is complete. It may be in doubt, but waits for nothing.
  func finalArrangement(_ rule: ArrangementRule, selection: Selection) throws(Failure) -> Arrangement {
    if let kind = rule.soughtCopies { try findCopies(kind, for: rule) }
    try wait {
      Completeness.progress(towards: rule, in: table) == nil
        && rule.query.albumNames.allSatisfy { !table.members(ofAlbum: $0).isPending }
    }
    var arranger = Arranger()
    while true {
      let arrangement = arranger.arrange(ArrangementInput(table: table, rule: rule, selection: selection))
      guard arrangement.completeness.isWaiting else { return arrangement }
      try fetch(.sharpness, of: arrangement.unranked, urgency: .background)
      if let coverage = arrangement.coverage { try findVectors(for: coverage, mustKeep: rule.search == nil) }
      findCopiesIfDue(for: rule)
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
    func isPending(_ photo: PhotoID) -> Bool {
      !table.pending(unsaved.contains(photo) ? sources.subtracting(.marks) : sources, of: photo).isEmpty
    }
    var missing = wanted.filter(isPending)[...]
    library.send(.fetch(sources, Array(missing), urgency))
    try wait {
      missing = missing.drop { !isPending($0) }
      return missing.isEmpty
    }
  }

  /// Returns once these photos' files and marks have been read again.
  func reread(_ wanted: [PhotoID]) throws(Failure) {
    var isDone = wanted.isEmpty
    if !isDone { library.send(.reread(wanted)) }
    try wait {
      isDone
    } handle: { event in
      if case .reread = event { isDone = true }
    }
  }

  /// Returns once the table knows which albums hold these photos.
  func waitForAlbums(holding wanted: [PhotoID]) throws(Failure) {
    findAlbums(holding: wanted)
    try wait { albumSearches == 0 }
  }

  /// Returns once those of these that have failed to decode before have been tried again.
  func decodeAgainIfFailed(_ wanted: [PhotoID]) throws(Failure) {
    var isDone = false
    library.send(.decodeAgainIfFailed(wanted.filter { table.problem(of: $0) == nil }))
    try wait {
      isDone
    } handle: { event in
      if case .decodedAgain = event { isDone = true }
    }
  }

  /// Waits for as long as saving makes progress, and shows it. `interruption` becomes readable to give up early.
  /// Returns why albums were refused meanwhile, and whether all was done.
  @discardableResult
  func finish(showingOn screen: Descriptor, interruption: Signals? = nil) -> (
    refusals: [String], isDone: Bool, signal: Int32?
  ) {
    library.send(.finish)
    var bar = ProgressBar("saving", on: screen, hint: interruption == nil ? "" : "Ctrl-C gives up")
    defer { bar.erase() }
    // One stalled photo is given up at its deadline, and what waited for it is saved then.
    let patience = Limits.deadline + 10
    let start = Clock.now
    var lastProgress = start
    var refusals: [String] = []
    while Clock.now < lastProgress + patience {
      // A signal that came with the one that ended the run must not cut short a save of a few milliseconds.
      let signals = Clock.now > start + 0.5 ? interruption : nil
      _ = Poll.wait(reading: [library.descriptor] + [signals?.descriptor].compactMap { $0 }, timeout: 0.2)
      for event in collect() {
        if case .finished = event { return (refusals, true, nil) }
        if case .albumRefused(let reason) = event { refusals.append(reason) }
        guard case .progress(let done, let total) = event else { continue }
        bar.count(done, of: total)
        lastProgress = Clock.now
      }
      for case .terminate(let number) in signals?.take() ?? [] where number != Signals.hangUp {
        return (refusals, false, number)
      }
      bar.draw()
    }
    return (refusals, false, nil)
  }
}
