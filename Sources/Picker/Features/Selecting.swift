import Input
import Photos

extension PickerState {
  /// The selection, or else the focused item.
  var actedOn: [Item] { selection.isEmpty ? focusedItem.map { [$0] } ?? [] : selection.items }

  /// False if the limit forbids it.
  @discardableResult
  mutating func toggleFocused() -> Bool {
    guard let item = focusedItem else { return false }
    let wasSelected: Bool = selection.contains(item)
    let removed: [Item] = wasSelected ? [item] : settings.limit == 1 ? selection.items : []
    guard changeSelection(adding: wasSelected ? [] : [item], removing: removed) else { return false }
    lastToggled = item
    motion.pop = wasSelected || !isAnimated ? nil : (item, now)
    return true
  }

  mutating func extend(_ direction: Direction) {
    guard comparison == nil else { return }
    let before: PickerState.Place = place
    moveFocus(direction)
    if !select(from: before.focus, to: focus) { place = before }
  }

  mutating func selectRange() {
    guard let start = lastToggled.flatMap(arrangement.position(standingFor:)) else {
      return warn("Toggle one photo first, then move to the other end of the range")
    }
    select(from: start, to: focus)
  }

  mutating func invertSelection() {
    let shown: [Item] = arrangement.allShown
    changeSelection(adding: shown.filter { !selection.contains($0) }, removing: shown.filter(selection.contains))
  }

  @discardableResult
  mutating func select(from start: Int, to end: Int) -> Bool {
    changeSelection(
      adding: stride(from: start, through: end, by: start <= end ? 1 : -1).compactMap(arrangement.item(at:)))
  }

  /// Every change by the user goes through here. False, with nothing changed, if it would pass the limit.
  @discardableResult
  mutating func changeSelection(adding added: [Item] = [], removing removed: [Item] = []) -> Bool {
    let fresh: [Item] = added.filter { !selection.contains($0) }
    if let limit = settings.limit, selection.count + fresh.count - removed.count > limit {
      warn("At most \(limit) can be selected")
      return false
    }
    let reversal: Selection.Reversal = selection.change(adding: fresh, removing: removed)
    if !reversal.isEmpty { history.record(.selection(reversal)) }
    if let name = unprintableName(among: fresh) { warn(name) }
    if arrangement.query.mentions(.selected) { rearrange() }
    return true
  }

  /// Asks for an effect on the selection or the focused item, if there is either.
  mutating func act(_ effect: ([Item]) -> Effect) {
    let chosen: [Item] = actedOn
    if !chosen.isEmpty { effects.append(effect(chosen)) }
  }

  /// A complaint, if one of these names could not be told from two in the output.
  func unprintableName(among chosen: [Item]) -> String? {
    guard !settings.allowsNewlines, !items.arePlaceholders else { return nil }
    return chosen.first { items.id(of: $0).contains(.newline) }.map { _ in
      "A selected name holds a newline: it needs --print0"
    }
  }
}
