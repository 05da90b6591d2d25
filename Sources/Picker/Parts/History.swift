import Model
import Photos

/// What undo and redo would do.
struct History: Sendable {
  enum Step: Sendable {
    case selection(Selection.Ranks)
    /// The library knows what the changes replaced, even if the screen never did. They may have deselected photos too.
    case marks([MarksChange], fields: [Marks.Field], released: Selection.Ranks)
    /// The photos whose tiles left, and the way to select them again.
    case operation(id: Int, departed: [PhotoID], released: Selection.Ranks)
    case stacks([FrameKey: StackChoice?], of: [PhotoID])
    /// What one key has done.
    case several([Step])

    var marksChanges: [MarksChange] {
      switch self {
      case .marks(let changes, _, _): changes
      case .several(let steps): steps.flatMap(\.marksChanges)
      case .selection, .operation, .stacks: []
      }
    }

    fileprivate var weight: Int {
      switch self {
      case .selection(let reversal): reversal.count
      case .marks(let changes, _, _): changes.count
      case .operation(_, let departed, _): departed.count
      case .stacks(let changes, _): changes.count
      case .several(let steps): steps.reduce(0) { $0 + $1.weight }
      }
    }
  }

  private(set) var lastChangeID: ChangeID = 0
  private var undoable: [Step] = []
  private var redoable: [Step] = []
  /// For each photo whose path another file has taken, the last change of marks before that.
  private var replacedAfter: [PhotoID: ChangeID] = [:]

  /// Selecting a million photos over and over must not fill the memory.
  private static let mostWeight: Int = 4_000_000

  func nextStep(undoing: Bool) -> Step? { undoing ? undoable.last : redoable.last }
  func isForReplacedFile(_ change: MarksChange) -> Bool { change.id <= replacedAfter[change.photo] ?? 0 }

  mutating func number(_ edits: [(photo: PhotoID, edit: MarksChange.Edit)]) -> [MarksChange] {
    defer { lastChangeID += edits.count }
    return zip(edits, (lastChangeID + 1)...).map { MarksChange(id: $1, photo: $0.photo, edit: $0.edit) }
  }

  mutating func record(_ step: Step) {
    undoable.append(step)
    redoable = []
    while step.weight > 100, undoable.count > 1, undoable.reduce(0, { $0 + $1.weight }) > Self.mostWeight {
      undoable.removeFirst()
    }
  }

  /// Removes the step that has just been undone or redone, and keeps the one that reverses it.
  mutating func replaceNextStep(undoing: Bool, with reverse: Step?) {
    let step: Step? = undoing ? undoable.popLast() : redoable.popLast()
    // Files are never moved again without a question.
    if case .operation = step { redoable = [] }
    guard let reverse else { return }
    if undoing { redoable.append(reverse) } else { undoable.append(reverse) }
  }

  mutating func noteReplaced(_ photos: [PhotoID]) {
    forgetSelecting(Set(photos))
    for photo in photos { replacedAfter[photo] = lastChangeID }
  }

  /// No step will select these photos again.
  mutating func forgetSelecting(_ photos: Set<PhotoID>) {
    guard !photos.isEmpty else { return }
    func kept(_ ranks: Selection.Ranks) -> Selection.Ranks {
      ranks.filter { $0.rank == 0 || !photos.contains($0.photo) }
    }
    func cleared(_ step: Step) -> Step {
      switch step {
      case .selection(let reversal): .selection(kept(reversal))
      case .marks(let changes, let fields, let released): .marks(changes, fields: fields, released: kept(released))
      case .several(let steps): .several(steps.map(cleared))
      case .operation, .stacks: step
      }
    }
    undoable = undoable.map(cleared)
    redoable = redoable.map(cleared)
  }
}
