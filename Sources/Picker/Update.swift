import Input
import Photos
import Scrolling

extension PickerState {
  /// Applies one event, and returns what must be done about it.
  package mutating func update(_ event: Event, at time: Double) -> [Effect] {
    now = time
    switch event {
    case .key(let key): press(key)
    case .paste(let text): paste(text)
    case .mouse(let mouse, let hotspot): handle(mouse, over: hotspot)
    case .displayChanged(let next):
      let isFirst: Bool = display.size == .zero
      display = next
      relayout()
      if isFirst { scroller.arrive(at: now) }
    case .tick: if arrangement.isStale && now >= arrangement.nextRefresh { rearrange() }
    case .itemsArrived(let batch): receive(batch)
    case .itemsEnded: endArrivals()
    case .facts(let item, let facts): learn(facts, of: item)
    case .pictureFailed(let item, let reason): knowledge.facts[item, default: PhotoFacts()].error = reason
    case .likeness(let item, let likeness):
      knowledge.likenesses[item] = .some(likeness)
      arrangement.hasNewLikenesses = true
      noteLearning()
    case .sharpness(let item, let sharpness):
      knowledge.sharpnesses[item] = .some(sharpness)
      noteLearning()
    case .annotation(let item, let annotation, let edited, let confirmsSave):
      learn(annotation, of: item, edited: edited, confirmsSave: confirmsSave)
    case .albumsListed(let albums): receive(albums)
    case .albumMembers(let name, let members):
      knowledge.albums[name] = members
      rearrange()
    case .albumOpened(let name, let batch): open(album: name, batch)
    case .notice(let next): notice = next
    case .storageTrouble(let reason): saving.trouble = reason
    }
    settings.transitions.track(scroller, at: now)
    defer { effects = [] }
    return effects
  }

  mutating func press(_ key: Key) {
    notice = nil
    saving.hasJustSaved = false
    stopSeeking()
    let binding: Keymap.Binding? = settings.keymap[key]
    if binding != .action(.accept) { wasAcceptRefused = false }
    if let sheet {
      // Ctrl-C, Ctrl-Z and Ctrl-L work in every sheet, but a letter bound to their actions is text there.
      guard case .control = key, case .action(let action) = binding, [.abort, .suspend, .redraw].contains(action) else {
        return press(key, in: sheet)
      }
    }
    switch binding {
    case .action(let action): perform(action)
    case .run(let command): act { .run(command, $0) }
    case .ignore, nil: break
    }
  }

  /// These work on the view that a comparison hides, so they close it first.
  private static let browsingActions: Set<Action> = [
    .first, .last, .jump, .selectRange, .selectAll, .invert, .filter, .nextSort, .reverse, .stack, .openStack,
  ]

  mutating func perform(_ action: Action) {
    if comparison != nil && Self.browsingActions.contains(action) { toggleComparison() }
    switch action {
    case .up: move(.up)
    case .down: move(.down)
    case .left: move(.left)
    case .right: move(.right)
    case .pageUp: page(-1)
    case .pageDown: page(1)
    case .first: setFocus(0)
    case .last: setFocus(arrangement.count - 1)
    case .jump: sheet = .jump(TextField())
    case .toggle: toggleFocused()
    case .toggleAndAdvance: advancing { $0.toggleFocused() }
    case .extendUp: extend(.up)
    case .extendDown: extend(.down)
    case .extendLeft: extend(.left)
    case .extendRight: extend(.right)
    case .selectRange: selectRange()
    case .selectAll: changeSelection(adding: arrangement.allShown)
    case .selectNone: changeSelection(removing: selection.items)
    case .invert: invertSelection()
    case .accept: accept()
    case .back: goBack()
    case .abort: effects.append(.finish(.cancelled))
    case .nextView: showNextView()
    case .larger: resize(by: 1)
    case .smaller: resize(by: -1)
    case .nextCorners: useNextCorners()
    case .nextScroll: useNextScrollMode()
    case .nextTransition: useNextTransition()
    case .details: toggleDetails()
    case .loupe: toggleLoupe()
    case .compare: toggleComparison()
    case .drop: dropFromComparison()
    case .actualSize: toggleActualSize()
    case .peaking: inspect { $0.showsPeaking.toggle() }
    case .clipping: inspect { $0.showsClipping.toggle() }
    case .flatten: toggleFlatPanorama()
    case .rate0: rate(0)
    case .rate1: rate(1)
    case .rate2: rate(2)
    case .rate3: rate(3)
    case .rate4: rate(4)
    case .rate5: rate(5)
    case .reject: toggleRejection()
    case .labelRed: toggleLabel(.red)
    case .labelYellow: toggleLabel(.yellow)
    case .labelGreen: toggleLabel(.green)
    case .labelBlue: toggleLabel(.blue)
    case .edit: openEditForm()
    case .undo: undo()
    case .redo: redo()
    case .filter: sheet = .filter(FilterPrompt(text: settings.queryText, focus: focusedItem))
    case .nextSort: sort(by: settings.sort.following, reversed: settings.isReversed)
    case .reverse: sort(by: settings.sort, reversed: !settings.isReversed)
    case .panoramas: togglePanoramas()
    case .stack: toggleStacking()
    case .openStack: toggleFocusedStack()
    case .saveAlbum: askForAlbumName()
    case .albums: browseAlbums()
    case .copy: act(Effect.copy)
    case .help: sheet = .help(scroll: 0)
    case .redraw: effects.append(.redraw)
    case .suspend: effects.append(.suspend)
    }
  }

  mutating func say(_ text: String) { notice = Notice(text) }
  mutating func warn(_ text: String) { notice = Notice(text, isWarning: true) }

  private mutating func press(_ key: Key, in open: Sheet) {
    switch open {
    case .help(let scroll): pressInHelp(key, scroll: scroll)
    case .confirmCancel: answerCancel(with: key)
    case .jump(let field): pressInJump(key, field)
    case .filter(let prompt): pressInFilter(key, prompt)
    case .edit(let form): pressInEditForm(key, form)
    case .albumName(let form): pressInAlbumName(key, form)
    case .albums(let browser): pressInAlbums(key, browser)
    }
  }

  private mutating func paste(_ text: String) {
    switch sheet {
    case .jump(let field): sheet = .jump(field.inserting(text))
    case .filter(let prompt): typeInFilter(prompt.field.inserting(text), prompt)
    case .edit(var form):
      form.insert(text)
      sheet = .edit(form)
    case .albumName(var form):
      form.field = form.field.inserting(text)
      sheet = .albumName(form)
    default: break
    }
  }
}

extension CaseIterable where Self: Equatable, AllCases.Index == Int {
  /// The next case, round and round.
  var following: Self { Self.allCases[((Self.allCases.firstIndex(of: self) ?? 0) + 1) % Self.allCases.count] }
}
