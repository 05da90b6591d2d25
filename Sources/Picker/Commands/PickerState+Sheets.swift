import Photos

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
    case .moveFocus(let direction): moveFocus(direction)
    case .scroll(let notches): viewport.scroll(by: notches, at: now)
    case .jump(let text):
      sheet = nil
      jump(to: text)
    case .filter(let text): settings.queryText = text
    case .keepFilter(let text):
      sheet = nil
      guard !text.isEmpty else { return }
      filterHints.remember(text)
      call(.rememberQuery(text))
    case .waitForSuggestions:
      input.begin(.forAllPhotos(until: \.hasFinalSuggestions) { $0.passToSheet(.key(.tab)) })
    case .search(let search, let photo):
      sheet = nil
      if let search { begin(search, from: photo) } else { leaveSearch() }
    case .download: call(.search(.download))
    case .stopDownloading:
      sheet = nil
      call(.search(.stopDownloading))
      say("Stopped: the next download goes on from there")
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
      if status.notice == nil && (chosen.count > 1 || !tags.isEmpty) { announce(marks, tags: tags, for: chosen) }
    case .clearMarks(let chosen):
      sheet = nil
      mark(chosen, Marks.blank.keeping(EditForm.fields))
      say("Cleared\(chosen.count > 1 ? " " + name(of: chosen) : ""): \(settings.keymap.name(of: .undo)) brings it back")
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
