import Photos

/// The things that can be fetched for a photo. Each column comes from one of them.
package struct Sources: OptionSet, Hashable, Codable, Sendable {
  package let rawValue: UInt8

  package init(rawValue: UInt8) { self.rawValue = rawValue }

  /// One `stat`. It comes with every other source.
  package static var file: Sources { Sources(rawValue: 1) }
  package static var header: Sources { Sources(rawValue: 2) }
  /// The catalog, sidecars and embedded marks, merged.
  package static var marks: Sources { Sources(rawValue: 4) }
  package static var likeness: Sources { Sources(rawValue: 8) }
  package static var sharpness: Sources { Sources(rawValue: 16) }
  /// The last three do not come with a row. The table has places once it has the gazetteer, and contents on order.
  package static var places: Sources { Sources(rawValue: 32) }
  package static var faces: Sources { Sources(rawValue: 64) }
  package static var text: Sources { Sources(rawValue: 128) }
  package var ofRows: Sources { subtracting([.places, .faces, .text]) }
  package var contents: [Content] { (contains(.faces) ? [.faces] : []) + (contains(.text) ? [.text] : []) }
  /// What gives a photo's width and height, since a turn is a mark.
  package static var shape: Sources { header.union(marks) }
  /// All that a tile, the details panel or `--json` shows.
  package static var description: Sources { file.union(header).union(marks) }

  /// These sources and those that they need. Marks need the header's fingerprint, and measures are kept beside the
  /// header.
  package var withPrerequisites: Sources { isSubset(of: .file) ? self : union(.file).union(.header) }
}

/// What `stat` and the path tell of a photo.
package struct FileFacts: Equatable, Codable, Sendable {
  package enum Place: Equatable, Codable, Sendable {
    /// Under its own name in this canonical folder.
    case inFolder(Bytes)
    /// At this canonical path, by way of a link.
    case at(Bytes)

    /// Absolute, with every link followed.
    package func canonicalPath(for id: Bytes) -> Bytes {
      switch self {
      case .inFolder(let folder): folder.joined(with: id.fileName)
      case .at(let path): path
      }
    }
  }

  package let identity: FileIdentity
  /// When it was last changed in any way, in nanoseconds since 1970.
  package let changed: Int
  package let place: Place
  /// False if the photo's row is as the index remembers it, and the file has not been looked at since.
  package let isVerified: Bool

  package init(_ identity: FileIdentity, changed: Int = 0, place: Place, isVerified: Bool = true) {
    self.identity = identity
    self.changed = changed
    self.place = place
    self.isVerified = isVerified
  }

  func version(at path: Bytes) -> FileVersion {
    FileVersion(path: path, inode: identity.inode, size: identity.size, modified: identity.modified, changed: changed)
  }
}

/// A photo as the user saw it.
package struct PhotoIdentity: Equatable, Codable, Sendable {
  package let canonicalPath: Bytes
  package let file: FileIdentity
  package let header: TableCell<FactRecord>

  package init(canonicalPath: Bytes, file: FileIdentity, header: TableCell<FactRecord>) {
    self.canonicalPath = canonicalPath
    self.file = file
    self.header = header
  }

  /// Whether what was read later at its path is this photo still, or an edit of it.
  package func isStill(_ later: PhotoIdentity) -> Bool {
    guard let before = header.known, let now = later.header.known else { return file.isSameFile(as: later.file) }
    // Another file with the same picture may be a twin that was to be kept.
    return now.mayShowSamePicture(as: before)
      && (file.isSameFile(as: later.file) || file.size != later.file.size || later.file.mayBeRenumbered(from: file))
  }
}

/// What the library has learnt of a photo. What is pending here leaves the table as it is.
package struct PhotoRow: Sendable {
  package let photo: PhotoID
  package var file: TableCell<FileFacts> = .pending
  package var header: TableCell<FactRecord> = .pending
  package var marks: MarksCell = .pending
  package var likeness: TableCell<Likeness> = .pending
  /// The RAW of a pair, which is looked at along with the marks.
  package var raw: TableCell<PhotoIdentity> = .pending
  package var sharpness: TableCell<Double> = .pending
  /// Whatever the index has, whether or not it was asked for.
  package var contents: Contents?

  package init(blank photo: PhotoID) { self.photo = photo }

  /// The sources that are known in this row, or have failed.
  package var sources: Sources {
    var sources = Sources()
    if !file.isPending { sources.insert(.file) }
    if !header.isPending { sources.insert(.header) }
    if !marks.rest.isPending { sources.insert(.marks) }
    if !likeness.isPending { sources.insert(.likeness) }
    if !sharpness.isPending { sources.insert(.sharpness) }
    return sources
  }
}
