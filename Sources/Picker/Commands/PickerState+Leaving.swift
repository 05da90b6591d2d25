import LibraryAPI
import Photos

extension PickerState {
  /// `key` is the name of an `--expect` key.
  mutating func accept(_ chosen: [PhotoID], as action: Action, key: String? = nil) {
    guard areExtrasIfSought(chosen, then: key.map(Keymap.Binding.expect) ?? .action(action)) else { return }
    let again: String = key ?? keyToRepeat(action)
    let objection: String?
    if status.saving.link != nil {
      objection = "The photos cannot be checked until the link is back. Your selection and marks are kept."
    } else if chosen.isEmpty {
      let way: String =
        hasClasses
        ? "\(settings.keymap.name(of: .selectAll)) to select all" : "\(settings.keymap.name(of: .toggle)) to select"
      objection =
        secondPress.confirms(.action(action)) ? nil : "Nothing is selected. Press \(way), or \(again) again to leave."
    } else if let complaint = unprintableName(among: chosen), !secondPress.confirms(.action(action)) {
      objection = complaint
    } else if picks.copies != nil,
      let warning = everyCopyWarning(about: choice(of: chosen), isTrashing: settings.operationKind == .trash),
      !secondPress.confirms(.everyCopy(chosen))
    {
      // Under a filter for extras, the check refuses this whatever the user says.
      objection =
        warning
        + (rule.query.seeksExtras
          ? "." : ". Press \(again) again to \(settings.operationKind == nil ? "print them" : "go on").")
    } else {
      objection = nil
    }
    if let objection { warn(objection) } else { finish(.accepted(chosen, key: key)) }
  }

  func everyCopyWarning(about choice: Choice, isTrashing: Bool) -> String? {
    let lost = Set(choice.setsLosingEveryCopy.flatMap { $0.chosen.map(\.photo) })
    guard let first = choice.photos.first(where: lost.contains) else { return nil }
    let count: Int = choice.setsLosingEveryCopy.count
    let name: String = photos.list.name(of: first)
    if isTrashing {
      return "\(counted(count, "set")) would lose every copy, among them \(name)"
    }
    return "Every copy of \(name) is selected" + (count > 1 ? ", and of \(count - 1) more" : "")
  }

  /// If not, the action waits or is given up. What is an extra is known only when all have been compared.
  mutating func areExtrasIfSought(_ chosen: [PhotoID], then binding: Keymap.Binding) -> Bool {
    if rule.query.seeksExtras && !chosen.isEmpty && !isAnswerFinal {
      waitForAnswer(then: binding)
      return false
    }
    let strays: [PhotoID] = rule.query.requiresExtras ? chosen.filter { arrangement.copies?.isExtra($0) != true } : []
    guard let first = strays.first else { return true }
    let name: String = photos.list.name(of: first)
    guard selection.contains(first) else {
      giveUp(warning: "\(name) is not a spare copy.")
      return false
    }
    changeSelection(removing: strays)
    giveUp(
      warning:
        "Deselected \(strays.count) that \(strays.count == 1 ? "is not a spare copy:" : "are not spare copies, such as") \(name)."
    )
    return false
  }

  /// Closes the innermost thing that is open.
  mutating func goBack() {
    if comparison != nil {
      closeComparison()
    } else if inspector.isLoupeOpen {
      toggleLoupe()
    } else if appearance.showsDetails && !steersFolders {
      toggleDetails()
    } else if settings.rule.search != nil && !steersFolders {
      leaveSearch()
    } else if folderPanel != nil || settings.rule.folder != nil {
      leaveFolders()
    } else if browser.canGoUp {
      goUp()
    } else if selection.isEmpty {
      finish(.cancelled)
    } else {
      sheet = .confirmCancel(CancelQuestion())
    }
  }

  /// Keys that were typed after the one that leaves must do nothing.
  mutating func finish(_ outcome: Outcome) {
    input.clear()
    effects.append(.terminal(.finish(outcome)))
  }
}
