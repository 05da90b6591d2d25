import PhotoCollection
import Photos

/// What the user's own bindings have set going.
struct Scripting: Sendable {
  /// The last photo for which the `focus` event has come.
  var announced: PhotoID?
  /// What the selection was last checked against.
  var presence: Presence = Presence()
  var selectionRevision: Int = 0
  /// What a chain began on. A mark may move the focus or hide its photo, and the next step must not get another.
  var subject: (focus: PhotoID?, selection: [PhotoID]?)
  var isTakingStep: Bool = false
  var recheck: Recheck = Recheck()
  /// For each photo whose path another file has taken, the last change of marks before that.
  var replacedAfter: [PhotoID: ChangeID] = [:]
}

/// One action of a chain or an event.
package struct Step: Equatable, Sendable {
  let binding: Keymap.Binding
  /// Whether the `focus` event has brought it, so that a command is for the focus and not the selection.
  var followsFocus: Bool = false
  /// The photos that its command is for, once their files have been looked at.
  var confirmed: [PhotoID]?
}

// Chains, events and commands.
extension PickerState {
  /// The focused photo, or in a chain the one that was.
  var photoActedOn: PhotoID? { (scripting.isTakingStep ? scripting.subject.focus : nil) ?? focusedPhoto }
  var selectionActedOn: [PhotoID] { (scripting.isTakingStep ? scripting.subject.selection : nil) ?? selection.photos }

  /// They come before any key that was typed meanwhile.
  mutating func queue(_ steps: [Step]) {
    typeahead.held.insert(contentsOf: steps.map(TypedInput.step), at: typeahead.held.startIndex)
  }

  /// What follows it in its chain counted on it, so a step that is refused ends the chain.
  mutating func take(_ step: Step) {
    let earlier: Notice? = notice.take()
    if step.binding.needsPhotos { aim = .user }
    let photo: PhotoID? = scripting.subject.focus ?? focusedPhoto
    scripting.subject = (photo, scripting.subject.selection ?? selection.photos)
    if step.binding.movesOn { scripting.subject.focus = nil }
    if step.binding.changesSelection { scripting.subject.selection = nil }
    scripting.isTakingStep = true
    if step.binding.needsItsPhotos, let gone = actedOn.first(where: { !settings.rule.presence.holds($0) }) {
      warn("\(photos.list.name(of: gone)) has gone, so \(step.binding.summary) was not done")
    } else {
      carryOut(step)
    }
    scripting.isTakingStep = false
    if step.binding.isReload && typeahead.wait == .command { scripting.subject = (nil, nil) }
    if notice?.isWarning == true { endChain() }
    notice = notice ?? earlier
    if step.followsFocus { scripting.announced = focusedPhoto }
  }

  /// Most actions mean little before the photos have come.
  mutating func announceStart() {
    guard let steps = settings.keymap.occasions[.start]?.steps else { return }
    queue(steps.map { Step(binding: $0) })
    if steps.contains(where: \.needsPhotos) { typeahead.wait = .list(then: nil) }
  }

  /// It waits until keys have acted and the order has settled, so that it is not for a photo that was never seen.
  mutating func announceFocusIfNew() {
    guard let steps = settings.keymap.occasions[.focus]?.steps, let photo = focusedPhoto, photo != scripting.announced,
      display.size != .zero, typeahead.wait == nil, typeahead.held.isEmpty, !isArrangementBehind,
      aim == .user || hasReadAll || rule.isPlain
    else { return }
    scripting.announced = photo
    let commands: [Bytes] = steps.compactMap { if case .runSilently(let command) = $0 { command } else { nil } }
    if !commands.isEmpty { effects.append(.command(.follow(commands, photo))) }
    scripting.subject = (nil, nil)
    queue(steps.filter { !$0.isSilentCommand }.map { Step(binding: $0, followsFocus: true) })
  }

  /// A command may read the marks, or move their sidecars, so they are on disk first.
  mutating func startCommand(_ step: Step) {
    if step.binding.isReload {
      guard !photos.list.arePlaceholders else { return warn("Placeholders cannot be reloaded") }
      guard photos.isListComplete else {
        typeahead.wait = .list(then: step)
        return
      }
    }
    guard isSavingOver else {
      typeahead.wait = .saving(then: step)
      return
    }
    let chosen: [PhotoID] = step.followsFocus ? photoActedOn.map { [$0] } ?? [] : actedOn
    if !step.binding.isReload && !photos.list.arePlaceholders {
      guard let confirmed = step.confirmed else { return confirm(chosen, for: step) }
      if chosen != confirmed {
        let first: PhotoID = confirmed.first { !settings.rule.presence.holds($0) } ?? confirmed[0]
        return abandonKeys(saying: "\(photos.list.name(of: first)) has gone, so the command was not run")
      }
    }
    if step.binding.isReload { noteWhatPasses() }
    switch step.binding {
    case .reload(let command): effects.append(.command(.reload(command, chosen)))
    case .runSilently(let command) where !chosen.isEmpty: effects.append(.command(.run(command, chosen)))
    case .run(let command) where !chosen.isEmpty: effects.append(.terminal(.run(command, chosen)))
    default: return
    }
    typeahead.wait = .command
    if !step.binding.isReload && !photos.list.arePlaceholders { settings.rule.presence.needsChecking = true }
  }

  mutating func goOnWithCommand(unless objection: String?) {
    if case .files(let step) = typeahead.wait {
      typeahead.wait = nil
      guard let objection else { return queue([step]) }
      abandonKeys(saying: "Not run: " + objection)
    }
    beginRecheck()
  }

  /// What these photos print as.
  package func files(of chosen: [PhotoID]) -> [Bytes] {
    let query: Query = rule.query
    return chosen.flatMap { photos.files(of: $0, under: query, pairs: settings.printedPairs) }
  }

  var isSavingOver: Bool { saving.unsavedCount == 0 || saving.trouble != nil }

  mutating func endCommand(failure: String?) {
    guard typeahead.wait == .command else { return }
    typeahead.wait = nil
    if let failure { abandonKeys(saying: failure) }
    beginRecheck()
  }

  /// The screen may have shown them hours ago, and the command may be `rm`.
  private mutating func confirm(_ chosen: [PhotoID], for step: Step) {
    let present: [PhotoID] = chosen.filter(settings.rule.presence.holds)
    guard !chosen.isEmpty, step.followsFocus || areExtrasIfSought(present, then: step.binding) else { return }
    noteWhatPasses()
    typeahead.wait = .files(then: Step(binding: step.binding, followsFocus: step.followsFocus, confirmed: chosen))
    effects.append(.command(.confirm(chosen)))
  }

  private mutating func endChain() { typeahead.held = typeahead.held.drop(while: \.isStep) }
}

extension Keymap.Binding {
  private static let actionsOnTheScreen: Set<Action> = [
    .nextView, .nextLayout, .nextCorners, .nextScroll, .nextTransition, .larger, .smaller, .details, .loupe, .filter,
    .jump, .help, .folders, .nextSort, .reverse, .panoramas, .stack, .include, .albums, .redraw, .suspend,
  ]

  private static let moves: Set<Action> = [
    .up, .down, .left, .right, .first, .last, .pageUp, .pageDown, .previousGroup, .nextGroup, .toggleAndAdvance,
    .extendUp,
    .extendDown, .extendLeft, .extendRight, .drop, .undo, .redo,
  ]
  private static let selections: Set<Action> = [
    .toggle, .toggleAndAdvance, .extendUp, .extendDown, .extendLeft, .extendRight, .selectRange, .selectAll,
    .selectNone,
    .invert, .undo, .redo,
  ]

  fileprivate var movesOn: Bool { action.map(Self.moves.contains) == true }
  fileprivate var changesSelection: Bool { action.map(Self.selections.contains) == true }

  /// A command may still be told of files that an earlier one has moved.
  fileprivate var needsItsPhotos: Bool {
    switch self {
    case .giveClass, .tag: true
    case .action(.selectAll), .action(.selectNone), .action(.invert), .action(.back), .action(.abort), .action(.leave):
      false
    case .action: needsPhotos && !movesOn
    default: false
    }
  }

  private var action: Action? { if case .action(let action) = self { action } else { nil } }

  fileprivate var needsPhotos: Bool {
    if case .action(let action) = self {
      !Self.actionsOnTheScreen.contains(action)
    } else {
      self != .ignore && !isReload
    }
  }
}
