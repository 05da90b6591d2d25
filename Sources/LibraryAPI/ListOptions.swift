import Model
import Photos
import Tables

/// What to list.
package struct ListOptions: Codable, Sendable {
  package enum Source: Codable, Sendable {
    /// Files and folders. `-` is a list on stdin.
    case paths([Bytes])
    case table(TableOrigin)
    case placeholders(Int)
    case album(String)
    /// The photos that `resumedRun` had, with the paths that were given to find that run.
    case storedRun([Bytes])
  }

  package var source: Source = .paths([])
  package var isRecursive: Bool = false
  /// Whether the user may walk into subfolders, if the source is one folder and the scan does not enter them.
  package var offersSubfolders: Bool = false
  package var pairsRaws: Bool = true
  package var including: Inclusion?
  package var isNULSeparated: Bool = false
  /// Whether a path that does not exist is an item like any other, and no error.
  package var allowsMissingPaths: Bool = false
  /// Set when placeholders stand in for a path that was not given.
  package var looksForPhotosHere: Bool = false
  /// The albums that the filter names. It is an error if one does not exist.
  package var namedAlbums: [String] = []
  /// The ID of the first focus.
  package var start: Bytes?
  /// A file of the IDs to start with selected.
  package var preselectionFile: Bytes?
  /// What that file holds, where it is on another machine than the library.
  package var preselection: Bytes?
  /// The list that an earlier library had made when its link dropped. These photos keep their numbers.
  package var known: KnownPhotos?
  /// The run that this one continues. It gives the focus and the selection, unless the two fields above do.
  package var resumedRun: Int?
  /// Whether this run is stored for `--resume`.
  package var storesRun: Bool = false
  /// Whether photos whose copy or move was cut short are put back before the list is made, so that it finds them whole.
  package var mendsOperations: Bool = false

  package init() {}
}

package struct KnownPhotos: Codable, Sendable {
  /// Each ID, followed by a NUL.
  package private(set) var paths: Bytes = []
  package private(set) var partners: [Bytes: Bytes] = [:]
  package let count: Int
  /// When the list was first opened, in nanoseconds since 1970.
  package let opened: Int

  package init(_ list: PhotoList, opened: Int) {
    count = list.count
    self.opened = opened
    list.forEach(in: 0..<count) { _, id, partner in
      paths += id
      paths.append(0)
      if let partner { partners[Bytes(id)] = partner }
    }
  }
}

/// What the library has found out before the first photo is listed.
package struct OpenedList: Codable, Sendable {
  package var traits: ListTraits = ListTraits()
  /// The IDs that will be selected as they arrive, in the order picked.
  package var preselected: [Bytes] = []
  /// For each of those that is a pair of which one file is meant, 0 for the JPEG or 1 for the RAW.
  package var halves: [PhotoID: Int] = [:]
  /// The photos that the resumed run had selected under `!is:best`.
  package var spareFrames: SpareFrames = [:]
  /// The photos that the resumed run had selected as rejects.
  package var rejects: Set<PhotoID> = []
  /// The photos that had the focus in the run that is resumed.
  package var seen: Set<PhotoID> = []
  /// The ID that will get the focus.
  package var start: Bytes?
  /// Whether the first photos depend on storage alone, and not on another program's output.
  package var isOnDisk: Bool = false

  package init() {}
}

/// What the options of a stored run are made from.
package struct ResumableRun: Codable, Sendable {
  package let id: Int
  /// The canonical paths that it was opened on.
  package let sources: [Bytes]
  /// The folder that it was run in, if that is not the working folder.
  package let otherFolder: Bytes?
  /// The stored arguments, as `RunSnapshot` has them.
  package let options: [Bytes]
  package let extras: CopyKind?

  package init(id: Int, sources: [Bytes], otherFolder: Bytes?, options: [Bytes], extras: CopyKind?) {
    self.id = id
    self.sources = sources
    self.otherFolder = otherFolder
    self.options = options
    self.extras = extras
  }
}

/// A table of photos, and how to read it.
package struct TableOrigin: Equatable, Codable, Sendable {
  /// Nil is stdin.
  package var path: Bytes?
  package var root: Bytes?
  package var pathField: String?
  package var decimalSign: DecimalSign?
  package var fieldTypes: [String: FieldType] = [:]
  /// What stands for the working folder, in a run that is resumed from another.
  package var workingFolder: Bytes = []

  package init() {}

  package var name: String { path?.escaped ?? "standard input" }
}
