import PhotoCollection
import Photos

// What commands and reloads do to the list, and to what was chosen from it.
extension PickerState {
  mutating func take(_ relisting: Relisting) {
    settings.rule.presence.relisting = relisting
    learnClasses()
    guard case let count = selection.photos.count(where: relisting.dropped.contains), count > 0 else { return }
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
    compare(only: presence.holds)
    (scripting.presence, scripting.selectionRevision) = (presence, selection.revision)
  }

  /// What was chosen is no longer at that path, and what is there has not been seen.
  mutating func deselect(replaced: [PhotoID]) {
    guard !replaced.isEmpty else { return }
    history.forgetSelecting(Set(replaced))
    for photo in replaced { scripting.replacedAfter[photo] = history.lastChangeID }
    let isAimedAt: Bool = typeahead.wait != nil || !typeahead.held.isEmpty
    guard let first = replaced.first(where: { selection.contains($0) || (isAimedAt && $0 == focusedPhoto) }) else {
      return
    }
    let count: Int = selection.change(removing: replaced).count
    abandonKeys(
      saying: "\(photos.list.name(of: first)) is another file now" + (count > 0 ? "; deselected \(count) such" : ""))
  }

  /// Whether the file that got this change is no longer at its photo's path.
  func hasLostItsFile(_ change: MarksChange) -> Bool {
    settings.rule.presence.vanished.contains(change.photo) || change.id <= scripting.replacedAfter[change.photo] ?? 0
  }

  /// The keys that are held were meant for photos that they would now miss. Work that is under way is still waited for.
  mutating func abandonKeys(saying reason: String, endsChain: Bool = true) {
    warn(reason + typeahead.lossNote)
    let dropsStep: Bool = ![nil, .command, .operation, .recheck].contains(typeahead.wait)
    if dropsStep { typeahead.wait = nil }
    typeahead.held = endsChain || dropsStep ? [] : typeahead.held.prefix(while: \.isStep)
  }
}
