import Arranging
import Graphics
import Photos
import Picker
import Querying

// What stands in place of the photos when there are none to show.
extension Painter {
  var emptyMessage: any View {
    Column(spacing: 1, alignment: .top) {
      switch state.arrangement.completeness {
      case .waiting: Text("Looking for photos…", theme.plain.bold)
      case .inDoubt(_, let reason):
        Text("No photo is known to match", theme.plain.bold)
        Paragraph(reason, theme.warning, alignment: .top)
      case .complete:
        Text(emptyTitle, theme.plain.bold)
        state.arrangement.mistake.map { Paragraph($0.capitalizedStart, theme.warning, alignment: .top) }
      }
      suggestedWayOut.map { Paragraph($0, theme.muted, alignment: .top).hotspot(.suggestion(0)) }
      if state.sheet == nil { wayOut.map { Paragraph($0, theme.muted, alignment: .top) } }
      subfoldersAdvice.map { Paragraph($0, theme.muted, alignment: .top) }
    }.padding(x: 2)
  }

  /// Nil unless the user is looking for photos that may lie in the subfolders.
  var subfoldersAdvice: String? {
    guard state.arrangement.openFolder?.subfolders.isEmpty == false, !state.rule.wholeQuery.terms.isEmpty else {
      return nil
    }
    return "Only this folder was searched. Start picksel with -r to search its subfolders too."
  }

  private var isAllGone: Bool { state.photos.count > 0 && state.photos.count == state.photos.absent.count }
  private var isWithoutCopies: Bool { state.arrangement.copies?.setCount == 0 && state.rule.groupsCopies }
  private var isFolderEmpty: Bool { state.arrangement.openFolder != nil && state.rule.wholeQuery.terms.isEmpty }

  private var emptyTitle: String {
    if isFolderEmpty { return "No photos in this folder" }
    return isAllGone || state.photos.count == 0 && state.arrangement.openFolder == nil
      ? "No photos are left" : isWithoutCopies ? "No duplicates" : "No photo matches"
  }

  private var suggestedWayOut: String? {
    guard case .filter(let prompt) = state.sheet, let suggestions = state.filterHints.suggestions,
      suggestions.typed == prompt.field.text, let offer = suggestions.offers.first
    else { return nil }
    if offer.search != nil { return "Press Tab and Enter to search by what the photos show." }
    return offer.count > 0 ? "Press Tab for \(offer.terms), which finds \(counted(offer.count, "photo"))." : nil
  }

  private var wayOut: String? {
    let name: (Action) -> String = state.settings.keymap.name(of:)
    if isFolderEmpty { return state.browser.canGoUp ? "Press \(name(.back)) to go up." : nil }
    if state.appearance.showsPanoramasOnly { return "Press \(name(.panoramas)) to show all photos." }
    return isAllGone || state.settings.queryText.isEmpty ? nil : "Press \(name(.filter)) to change the filter."
  }
}
