import Photos

extension PickerState {
  mutating func accept() {
    let chosen = settings.limit == 1 ? actedOn : selection.photos
    let keymap = settings.keymap
    let hint = "Nothing is selected: \(keymap.name(of: .toggle)) selects, \(keymap.name(of: .accept)) again leaves"
    guard refusedAction != .accept, let objection = chosen.isEmpty ? hint : unprintableName(among: chosen) else {
      return finish(.accepted(chosen))
    }
    warn(objection)
    refusedAction = .accept
  }

  /// Closes the innermost thing that is open.
  mutating func goBack() {
    switch mode {
    case .compare: closeComparison()
    case .loupe: toggleLoupe()
    case .browse where showsDetails: toggleDetails()
    case .browse: if selection.isEmpty { finish(.cancelled) } else { sheet = .confirmCancel(CancelQuestion()) }
    }
  }

  /// Keys that were typed after the one that leaves must do nothing.
  mutating func finish(_ outcome: Outcome) {
    typeahead = Typeahead()
    effects.append(.terminal(.finish(outcome)))
  }
}
