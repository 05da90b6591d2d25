import PhotoCollection
import Photos

// What commands and reloads do to the list, and to what was chosen from it.
extension PickerState {
  mutating func take(_ relisting: Relisting) {
    let selected: [PhotoID] = selection.photos
    if !rule.query.fieldNames.isEmpty { scripting.passedBeforeReload = selected.filter(arrangement.passes) }
    settings.rule.presence.relisting = relisting
    learnClasses()
    guard case let count = selected.count(where: relisting.dropped.contains), count > 0 else { return }
    abandonKeys(saying: "Deselected \(count) that \(count == 1 ? "is" : "are") no longer listed", endsChain: false)
  }

  mutating func noteFiles(gone: [PhotoID], back: [PhotoID]) {
    // What picksel moves itself, it also brings back itself, selected as it was.
    let moved: [PhotoID] = isOperating ? [] : gone.filter { !settings.rule.presence.departed.contains($0) }
    if !moved.isEmpty { settings.rule.presence.vanished.formUnion(moved) }
    if !back.isEmpty { settings.rule.presence.vanished.subtract(back) }
  }

  /// A photo that is hidden stays selected, but one that has left the list must not be printed, even after undo.
  mutating func dropAbsentPhotos() {
    let presence: Presence = settings.rule.presence
    guard
      presence != scripting.presence || (selection.revision != scripting.selectionRevision && presence != Presence())
    else { return }
    selection.change(removing: selection.photos.filter { !presence.holds($0) })
    if let comparison, !(comparison.panes + comparison.waiting).allSatisfy(presence.holds) { closeComparison() }
    (scripting.presence, scripting.selectionRevision) = (presence, selection.revision)
  }

  /// What was chosen is no longer at that path, and what is there has not been seen.
  mutating func deselect(replaced: [PhotoID]) {
    let isAimedAt: Bool = typeahead.wait != nil || !typeahead.held.isEmpty
    guard let first = replaced.first(where: { selection.contains($0) || (isAimedAt && $0 == focusedPhoto) }) else {
      return
    }
    let count: Int = selection.change(removing: replaced).count
    abandonKeys(
      saying: "\(photos.list.name(of: first)) is another file now" + (count > 0 ? "; deselected \(count) such" : ""))
  }

  /// A photo that the user hides stays selected, but one whose row has changed was chosen for what it no longer is.
  mutating func deselectThoseThatAReloadHasHidden() {
    guard !scripting.passedBeforeReload.isEmpty, !isArrangementBehind else { return }
    let hidden: [PhotoID] = exchange(&scripting.passedBeforeReload, with: []).filter { !arrangement.passes($0) }
    guard case let count = selection.change(removing: hidden).count, count > 0 else { return }
    abandonKeys(
      saying: "Deselected \(count) that no longer \(count == 1 ? "passes" : "pass") the filter", endsChain: false)
  }

  /// The keys that are held were meant for photos that they would now miss. Work that is under way is still waited for.
  mutating func abandonKeys(saying reason: String, endsChain: Bool = true) {
    let keys: Int = typeahead.held.count { !$0.isStep }
    typeahead.held = endsChain ? [] : typeahead.held.prefix(while: \.isStep)
    if typeahead.wait != .command && typeahead.wait != .operation { typeahead.wait = nil }
    warn(reason + (keys > 0 ? "; dropped \(counted(keys, "key"))" : ""))
  }
}
