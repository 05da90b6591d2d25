import PhotoCollection
import Photos

extension PickerState {
  mutating func askForAlbumName() {
    guard allowsEdits() else { return }
    guard !selection.isEmpty else { return warn("Select some photos first: an album is a saved selection") }
    sheet = .albumName(AlbumNameForm(field: TextField(), renaming: nil))
    effects.append(.album(.list))
  }

  mutating func browseAlbums() {
    sheet = .albums(AlbumBrowser())
    effects.append(.album(.list))
  }

  /// Shows an album's photos, selected in their order, in place of the selection.
  mutating func open(album name: String, _ members: [PhotoID]) {
    closeComparison()
    settings.queryText = name.contains("\"") ? "is:selected" : "album:\"\(name)\""
    let cleared = selection.change(removing: selection.photos)
    history.record(.selection(selection.change(adding: members) + cleared))
    say("Opened \(name): \(counted(members.count, "photo")). Clear the filter to see the rest")
  }
}
