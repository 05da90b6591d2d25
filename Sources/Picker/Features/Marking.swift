import PhotoCollection
import Photos

// A key that toggles lifts only a mark that the screen knows all of the photos to have. Otherwise it sets.
extension PickerState {
  private static let stars: [Action: Int] = [.rate0: 0, .rate1: 1, .rate2: 2, .rate3: 3, .rate4: 4, .rate5: 5]
  private static let labels: [Action: ColorLabel] = [
    .labelRed: .red, .labelYellow: .yellow, .labelGreen: .green, .labelBlue: .blue,
  ]

  /// Has the next mark go to the selection, or else to the focused stack.
  mutating func chooseMany() {
    guard allowsEdits() else { return }
    guard selectionActedOn.isEmpty else {
      markedTogether = selectionActedOn
      return
    }
    guard let photo = photoActedOn, !rule.isStacking || hasReadAll || hasWholeAnswer(for: .many) else { return }
    markedTogether = shownStack(with: photo) ?? [photo]
  }

  /// False if the key is not one that marks.
  @discardableResult
  mutating func mark(_ chosen: [PhotoID], by binding: Keymap.Binding?, advancing mayAdvance: Bool = false) -> Bool {
    if case .action(let action) = binding, action == .edit || action == .tags {
      if !chosen.isEmpty && allowsEdits() { openForm(action, for: chosen) }
      return true
    }
    guard let (marks, tags) = change(by: binding, to: chosen) else { return false }
    advancing {
      $0.mark(chosen, marks, tags: tags) && mayAdvance && $0.settings.advances && tags.isEmpty
        && $0.focusedPhoto == chosen.first
    }
    // No tile shows tags, and after the key for many the user asks how many.
    if !settings.isReadOnly && notice == nil && (!mayAdvance || !tags.isEmpty) {
      announce(marks, tags: tags, for: chosen)
    }
    return true
  }

  /// Changes the photos and records the way back, as one step. False if there are none, or edits are turned off.
  @discardableResult
  mutating func mark(_ chosen: [PhotoID], _ marks: Marks, tags: TagChange = TagChange()) -> Bool {
    guard !chosen.isEmpty, allowsEdits() else { return false }
    let released: Selection.Ranks = marks.rating.map { releaseRescued(among: chosen, by: $0) } ?? []
    // Even what the screen shows already is stored, since another program may have changed it.
    let edit = MarksChange.Edit.set(marks, tags: tags)
    if !edit.fields.isEmpty {
      history.record(.marks(send(chosen.map { ($0, edit) }), fields: edit.fields, released: released))
    }
    return true
  }

  mutating func announce(_ marks: Marks, tags: TagChange, for chosen: [PhotoID]) {
    var parts: [String] = marks.fields.map { field in
      guard marks[field] != Marks.blank[field] else { return "no \(field.rawValue)" }
      guard field == .rating else { return field == .label ? marks.label ?? "" : "a new \(field.rawValue)" }
      return marks.isRejected ? "rejected" : counted(marks.rating ?? 0, "star")
    }
    if !tags.added.isEmpty { parts.append("tagged \(tags.added.text)") }
    if !tags.removed.isEmpty { parts.append("no longer tagged \(tags.removed.text)") }
    if !parts.isEmpty && !chosen.isEmpty { say("\(name(of: chosen)): \(parts.joined(separator: "; "))") }
  }

  /// One photo's name, or how many there are.
  package func name(of chosen: [PhotoID]) -> String {
    chosen.count == 1 ? photos.list.name(of: chosen[0]) : counted(chosen.count, "photo")
  }

  mutating func send(_ edits: [(photo: PhotoID, edit: MarksChange.Edit)]) -> [MarksChange] {
    let changes: [MarksChange] = zip(edits, (history.lastChangeID + 1)...).map {
      MarksChange(id: $1, photo: $0.photo, edit: $0.edit)
    }
    history.lastChangeID += changes.count
    effects.append(.change(changes))
    return changes
  }

  mutating func allowsEdits() -> Bool {
    if settings.isReadOnly { warn("Read-only: ratings and edits are turned off") }
    return !settings.isReadOnly
  }

  /// The form for `.edit` or `.tags`. An empty one would invite typing over a title that nobody has seen.
  mutating func openForm(_ action: Action, for chosen: [PhotoID]) {
    let unread: [PhotoID] = chosen.filter { photos.marks(of: $0).rest.isPending }
    guard unread.isEmpty else {
      typeahead.wait = .marks(chosen, then: action)
      if chosen.count > 1 { effects.append(.read(unread)) }
      return
    }
    if let failure = chosen.lazy.compactMap({ [photos] in photos.marks(of: $0).rest.failure }).first(where: {
      $0.kind != .notAPhoto
    }) {
      return giveUp(saying: Notice("Cannot edit what cannot be read: \(failure.reason)", isWarning: true))
    }
    let marks: [Marks] = chosen.map { photos.marks(of: $0).knownFields.over(.blank) }
    guard action == .tags else {
      sheet = .edit(EditForm(photos: chosen, marks: marks))
      return
    }
    sheet = .tags(TagForm(photos: chosen, tags: marks.compactMap(\.tags)))
    offerTags()
    effects.append(.listTags)
  }

  /// Has the open form complete from the photos that have been read by now, and from `stored`.
  mutating func offerTags(alsoFrom stored: [TagList: Int]? = nil) {
    guard case .tags(var form) = sheet else { return }
    form.offer(from: photos, alsoFrom: stored)
    sheet = .tags(form)
  }

  private func change(by binding: Keymap.Binding?, to chosen: [PhotoID]) -> (Marks, TagChange)? {
    func all(_ holds: (Marks) -> Bool) -> Bool { chosen.allSatisfy { holds(photos.marks(of: $0).knownFields) } }
    switch binding {
    case .tag(let name):
      let tag = TagList([name])
      return (Marks(), all { $0.tags?.contains(name) == true } ? TagChange(removing: tag) : TagChange(adding: tag))
    case .action(.reject): return (Marks(rating: all(\.isRejected) ? 0 : Marks.rejected), TagChange())
    case .action(let action):
      if let stars = Self.stars[action] { return (Marks(rating: stars), TagChange()) }
      guard let label = Self.labels[action]?.rawValue else { return nil }
      return (Marks(label: all { $0.label == label } ? "" : label), TagChange())
    default: return nil
    }
  }

  /// A hidden photo stays selected, but not one that the user has just saved from a list of what is to go.
  /// Returns the way back.
  mutating func releaseRescued(among chosen: [PhotoID], by rating: Int) -> Selection.Ranks {
    let query: Query = rule.query
    let rescued: [PhotoID] = chosen.filter { photo in
      guard selection.contains(photo), let former = photos.marks(of: photo).rating.known, rating > former else {
        return false
      }
      return query.excludesBest || (former == Marks.rejected && query.judgesMarks)
    }
    guard !rescued.isEmpty else { return [] }
    say("\(name(of: rescued)) \(rescued.count == 1 ? "is" : "are") no longer selected")
    return selection.change(removing: rescued)
  }
}
