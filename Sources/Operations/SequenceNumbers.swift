import Host
import Model
import Photos

/// Gives out the numbers for `{seq}`. Each folder counts on from the highest that it holds, so a second card follows
/// the first. A photo that is there already keeps its number, so a command that is run again copies nothing twice.
struct SequenceNumbers {
  private struct Numbered {
    var highest: Int = 0
    var bySize: [Int: [(number: Int, path: Bytes)]] = [:]
  }

  private let shapes: [NameShape]
  private var folders: [Bytes: Numbered] = [:]

  init(template: NameTemplate) { shapes = template.shapes }

  /// `isTwin` says whether the file at a path is identical to the photo.
  mutating func number(for photo: Transfer, in folder: Bytes, isTwin: (Bytes) -> Bool) -> Int {
    if folders[folder] == nil { folders[folder] = read(folder) }
    let size: Int = photo.content?.count ?? photo.file.size
    if let twin = folders[folder]?.bySize[size]?.first(where: { isTwin($0.path) }) { return twin.number }
    folders[folder]?.highest += 1
    return folders[folder]?.highest ?? 1
  }

  private func read(_ folder: Bytes) -> Numbered {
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
