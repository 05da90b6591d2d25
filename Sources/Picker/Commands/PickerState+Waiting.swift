import Input
import Photos

// When typed input may act, and when it must wait its turn.
extension PickerState {
  /// Whether a `resume` event would do something.
  package var canResume: Bool { input.wait?.isOver(self) ?? (input.held.first.map(mustWait) == false) }

  /// Whether the arrangement has all that the rule needs, if only as the index remembers it.
  var hasReadAll: Bool {
    !isArrangementBehind && arrangement.isListComplete && arrangement.completeness.progress == nil
  }

  package var isAnswerFinal: Bool {
    !isArrangementBehind && arrangement.tableRevision >= photos.revision && !arrangement.completeness.isWaiting
  }

  var holdsKeysForPhotos: Bool {
    input.held.contains { typed in
      switch typed {
      case .key(let key): settings.keymap[key]?.steps.contains { $0.traits.contains(.waitsForOrder) } == true
      case .step(let step): step.binding.traits.contains(.waitsForOrder)
      case .paste: false
      }
    }
  }

  mutating func receive(_ typed: TypedInput) {
    if let wait = input.wait, case .key(let key) = typed {
      if key == .escape { return escape(from: wait) }
      if worksEverywhere(key) { return press(key) }
    }
    if input.isIdle && !mustWait(typed) { apply(typed) } else { input.hold(typed) }
  }

  mutating func resume() {
    guard canResume else { return }
    if let wait = input.endWait() { wait.then(&self) } else if let typed = input.dequeue() { apply(typed) }
  }

  /// Does the binding again once the filter has its whole answer.
  mutating func waitForAnswer(then binding: Keymap.Binding) {
    input.begin(
      .forAllPhotos(until: \.isAnswerFinal) { state in
        if binding.action == nil {
          state.input.enqueue([Step(binding: binding)])
        } else {
          state.carryOut(Step(binding: binding))
        }
      })
  }

  /// If not, the action waits until it has. An answer that is in doubt must be asked for twice.
  mutating func hasWholeAnswer(for action: Action) -> Bool {
    guard isAnswerFinal else {
      waitForAnswer(then: .action(action))
      return false
    }
    guard case .inDoubt(let count, let reason) = arrangement.completeness, !secondPress.confirms(.action(action)) else {
      return true
    }
    giveUp(
      warning: "\(count) could not be checked. Press \(keyToRepeat(action)) again to go on without them. \(reason)")
    return false
  }

  /// The keys that followed were meant for a result that will not come, so they go too.
  mutating func giveUp(warning: String) {
    input.clear()
    warn(warning)
  }

  /// The keys that are held were meant for photos that they would now miss.
  mutating func abandonKeys(saying reason: String, keepingChain: Bool = false) {
    warn(reason + input.lossNote)
    input.abandon(keepingChain: keepingChain)
  }

  private mutating func apply(_ typed: TypedInput) {
    switch typed {
    case .key(let key): press(key)
    case .paste(let text): passToSheet(.paste(text))
    case .step(let step): continueChain(with: step)
    }
  }

  private mutating func escape(from wait: Wait) {
    switch wait.subject {
    case .operation: stopOperation()
    case .command:
      input.noteStoppingCommand()
      effects.append(.command(.stop))
    case .search: stopWaitingForSearch()
    case .allPhotos, .details, .faces, .recheck:
      say("Gave up waiting." + input.lossNote)
      input.clear()
    }
  }

  /// Among many photos a new order takes long enough to notice, and meanwhile keys act on the one that shows.
  private func mustWait(_ typed: TypedInput) -> Bool {
    let mayMoveFocus: Bool = arrangement.revision < requests.strictRevision
    let mayHideFocus: Bool = arrangement.revision < requests.queryRevision
    if case .step(let step) = typed {
      return mayMoveFocus || (mayHideFocus && step.binding.traits.contains(.waitsForOrder))
    }
    if case .filter = sheet {
      guard case .key(.arrow(.up)) = typed else { return false }
      return !filterHints.hasEarlier
    }
    if case .search = sheet { return false }
    guard !mayMoveFocus, case .key(let key) = typed else { return mayMoveFocus }
    if steersFolders && sheet == nil && arrangement.folders == nil && !worksEverywhere(key) { return true }
    guard mayHideFocus else { return false }
    if case .jump = sheet { return key == .enter }
    return sheet == nil && settings.keymap[key]?.traits.contains(.waitsForOrder) == true
  }
}
