import Arranging
import Host
import LibraryAPI
import Model
import Photos
import Picker
import Terminal

/// Opens the screen, and prints what is chosen there.
func pick(from opening: Opening, _ options: Options) throws(Failure) {
  let collection: OpenCollection = opening.collection
  let arranger: ArrangingThread
  do { arranger = try ArrangingThread() } catch { throw Failure("cannot start a thread: \(error)") }
  let controller = PickerController(
    collection: collection, arranger: arranger, settings: opening.settings, selection: opening.emptySelection,
    start: opening.list.start, at: Clock.now)
  if options.selectsOne {
    try controller.wait(atMost: .infinity) { $0.arrangement.count > 1 || $0.isAnswerFinal }
    let arrangement: Arrangement = controller.state.arrangement
    if controller.state.isAnswerFinal, arrangement.completeness == .complete, arrangement.allPassing.count == 1 {
      defer { collection.finish(showingOn: .standardError) }
      return try deliver(
        arrangement.allPassing, from: controller.state, in: collection, options, showingOn: .standardError)
    }
  }
  // A moment's wait spares an empty folder, or a bad preselection, a flash of the screen.
  try controller.wait(atMost: 0.012) { $0.photos.count > 5000 || $0.arrangement.isListComplete }
  // Keys that are typed ahead are meant for the first photos, which may have to be checked or to cross a link.
  if opening.list.isOnDisk { try controller.wait(atMost: 0.3) { $0.photos.count > 0 || $0.arrangement.isListComplete } }
  let signals: Signals
  do { signals = try Signals() } catch { throw Failure("cannot watch for signals: \(error)") }
  let terminal: Terminal
  do { terminal = try Terminal(preferences: options.terminal) } catch {
    signals.restoreDefaults()
    try controller.wait(atMost: 1) { $0.photos.count > 0 }
    throw Failure(error.reason)
  }
  let screen = (try? Descriptor.terminal()) ?? .standardError
  var recorder: RunRecorder? = options.settings.isReadOnly ? nil : RunRecorder(opening, isResumed: options.resumes)
  if recorder != nil { LastHost.note(options) }
  collection.library.switchboard?.setHasScreen(true)
  let result = PickerLoop(
    controller: controller, terminal: terminal, signals: signals, title: opening.title,
    recorder: recorder, tip: Tip(folder: options.settings.isReadOnly ? nil : options.librarySettings.cacheFolder)
  ).run()
  collection.library.switchboard?.setHasScreen(false)
  if terminal.isStuck { Descriptor.standardError.stopWaitingIfTerminal() }
  let wasOperating: Bool = controller.state.isOperating
  let (isDone, signal) = collection.finish(showingOn: screen, interruption: signals)
  signals.restoreDefaults()
  for reason in controller.unheardRefusals { report(reason) }
  if options.host == nil || !reportKept(in: collection, selection: controller.state.selection.photos, isSaved: isDone) {
    reportUnsaved(in: collection, isDone: isDone)
  }
  if let first = collection.everOverwritten.min() {
    report(
      "wrote over the marks of \(counted(collection.everOverwritten.count, "photo")) that had just been set elsewhere, such as "
        + "\(collection.table.list.id(of: first).escaped); run picksel --history to see the former marks")
  }
  if wasOperating, let last = collection.lastOperation {
    report(some: [last.summary(isDryRun: options.settings.isDryRun)] + last.problems)
  }
  if let signal { throw .signal(signal) }
  collection.mentionSidecars(options)
  let ending: Failure? = if case .failure(let failure) = result { failure } else { nil }
  if ending == .left && (!isDone || collection.photos.unsavedCount > 0) { throw Failure(nil) }
  collection.reportLeftBehind()
  if ending == .left || (try? result.get())?.photos == [] { mentionLabels(in: controller.state, options) }
  let (picked, key) = try result.get()
  defer {
    // Resuming must not bring back what the check has just spared.
    if collection.refused.contains(where: controller.state.selection.contains) {
      recorder?.record(controller.state, at: Clock.now, isAccepted: true, without: collection.refused)
      collection.finish(showingOn: screen)
    }
  }
  try deliver(picked, key: key, from: controller.state, in: collection, options, showingOn: screen)
}

private func deliver(
  _ picked: [PhotoID], key: String? = nil, from state: PickerState, in collection: OpenCollection, _ options: Options,
  showingOn screen: Descriptor
) throws(Failure) {
  collection.reportWarnings(about: state.arrangement)
  guard !picked.isEmpty else { throw .nothing(nil) }
  collection.reportOmissions(
    from: options.printsPhotosAlone ? picked : [], under: state.rule, isWhole: picked.count == state.photos.count)
  var choice: Choice = state.choice(of: picked)
  if options.order == .shown { choice.reorder(as: try sortOrder(of: picked, as: state, in: collection)) }
  try Delivery(
    of: choice, from: state.arrangementInput, as: state.arrangement, in: collection, options: options, showingOn: screen
  )
  .run(key: key)
}

/// Labelling ends with nothing printed, and the user may take that for work lost.
private func mentionLabels(in state: PickerState, _ options: Options) {
  guard state.hasClasses, state.labelledCount > 0 || options.printsRows else { return }
  let given: String = state.labelledCount == 0 ? "no photos this time" : counted(state.labelledCount, "photo")
  report(
    "you labelled \(given). Every label is saved; to print them all, run "
      + "picksel --resume --list --rows")
}

/// Keeps on this machine what has not reached the other. Returns false if it cannot.
private func reportKept(in collection: OpenCollection, selection: [PhotoID], isSaved: Bool) -> Bool {
  guard collection.keepUnsentMarks() else { return false }
  let list: PhotoList = collection.table.list
  if collection.photos.unsavedCount > 0 {
    report(
      "the marks of \(counted(collection.photos.unsavedCount, "photo")) are kept on this machine, "
        + "and will be sent the next time that you open \(list.traits.host ?? "")")
  }
  if !isSaved, !selection.isEmpty,
    let path = collection.link.outbox?.keep(selection: selection.map { list.printed(list.id(of: $0)) })
  {
    report("--resume may have an older selection; to get this one back, add --preselect \(path.escaped)")
  }
  return true
}

private func reportUnsaved(in collection: OpenCollection, isDone: Bool) {
  let unsaved = collection.photos.unsaved.filter { !$0.fields.isEmpty }
  guard !unsaved.isEmpty || !isDone else { return }
  let status = SavingStatus(unsavedCount: unsaved.count, trouble: collection.trouble)
  report(status.warning ?? "saving did not finish, so the last changes may not be saved")
  for (photo, fields, values) in unsaved {
    let changes = fields.map { "\($0.rawValue) \(values[$0] ?? "as it was before")" }
    report("not saved: \(collection.table.list.id(of: photo).escaped): " + changes.joined(separator: ", "))
  }
}

/// Returns an order that holds all of these photos, even those that the filter hides.
private func sortOrder(of picked: [PhotoID], as state: PickerState, in collection: OpenCollection) throws(Failure)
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
  return isFromFilter ? state.arrangement.allPassing + sorted.filter { !state.arrangement.passes($0) } : sorted

}
