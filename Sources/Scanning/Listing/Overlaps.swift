import Host
import Photos

/// Gives each photo one ID, however many of the user's paths lead to it. A second ID would slip past a filter on the
/// first, and pass for a spare copy. So a path is spelled as a part of the outermost folder whose scan reaches it.
package struct Overlaps {
  package private(set) var origins: [PathFeed.Origin] = []
  /// For a folder as the IDs spell it, the other ways in which it was typed. All end in a slash.
  package private(set) var otherSpellings: [Bytes: Set<Bytes>] = [:]
  private let feed: PathFeed
  /// The folders that were named, by their canonical paths.
  private let named: [Bytes: Bytes]
  /// By the folder of named files: how the IDs spell it, and what its scan will list.
  private var scans: [Bytes: (prefix: Bytes, singles: Set<Bytes>, halves: Set<Bytes>)?] = [:]

  package init(in feed: PathFeed) {
    self.feed = feed
    let folders: [Bytes] = feed.origins.compactMap { if case .folder(let path) = $0 { path } else { nil } }
    // A folder's own name is preferred to a link's, and otherwise the first.
    named = Dictionary(folders.map { ($0.resolved.joined(with: []), $0.joined(with: [])) }) { first, later in
      Files.isLink(Bytes(first.dropLast())) && !Files.isLink(Bytes(later.dropLast())) ? later : first
    }
    origins = named.isEmpty ? feed.origins : feed.origins.compactMap { respelling($0) }
  }

  /// Nil for one file of a pair, which the scan will list whole.
  private mutating func respelling(_ origin: PathFeed.Origin) -> PathFeed.Origin? {
    switch origin {
    case .folder(let path):
      guard let prefix = spelling(of: path.joined(with: [])), prefix != path.joined(with: []) else { return origin }
      return .folder(prefix)
    case .file(let path):
      if scans[path.folderPrefix] == nil { scans[path.folderPrefix] = .some(scan(path.folderPrefix)) }
      guard case let scan?? = scans[path.folderPrefix] else { return origin }
      let id: Bytes = scan.prefix + path.fileName
      return scan.halves.contains(id) ? nil : scan.singles.contains(id) ? .file(id) : origin
    case .standardInput, .stored, .table: return origin
    }
  }

  /// Nil if no scan reaches the folder.
  private mutating func spelling(of typed: Bytes) -> Bytes? {
    let real: Bytes = (typed + [.dot]).resolved.joined(with: [])
    let reaching: [Bytes] = real.ancestors.prefix(feed.isRecursive ? .max : 1).filter {
      named[$0] != nil && FolderScan.descends(from: $0, to: real)
    }
    guard let top = reaching.last, let prefix = named[top].map({ $0 + real.dropFirst(top.count) }) else { return nil }
    if prefix != typed { otherSpellings[prefix, default: []].insert(typed) }
    return prefix
  }

  private mutating func scan(_ typed: Bytes) -> (prefix: Bytes, singles: Set<Bytes>, halves: Set<Bytes>)? {
    guard let prefix = spelling(of: typed),
      let batch = try? FolderScan(of: prefix, pairsRaws: feed.pairsRaws, including: feed.including, skipsBins: true)
        .batch
    else { return nil }
    return (prefix, Set(batch.paths), Set(batch.partners.keys).union(batch.partners.values))
  }
}
