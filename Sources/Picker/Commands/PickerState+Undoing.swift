import Model
import Photos

extension PickerState {
  mutating func undo() { replayNextStep(as: .undo) }
  mutating func redo() { replayNextStep(as: .redo) }

  private mutating func replayNextStep(as action: Action) {
    let isUndoing: Bool = action == .undo
    guard let step = history.nextStep(undoing: isUndoing) else { return say("There is nothing to \(action.rawValue).") }
    // The first time that a step's file has gone, the step is kept, since the file may be brought back.
    if let lost = step.marksChanges.first(where: hasLostItsFile), !secondPress.confirms(.action(action)) {
      return abandonKeys(
        saying: "Cannot \(action.rawValue) that, because \(photos.list.name(of: lost.photo)) has gone. "
          + "Press \(settings.keymap.name(of: action)) again to skip it.")
    }
    secondPress.forget()
    let reverse: History.Step? = replay(step, verb: isUndoing ? "Undid" : "Redid")
    history.replaceNextStep(undoing: isUndoing, with: reverse)
  }

  /// Returns the step that reverses this one.
  private mutating func replay(_ step: History.Step, verb: String) -> History.Step? {
    switch step {
    case .operation(let id, let departed, let released):
      undoOperation(id, bringingBack: departed, released)
      return nil
    case .stacks(let changes, let frames):
      say("\(verb) a change to the stacks.")
      return changeStacks(changes, of: frames)
    case .several(let steps): return .several(steps.compactMap { replay($0, verb: verb) })
    case .selection(let reversal):
      say("\(verb) a change to the selection.")
      return .selection(picks.restore(reversal))
    case .marks(let all, let fields, let released):
      let changes: [MarksChange] = all.filter { !hasLostItsFile($0) }
      guard !changes.isEmpty else {
        say("Left the marks of \(name(of: all.map(\.photo))) as they are.")
        return nil
      }
      if comparison == nil, let first = changes.first { viewport.setAim(.onceArranged(first.photo)) }
      say("\(verb) the \(fields.map(\.rawValue).joined(separator: ", ")) of \(name(of: changes.map(\.photo))).")
      return .marks(
        send(changes.map { ($0.photo, .revert($0.id)) }), fields: fields, released: picks.restore(released))
    }
  }

  /// Whether the file that got this change is no longer at its photo's path.
  private func hasLostItsFile(_ change: MarksChange) -> Bool {
    settings.rule.presence.vanished.contains(change.photo) || history.isForReplacedFile(change)
  }
}
