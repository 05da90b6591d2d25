import Input
import PhotoCollection
import Photos
import Scrolling

extension PickerState {
  /// Applies one event, and returns what must be done about it.
  package mutating func update(_ event: Event, at time: Double) -> [Effect] {
    now = time
    switch event {
    case .key(let key): receive(.key(key))
    case .paste(let text): receive(.paste(text))
    case .mouse(let mouse, let hotspot): if typeahead.wait == nil { handle(mouse, over: hotspot) }
    case .displayChanged(let next):
      let isFirst = display.size == .zero
      display = next
      relayout()
      if isFirst {
        scroller.arrive(at: now)
        announceStart()
      }
    case .tick: break
    case .resume: resume()
    case .photosChanged(let table):
      photos = table
      learnClassesIfDue()
    case .arranged(let next): adopt(next)
    case .suggested(let next): if draft != nil { suggestions = next }
    case .pastQueries(let queries): pastQueries = queries.filter { !pastQueries.contains($0) } + pastQueries
    case .expectedArrived(let preselected, let start): takeExpected(preselected, start: start)
    case .savingChanged(let status):
      if status.unsavedCount < saving.unsavedCount { hasJustSaved = true }
      saving = status
    case .tagsListed(let lists): offerTags(alsoFrom: lists)
    case .albumsListed(let albums): passToSheet(.albums(albums))
    case .albumRefused(let reason):
      if typeahead.wait == .albums { typeahead = Typeahead() }
      warn(reason)
    case .albumOpened(let name, let members): open(album: name, members)
    case .operationCounted(let report): confirmOperation(report)
    case .operationRefused(let reason): refuseOperation(reason)
    case .operating(let progress): if isOperating { sheet = .operation(OperationSheet(.running(progress))) }
    case .operated(let report): endOperation(report)
    case .commandEnded(let failure): endCommand(failure: failure)
    case .relisted(let relisting): take(relisting)
    case .filesChecked(let gone, let back): noteFiles(gone: gone, back: back)
    case .filesReplaced(let replaced): deselect(replaced: replaced)
    case .filesConfirmed(let objection): goOnWithCommand(unless: objection)
    case .lookingAgain:
      noteWhatPasses()
      beginRecheck()
    case .search(let news): hear(news)
    case .notice(let next): notice = next
    case .photosFoundHere: hasPhotosHere = true
    }
    dropAbsentPhotos()
    releaseHeldPhotoIfLeft()
    requestArrangementIfNeeded()
    endRecheckIfDue()
    seekFocus()
    announceFocusIfNew()
    leaveClipIfElsewhere()
    followWithRows()
    settings.transitions.track(scroller, at: now)
    return exchange(&effects, with: [])
  }

  mutating func take(_ input: TypedInput) {
    switch input {
    case .key(let key): press(key)
    case .paste(let text): passToSheet(.paste(text))
    case .step(let step): take(step)
    }
  }

  mutating func press(_ key: Key) {
    notice = nil
    hasJustSaved = false
    aim = .user
    scripting.subject = ChainSubject()
    let binding: Keymap.Binding = settings.keymap[key] ?? .ignore
    if key != lastKey { scripting.warnedOf = nil }
    if key != exchange(&lastKey, with: key) && binding != refusedAction.map(Keymap.Binding.action) {
      refusedAction = nil
    }
    if sheet != nil && !worksEverywhere(key) { return passToSheet(.key(key)) }
    if worksEverywhere(key) { markedTogether = nil }
    carryOut(Step(binding: binding))
  }

  mutating func carryOut(_ step: Step) {
    if case .chain(let bindings) = step.binding { return queue(bindings.map { Step(binding: $0) }) }
    if let photos = markedTogether.take() {
      if !classify(step, photos) { mark(photos, by: step.binding) }
      return
    }
    switch step.binding {
    case .tag: mark(photoActedOn.map { [$0] } ?? [], by: step.binding, advancing: true)
    case .action(let action): if !steerFolders(by: action) { perform(action) }
    case .run, .runSilently, .reload: startCommand(step)
    case .giveClass, .classDigit: classify(step)
    case .expect(let name): accept(actedOn, as: .accept, key: name)
    case .chain, .ignore: break
    }
  }

  /// Ctrl-C, Ctrl-Z and Ctrl-L do, but a letter bound to their actions is text in a sheet.
  func worksEverywhere(_ key: Key) -> Bool {
    guard case .control = key, case .action(let action) = settings.keymap[key] else { return false }
    return [.abort, .suspend, .redraw].contains(action)
  }

  /// These work on the view that a comparison hides, so they close it first.
  private static let browsingActions: Set<Action> = [
    .first, .last, .jump, .selectRange, .selectAll, .invert, .filter, .nextSort, .reverse, .stack, .openStack, .folders,
    .previousGroup, .nextGroup, .search,
  ]

  mutating func perform(_ action: Action) {
    if Self.browsingActions.contains(action) { closeComparison() }
    switch action {
    case .up: move(.up)
    case .down: move(.down)
    case .left: move(.left)
    case .right: move(.right)
    case .pageUp: page(-1)
    case .pageDown: page(1)
    case .first: setFocus(0)
    case .last: setFocus(arrangement.count - 1)
    case .jump: sheet = .jump(JumpPrompt())
    case .previousGroup: stepThroughGroups(by: -1)
    case .nextGroup: stepThroughGroups(by: 1)
    case .folders: toggleFolders()
    case .toggle: toggleFocused()
    case .toggleAndAdvance: advancing { $0.toggleFocused() }
    case .extendUp: extend(.up)
    case .extendDown: extend(.down)
    case .extendLeft: extend(.left)
    case .extendRight: extend(.right)
    case .selectRange: selectRange()
    case .selectAll: if meansAllDespiteSearch(action), hasWholeAnswer(for: action) { selectAll() }
    case .selectNone: changeSelection(removing: selection.photos)
    case .invert: if meansAllDespiteSearch(action), hasWholeAnswer(for: action) { invertSelection() }
    case .accept: accept(settings.limit == 1 ? actedOn : selectionActedOn, as: action)
    case .acceptFocused: accept(photoActedOn.map { [$0] } ?? [], as: action)
    case .back: goBack()
    case .abort: finish(.cancelled)
    case .nextView: showNextView()
    case .larger: resize(by: 1)
    case .smaller: resize(by: -1)
    case .nextLayout: useNextLayout()
    case .nextCorners: useNextCorners()
    case .nextScroll: useNextScrollMode()
    case .nextTransition: useNextTransition()
    case .details: toggleDetails()
    case .loupe: toggleLoupe()
    case .compare: if comparison == nil { openComparison() } else { closeComparison() }
    case .drop: dropFromComparison()
    case .actualSize: toggleActualSize()
    case .peaking: inspect { $0.showsPeaking.toggle() }
    case .clipping: inspect { $0.showsClipping.toggle() }
    case .flatten: toggleFlatPanorama()
    case .previousFrame: stepThroughClip(by: -1)
    case .nextFrame: stepThroughClip(by: 1)
    case .rate0, .rate1, .rate2, .rate3, .rate4, .rate5, .reject, .labelRed, .labelYellow, .labelGreen, .labelBlue,
      .edit, .tags:
      mark(photoActedOn.map { [$0] } ?? [], by: .action(action), advancing: true)
    case .chooseClass, .unclass: classify(Step(binding: .action(action)))
    case .many: chooseMany()
    case .keep: if let photo = photoActedOn { keep(photo) }
    case .finish: openFinishForm()
    case .leave: finish(.left)
    case .undo: undo()
    case .redo: redo()
    case .filter: sheet = .filter(FilterPrompt(text: settings.queryText, focus: focusedPhoto))
    case .search: askWhatToSearch()
    case .like: searchForLikeness()
    case .nextSort: if !isOrderSetBySearch() { sortByNextColumn() }
    case .reverse: if !isOrderSetBySearch() { reverseOrder() }
    case .panoramas: togglePanoramas()
    case .include: effects.append(.bringIn)
    case .stack: toggleStacking()
    case .openStack: toggleFocusedStack()
    case .saveAlbum: askForAlbumName()
    case .albums: browseAlbums()
    case .copy: act(TerminalEffect.copy)
    case .help: sheet = .help(HelpSheet())
    case .redraw: effects.append(.terminal(.redraw))
    case .suspend: effects.append(.terminal(.suspend))
    }
  }

  mutating func say(_ text: String) { notice = Notice(text) }
  mutating func warn(_ text: String) { notice = Notice(text, isWarning: true) }
}

extension CaseIterable where Self: Equatable, AllCases.Index == Int {
  /// The next case, round and round.
  var following: Self { Self.allCases[((Self.allCases.firstIndex(of: self) ?? 0) + 1) % Self.allCases.count] }
}
