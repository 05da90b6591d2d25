import Host
import Model
import Photos

/// Finds the photos that options name, however each side has spelled the path.
struct Spellings {
  /// The wanted paths by file name, each with its place among the paths that were given.
  private var wanted: [Bytes: [(prefix: Bytes, rank: Int)]] = [:]
  private var unmatched: [Int: Bytes] = [:]
  private var canonicalFolders: [Bytes: Bytes?] = [:]

  /// Following every photo's path takes a while.
  private static let mostFollowed: Int = 250_000

  init(_ ranks: [Bytes: Int]) {
    for (path, rank) in ranks {
      wanted[path.fileName, default: []].append((path.folderPrefix, rank))
      unmatched[rank] = path
    }
  }

  /// Returns the photos that are the same entry of the same folder as a wanted path.
  mutating func matches(among photos: Range<PhotoID>, of list: PhotoList) -> Selection.Ranks {
    guard !wanted.isEmpty else { return [] }
    var ranks: Selection.Ranks = []
    for photo in photos {
      for file in list.files(of: photo) {
        for (prefix, rank) in wanted[file.fileName] ?? [] where isSameFolder(prefix, file.folderPrefix) {
          ranks.append((photo, rank))
          unmatched[rank] = nil
        }
      }
    }
    return ranks.sorted { $0.rank < $1.rank }
  }

  /// At the end of the list: for each path that no photo has, those that lead to the same file by a symbolic link.
  func matchesThroughLinks(in list: PhotoList) -> Selection.Ranks {
    let targets = Dictionary(
      unmatched.compactMap { rank, path in Files.canonicalPath(of: path).map { ($0, [rank]) } }, uniquingKeysWith: +)
    guard !targets.isEmpty, list.count <= Self.mostFollowed else { return [] }
    let ranks: Selection.Ranks = (0..<list.count).flatMap { photo in
      list.files(of: photo).compactMap(Files.canonicalPath).flatMap { targets[$0] ?? [] }.map { (photo, $0) }
    }
    return ranks.sorted { $0.rank < $1.rank }
  }

  private mutating func isSameFolder(_ one: Bytes, _ other: Bytes) -> Bool {
    guard one != other else { return true }
    for prefix in [one, other] where canonicalFolders[prefix] == nil {
      canonicalFolders[prefix] = .some(Files.canonicalPath(of: prefix + [.dot]))
    }
    return canonicalFolders[one] != .some(nil) && canonicalFolders[one] == canonicalFolders[other]
  }
}
