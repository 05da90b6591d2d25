import Input
import Photos

// From a key to the command that it stands for.
extension PickerState {
  mutating func press(_ key: Key) {
    let binding: Keymap.Binding = settings.keymap[key] ?? .ignore
    status.noteKey()
    if sheet == nil && binding.steps.contains(where: \.passesJudgement) { noteFocusAsSeen() }
    guard !stopSlideshow() || worksEverywhere(key) else { return }
    viewport.setAim(.user)
    chain.restart()
    secondPress.note(key, boundTo: binding)
    if worksEverywhere(key) { picks.markTogether(nil) } else if sheet != nil { return passToSheet(.key(key)) }
    if key == .enter, !steersFolders, let subfolder = focusedSubfolder { return open(subfolder: subfolder) }
    carryOut(Step(binding: binding))
  }

  mutating func carryOut(_ step: Step) {
    if case .chain(let bindings) = step.binding { return input.enqueue(bindings.map { Step(binding: $0) }) }
    guard !step.binding.traits.contains(.edits) || allowsEdits() else { return }
    // The palette may supply the mark. Any other key that gives none ends the wait for one, and does what it always does.
    if step.binding.action != .palette, let photos = picks.markTogether(nil) {
      if classify(step, photos) || mark(photos, by: step.binding) || [.back, .many].contains(step.binding.action) {
        return
      }
    }
    if focusedSubfolder != nil, !steersFolders, needsFocusedPhoto(step.binding) {
      return warn("That needs a photo, and this is a folder. Press Enter to open it.")
    }
    switch step.binding {
    case .tag: mark(tileActedOn, by: step.binding, advancing: true)
    case .action(let action): if !steerFolders(by: action) { perform(action) }
    case .run(let command): startCommand(command, as: .onTerminal, for: step)
    case .runSilently(let command): startCommand(command, as: .silent, for: step)
    case .reload(let command): startReload(command, for: step)
    case .giveClass, .classDigit: classify(step)
    case .expect(let name): accept(actedOn, as: .accept, key: name)
    case .chain, .ignore: break
    }
  }

  /// A click on a hint goes past the folder tree, even while that has the keys.
  mutating func carryOut(clicked action: Action) {
    if !action.traits.contains(.edits) || allowsEdits() { perform(action) }
  }

  /// Ctrl-C, Ctrl-Z and Ctrl-L do, but a letter that is bound to their actions is text in a sheet.
  func worksEverywhere(_ key: Key) -> Bool {
    guard case .control = key else { return false }
    return settings.keymap[key]?.traits.contains(.worksEverywhere) == true
  }

  /// The name of the key that the user should press again to confirm this action.
  func keyToRepeat(_ action: Action) -> String {
    (settings.keymap.keys(for: action).first ?? secondPress.lastKey)?.name ?? ""
  }

  /// Warns, and returns false, under `--read-only`.
  mutating func allowsEdits() -> Bool {
    if settings.isReadOnly { warn("Ratings and edits are turned off by --read-only.") }
    return !settings.isReadOnly
  }

  private mutating func perform(_ action: Action) {
    if action.traits.contains(.closesComparison) { closeComparison() }
    switch action {
    case .up: move(.up)
    case .down: move(.down)
    case .left: move(.left)
    case .right: move(.right)
    case .pageUp: page(-1)
    case .pageDown: page(1)
    case .first: setFocus(focus <= 0 ? -subfolderTileCount : 0)
    case .last: setFocus(arrangement.count - 1)
    case .jump: sheet = .jump(JumpPrompt())
    case .previousGroup: stepThroughGroups(by: -1)
    case .nextGroup: stepThroughGroups(by: 1)
    case .folders: toggleFolders()
    case .parent: goUp()
    case .toggle: toggleFocused()
    case .toggleAndAdvance: advancing { $0.toggleFocused() }
    case .extendUp: extend(.up)
    case .extendDown: extend(.down)
    case .extendLeft: extend(.left)
    case .extendRight: extend(.right)
    case .selectRange: selectRange()
    case .selectAll: if meansAllDespiteSearch(action), hasWholeAnswer(for: action) { selectAll() }
    case .selectNone: changeSelection(removing: selection.photos)
    case .invert: if meansAllDespiteSearch(action), hasWholeAnswer(for: action) { invertSelection() }
    case .accept: accept(settings.limit == 1 ? actedOn : selectionActedOn, as: action)
    case .acceptFocused: accept(tileActedOn, as: action)
    case .back: goBack()
    case .abort: finish(.cancelled)
    case .nextView: showNextView()
    case .larger: resize(by: 1)
    case .smaller: resize(by: -1)
    case .nextLayout: useNextLayout()
    case .nextCorners: useNextCorners()
    case .nextScroll: useNextScrollMode()
    case .nextTransition: useNextTransition()
    case .details: toggleDetails()
    case .loupe: if let subfolder = focusedSubfolder { open(subfolder: subfolder) } else { toggleLoupe() }
    case .compare: if comparison == nil { openComparison() } else { closeComparison() }
    case .drop: dropFromComparison()
    case .actualSize: toggleActualSize()
    case .faces: toggleCloseUps()
    case .nextFace: whenFacesAreKnown { $0.zoomToNextFace(among: $1) }
    case .samePerson: whenFacesAreKnown { state, faces in state.searchForPerson(among: faces) }
    case .peaking: inspect { $0.togglePeaking() }
    case .clipping: inspect { $0.toggleClipping() }
    case .flatten: toggleFlatPanorama()
    case .previousFrame: stepThroughClip(by: -1)
    case .nextFrame: stepThroughClip(by: 1)
    case .rate0, .rate1, .rate2, .rate3, .rate4, .rate5, .reject, .labelRed, .labelYellow, .labelGreen, .labelBlue,
      .edit, .tags, .rotateLeft, .rotateRight:
      mark(tileActedOn, by: .action(action), advancing: true)
    case .chooseClass, .unclass: classify(Step(binding: .action(action)))
    case .many: chooseMany()
    case .keep: if let photo = photoActedOn { keep(photo) }
    case .carryMarks: carryMarks()
    case .finish: openFinishForm()
    case .leave: finish(.left)
    case .undo: undo()
    case .redo: redo()
    case .filter:
      filterHints.suggest(nil)
      sheet = .filter(FilterPrompt(text: settings.queryText, focus: focusedPhoto))
    case .thisDay: showThisDay()
    case .search: askWhatToSearch()
    case .like: searchForLikeness()
    case .sort: if !isOrderSetBySearch() { openSortMenu() }
    case .nextSort: if !isOrderSetBySearch() { sortByNextColumn() }
    case .reverse: if !isOrderSetBySearch() { reverseOrder() }
    case .panoramas: togglePanoramas()
    case .include: effects.append(.bringIn)
    case .stack: toggleStacking()
    case .openStack: toggleFocusedStack()
    case .splitStack: splitStack()
    case .joinStacks: offerToJoinStacks()
    case .selectPicks: sheet = .pickList(PickListForm())
    case .progress:
      progress.show(!showsProgress)
      effects.append(.arrange)
    case .saveAlbum: askForAlbumName()
    case .albums: browseAlbums()
    case .copy: if !actedOn.isEmpty { effects.append(.terminal(.copy(actedOn))) }
    case .help: sheet = .help(HelpSheet(essentials: essentialKeys))
    case .palette: sheet = .menu(.palette(for: settings.keymap))
    case .slideshow: startSlideshow()
    case .open, .play: launchProgram(for: action)
    case .redraw: effects.append(.terminal(.redraw))
    case .suspend: effects.append(.terminal(.suspend))
    }
  }
}
