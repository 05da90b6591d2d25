import PhotoCollection
import Photos

/// What undo and redo would do.
struct History: Sendable {
  enum Step: Sendable {
    case selection(Selection.Ranks)
    /// The library knows what the change replaced, even if the screen never did.
    case marks(MarksChange, fields: [Marks.Field])

    var weight: Int { if case .selection(let reversal) = self { reversal.count } else { 1 } }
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
      say("\(verb) a change to the selection")
      return .selection(selection.restore(reversal))
    case .marks(let change, let fields):
      if comparison == nil { aim = .onceArranged(change.photo) }
      say("\(verb) the \(fields.map(\.rawValue).joined(separator: ", ")) of \(photos.list.name(of: change.photo))")
      return .marks(send(.revert(change.id), for: change.photo), fields: fields)
    }
  }
}
