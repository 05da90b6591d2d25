import Host
import Photos

extension PathFeed {
  /// Spells each folder as a part of the outermost one whose scan would reach it, so that its photos get one ID each. A
  /// second ID would slip past a filter on the first, and pass for a spare copy.
  package mutating func spellOverlapsAlike() {
    let folders: [(index: Int, typed: Bytes, real: Bytes)] = origins.enumerated().compactMap { index, origin in
      guard case .folder(let path) = origin else { return nil }
      return (index, path.joined(with: []), path.resolved.joined(with: []))
    }
    // A folder's own name is preferred to a link's, and otherwise the first.
    let spellings = Dictionary(folders.map { ($0.real, $0.typed) }) { first, later in
      Files.isLink(Bytes(first.dropLast())) && !Files.isLink(Bytes(later.dropLast())) ? later : first
    }
    for (index, typed, real) in folders {
      let reaching: [Bytes] = real.ancestors.prefix(isRecursive ? .max : 1).filter {
        spellings[$0] != nil && FolderScan.descends(from: $0, to: real)
      }
      guard let top = reaching.last, let spelled = spellings[top].map({ $0 + real.dropFirst(top.count) }),
        spelled != typed
      else { continue }
      origins[index] = .folder(spelled)
    }
  }
}
