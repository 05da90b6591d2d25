import Host
import Model
import Photos

/// Gives out the numbers for `{seq}`. Each folder counts on from the highest that it holds, so a second card follows
/// the first, and a photo and its backup get one number. A photo that is there already keeps its number, so a command that is run again copies nothing twice.
struct SequenceNumbers {
  private struct Numbered {
    var highest: Int = 0
    var bySize: [Int: [(number: Int, path: Bytes)]] = [:]
  }

  private let template: NameTemplate
  private var folders: [Bytes: Numbered] = [:]

  /// Nil if the template has no `{seq}`.
  init?(template: NameTemplate) {
    guard template.isNumbered else { return nil }
    self.template = template
  }

  /// Fills in `{seq}`. The files of one shot share a number.
  mutating func numbering(_ cargoes: [Cargo], in destinations: [Destination]) -> [Cargo] {
    var numbers: [Bytes: Int] = [:]
    return cargoes.map { cargo in
      let shot: Bytes = cargo.place.folderPrefix + cargo.stem
      let number: Int = numbers[shot] ?? number(for: cargo, in: destinations)
      numbers[shot] = number
      var filled: Cargo = cargo
      filled.place = template.filling(cargo.place, with: number)
      return filled
    }
  }

  private mutating func number(for cargo: Cargo, in destinations: [Destination]) -> Int {
    let paths: [Bytes] = destinations.map { $0.root + cargo.place.folderPrefix }
    for path in paths where folders[path] == nil { folders[path] = read(path) }
    var photo: Transfer = cargo.transfers[0]
    for (destination, path) in zip(destinations, paths) {
      for other in folders[path]?.bySize[photo.content?.count ?? photo.file.size] ?? [] {
        photo.target = other.path
        if (try? destination.isThere(photo)) == true { return other.number }
      }
    }
    let next: Int = 1 + (paths.compactMap { folders[$0]?.highest }.max() ?? 0)
    for path in paths { folders[path]?.highest = next }
    return next
  }

  private func read(_ folder: Bytes) -> Numbered {
    let shapes: [NameShape] = template.shapes
    var found = Numbered()
    for entry in (try? Folder.entries(of: folder)) ?? [] where FileKind(of: entry.name) != nil {
      guard let number = shapes.compactMap({ $0.number(in: entry.name.withoutExtension) }).first else { continue }
      found.highest = max(found.highest, number)
      guard let size = try? FileStatus(ofEntry: folder + entry.name).size else { continue }
      found.bySize[size, default: []].append((number, folder + entry.name))
    }
    return found
  }
}
