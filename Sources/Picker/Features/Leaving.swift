import Photos

extension PickerState {
  /// `key` is the name of an `--expect` key.
  mutating func accept(_ chosen: [PhotoID], as action: Action, key: String? = nil) {
    guard areExtrasIfSought(chosen, then: key.map(Keymap.Binding.expect) ?? .action(action)) else { return }
    let keymap = settings.keymap
    let again: String = key ?? (keymap.keys(for: action).first ?? lastKey)?.name ?? ""
    let way: String = hasClasses ? "\(keymap.name(of: .selectAll)) selects all" : "\(keymap.name(of: .toggle)) selects"
    let hint = "Nothing is selected: \(way), \(again) again leaves"
    let lastCopy: String? = (scripting.warnedOf == chosen ? nil : everyCopyWarning(among: chosen)).map {
      $0
        + (rule.query.seeksExtras
          ? "" : ": \(again) again \(settings.operationKind == nil ? "prints them" : "goes on")")
    }
    guard refusedAction != action, let objection = chosen.isEmpty ? hint : unprintableName(among: chosen) ?? lastCopy
    else {
      acceptingKey = key
      return finish(.accepted(chosen))
    }
    warn(objection)
    refusedAction = action
  }

  func everyCopyWarning(among chosen: [PhotoID]) -> String? {
    lastCopies?.firstWhollyAmong(chosen).map { "Every copy of \(photos.list.name(of: $0)) is selected" }
  }

  /// If not, the action waits or is given up. What is an extra is known only when all have been compared.
  mutating func areExtrasIfSought(_ chosen: [PhotoID], then binding: Keymap.Binding) -> Bool {
    if rule.query.seeksExtras && !chosen.isEmpty && !isAnswerFinal {
      typeahead.wait = .answer(then: binding)
      return false
    }
    let strays: [PhotoID] = rule.query.requiresExtras ? chosen.filter { arrangement.copies?.isExtra($0) != true } : []
    guard let first = strays.first else { return true }
    let name: String = photos.list.name(of: first)
    guard selection.contains(first) else {
      giveUp(saying: Notice("\(name) is no extra", isWarning: true))
      return false
    }
    changeSelection(removing: strays)
    giveUp(
      saying: Notice(
        "Deselected \(strays.count) that \(strays.count == 1 ? "is no extra:" : "are no extras, such as") \(name)",
        isWarning: true))
    return false
  }

  /// Closes the innermost thing that is open.
  mutating func goBack() {
    switch mode {
    case .compare: closeComparison()
    case .loupe: toggleLoupe()
    case .browse where showsDetails && !steersFolders: toggleDetails()
    case .browse where settings.rule.search != nil && !steersFolders: leaveSearch()
    case .browse where folderPanel != nil || settings.rule.folder != nil: leaveFolders()
    case .browse: if selection.isEmpty { finish(.cancelled) } else { sheet = .confirmCancel(CancelQuestion()) }
    }
  }

  /// Keys that were typed after the one that leaves must do nothing.
  mutating func finish(_ outcome: Outcome) {
    typeahead = Typeahead()
    effects.append(.terminal(.finish(outcome)))
  }
}
