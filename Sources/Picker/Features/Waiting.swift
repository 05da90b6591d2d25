import Input
import PhotoCollection
import Photos

enum TypedInput: Sendable {
  case key(Key)
  case paste(String)
  case step(Step)

  var isStep: Bool { if case .step = self { true } else { false } }
}

/// Keys that must not act on what is not known yet. They keep their order, and act when it is.
package struct Typeahead: Sendable {
  /// A wait that may be long, and that Esc gives up.
  package enum Wait: Equatable, Sendable {
    /// For the whole answer, before an action on all of it.
    case answer(then: Keymap.Binding)
    /// For photos' marks, before they are edited.
    case marks([PhotoID], then: Action)
    /// For all of a frame's stack, before the others are rejected.
    case stack(keeping: PhotoID)
    /// For every photo's date, before going to one.
    case date(Period)
    /// For the suggestions, before one is taken that has not been seen.
    case suggestions
    /// For the names of the albums, before one is saved.
    case albums
    /// For files to be counted, or for the end of an operation. Esc stops that, and the wait goes on until it has.
    case operation
    /// For the list, in its order.
    case list(then: Step?)
    /// For marks to be on disk, before a command.
    case saving(then: Step)
    /// For a look at the files that a command is about to get.
    case files(then: Step)
    /// For a command, and then for a look at its files. Esc stops it, and the wait goes on until it has.
    case command
    /// For the filter's answer, once the files have been read again.
    case recheck
    /// For the first results of a search by meaning.
    case search
  }

  package internal(set) var wait: Wait?
  var held: ArraySlice<TypedInput> = []
  package internal(set) var isStoppingCommand: Bool = false

  /// The end of a notice that says why the held keys will not act.
  var lossNote: String {
    let keys: Int = held.count { !$0.isStep }
    return keys > 0 ? "; dropped \(counted(keys, "key"))" : ""
  }

  /// What is held, as help would name it.
  package var heldNames: [String] {
    held.map { input in
      switch input {
      case .key(let key): key.name
      case .paste: "(pasted text)"
      case .step(let step): String(step.binding.summary.prefix(20))
      }
    }
  }
}

extension PickerState {
  /// Whether a `resume` event would do something.
  package var canResume: Bool {
    switch typeahead.wait {
    case .answer: isAnswerFinal
    case .date: hasReadAll
    case .list(let step): step == nil ? hasReadAll : photos.isListComplete
    case .saving: isSavingOver
    case .recheck: !scripting.recheck.isDue
    case .search: hasSearchResults
    case .suggestions: suggestions?.typed == draft && suggestions?.isFinal == true
    case .marks(let chosen, _): !chosen.reversed().contains { photos.marks(of: $0).rest.isPending }
    case .stack(let photo): canKeep(photo)
    case .albums: if case .albumName(let form) = sheet { form.taken != nil } else { true }
    case .operation, .command, .files: false
    case nil: typeahead.held.first.map { !needsNextArrangement($0) } == true
    }
  }

  mutating func receive(_ input: TypedInput) {
    if typeahead.wait != nil, case .key(let key) = input {
      if key == .escape && typeahead.wait == .operation { return stopOperation() }
      if key == .escape && typeahead.wait == .command { return stopCommand() }
      if key == .escape && typeahead.wait == .search { return stopWaitingForSearch() }
      if key == .escape { return giveUp(saying: Notice("Gave up waiting" + typeahead.lossNote)) }
      if worksEverywhere(key) { return press(key) }
    }
    if typeahead.wait != nil || !typeahead.held.isEmpty || needsNextArrangement(input) {
      typeahead.held.append(input)
    } else {
      take(input)
    }
  }

  mutating func resume() {
    guard canResume else { return }
    switch typeahead.wait.take() {
    case .answer(.action(let action)): perform(action)
    case .answer(let binding): queue([Step(binding: binding)])
    case .marks(let chosen, let action): openForm(action, for: chosen)
    case .stack(let photo): keep(photo)
    case .date(let period): jump(to: period)
    case .suggestions: passToSheet(.key(.tab))
    case .albums: passToSheet(.key(.enter))
    case .list(let step?), .saving(let step): queue([step])
    case .operation, .command, .files, .recheck, .search, .list(nil): break
    case nil: if let input = typeahead.held.popFirst() { take(input) }
    }
  }

  /// If not, the action waits until it has. An answer that is in doubt must be asked for twice.
  mutating func hasWholeAnswer(for action: Action) -> Bool {
    guard isAnswerFinal else {
      typeahead.wait = .answer(then: .action(action))
      return false
    }
    guard case .inDoubt(let count, let reason) = arrangement.completeness, refusedAction != action else { return true }
    refusedAction = action
    let again: String = (settings.keymap.keys(for: action).first ?? lastKey)?.name ?? ""
    giveUp(saying: Notice("\(count) in doubt; press \(again) again for the rest. \(reason)", isWarning: true))
    return false
  }

  /// The keys that followed were meant for a result that will not come, so they go too.
  mutating func giveUp(saying reason: Notice) {
    typeahead = Typeahead()
    notice = reason
  }

  /// Whether the arrangement has all that the rule needs, if only as the index remembers it.
  var hasReadAll: Bool {
    !isArrangementBehind && arrangement.isListComplete && arrangement.completeness.progress == nil
  }

  package var isAnswerFinal: Bool {
    !isArrangementBehind && arrangement.tableRevision >= photos.revision && !arrangement.completeness.isWaiting
  }

  var holdsKeysForPhotos: Bool {
    typeahead.held.contains { input in
      switch input {
      case .key(let key): settings.keymap[key]?.steps.contains(where: Self.actsOnPhoto) == true
      case .step(let step): Self.actsOnPhoto(step.binding)
      case .paste: false
      }
    }
  }

  /// Among many photos a new order takes long enough to notice, and meanwhile keys act on the one that shows.
  private func needsNextArrangement(_ input: TypedInput) -> Bool {
    if case .step(let step) = input {
      return arrangement.revision < arranging.strictRevision
        || (arrangement.revision < arranging.queryRevision && Self.actsOnPhoto(step.binding))
    }
    if case .filter = sheet { return false }
    if case .search = sheet { return false }
    if arrangement.revision < arranging.strictRevision { return true }
    guard case .key(let key) = input else { return false }
    if steersFolders && sheet == nil && arrangement.folders == nil && !worksEverywhere(key) { return true }
    guard arrangement.revision < arranging.queryRevision else { return false }
    if case .jump = sheet { return key == .enter }
    return sheet == nil && settings.keymap[key].map(Self.actsOnPhoto) == true
  }

  /// A chain's steps each answer for themselves.
  private static func actsOnPhoto(_ binding: Keymap.Binding) -> Bool {
    switch binding {
    case .action(let action): !actionsOnNoPhoto.contains(action)
    case .run, .runSilently, .reload, .tag, .giveClass, .classDigit, .expect: true
    case .chain, .ignore: false
    }
  }

  private static let actionsOnNoPhoto: Set<Action> = [
    .up, .down, .left, .right, .pageUp, .pageDown, .first, .last, .back, .abort, .nextView, .larger, .smaller, .details,
    .loupe, .jump, .filter, .nextSort, .reverse, .panoramas, .stack, .help, .redraw, .suspend, .folders, .leave,
    .search,
  ]
}
