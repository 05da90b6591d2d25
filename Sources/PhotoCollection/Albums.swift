import Photos

/// How to tell whether a photo is in an album.
package struct AlbumMembers: Sendable {
  /// Canonical paths; or IDs, for placeholders and for files that are gone.
  package var paths: Set<Bytes> = []
  /// The fingerprints of those whose paths are gone.
  package var moved: Set<UInt64> = []

  package init() {}
}

/// What can be asked about albums.
package enum AlbumRequest: Equatable, Sendable {
  case list
  case save(name: String, [PhotoID])
  /// Its photos join the list. It is refused if there are more than `limit`.
  case open(name: String, limit: Int?)
  case members(name: String)
  case rename(String, to: String)
  case delete(name: String)
}

/// A named, ordered selection.
package struct AlbumSummary: Equatable, Sendable {
  package var name: String
  package var count: Int

  package init(name: String, count: Int) {
    self.name = name
    self.count = count
  }
}
