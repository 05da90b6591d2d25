import Input
import Photos

/// Asks before a selection is thrown away.
package struct CancelQuestion: SheetState {
  func handle(_ input: SheetInput, in context: SheetContext) -> SheetIntent {
    guard case .key(let key) = input else { return .stay }
    if key == "y" || key == "Y" { return .cancelRun }
    return ["n", "N", "q", .escape].contains(key) ? .close : .stay
  }
}
