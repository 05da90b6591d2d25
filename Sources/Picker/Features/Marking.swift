import PhotoCollection
import Photos

// A key that toggles lifts only a mark that the screen shows. While the marks are not known, it sets.
extension PickerState {
  mutating func rate(_ stars: Int) { markFocused { _ in Marks(rating: stars) } }

  mutating func toggleRejection() { markFocused { Marks(rating: $0.isRejected ? 0 : Marks.rejected) } }

  mutating func toggleLabel(_ label: ColorLabel) {
    markFocused { Marks(label: $0.label == label.rawValue ? "" : label.rawValue) }
  }

  /// Changes a photo and records the way back. False when edits are turned off.
  @discardableResult
  mutating func mark(_ photo: PhotoID, _ marks: Marks) -> Bool {
    guard allowsEdits() else { return false }
    if let rating = marks.rating { releaseIfRescued(photo, by: rating) }
    // Even what the screen shows already is stored, since another program may have changed it.
    if !marks.saysNothing { history.record(.marks(send(.set(marks), for: photo), fields: marks.fields)) }
    return true
  }

  mutating func send(_ edit: MarksChange.Edit, for photo: PhotoID) -> MarksChange {
    history.lastChangeID += 1
    let change = MarksChange(id: history.lastChangeID, photo: photo, edit: edit)
    effects.append(.change(change))
    return change
  }

  mutating func allowsEdits() -> Bool {
    if settings.isReadOnly { warn("Read-only: ratings and edits are turned off") }
    return !settings.isReadOnly
  }

  mutating func openEditForm() {
    if let photo = focusedPhoto, allowsEdits() { openEditForm(for: photo) }
  }

  /// An empty form would invite typing over a title that nobody has seen.
  mutating func openEditForm(for photo: PhotoID) {
    switch photos.marks(of: photo).all {
    case .pending: typeahead.wait = .marks(photo)
    case .known(let marks): sheet = .edit(EditForm(photo: photo, marks: marks))
    case .failed(let failure) where failure.kind == .notAPhoto:
      sheet = .edit(EditForm(photo: photo, marks: photos.marks(of: photo).knownFields))
    case .failed(let failure):
      giveUp(saying: Notice("Cannot edit what cannot be read: \(failure.reason)", isWarning: true))
    }
  }

  /// A hidden photo stays selected, but not one that the user has just saved from a list of what is to go.
  private mutating func releaseIfRescued(_ photo: PhotoID, by rating: Int) {
    guard selection.contains(photo), let former = photos.marks(of: photo).rating.known, rating > former,
      rule.query.excludesBest || (former == Marks.rejected && rule.query.judgesMarks)
    else { return }
    changeSelection(removing: [photo])
    say("\(photos.list.name(of: photo)) is no longer selected")
  }

  /// `change` gets the fields that are known.
  private mutating func markFocused(_ change: (Marks) -> Marks) {
    guard let photo = focusedPhoto else { return }
    let marks = change(photos.marks(of: photo).knownFields)
    advancing { $0.mark(photo, marks) && $0.settings.advances }
  }
}
