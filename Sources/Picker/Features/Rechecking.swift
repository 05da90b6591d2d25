import PhotoCollection
import Photos

/// A photo that the user hides stays selected. One that stops passing the filter because a command, a reload or another
/// program has changed things was chosen for what it no longer is, such as a reject or a spare copy.
struct Recheck: Sendable {
  /// The selected photos that passed this query before the files were read again.
  var passed: [PhotoID] = []
  var query: Query = Query()
  var isDue: Bool = false
  /// Where the focus was. A set of copies is hidden while it is compared again, and must not be passed over.
  var place: (arrangement: Arrangement, focus: Int)?
}

extension PickerState {
  mutating func noteWhatPasses() {
    let query: Query = rule.wholeQuery
    let dependsOnNames: Bool = query.sources.isEmpty && query.fieldNames.isEmpty
    let earlier: [PhotoID] = scripting.recheck.isDue && scripting.recheck.query == query ? scripting.recheck.passed : []
    scripting.recheck.passed = dependsOnNames ? [] : earlier + selection.photos.filter(arrangement.passes)
    scripting.recheck.query = query
    if !scripting.recheck.isDue { scripting.recheck.place = dependsOnOthers ? (arrangement, focus) : nil }
  }

  private var dependsOnOthers: Bool { rule.soughtCopies != nil || rule.query.mentions(.best) }

  /// Among copies and frames one file's loss changes what the others are, so keys wait even if none is selected.
  mutating func beginRecheck() {
    let isInChain: Bool = !scripting.subject.passedBeforeReload.isEmpty && !rule.wholeQuery.terms.isEmpty
    guard dependsOnOthers || isInChain || scripting.recheck.passed.contains(where: selection.contains) else { return }
    scripting.recheck.isDue = true
    if typeahead.wait == nil { typeahead.wait = .recheck }
  }

  mutating func endRecheckIfDue() {
    guard scripting.recheck.isDue, isAnswerFinal else { return }
    let recheck: Recheck = exchange(&scripting.recheck, with: Recheck())
    if let (earlier, position) = recheck.place, typeahead.wait == .recheck, comparison == nil {
      setFocus(arrangement.position(following: position, in: earlier))
    }
    let hidden = Set(recheck.query == rule.wholeQuery ? recheck.passed.filter { !arrangement.passes($0) } : [])
    guard case let count = selection.change(removing: Array(hidden)).count, count > 0 else { return }
    history.forgetSelecting(hidden)
    let cause: String = notice.flatMap { $0.isWarning ? ". " + $0.text : nil } ?? ""
    abandonKeys(
      saying: "Deselected \(count) that no longer \(count == 1 ? "passes" : "pass") the filter" + cause,
      endsChain: false)
    requestArrangementIfNeeded()
  }
}
