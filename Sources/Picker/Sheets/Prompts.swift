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

/// The ID, position or name to go to, being typed.
package struct JumpPrompt: SheetState {
  package private(set) var field: TextField = TextField()

  mutating func handle(_ input: SheetInput, in context: SheetContext) -> SheetIntent {
    switch input {
    case .key(.enter): return field.text.isEmpty ? .close : .jump(field.text)
    case .key(.escape): return .close
    case .key(let key): field = field.handling(key)
    case .paste(let text): field = field.inserting(text)
    case .click, .wheel, .albums: break
    }
    return .stay
  }
}

/// The filter being typed. While the text has a mistake, the last good results stay.
package struct FilterPrompt: SheetState {
  package private(set) var field: TextField
  package private(set) var mistake: QueryError?
  /// What Esc goes back to.
  private let original: (text: String, focus: PhotoID?)

  init(text: String, focus: PhotoID?) {
    field = TextField(text)
    original = (text, focus)
  }

  mutating func handle(_ input: SheetInput, in context: SheetContext) -> SheetIntent {
    switch input {
    case .key(.enter): mistake == nil ? .close : .stay
    case .key(.escape): .restoreFilter(original.text, focus: original.focus)
    case .key(.arrow(let direction)) where direction == .up || direction == .down: .moveFocus(direction)
    case .key(let key): edit(to: field.handling(key))
    case .paste(let text): edit(to: field.inserting(text))
    case .wheel(let notches): .scroll(notches)
    case .click, .albums: .stay
    }
  }

  private mutating func edit(to edited: TextField) -> SheetIntent {
    field = edited
    mistake = nil
    do { _ = try Query(parsing: field.text) } catch { mistake = error }
    return mistake == nil ? .filter(field.text.trimmed) : .stay
  }
}
