import PhotoCollection
import Photos

/// What the user's own bindings have set going.
struct Scripting: Sendable {
  /// The last photo for which the `focus` event has come.
  var announced: PhotoID?
  /// What the selection was last checked against.
  var presence: Presence = Presence()
  var selectionRevision: Int = 0
  var subject: ChainSubject = ChainSubject()
  var isTakingStep: Bool = false
  /// Photos that include every copy of a picture, which the last key has said. Pressed again, it goes on.
  var warnedOf: [PhotoID]?
  var recheck: Recheck = Recheck()
  /// For each photo whose path another file has taken, the last change of marks before that.
  var replacedAfter: [PhotoID: ChangeID] = [:]
}

// Events and commands.
extension PickerState {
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
    scripting.subject = ChainSubject()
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
    if step.binding.isReload {
      noteWhatPasses()
      keepSubjectThroughReload()
    }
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

  mutating func stopCommand() {
    typeahead.isStoppingCommand = true
    effects.append(.command(.stop))
  }

  mutating func endCommand(failure: String?) {
    let wasStopped: Bool = exchange(&typeahead.isStoppingCommand, with: false)
    guard typeahead.wait == .command else { return }
    typeahead.wait = nil
    if let reason = failure ?? (wasStopped ? "The command had ended" : nil) { abandonKeys(saying: reason) }
    beginRecheck()
  }

  /// The screen may have shown them hours ago, and the command may be `rm`.
  private mutating func confirm(_ chosen: [PhotoID], for step: Step) {
    let present: [PhotoID] = chosen.filter(settings.rule.presence.holds)
    guard !chosen.isEmpty, step.followsFocus || areExtrasIfSought(present, then: step.binding) else { return }
    let mayTakeAll: Bool = step.followsFocus || rule.query.seeksExtras || scripting.warnedOf == chosen
    if !mayTakeAll, let warning = everyCopyWarning(among: present) {
      scripting.warnedOf = chosen
      return abandonKeys(saying: "\(warning): \(lastKey?.name ?? "") again runs the command")
    }
    noteWhatPasses()
    typeahead.wait = .files(then: Step(binding: step.binding, followsFocus: step.followsFocus, confirmed: chosen))
    effects.append(.command(.confirm(chosen)))
  }
}
