import Geometry
import Input
import Model
import Photos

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
