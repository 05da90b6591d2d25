import Host
import Model
import Photos
import Tables

/// Two rows of a table that name one file, which may say different things of it.
struct RepeatedRows {
  let path: Bytes
  let lines: [Int?]

  var reason: String {
    let numbers: [String] = lines.compactMap { $0 }.sorted().map { String($0) }
    return "line \(numbers.last ?? "") repeats the path \(path.escaped)"
      + (numbers.count > 1 ? " of line \(numbers[0])" : "")
  }

  /// The first two that spell their folder differently, as `./a.jpg` and `a.jpg` do.
  static func spelledOtherwise(in list: PhotoList, rows: TableRows, photo: (Bytes) -> PhotoID?) -> RepeatedRows? {
    var seen: Set<UInt64> = []
    var folders: [Bytes] = []
    list.forEach(in: 0..<list.count) { _, id, _ in
      let folder = UnsafeRawBufferPointer(rebasing: id.dropLast(id.fileName.count))
      if seen.insert(stableHash(folder)).inserted { folders.append(Bytes(folder)) }
    }
    let here: Bytes = Files.workingFolder
    let alike: [[Bytes]] = Dictionary(grouping: folders) { $0.steps(from: here) }.values.filter { $0.count > 1 }
    // After a link, `..` leads somewhere else than it reads.
    let same: [[Bytes]] = alike.flatMap { Dictionary(grouping: $0) { Files.canonicalPath(of: $0 + [.dot]) }.values }
    let spellings = Dictionary(uniqueKeysWithValues: same.flatMap { group in group.map { ($0, group) } })
    for one in spellings.isEmpty ? 0..<0 : 0..<list.count {
      let id: Bytes = list.id(of: one)
      for folder in spellings[id.folderPrefix] ?? [] {
        guard let other = photo(folder + id.fileName), other < one else { continue }
        return RepeatedRows(path: id, lines: [other, one].map(rows.line(of:)))
      }
    }
    return nil
  }
}
