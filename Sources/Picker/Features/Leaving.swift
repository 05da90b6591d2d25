import Input
import Photos

extension PickerState {
  mutating func accept() {
    let chosen: [Item] = settings.limit == 1 ? actedOn : selection.items
    let keymap: Keymap = settings.keymap
    let hint: String =
      "Nothing is selected: \(keymap.name(of: .toggle)) selects, \(keymap.name(of: .accept)) again leaves"
    guard !wasAcceptRefused, let objection = chosen.isEmpty ? hint : unprintableName(among: chosen) else {
      return effects.append(.finish(.accepted(chosen)))
    }
    warn(objection)
    wasAcceptRefused = true
  }

  /// Closes the innermost thing that is open.
  mutating func goBack() {
    if comparison != nil { return toggleComparison() }
    if isLoupeOpen { return toggleLoupe() }
    if showsDetails { return toggleDetails() }
    if selection.isEmpty { effects.append(.finish(.cancelled)) } else { sheet = .confirmCancel }
  }

  mutating func answerCancel(with key: Key) {
    if key == "y" || key == "Y" { effects.append(.finish(.cancelled)) }
    if ["y", "Y", "n", "N", "q", .escape].contains(key) { sheet = nil }
  }
}
