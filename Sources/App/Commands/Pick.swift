import Host
import Photos
import Picker
import Terminal

/// Opens the screen, and prints what is chosen there.
func pick(_ options: Options) throws(Failure) {
  let source: Source = try Source(options)
  let engine: Engine = try Engine(options: options, source: source)
  // A moment's wait spares an empty folder, or a bad preselection, a flash of the screen.
  try engine.run(
    until: { engine.state.items.count > 5000 || !engine.state.isReceivingItems }, deadline: Clock.now + 0.012)
  if let failure = engine.emptiness { throw failure }
  let signals: Signals
  do { signals = try Signals() } catch { throw Failure("cannot watch for signals: \(error)") }
  let terminal: Terminal
  do { terminal = try Terminal(preferences: options.terminal) } catch {
    signals.restoreDefaults()
    try engine.run(until: { engine.state.items.count > 0 || !engine.state.isReceivingItems }, deadline: Clock.now + 1)
    throw engine.emptiness ?? Failure(error.reason)
  }
  let result: Result<[Item], Failure> = Session(engine: engine, source: source, signals: signals, terminal: terminal)
    .run()
  signals.restoreDefaults()
  engine.finishSaving()
  if case .success = result { engine.reportWarnings() }
  let picked: [Item] = try result.get()
  guard !picked.isEmpty else { throw .nothing(nil) }
  // What the filter showed is in doubt, and so is a choice made from it.
  if engine.state.arrangement.query.judgesMarks, let reason = picked.lazy.compactMap({ engine.doubts[$0] }).first {
    throw Failure("the answer is in doubt: \(reason)")
  }
  let chosen: Set<Item> = Set(picked)
  if options.order == .shown && engine.state.settings.sort.needsFacts { try engine.settle() }
  try engine.print(options.order == .picked ? picked : engine.state.sortedItems.filter(chosen.contains))
}

extension Engine {
  /// Waits for the keeper, and says what it could not save.
  fileprivate func finishSaving() {
    keeper.send(.finish)
    let deadline: Double = Clock.now + 30
    while unsavedChanges == nil, Clock.now < deadline {
      collect(Poll.wait(reading: [keeper.answers.descriptor], timeout: 1).readable, at: Clock.now)
    }
    guard unsavedChanges != 0 else { return }
    report(state.saving.trouble ?? "the catalog did not answer, so the last changes may not be saved")
    for (item, change) in state.saving.unsaved {
      report(
        "not saved: \(state.items.id(of: item).escaped): "
          + change.fields.map { "\($0.rawValue) \(change[$0] ?? "")" }.joined(separator: ", "))
    }
  }

  func reportWarnings() {
    for warning in warnings { report(warning) }
    let unknown: [Bytes] = state.arrivals.unknownIDs
    for id in unknown.prefix(5) {
      report("preselected, but not among the items\(state.isReceivingItems ? " so far" : ""): \(id.escaped)")
    }
    if unknown.count > 5 { report("and \(unknown.count - 5) more like that") }
  }
}
