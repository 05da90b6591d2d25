import Geometry
import Input
import Photos

/// Finds a class by a part of its name. It gives none that is not among the classes.
package struct ClassChooser: SheetState {
  package let photos: [PhotoID]
  package private(set) var field: TextField = TextField()
  /// The very name first, then those that begin with the text, then those that hold it.
  package private(set) var matches: [String]
  /// The match that Enter takes.
  package private(set) var row: Int = 0
  private let all: [(name: String, key: Bytes)]

  init(photos: [PhotoID], classes: Classes) {
    self.photos = photos
    matches = classes.names
    all = classes.names.map { ($0, folded($0.utf8)) }
  }

  mutating func handle(_ input: SheetInput, in context: SheetContext) -> SheetIntent {
    if let step = input.listStep {
      row = (row + step).clamped(0, matches.count - 1)
      return .stay
    }
    switch input {
    case .key(.escape): return .close
    case .key(.enter): return matches.isEmpty ? .stay : .giveClass(matches[row], photos)
    case .click(.giveClass(let name)): return .giveClass(name, photos)
    case .key(let key): edit(to: field.handling(key))
    case .paste(let text): edit(to: field.inserting(text))
    case .click, .wheel, .albums: break
    }
    return .stay
  }

  private mutating func edit(to edited: TextField) {
    guard exchange(&field, with: edited).text != edited.text else { return }
    let letters: Bytes = folded(edited.text.trimmed.utf8)
    var found: [[String]] = [[], [], []]
    for (name, key) in all {
      guard let start = key.indices.first(where: { key[$0...].starts(with: letters) }) else { continue }
      found[key == letters ? 0 : start == 0 ? 1 : 2].append(name)
    }
    matches = Array(found.joined())
    row = 0
  }
}
