import Input
import LibraryAPI
import Model

/// An operation from its question to its end. While it works, keys wait in the input queue.
package struct OperationSheet: SheetState {
  package enum Stage: Sendable {
    case counting
    case asking(CompanionReport, cautions: [String])
    case running(OperationProgress?)
    /// This shows only if there is more to say than the status line holds.
    case ended(OperationReport)
  }

  package let stage: Stage
  /// An undoing has neither of these.
  package let operation: FileOperation?
  package let choice: Choice?

  init(_ stage: Stage, of operation: FileOperation?, on choice: Choice?) {
    self.stage = stage
    self.operation = operation
    self.choice = choice
  }

  func at(_ next: Stage) -> OperationSheet { OperationSheet(next, of: operation, on: choice) }

  func handle(_ input: SheetInput, in context: SheetContext) -> SheetIntent {
    guard case .key(let key) = input else { return .stay }
    // The status line offers this key meanwhile.
    if case .ended = stage, context.keymap.keys(for: .undo).contains(key) { return .carryOut(.binding(.action(.undo))) }
    guard case .asking = stage, let operation, var choice else {
      return [.enter, .escape, .space, "q"].contains(key) ? .close : .stay
    }
    guard key == "y" || key == "Y" else { return ["n", "N", "q", .escape].contains(key) ? .close : .stay }
    // The question has said how many sets would lose every copy.
    choice.mayTakeEveryCopy = true
    return .startOperation(operation, choice)
  }
}
