import Geometry
import Input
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
