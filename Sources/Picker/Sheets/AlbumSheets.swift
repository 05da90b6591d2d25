import Geometry
import Input
import PhotoCollection
import Photos

/// Asks for the name of a new album, or a new name for an old one.
package struct AlbumNameForm: SheetState {
  package var field: TextField
  package let renaming: String?
  /// The names in use, once they are known.
  var taken: [String]?
  package private(set) var isConfirmingReplacement: Bool = false

  package var name: String { field.text.trimmed }
  package var isTaken: Bool { name != renaming && taken?.contains(name) == true }
  /// Saving over an album is allowed, after a question, but renaming over one is not.
  package var canSave: Bool { !name.isEmpty && !(isTaken && renaming != nil) }

  mutating func handle(_ input: SheetInput, in context: SheetContext) -> SheetIntent {
    if isConfirmingReplacement, case .key(let key) = input {
      isConfirmingReplacement = false
      return key == "y" ? .saveAlbum(name) : .stay
    }
    switch input {
    case .key(.enter) where canSave && taken == nil: return .waitForAlbums
    case .key(.enter) where canSave && isTaken: isConfirmingReplacement = true
    case .key(.escape): return renaming == nil ? .close : .returnToAlbums(after: nil)
    case .key(.enter) where canSave:
      guard let renaming else { return .saveAlbum(name) }
      return .returnToAlbums(after: .rename(renaming, to: name))
    case .key(let key): field = field.handling(key)
    case .paste(let text): if !isConfirmingReplacement { field = field.inserting(text) }
    case .albums(let albums): taken = albums.map(\.name)
    case .click, .wheel: break
    }
    return .stay
  }
}

/// The list of albums, newest first.
package struct AlbumBrowser: SheetState {
  /// Nil until they have been read.
  package private(set) var albums: [AlbumSummary]?
  package private(set) var row: Int = 0
  package private(set) var isConfirmingDeletion: Bool = false

  private var current: AlbumSummary? { albums?.dropFirst(row).first }

  mutating func handle(_ input: SheetInput, in context: SheetContext) -> SheetIntent {
    switch input {
    case .key(let key): return press(key, isReadOnly: context.isReadOnly)
    case .click(.albumRow(row)): return press(.enter, isReadOnly: context.isReadOnly)
    case .click(.albumRow(let clicked)): move(to: clicked)
    case .wheel(let notches): move(to: row + notches)
    case .albums(let read):
      albums = read
      move(to: row)
    case .click, .paste: break
    }
    return .stay
  }

  private mutating func press(_ key: Key, isReadOnly: Bool) -> SheetIntent {
    if exchange(&isConfirmingDeletion, with: false) {
      guard key == "y", let current else { return .stay }
      return .deleteAlbum(current.name)
    }
    if [.escape, "q", "L"].contains(key) { return .close }
    if key == .arrow(.up) || key == "k" { move(to: row - 1) }
    if key == .arrow(.down) || key == "j" { move(to: row + 1) }
    guard let current else { return .stay }
    if key == .enter { return .openAlbum(current.name) }
    guard ["r", "d", .delete].contains(key) else { return .stay }
    if isReadOnly { return .refuseEdit }
    if key == "r" {
      return .open(
        .albumName(AlbumNameForm(field: TextField(current.name), renaming: current.name, taken: albums?.map(\.name))))
    }
    isConfirmingDeletion = true
    return .stay
  }

  private mutating func move(to wanted: Int) {
    row = wanted.clamped(0, (albums?.count ?? 0) - 1)
    isConfirmingDeletion = false
  }
}
