import Geometry
import Input
import Photos

/// Asks for the name of a new album, or a new name for an old one.
package struct AlbumNameForm: Sendable {
  package var field: TextField
  package let renaming: String?
  /// The names in use, once they are known.
  var taken: [String]?

  package var name: String { field.text.trimmed }
  package var isTaken: Bool { name != renaming && taken?.contains(name) == true }
  /// Saving over an album is allowed, with a warning, but renaming over one is not.
  package var canSave: Bool { !name.isEmpty && !(isTaken && renaming != nil) }
}

/// The list of albums, newest first.
package struct AlbumBrowser: Sendable {
  /// Nil until they have been read.
  package var albums: [AlbumSummary]?
  package var row: Int = 0
  package var isConfirmingDeletion: Bool = false

  package var current: AlbumSummary? { albums?.dropFirst(row).first }
}

extension PickerState {
  mutating func askForAlbumName() {
    guard allowsEdits() else { return }
    guard !selection.isEmpty else { return warn("Select some photos first: an album is a saved selection") }
    sheet = .albumName(AlbumNameForm(field: TextField(), renaming: nil))
    effects.append(.listAlbums)
  }

  mutating func browseAlbums() {
    sheet = .albums(AlbumBrowser())
    effects.append(.listAlbums)
  }

  mutating func receive(_ albums: [AlbumSummary]) {
    switch sheet {
    case .albums(let browser):
      sheet = .albums(AlbumBrowser(albums: albums, row: browser.row.clamped(0, albums.count - 1)))
    case .albumName(var form):
      form.taken = albums.map(\.name)
      sheet = .albumName(form)
    default: break
    }
  }

  mutating func pressInAlbumName(_ key: Key, _ old: AlbumNameForm) {
    var form: AlbumNameForm = old
    form.field = form.field.handling(key)
    sheet = .albumName(form)
    guard key == .escape || (key == .enter && form.canSave) else { return }
    if key == .enter {
      effects.append(
        form.renaming.map { .renameAlbum($0, to: form.name) } ?? .saveAlbum(name: form.name, selection.items))
      refreshAlbumTerms()
    }
    if form.renaming == nil { sheet = nil } else { browseAlbums() }
  }

  mutating func pressInAlbums(_ key: Key, _ old: AlbumBrowser) {
    var browser: AlbumBrowser = old
    browser.isConfirmingDeletion = false
    switch (key, browser.current) {
    case ("y", let album?) where old.isConfirmingDeletion:
      effects += [.deleteAlbum(album.name), .listAlbums]
      refreshAlbumTerms()
    case _ where old.isConfirmingDeletion: break
    case (.escape, _), ("q", _), ("L", _):
      sheet = nil
      return
    case (.arrow(.up), _), ("k", _): browser.row = max(0, browser.row - 1)
    case (.arrow(.down), _), ("j", _): browser.row = (browser.row + 1).clamped(0, (browser.albums?.count ?? 0) - 1)
    case (.enter, let album?):
      effects.append(.openAlbum(album.name))
      sheet = nil
      return
    case ("r", let album?) where allowsEdits():
      sheet = .albumName(
        AlbumNameForm(field: TextField(album.name), renaming: album.name, taken: browser.albums?.map(\.name)))
      return
    case ("d", .some), (.delete, .some): browser.isConfirmingDeletion = allowsEdits()
    default: break
    }
    sheet = .albums(browser)
  }

  mutating func clickAlbum(_ row: Int, _ browser: AlbumBrowser) {
    let moved: AlbumBrowser = AlbumBrowser(albums: browser.albums, row: row)
    if row == browser.row { pressInAlbums(.enter, moved) } else { sheet = .albums(moved) }
  }

  /// Shows an album's photos in their order, selected, in place of the selection. Any not yet here join the list.
  mutating func open(album name: String, _ batch: PathBatch) {
    if let limit = settings.limit, batch.paths.count > limit {
      return warn("\(name) is too large: at most \(limit) can be selected")
    }
    if !items.arePlaceholders { items.append(batch) }
    let members: [Item] = batch.paths.compactMap(items.item(named:))
    (comparison, settings.queryText) = (nil, name.contains("\"") ? "is:selected" : "album:\"\(name)\"")
    arrangement.isStale = true
    setQuery((try? Query(parsing: settings.queryText)) ?? Query())
    let cleared: Selection.Reversal = selection.change(removing: selection.items)
    history.record(.selection(selection.change(adding: members) + cleared))
    rearrange()
    say("Opened \(name): \(counted(members.count, "photo")). Clear the filter to see the rest")
  }

  private mutating func refreshAlbumTerms() {
    knowledge.albums = [:]
    effects += arrangement.query.albumNames.map(Effect.fetchAlbumMembers)
  }
}
