import Photos
import Querying

extension PickerState {
  var sheetContext: SheetContext {
    SheetContext(
      keymap: settings.keymap, screen: display.size, isReadOnly: settings.isReadOnly,
      suggestions: filterHints.suggestions, pastQueries: filterHints.pastQueries,
      table: settings.hasTable ? photos : nil)
  }

  private var hasFinalSuggestions: Bool {
    filterHints.suggestions?.typed == draft && filterHints.suggestions?.isFinal == true
  }

  mutating func passToSheet(_ typed: SheetInput) {
    offerTags()
    let context = sheetContext
    guard let intent = sheet?.handle(typed, in: context) else { return }
    switch intent {
    case .stay: break
    case .close: sheet = nil
    case .cancelRun: finish(.cancelled)
    case .refuseEdit: _ = allowsEdits()
    case .open(let next): sheet = next
    case .carryOut(.binding(let binding)):
      sheet = nil
      // As a step, it waits for whatever its key would wait for.
      input.enqueue(binding.steps.map { Step(binding: $0) })
    case .carryOut(.sort(let column)):
      sheet = nil
      settings.rule.sort = column
      sayOrder()
    case .carryOut(.join(let frames, let kind)):
      sheet = nil
      join(frames, as: kind)
    case .selectPicks(let picks):
      sheet = nil
      select(picks)
    case .moveFocus(let direction): moveFocus(direction)
    case .scroll(let notches): viewport.scroll(by: notches, at: now)
    case .jump(let text):
      sheet = nil
      jump(to: text)
    case .filter(let text): settings.queryText = text
    case .keepFilter(let text):
      guard Suggestions.canStandIn(for: text), !isFilterKnownToMatch else { return keepFilter(text) }
      input.begin(.forAllPhotos(until: \.canTellWhetherFilterMatches) { $0.keepFilterOrSuggestion(text) })
    case .waitForSuggestions:
      input.begin(.forAllPhotos(until: \.hasFinalSuggestions) { $0.passToSheet(.key(.tab)) })
    case .search(let search, let photo):
      sheet = nil
      if let search { begin(search, from: photo) } else { leaveSearch() }
    case .download: call(.search(.download))
    case .stopDownloading:
      sheet = nil
      call(.search(.stopDownloading))
      say("Stopped the download. The next one goes on from there.")
    case .jumpToPeriod(let period):
      sheet = nil
      jump(to: period)
    case .restoreFilter(let text, let photo):
      sheet = nil
      settings.queryText = text
      if let photo { viewport.setAim(.onceArranged(photo)) }
    case .mark(let chosen, let marks, let tags):
      sheet = nil
      mark(chosen, marks, tags: tags)
      if status.notice == nil { announce(marks, tags: tags, for: chosen) }
    case .clearMarks(let chosen):
      sheet = nil
      mark(chosen, Marks.blank.keeping(EditForm.fields))
      say("Cleared the marks of \(name(of: chosen)).\(undoHint)")
    case .giveClass(let name, let chosen):
      sheet = nil
      give(name, to: chosen)
    case .prepareOperation(let operation, let choice): prepare(operation, on: choice)
    case .startOperation(let operation, let choice): start(operation, on: choice)
    case .saveAlbum(let name):
      sheet = nil
      saveAlbum(named: name)
    case .waitForAlbums: waitForAlbumNames()
    case .openAlbum(let name):
      sheet = nil
      openAlbum(named: name)
    case .returnToAlbums(let request):
      if let request { changeAlbums(request) }
      browseAlbums()
    case .deleteAlbum(let name):
      changeAlbums(.delete(name: name))
      listAlbums()
    }
  }
}
