import Model
import Photos

/// What to search for, being typed.
package struct SearchPrompt: SheetState {
  package private(set) var field: TextField

  init(text: String) { field = TextField().inserting(text) }

  mutating func handle(_ input: SheetInput, in context: SheetContext) -> SheetIntent {
    switch input {
    case .key(.enter): return .search(field.text.trimmed.nonEmpty.map(Search.text))
    case .key(.escape): return .close
    default: field.edit(with: input)
    }
    return .stay
  }
}
