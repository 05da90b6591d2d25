import Arranging
import Input
import Model
import Photos
import Querying

extension PickerState {
  /// The selection, or else the focused photo.
  var actedOn: [PhotoID] { selectionActedOn.isEmpty ? tileActedOn : selectionActedOn }
  /// The photos that the focused tile stands for.
  var tileActedOn: [PhotoID] { frames(shownAs: photoActedOn.map { [$0] } ?? []) }

  /// A comparison shows each frame by itself, even if its stack is closed.
  func frames(shownAs tiles: [PhotoID]) -> [PhotoID] {
    comparison == nil ? arrangement.unfoldingSeries(tiles) : tiles
  }

  /// Returns false if the limit forbids it.
  @discardableResult
  mutating func toggleFocused() -> Bool {
    guard let photo = photoActedOn else {
      if focusedSubfolder != nil { say("Press Enter to open this folder, and select photos there.") }
      return false
    }
    let wasSelected: Bool = selection.contains(photo)
    let removed: [PhotoID] =
      wasSelected ? tileActedOn.filter(selection.contains) : settings.limit == 1 ? selection.photos : []
    guard changeSelection(adding: wasSelected ? [] : tileActedOn, removing: removed) else { return false }
    picks.noteToggle(of: photo, poppingAt: wasSelected || !isAnimated ? nil : now)
    return true
  }

  mutating func extend(_ direction: Direction) {
    guard comparison == nil else { return }
    let before: Viewport = viewport
    moveFocus(direction)
    if !select(from: before.focus, to: focus) { viewport = before }
  }

  mutating func selectRange() {
    guard let start = picks.lastToggled.flatMap(arrangement.position(standingFor:)) else {
      return warn("Select one photo first, then move to the other end of the range.")
    }
    select(from: start, to: focus)
  }

  mutating func selectAll() {
    if changeSelection(adding: frames(shownAs: arrangement.allShown)) { mentionFoldedFrames() }
  }

  /// Shows the shots that the list names, and selects those of which there is no doubt.
  mutating func select(_ list: PickList) {
    settings.queryText = "picks:\"" + list.names.joined(separator: ", ") + "\""
    input.begin(
      .forAllPhotos(until: \.isAnswerFinal) { state in
        guard let picks = state.arrangement.picks, state.changeSelection(adding: Set(picks.clear).sorted()) else {
          return
        }
        let news: String = "Selected \(counted(Set(picks.clear).count, "photo"))"
        guard let complaint = picks.complaint(in: state.photos.list) else { return state.say(news + ".") }
        state.giveUp(warning: "\(news), but \(complaint).")
      })
  }

  /// A closed stack counts as selected if any of its frames is, and then all of them are released.
  mutating func invertSelection() {
    let released: [PhotoID] = arrangement.allPassing.filter(selection.contains)
    let stacks: Stacks = arrangement.stacks
    let chosenStacks: Set<Int> = Set(released.compactMap(stacks.index(of:)))
    let added: [PhotoID] = arrangement.allShown.filter { photo in
      guard !selection.contains(photo) else { return false }
      return stacks.index(of: photo).map(chosenStacks.contains) != true
        || arrangement.stack(with: photo).map(arrangement.isOpen) == true
    }
    if changeSelection(adding: frames(shownAs: added), removing: released) { mentionFoldedFrames() }
  }

  private mutating func mentionFoldedFrames() {
    guard rule.isStacking, status.notice == nil else { return }
    let folded: Int =
      arrangement.allPassing.count { !selection.contains($0) }
      - frames(shownAs: arrangement.allShown).count { !selection.contains($0) }
    if folded > 0 { say("Selected the stacks' covers, but not the \(counted(folded, "frame")) under them.") }
  }

  @discardableResult
  mutating func select(from start: Int, to end: Int) -> Bool {
    changeSelection(
      adding: frames(
        shownAs: stride(from: start, through: end, by: start <= end ? 1 : -1).compactMap(arrangement.photo(at:))))
  }

  /// Every change by the user goes through here. False, with nothing changed, if it would pass the limit.
  @discardableResult
  mutating func changeSelection(adding added: [PhotoID] = [], removing removed: [PhotoID] = []) -> Bool {
    let fresh: [PhotoID] = added.filter { !selection.contains($0) }
    if let limit = settings.limit, selection.count + fresh.count - removed.count > limit {
      warn("At most \(limit) can be selected.")
      return false
    }
    let reversal: Selection.Ranks = picks.change(adding: fresh, removing: removed)
    if rule.query.judgesMarks { picks.noteRejects(fresh.filter { photos.marks(of: $0).knownFields.isRejected }) }
    for photo in photos.list.hasPairs && settings.pairs == nil ? fresh : [] {
      picks.noteHalf(arrangement.onlyFileThatPasses(ofPair: photo, in: photos.list), of: photo)
    }
    if !reversal.isEmpty { history.record(.selection(reversal)) }
    if let name = unprintableName(among: fresh) { warn(name) }
    return true
  }

  /// A complaint, if one of these names could not be told from two in the output.
  func unprintableName(among chosen: [PhotoID]) -> String? {
    guard !settings.allowsNewlines,
      chosen.contains(where: { photos.list.withID(of: $0) { $0.holdsNewline } })
    else { return nil }
    return "A selected name holds a newline. Start picksel with --print0 to print it."
  }

  mutating func welcome(_ preselected: Selection.Ranks, start: PhotoID?) {
    for (pair, _) in preselected {
      if let half = settings.resumedHalves[pair] { picks.noteHalf(photos.list.file(half, of: pair), of: pair) }
    }
    if let start, viewport.aim == .top { viewport.setAim(.start(start)) }
    picks.preselect(preselected, spares: settings.resumedSpares, rejects: settings.resumedRejects)
    if let error = selection.preselectionError(limit: settings.limit) { finish(.failed(error)) }
  }
}
