import Photos

/// How to tell whether a photo is in an album.
package struct AlbumMembers: Codable, Sendable {
  /// A file that held a member or a copy of it, and holds it no more.
  package struct LostFile: Codable, Sendable {
    let folder: Bytes
    let identity: FileIdentity?
    /// When its record was last changed, in seconds since 1970.
    let recorded: Double
    let doubt: String

    package init(folder: Bytes, identity: FileIdentity?, recorded: Double, doubt: String) {
      self.folder = folder
      self.identity = identity
      self.recorded = recorded
      self.doubt = doubt
    }

    /// Whether this is the very file, or one that has been written since.
    func isFollowed(by file: FileFacts) -> Bool {
      let birth: Int = file.identity.born == 0 ? file.changed : file.identity.born
      return identity.map(file.identity.isSameFile) == true || seconds(max(birth, file.identity.modified)) > recorded
    }
  }

  /// Canonical paths as they are now, or IDs where there is no file.
  package var paths: Set<Bytes> = []
  /// A lineage also identifies a member that has gone too far to be found.
  package var lineages: Set<Int> = []
  /// When the albums had last been changed as these members were found. It tells whether they are still current.
  package var albumsVersion: Double = 0
  /// By fingerprint, why a photo may or may not be a member. It may be the last copy of one that is gone.
  package var doubtfulPictures: [UInt64: String] = [:]
  /// By the moment and then the stem of a member that is gone, why a photo of that moment may be an edit of it.
  package var doubtfulShots: [Int: [Bytes: String]] = [:]
  /// The lost files by their stems. An edit may have lost its date, but it is usually named after its source.
  package var lostFiles: [Bytes: [LostFile]] = [:]
  /// Why any photo may be a member.
  package var problem: String?

  package init() {}

  package mutating func formUnion(_ other: AlbumMembers) {
    paths.formUnion(other.paths)
    lineages.formUnion(other.lineages)
    doubtfulPictures.merge(other.doubtfulPictures) { first, _ in first }
    doubtfulShots.merge(other.doubtfulShots) { $0.merging($1) { first, _ in first } }
    lostFiles.merge(other.lostFiles, uniquingKeysWith: +)
    problem = problem ?? other.problem
  }

  /// Returns the photo's files that are members.
  package func files(of photo: PhotoID, in table: PhotoTable) -> [Bytes] {
    let place = table.files[photo].known?.place
    let own = table.marks(of: photo).lineages
    return table.list.files(of: photo).enumerated().filter { index, id in
      paths.contains(place?.canonicalPath(for: id) ?? id)
        || (index < own.count && own[index].map(lineages.contains) == true)
    }.map(\.element)
  }

  package func doubt(about photo: PhotoID, in table: PhotoTable) -> String? {
    guard let record = table.headers[photo].known else { return nil }
    if let doubt = record.fingerprint.flatMap({ doubtfulPictures[$0] }) { return doubt }
    let members: [Bytes: String]? = record.shot.flatMap { doubtfulShots[$0.moment] }
    guard members != nil || !lostFiles.isEmpty, let file = table.files[photo].known else { return nil }
    let path: Bytes = file.place.canonicalPath(for: table.list.id(of: photo))
    let stem: Bytes = path.fileName.pairStem
    // The next frame of the same second is told by its number.
    let ofMoment: [Bytes: String]? = members?.filter { member, _ in
      member == stem || !member.elementsEqual(stem) { $0 == $1 || ($0.isDigit && $1.isDigit) }
    }
    // Cameras repeat their names, so a photo of another moment is doubted only in the member's own folder.
    return ofMoment?.values.min()
      ?? lostFiles(namedAtStartOf: stem).first {
        (record.shot == nil || $0.folder == path.folderPrefix) && $0.isFollowed(by: file)
      }?.doubt
  }

  /// IMG_1-edit is named after IMG_1, and IMG_12 is not.
  private func lostFiles(namedAtStartOf stem: Bytes) -> [LostFile] {
    stem.indices.filter { stem.dropFirst($0 + 1).first?.isDigit != true }.flatMap {
      lostFiles[Bytes(stem[...$0])] ?? []
    }
  }

  package func verdict(on photo: PhotoID, in table: PhotoTable) -> Verdict {
    let header = table.headers[photo]
    guard !header.isPending else { return .pending }
    if !files(of: photo, in: table).isEmpty { return .yes }
    if doubt(about: photo, in: table) != nil { return .unreadable }
    // What is not a photo is known to be outside an album only if the user has marked it.
    return Verdict(table.marks(of: photo).rest) { false }
  }
}

/// Tells at one look that a photo is in none of some albums, as most are not.
package struct AlbumSieve: Sendable {
  /// Hashes of the members' file names, in order.
  private let names: [UInt64]
  private let hasDoubts: Bool

  init(_ albums: [AlbumMembers]) {
    names = albums.flatMap { $0.paths.map { $0.fileName.stableHash() } }.sorted()
    hasDoubts = albums.contains { !$0.doubtfulPictures.isEmpty || !$0.doubtfulShots.isEmpty || !$0.lostFiles.isEmpty }
  }

  package func rulesOut(_ photo: PhotoID, in table: PhotoTable) -> Bool {
    let marks: MarksCell = table.marks(of: photo)
    guard !hasDoubts, marks.rest.known != nil, marks.lineages.isEmpty, !table.headers[photo].isPending,
      case .inFolder = table.files[photo].known?.place, table.list.partner(of: photo) == nil
    else { return false }
    return table.list.withID(of: photo) { names.sortedIndex(of: stableHash($0.fileName)) == nil }
  }
}

package typealias FoundAlbums = TableCell<[String: AlbumMembers]>

/// All by which an album may know any of some photos.
package struct AlbumTraces: Codable {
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
package enum AlbumRequest: Equatable, Codable, Sendable {
  case list
  /// The album's photos join the list. It is refused if there are more than `limit`.
  case open(name: String, limit: Int?)
  case members(name: String)
  case rename(String, to: String)
  case delete(name: String)
}

/// A named, ordered selection.
package struct AlbumSummary: Equatable, Codable, Sendable {
  package var name: String
  package var count: Int

  package init(name: String, count: Int) {
    self.name = name
    self.count = count
  }
}
