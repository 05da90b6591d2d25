import Photos

/// What undo and redo would do.
struct History: Sendable {
  enum Step: Sendable {
    case selection(Selection.Reversal)
    case annotation(Item, Annotation)

    var weight: Int { if case .selection(let reversal) = self { reversal.count } else { 1 } }
  }

  var undoable: [Step] = []
  var redoable: [Step] = []

  /// Selecting a million photos over and over must not fill the memory.
  private static let mostWeight: Int = 4_000_000

  mutating func record(_ step: Step) {
    undoable.append(step)
    redoable = []
    while step.weight > 100, undoable.count > 1, undoable.reduce(0, { $0 + $1.weight }) > Self.mostWeight {
      undoable.removeFirst()
    }
  }
}

extension PickerState {
  mutating func undo() {
    guard let step = history.undoable.popLast() else { return say("Nothing to undo") }
    history.redoable.append(replay(step, verb: "Undid"))
  }

  mutating func redo() {
    guard let step = history.redoable.popLast() else { return say("Nothing to redo") }
    history.undoable.append(replay(step, verb: "Redid"))
  }

  /// Returns the step that reverses this one.
  private mutating func replay(_ step: History.Step, verb: String) -> History.Step {
    switch step {
    case .selection(let reversal):
      let back: Selection.Reversal = selection.restore(reversal)
      if arrangement.query.mentions(.selected) { rearrange() }
      say("\(verb) a change to the selection")
      return .selection(back)
    case .annotation(let item, let change):
      let back: Annotation = store(change, for: item)
      if comparison == nil, let position = arrangement.position(standingFor: item) { setFocus(position) }
      say("\(verb) the \(change.fields.map(\.rawValue).joined(separator: ", ")) of \(items.name(of: item))")
      return .annotation(item, back)
    }
  }
}
