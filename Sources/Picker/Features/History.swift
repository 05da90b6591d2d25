import PhotoCollection
import Photos

/// What undo and redo would do.
struct History: Sendable {
  enum Step: Sendable {
    case selection(Selection.Ranks)
    /// The library knows what the changes replaced, even if the screen never did. They may have deselected photos too.
    case marks([MarksChange], fields: [Marks.Field], released: Selection.Ranks)
    /// The photos whose tiles left, and the way to select them again.
    case operation(id: Int, departed: [PhotoID], released: Selection.Ranks)

    var weight: Int {
      switch self {
      case .selection(let reversal): reversal.count
      case .marks(let changes, _, _): changes.count
      case .operation(_, let departed, _): departed.count
      }
    }
  }

  var undoable: [Step] = []
  var redoable: [Step] = []
  var lastChangeID: ChangeID = 0

  /// Selecting a million photos over and over must not fill the memory.
  private static let mostWeight: Int = 4_000_000

  mutating func record(_ step: Step) {
    undoable.append(step)
    redoable = []
    while step.weight > 100, undoable.count > 1, undoable.reduce(0, { $0 + $1.weight }) > Self.mostWeight {
      undoable.removeFirst()
    }
  }

  /// No step will select these again.
  mutating func forgetSelecting(_ photos: Set<PhotoID>) {
    func kept(_ ranks: Selection.Ranks) -> Selection.Ranks {
      ranks.filter { $0.rank == 0 || !photos.contains($0.photo) }
    }
    func cleared(_ step: Step) -> Step {
      switch step {
      case .selection(let reversal): .selection(kept(reversal))
      case .marks(let changes, let fields, let released): .marks(changes, fields: fields, released: kept(released))
      case .operation: step
      }
    }
    (undoable, redoable) = (undoable.map(cleared), redoable.map(cleared))
  }
}

extension PickerState {
  mutating func undo() {
    guard mayReplay(history.undoable.last, as: .undo) else { return }
    guard let step = history.undoable.popLast() else { return say("Nothing to undo") }
    if let reverse = replay(step, verb: "Undid") { history.redoable.append(reverse) }
  }

  mutating func redo() {
    guard mayReplay(history.redoable.last, as: .redo) else { return }
    guard let step = history.redoable.popLast() else { return say("Nothing to redo") }
    if let reverse = replay(step, verb: "Redid") { history.undoable.append(reverse) }
  }

  /// The first time that a step's file has gone, the step is kept, since the file may be brought back.
  private mutating func mayReplay(_ step: History.Step?, as action: Action) -> Bool {
    guard case .marks(let changes, _, _) = step, let lost = changes.first(where: hasLostItsFile),
      refusedAction.take() != action
    else { return true }
    refusedAction = action
    abandonKeys(
      saying: "Not \(action == .undo ? "undone" : "redone"): \(photos.list.name(of: lost.photo)) has gone; "
        + "\(settings.keymap.name(of: action)) again leaves it as it is")
    return false
  }

  /// Returns the step that reverses this one. Files are never moved again without a question.
  private mutating func replay(_ step: History.Step, verb: String) -> History.Step? {
    switch step {
    case .operation(let id, let departed, let released):
      history.redoable = []
      undoOperation(id, bringingBack: departed, released)
      return nil
    case .selection(let reversal):
      say("\(verb) a change to the selection")
      return .selection(selection.restore(reversal))
    case .marks(let all, let fields, let released):
      let changes: [MarksChange] = all.filter { !hasLostItsFile($0) }
      guard !changes.isEmpty else {
        say("Left the marks of \(name(of: all.map(\.photo))) as they are")
        return nil
      }
      if comparison == nil, let first = changes.first { aim = .onceArranged(first.photo) }
      say("\(verb) the \(fields.map(\.rawValue).joined(separator: ", ")) of \(name(of: changes.map(\.photo)))")
      return .marks(
        send(changes.map { ($0.photo, .revert($0.id)) }), fields: fields, released: selection.restore(released))
    }
  }
}
