import Geometry
import Model
import Photos
import Querying

// A key that toggles lifts only a mark that the screen knows all of the photos to have. Otherwise it sets.
extension PickerState {

  /// Has the next mark go to the selection, or else to the focused stack.
  mutating func chooseMany() {
    if !selectionActedOn.isEmpty {
      picks.markTogether(selectionActedOn)
    } else if let photo = photoActedOn, !rule.isStacking || hasReadAll || hasWholeAnswer(for: .many) {
      picks.markTogether(shownStack(with: photo) ?? [photo])
    }
  }

  /// Returns false if the key is not one that marks.
  @discardableResult
  mutating func mark(_ chosen: [PhotoID], by binding: Keymap.Binding?, advancing mayAdvance: Bool = false) -> Bool {
    if case .action(let action) = binding, action == .edit || action == .tags {
      if !chosen.isEmpty { openForm(action, for: chosen) }
      return true
    }
    if case .action(let action) = binding, action == .rotateLeft || action == .rotateRight {
      rotate(chosen, by: action == .rotateLeft ? .anticlockwise : .clockwise)
      return true
    }
    guard let (marks, tags) = change(by: binding, to: chosen) else { return false }
    let liftsReject: Bool = binding?.action == .reject && !marks.isRejected && !chosen.isEmpty
    advancing {
      $0.mark(chosen, marks, tags: tags) && mayAdvance && $0.settings.advances && tags.isEmpty
        && $0.focusedPhoto.map(chosen.contains) == true
    }
    guard status.notice == nil else { return true }
    if liftsReject {
      say("\(name(of: chosen)): no longer rejected, and unrated.\(undoHint)")
    } else {
      announce(marks, tags: tags, for: chosen)
    }
    return true
  }

  /// Changes the photos and records the way back, as one step. False if there are none, or edits are turned off.
  @discardableResult
  mutating func mark(_ chosen: [PhotoID], _ marks: Marks, tags: TagChange = TagChange()) -> Bool {
    guard !chosen.isEmpty, allowsEdits() else { return false }
    let released: Selection.Ranks = releaseRescued(among: chosen, by: marks)
    // Even what the screen shows already is stored, since another program may have changed it.
    let edit = MarksChange.Edit.set(marks, tags: tags)
    if !edit.fields.isEmpty {
      history.record(.marks(send(chosen.map { ($0, edit) }), fields: edit.fields, released: released))
    }
    return true
  }

  mutating func announce(_ marks: Marks, tags: TagChange, for chosen: [PhotoID]) {
    var parts: [String] = marks.fields.map { field in
      guard marks[field] != Marks.blank[field] else { return field == .rating ? "no stars" : "no \(field.rawValue)" }
      guard field == .rating else { return field == .label ? "\(marks.label ?? "") label" : "a new \(field.rawValue)" }
      return marks.isRejected ? "rejected" : counted(marks.rating ?? 0, "star")
    }
    if !tags.added.isEmpty { parts.append("tagged \(tags.added.text)") }
    if !tags.removed.isEmpty { parts.append("no longer tagged \(tags.removed.text)") }
    if !parts.isEmpty && !chosen.isEmpty { say("\(name(of: chosen)): \(parts.joined(separator: "; ")).\(undoHint)") }
  }

  /// The end of a notice about a mark.
  var undoHint: String { settings.keymap.keys(for: .undo).first.map { " Press \($0.name) to undo." } ?? "" }

  mutating func send(_ edits: [(photo: PhotoID, edit: MarksChange.Edit)]) -> [MarksChange] {
    let changes: [MarksChange] = history.number(edits)
    effects.append(.change(changes))
    return changes
  }

  /// Carries out a change that starts from the photos' marks, once those have been read.
  private mutating func afterReadingMarks(
    of chosen: [PhotoID], _ change: @escaping @Sendable (inout PickerState) -> Void
  ) {
    let unread: [PhotoID] = chosen.filter { photos.marks(of: $0).rest.isPending }
    guard unread.isEmpty else {
      let whose: String = chosen.count == 1 ? "this photo's marks" : "the marks of \(chosen.count) photos"
      var wait = Wait(subject: .details, reason: "Waiting for \(whose)")
      wait.isOver = { state in !unread.reversed().contains { state.photos.marks(of: $0).rest.isPending } }
      wait.then = { $0.afterReadingMarks(of: chosen, change) }
      input.begin(wait)
      return call(.fetch(.description, unread, chosen.count == 1 ? .immediate : .caption))
    }
    let failures: [ReadFailure] = chosen.compactMap { photos.marks(of: $0).rest.failure }
    if let failure = failures.first(where: { $0.kind != .notAPhoto }) {
      return giveUp(warning: "The marks cannot be read, so they cannot be edited: \(failure.reason)")
    }
    change(&self)
  }

  private mutating func rotate(_ chosen: [PhotoID], by quarter: Orientation) {
    guard !chosen.isEmpty else { return }
    afterReadingMarks(of: chosen) { state in
      let edits: [(photo: PhotoID, edit: MarksChange.Edit)] = chosen.map { photo in
        (photo, .set(Marks(turn: (state.photos.marks(of: photo).turn ?? .upright).followed(by: quarter))))
      }
      state.history.record(.marks(state.send(edits), fields: [.turn], released: []))
      state.say("\(state.name(of: chosen)): rotated \(quarter == .clockwise ? "right" : "left").\(state.undoHint)")
    }
  }

  /// The form for `.edit` or `.tags`. An empty one would invite typing over a title that nobody has seen.
  mutating func openForm(_ action: Action, for chosen: [PhotoID]) {
    afterReadingMarks(of: chosen) { $0.showForm(action, for: chosen) }
  }

  private mutating func showForm(_ action: Action, for chosen: [PhotoID]) {
    let marks: [Marks] = chosen.map { photos.marks(of: $0).knownFields.over(.blank) }
    guard action == .tags else {
      sheet = .edit(EditForm(photos: chosen, marks: marks))
      return
    }
    sheet = .tags(TagForm(photos: chosen, tags: marks.compactMap(\.tags)))
    offerTags()
    call(.listTags) { state, reply in
      if case .tags(let lists) = reply { state.offerTags(alsoFrom: lists) }
    }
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
    case .action(let action):
      guard let marks = action.marks else { return nil }
      let lifts: Bool = (marks.isRejected || marks.label != nil) && all { $0.keeping(marks.fields) == marks }
      return (lifts ? Marks.blank.keeping(marks.fields) : marks, TagChange())
    default: return nil
    }
  }

  /// A hidden photo stays selected, but not one that the user has just saved from a list of what is to go.
  /// Returns the way back.
  mutating func releaseRescued(among chosen: [PhotoID], by marks: Marks, isKept: Bool = false) -> Selection.Ranks {
    let query: Query = rule.query
    let isDescribed: Bool = [marks.title, marks.note].contains { $0?.isEmpty == false }
    let rescued: [PhotoID] = chosen.filter { photo in
      guard selection.contains(photo) else { return false }
      let former: Int? = photos.marks(of: photo).rating.known
      // Stars that have yet to be read may be fewer.
      let isRaised: Bool = marks.rating.map { $0 > former ?? Marks.rejected } == true
      if query.excludesBest || picks.spareFrames[photo] != nil { return isRaised || isDescribed || isKept }
      return isRaised && former == Marks.rejected
        && (query.judgesMarks || picks.everyReject.contains(photo) || settings.isResumed)
    }
    guard !rescued.isEmpty else { return [] }
    say("\(name(of: rescued)) \(rescued.count == 1 ? "is" : "are") no longer selected")
    return picks.change(removing: rescued)
  }
}
