import Model
import Photos

/// Offers to download the model that a search needs, and shows how that goes.
package struct ModelOffer: SheetState {
  package enum Stage: Sendable {
    /// There is a reason if a download has failed.
    case asking(failure: String?)
    case downloading(Progress?)
  }

  let search: Search
  package let bytes: Int
  package var stage: Stage = .asking(failure: nil)

  mutating func handle(_ input: SheetInput, in context: SheetContext) -> SheetIntent {
    guard case .key(let key) = input else { return .stay }
    guard case .asking = stage else { return key == .escape ? .stopDownloading : .stay }
    guard key == "y" || key == "Y" else { return ["n", "N", "q", .escape].contains(key) ? .close : .stay }
    stage = .downloading(nil)
    return .download
  }
}
