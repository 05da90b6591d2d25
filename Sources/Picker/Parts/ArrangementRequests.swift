import Arranging
import Model
import Photos
import Querying

/// Notices when the photos must be arranged anew, and knows which keys must wait for the answer.
struct ArrangementRequests: Sendable {
  /// Counts the requests that may change which photos are shown.
  private(set) var revision: Int = 0
  /// The last request that even a move of the focus must wait for.
  private(set) var strictRevision: Int = 0
  /// The last request that may hide the focused photo, which a key that acts on it must wait for.
  private(set) var queryRevision: Int = 0
  /// The last request whose first photo the focus goes to: a new folder, or a new best match.
  private(set) var topRevision: Int = -1
  /// What the last request was made from.
  private var rule: ArrangementRule?
  private var selection: Selection = Selection()
  private var changeID: ChangeID = 0
  private var draft: String?

  /// Up to this many, a new order is ready sooner than anyone could notice.
  private static let fewPhotos: Int = 20_000

  /// Returns whether an arrangement must be asked for.
  mutating func catchUp(with state: PickerState) -> Bool {
    let next: ArrangementRule = state.rule
    let former: Selection = exchange(&selection, with: state.selection)
    let hasNewMarks: Bool =
      exchange(&changeID, with: state.history.lastChangeID) != changeID && next.sources.contains(.marks)
    let hasNewSelection: Bool =
      selection.revision != former.revision && (next.query.mentions(.selected) || next.isStacking)
    let hasNewDraft: Bool = exchange(&draft, with: state.draft) != draft
    // A new draft only needs suggestions. The photos will be the same, so no key need wait.
    guard hasNewMarks || hasNewSelection || next != rule else { return hasNewDraft }
    revision += 1
    let hasNewQuery: Bool = next.query != rule?.query
    let hasNewSearch: Bool = next.search != rule?.search
    let hasNewFolder: Bool = next.folder != rule?.folder || next.openFolder?.prefix != rule?.openFolder?.prefix
    let hasNewBest: Bool = next.search == nil ? next.isRanked && hasNewQuery : hasNewQuery || hasNewSearch
    if hasNewBest || (hasNewFolder && state.folderPanel != nil) { topRevision = revision }
    // A mark that hides a photo also moves the focus, and the next arrow must start from there.
    if state.photos.count <= Self.fewPhotos
      || (next == rule && (hasNewMarks || !showsSamePhotos(as: former, in: state)))
    {
      strictRevision = revision
    }
    if hasNewQuery || hasNewFolder || hasNewSearch || next.presence != rule?.presence { queryRevision = revision }
    rule = next
    return true
  }

  /// Whether it is cheap to see that the change from that selection hides nothing and gives no stack another cover.
  private func showsSamePhotos(as former: Selection, in state: PickerState) -> Bool {
    let query: Query = state.rule.wholeQuery
    return abs(selection.count - former.count) == 1 && !query.mentions(.selected) && !query.mentions(.best)
      && state.picks.spareFrames.isEmpty && state.arrangement.keepsCovers(from: former, to: selection, in: state.photos)
  }
}
