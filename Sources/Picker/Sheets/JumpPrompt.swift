import Input
import Photos
import Querying

/// The ID, position, name or date to go to, being typed.
package struct JumpPrompt: SheetState {
  package private(set) var field: TextField = TextField()

  /// What the text is as a date. Enter takes a year for a position if there is one of that number, and Tab never does.
  package var period: Period? { Period(field.text.trimmed).flatMap { $0.isLikely ? $0 : nil } }

  mutating func handle(_ input: SheetInput, in context: SheetContext) -> SheetIntent {
    switch input {
    case .key(.enter): return field.text.isEmpty ? .close : .jump(field.text)
    case .key(.escape): return .close
    case .key(.tab): return period.map(SheetIntent.jumpToPeriod) ?? .stay
    default: field.edit(with: input)
    }
    return .stay
  }
}
