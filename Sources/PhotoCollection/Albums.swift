import Photos

/// How to tell whether a photo is in an album.
package struct AlbumMembers: Sendable {
  /// Canonical paths as they are now; or IDs, for placeholders and for files that are gone.
  package var paths: Set<Bytes> = []
  /// These also tell a member that has gone too far to be found.
  package var lineages: Set<Int> = []
  /// The fingerprints of lost members that version 1 stored, which knew them by nothing else.
  package var movedPictures: Set<UInt64> = []
  /// By fingerprint, why a photo may or may not be a member. It may be the last copy of one that is gone.
  package var doubtfulPictures: [UInt64: String] = [:]
  /// Why any photo may be a member.
  package var problem: String?

  package init() {}

  package mutating func formUnion(_ other: AlbumMembers) {
    paths.formUnion(other.paths)
    lineages.formUnion(other.lineages)
    movedPictures.formUnion(other.movedPictures)
    doubtfulPictures.merge(other.doubtfulPictures) { first, _ in first }
    problem = problem ?? other.problem
  }

  /// Those of the photo's files that are members.
  package func files(of photo: PhotoID, in table: PhotoTable) -> [Bytes] {
    let place = table.files[photo].known?.place
    let own = table.marks(of: photo).lineages
    return table.list.files(of: photo).enumerated().filter { index, id in
      paths.contains(place?.canonicalPath(for: id) ?? id)
        || (index < own.count && own[index].map(lineages.contains) == true)
    }.map(\.element)
  }

  func doubt(about photo: PhotoID, in table: PhotoTable) -> String? {
    table.headers[photo].known?.fingerprint.flatMap { doubtfulPictures[$0] }
  }

  func verdict(on photo: PhotoID, in table: PhotoTable) -> Verdict {
    let header = table.headers[photo]
    guard !header.isPending else { return .pending }
    if !files(of: photo, in: table).isEmpty || header.known?.fingerprint.map(movedPictures.contains) == true {
      return .yes
    }
    if doubt(about: photo, in: table) != nil { return .unreadable }
    // What is not a photo is known to be outside an album only if the user has marked it.
    return Verdict(table.marks(of: photo).rest) { false }
  }
}

package typealias FoundAlbums = TableCell<[(name: String, members: AlbumMembers)]>

/// All by which an album may know any of some photos.
package struct AlbumTraces {
  package var lineages: Set<Int>
  package let fingerprints: Set<UInt64>
  package let names: Set<Bytes>

  package init(of photos: [PhotoID], in table: PhotoTable) {
    lineages = Set(photos.flatMap { table.marks(of: $0).lineages.compactMap { $0 } })
    fingerprints = Set(photos.compactMap { table.headers[$0].known?.fingerprint })
    names = Set(
      photos.flatMap { table.list.files(of: $0) + [table.identity(of: $0)?.canonicalPath ?? []] }.map(\.fileName))
  }
}

/// What can be asked about albums.
package enum AlbumRequest: Equatable, Sendable {
  case list
  /// `parts` has the pairs of which only one file was picked.
  case save(name: String, [PhotoID], parts: [PhotoID: [Bytes]] = [:])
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
