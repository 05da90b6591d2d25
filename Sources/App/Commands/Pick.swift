import Decoding
import Host
import PhotoCollection
import Photos
import Picker
import Terminal

/// Opens the screen, and prints what is chosen there.
func pick(_ options: Options) throws(Failure) {
  let opening = try Opening(options)
  let collection = try opening.open()
  let arranger: ArrangingThread
  do { arranger = try ArrangingThread() } catch { throw Failure("cannot start a thread: \(error)") }
  let controller = PickerController(
    collection: collection, arranger: arranger, settings: opening.settings, selection: opening.emptySelection,
    start: opening.library.start, at: Clock.now)
  if options.selectsOne {
    try controller.wait(atMost: .infinity) { $0.arrangement.count > 1 || $0.isAnswerFinal }
    let arrangement: Arrangement = controller.state.arrangement
    if controller.state.isAnswerFinal, arrangement.completeness == .complete, arrangement.allPassing.count == 1 {
      defer { collection.finish(showingOn: .standardError) }
      return try deliver(
        arrangement.allPassing, from: controller.state, with: ResultPrinter(collection: collection, options: options))
    }
  }
  // A moment's wait spares an empty folder, or a bad preselection, a flash of the screen.
  try controller.wait(atMost: 0.012) { $0.photos.count > 5000 || $0.arrangement.isListComplete }
  // Pairs and an album's members are checked before they are listed, and keys that are typed ahead are meant for them.
  if opening.isOnDisk { try controller.wait(atMost: 0.3) { $0.photos.count > 0 } }
  let signals: Signals
  do { signals = try Signals() } catch { throw Failure("cannot watch for signals: \(error)") }
  let terminal: Terminal
  do { terminal = try Terminal(preferences: options.terminal) } catch {
    signals.restoreDefaults()
    try controller.wait(atMost: 1) { $0.photos.count > 0 }
    throw Failure(error.reason)
  }
  let screen = (try? Descriptor.terminal()) ?? .standardError
  let recorder = opening.library.run.map {
    RunRecorder(
      library: collection.library, isResumed: $0.resumed != nil || (options.resumes && opening.settings.hasTable),
      table: opening.table)
  }
  let result = PickerLoop(
    controller: controller, terminal: terminal, signals: signals, title: opening.title,
    recorder: recorder, tip: Tip(folder: options.settings.isReadOnly ? nil : opening.library.cache?.folder)
  ).run()
  if terminal.isStuck { Descriptor.standardError.stopWaitingIfTerminal() }
  let wasOperating: Bool = controller.state.isOperating
  let (refusals, isDone, signal) = collection.finish(showingOn: screen, interruption: signals)
  signals.restoreDefaults()
  for reason in refusals { report(reason) }
  reportUnsaved(in: collection, isDone: isDone)
  if let first = collection.everOverwritten.min() {
    report(
      "wrote over the marks of \(counted(collection.everOverwritten.count, "photo")) that had just been set elsewhere, such as "
        + "\(collection.table.list.id(of: first).escaped); --history shows them")
  }
  if wasOperating, let last = collection.lastOperation {
    report(some: [last.summary(isDryRun: options.settings.isDryRun)] + last.problems)
  }
  if let signal { throw .signal(signal) }
  mentionSidecars(after: collection, options)
  if result == .failure(.left) && (!isDone || collection.photos.unsavedCount > 0) { throw Failure(nil) }
  collection.reportLeftBehind()
  if options.printsRows && controller.state.hasClasses && (result == .failure(.left) || result == .success([])) {
    report("no rows were chosen; picksel --resume --list --rows prints all, with their classes")
  }
  try deliver(
    result.get(), from: controller.state, with: ResultPrinter(collection: collection, options: options, screen: screen))
}

private func deliver(_ picked: [PhotoID], from state: PickerState, with printer: ResultPrinter) throws(Failure) {
  let (collection, options) = (printer.collection, printer.options)
  collection.reportWarnings(about: state.arrangement)
  guard !picked.isEmpty else { throw .nothing(nil) }
  try FinalCheck(picked: picked, shown: state, collection: collection).run()
  collection.reportOmissions(
    from: options.printsPhotosAlone ? picked : [], under: state.rule, isWhole: picked.count == state.photos.count)
  let chosen = options.order == .picked ? picked : try inSortOrder(picked, as: state, in: collection)
  try printer.print(chosen, rule: state.rule, arrangement: state.arrangement, key: state.acceptingKey)
}

private func reportUnsaved(in collection: OpenCollection, isDone: Bool) {
  let unsaved = collection.photos.unsaved
  guard !unsaved.isEmpty || !isDone else { return }
  let status = SavingStatus(unsavedCount: unsaved.count, trouble: collection.trouble)
  report(status.warning ?? "saving did not finish, so the last changes may not be saved")
  for (photo, fields, values) in unsaved {
    let changes = fields.map { "\($0.rawValue) \(values[$0] ?? "as it was before")" }
    report("not saved: \(collection.table.list.id(of: photo).escaped): " + changes.joined(separator: ", "))
  }
}

/// Those that the filter hides too.
private func inSortOrder(_ picked: [PhotoID], as state: PickerState, in collection: OpenCollection) throws(Failure)
  -> [PhotoID]
{
  let rule: ArrangementRule = state.rule
  var order = ArrangementRule()
  order.sort = rule.sort
  order.grouping = rule.grouping
  order.isReversed = rule.isReversed
  order.clockShifts = rule.clockShifts
  order.presence.relisting = rule.presence.relisting
  try collection.fetch(order.sources, of: picked)
  var arranger = Arranger()
  let sorted: [PhotoID] = arranger.arrange(ArrangementInput(table: collection.table, rule: order)).allPassing
  // An order that comes from the filter has no place for what the filter hides, so those come last.
  let isFromFilter: Bool = rule.isRanked || rule.search != nil || rule.groupsCopies || rule.grouping == .folder
  let shown: [PhotoID] =
    isFromFilter ? state.arrangement.allPassing + sorted.filter { !state.arrangement.passes($0) } : sorted
  return shown.filter(Set(picked).contains)
}
