import Model
import Photos

extension PickerState {
  package var hasClasses: Bool { !settings.classes.isEmpty }

  /// What must be known of every photo, besides what the rule needs.
  package var shownSources: Sources {
    (settings.caption?.sources.subtracting(.description) ?? []).union(hasClasses || showsProgress ? .marks : [])
      .withPrerequisites
  }

  /// How many photos have a class that was given in this run.
  package var labelledCount: Int { classes.given.count { photos.marks(of: $0).knownFields.className?.nonEmpty != nil } }

  /// The legend may need another row for them.
  mutating func learnClasses() {
    classes.catchUp(with: settings.classes, in: photos)
    relayout()
  }

  /// Returns false if the binding is not one that gives a class.
  @discardableResult
  mutating func classify(_ step: Step, _ marked: [PhotoID]? = nil) -> Bool {
    switch step.binding {
    case .giveClass(let name):
      if let field = step.binding.classField {
        giveClasses(from: field, to: marked ?? actedOn)
      } else {
        give(classes.spelling(of: name), to: marked ?? actedOn)
      }
    case .action(.unclass): give("", to: marked ?? actedOn)
    case .classDigit where !classes.areKnown, .action(.chooseClass) where !classes.areKnown:
      waitForList(then: step)
    case .classDigit(let digit):
      if let name = classes.name(onDigit: digit) {
        give(name, to: marked ?? actedOn)
      } else {
        warn("No class is on the key \(digit).")
      }
    case .action(.chooseClass):
      let chosen: [PhotoID] = marked ?? actedOn
      if classes.names.isEmpty {
        warn("There are no classes. Start picksel with --classes cat,dog.")
      } else if !chosen.isEmpty {
        sheet = .classes(ClassChooser(photos: chosen, classes: classes))
      }
    default: return false
    }
    return true
  }

  /// An empty name takes the class away.
  mutating func give(_ name: String, to chosen: [PhotoID]) { give(chosen.map { _ in name }, to: chosen, saying: name) }

  private mutating func giveClasses(from field: String, to chosen: [PhotoID]) {
    let names: [String?] = chosen.map { photos.className(inField: field, of: $0).map(classes.spelling) }
    if let index = names.firstIndex(of: nil) {
      return warn("\(photos.list.name(of: chosen[index])) has no class in @\(field), so none was given")
    }
    give(names.compactMap { $0 }, to: chosen, saying: Set(names).count == 1 ? names[0] ?? "" : "as in @\(field)")
  }

  /// The photos are done with: they are no longer selected, and the focus leaves them.
  private mutating func give(_ names: [String], to chosen: [PhotoID], saying name: String) {
    guard !chosen.isEmpty, allowsEdits() else { return }
    let changes: [MarksChange] = send(zip(chosen, names).map { ($0, .set(Marks(className: $1))) })
    history.record(.marks(changes, fields: [.className], released: picks.change(removing: chosen)))
    classes.noteGiven(to: chosen)
    let hidden: Int = chosen.count { !arrangement.passes($0) }
    let done = Set(chosen)
    if comparison != nil && !name.isEmpty {
      step(1)
    } else if !name.isEmpty {
      setFocus((focus..<arrangement.count).first { arrangement.photo(at: $0).map(done.contains) != true } ?? focus)
    }
    let isLast: Bool =
      !name.isEmpty && comparison == nil && arrangement.isListComplete && focusedPhoto.map(done.contains) == true
    say(
      "\(self.name(of: chosen))\(hidden > 0 ? " (\(hidden) not shown)" : ""): \(name.nonEmpty ?? "no class")"
        + (isLast ? ". That was the last." : "." + undoHint))
  }
}
