import Host

/// One folder's entries: those that were stored, and those that this run has added since.
struct FolderIndex {
  package private(set) var stored: StoredEntries
  private var added: [IndexEntry.Key: IndexEntry] = [:]
  /// The versions whose entries have been replaced or dropped, until the caller takes them to be stored.
  var past: [PastVersion] = []

  init(stored bytes: [UInt8]?) { stored = StoredEntries(bytes) }

  var hasChanged: Bool { !added.isEmpty }

  func entry(for key: IndexEntry.Key, stamp: FileStamp) -> IndexEntry? {
    let entry = added[key] ?? stored.entry(for: key)
    return entry?.stamp == stamp ? entry : nil
  }

  /// Measures that another thread has taken of the same version are kept.
  package mutating func add(_ entry: IndexEntry, for key: IndexEntry.Key) {
    var merged = entry
    if let known = self.entry(for: key, stamp: entry.stamp) {
      merged.hasFailedToDecode = known.hasFailedToDecode
      merged.likeness = entry.likeness ?? known.likeness
      merged.sharpness = entry.sharpness ?? known.sharpness
      merged.contents = entry.contents?.over(known.contents) ?? known.contents
    } else if let former = PastVersion(added[key] ?? stored.entry(for: key), for: key) {
      past.append(former)
    }
    added[key] = merged
  }

  func hasFailedToDecode(_ key: IndexEntry.Key) -> Bool {
    (added[key] ?? stored.entry(for: key))?.hasFailedToDecode == true
  }

  /// True if that is news.
  mutating func noteDecoding(of key: IndexEntry.Key, hasFailed: Bool) -> Bool {
    guard var entry = added[key] ?? stored.entry(for: key), entry.hasFailedToDecode != hasFailed else { return false }
    entry.hasFailedToDecode = hasFailed
    added[key] = entry
    return true
  }

  /// Returns the bytes to store. Earlier entries are dropped unless their names have one of these hashes.
  mutating func consolidate(keeping nameHashes: [UInt64]?) -> [UInt8] {
    let present = stored.keys.isEmpty ? nil : nameHashes.map { Set($0.lazy.map { $0 | 1 }) }
    let kept = stored.keys.filter { added[IndexEntry.Key(bits: $0)] == nil && present?.contains($0 | 1) != false }
    for key in stored.keys.lazy.filter({ present?.contains($0 | 1) == false }).map(IndexEntry.Key.init(bits:))
    where added[key] == nil {
      if let gone = PastVersion(stored.entry(for: key), for: key) { past.append(gone) }
    }
    let bytes = StoredEntries.encode(keys: kept + added.keys.map(\.bits)) { added[$0] ?? stored.entry(for: $0) }
    stored = StoredEntries(bytes)
    added = [:]
    return bytes
  }
}
