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
    let change = marks.differing(from: photos.marks(of: photo).knownFields)
    if !change.saysNothing { history.record(.marks(send(.set(change), for: photo), fields: change.fields)) }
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

  /// `change` gets the fields that are known.
  private mutating func markFocused(_ change: (Marks) -> Marks) {
    guard let photo = focusedPhoto else { return }
    let marks = change(photos.marks(of: photo).knownFields)
    advancing { $0.mark(photo, marks) && $0.settings.advances }
  }
}
