import Input
import Querying

/// Takes a client's list of names, typed or pasted.
package struct PickListForm: SheetState {
  package private(set) var field: TextField = TextField()

  package var picks: PickList { PickList(field.text) }

  mutating func handle(_ input: SheetInput, in context: SheetContext) -> SheetIntent {
    switch input {
    case .key(.escape): return .close
    case .key(.enter): return picks.names.isEmpty ? .stay : .selectPicks(picks)
    // The field has one line, and would turn the ends of lines into spaces.
    case .paste(let text): field = field.inserting(text.split { $0.isNewline || $0 == "\t" }.joined(separator: ", "))
    default: field.edit(with: input)
    }
    return .stay
  }
}
