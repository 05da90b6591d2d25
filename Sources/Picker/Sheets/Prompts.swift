import Input
import PhotoCollection
import Photos

/// Asks before a selection is thrown away.
package struct CancelQuestion: SheetState {
  func handle(_ input: SheetInput, in context: SheetContext) -> SheetIntent {
    guard case .key(let key) = input else { return .stay }
    if key == "y" || key == "Y" { return .cancelRun }
    return ["n", "N", "q", .escape].contains(key) ? .close : .stay
  }
}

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
    default: field.take(input)
    }
    return .stay
  }
}

extension TextField {
  /// For a prompt that has no other use for the input.
  mutating func take(_ input: SheetInput) {
    switch input {
    case .key(let key): self = handling(key)
    case .paste(let text): self = inserting(text)
    case .click, .wheel, .albums: break
    }
  }
}
