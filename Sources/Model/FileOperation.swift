import Photos

/// One of the ways to finish: what is done with the chosen photos' files.
package struct FileOperation: Equatable, Codable, Sendable {
  package enum Kind: String, CaseIterable, Codable, Sendable {
    case copy, move, export, stitch, trash

    package var removesSources: Bool { self == .move || self == .trash }
    /// Whether it makes new JPEGs, and takes no companions along.
    package var makesJPEGs: Bool { self == .export || self == .stitch }
    /// `copying`
    package var task: String { (self == .move ? "mov" : rawValue) + "ing" }
    /// `copied`
    var pastTense: String { self == .copy ? "copied" : self == .move ? "moved" : rawValue + "ed" }
  }

  package var kind: Kind
  /// The destination as it was typed. It is empty for the trash.
  package var folder: Bytes = []
  /// A second destination of a copy.
  package var backupFolder: Bytes?
  /// The name of a stitched panorama in the folder.
  package private(set) var fileName: Bytes = []
  package var layout: NameTemplate?
  /// An export's longer side. Nil keeps the photo's own.
  package var size: Int?
  package var quality: Int = 85
  package var keepsLocation: Bool = false
  package var isDryRun: Bool = false
  /// What `--mark` would have given the photos by now, were it not a dry run.
  package var supposedMarks: Marks = Marks()
  package var supposedTags: TagChange = TagChange()
  /// The number by which another machine's `--undo` will ask for it.
  package var ticket: Int?
  /// Set if the destination is on another machine than the photos. Their library then only packs them.
  package var crossesMachines: Bool = false

  /// JPEG has no longer side.
  package static let sizes: ClosedRange<Int> = 16...65_500
  package static let qualities: ClosedRange<Int> = 1...100

  package init(_ kind: Kind) { self.kind = kind }

  /// The destination and its backup.
  package var folders: [Bytes] { kind == .trash ? [] : [folder] + [backupFolder].compactMap { $0 } }

  /// Sets where a panorama goes. Returns an error message if the path will not do.
  package mutating func setPanorama(to path: Bytes) -> String? {
    fileName = (RemotePath(path)?.path ?? path).fileName
    folder = path.dropLast(fileName.count)
    guard ["jpg", "jpeg"].contains(fileName.fileExtension), fileName.first != .dot else {
      return "a panorama is a JPEG, so its name must be like panorama.jpg"
    }
    return Self.mistake(inFolder: path)
  }

  /// A destination with a colon before its first slash is on another machine. Returns an error message if it names none.
  package static func mistake(inFolder folder: Bytes) -> String? {
    RemotePath(folder).flatMap { RemotePath.mistake(inHost: $0.host) }.map {
      "\($0); for a folder on this machine, write ./\(folder.escaped)"
    }
  }
}

/// One file's way from its old path to its new one.
package struct FileMove: Codable, Sendable {
  package let from: Bytes
  package let to: Bytes

  package init(from: Bytes, to: Bytes) {
    self.from = from
    self.to = to
  }
}

/// What would go along with some photos.
package struct CompanionReport: Codable, Sendable {
  /// The companions that no remaining photo has a share in, each under one photo and spelled as that is.
  package var companions: [PhotoID: [Bytes]] = [:]
  /// How many files would go, the photos' own among them.
  package var fileCount: Int = 0
  package var byteCount: Int = 0
  /// Why a photo's companions are not known.
  package var doubt: String?

  package init() {}
}

package struct OperationProgress: Equatable, Codable, Sendable {
  package let task: String
  /// How many of the photos are done.
  package let done: Int
  package let total: Int
  /// How much of the work is done, which goes by bytes.
  package let fraction: Double
  /// Nil until there is a pace to go by.
  package let secondsLeft: Double?

  package init(task: String, done: Int, total: Int, fraction: Double, secondsLeft: Double?) {
    self.task = task
    self.done = done
    self.total = total
    self.fraction = fraction
    self.secondsLeft = secondsLeft
  }
}

/// What an operation, or the undoing of one, has done. Of a dry run, what it would do.
package struct OperationReport: Codable, Sendable {
  package struct Item: Codable, Sendable {
    /// Nil in an undoing.
    package let photo: PhotoID?
    package var files: [FileMove] = []
    package var companions: [FileMove] = []
    /// Whether the file that its ID names is no longer there.
    package var hasLeft: Bool = false

    package init(photo: PhotoID?) { self.photo = photo }
  }

  /// Nil if there was nothing to undo.
  package var kind: FileOperation.Kind?
  package var isUndoing: Bool
  /// What to undo it by. Nil if it has changed nothing.
  package var id: Int?
  package var items: [Item] = []
  /// How many of the items were there already, and how many took another name.
  package var foundCount: Int = 0
  package var renamedCount: Int = 0
  package var problems: [String] = []
  package var notices: [String] = []
  package var wasStopped: Bool = false
  /// The photos that were left alone because they no longer passed the check.
  package var refused: [PhotoID] = []
  /// An undoing names the operation's destinations, and when it began, in seconds since 1970.
  package var folder: Bytes = []
  package var backupFolder: Bytes?
  package var started: Double?
  /// Set if what was undone is a change to an album: what has happened to the album now.
  package var albumNews: String?
  /// Whether some of the operation is still on record, to be undone later.
  package var canBeRetried: Bool = false

  package init(_ kind: FileOperation.Kind?, isUndoing: Bool = false) {
    self.kind = kind
    self.isUndoing = isUndoing
  }

  /// Takes in what a later part of the same operation has done.
  package mutating func add(_ part: OperationReport) {
    items += part.items
    foundCount += part.foundCount
    renamedCount += part.renamedCount
    problems += part.problems
    notices += part.notices
    refused += part.refused
    wasStopped = wasStopped || part.wasStopped
    canBeRetried = canBeRetried || part.canBeRetried
  }

  package var isWhole: Bool { problems.isEmpty && !wasStopped }

  /// `copied 12 photos; 2 were there already`
  package func summary(isDryRun: Bool) -> String {
    guard let kind else { return albumNews ?? "there is nothing to undo" }
    let photos: String = counted(items.count, kind == .stitch ? isUndoing ? "panorama" : "frame" : "photo")
    guard !isUndoing else { return "\(isDryRun ? "would undo" : "undid") the \(kind.task) of \(photos)" }
    var parts: [String] = ["\(isDryRun ? "would " + kind.rawValue : kind.pastTense) \(photos)"]
    if foundCount > 0 {
      parts.append(
        "\(foundCount) \(foundCount == 1 ? "was" : "were") \(kind == .trash ? "in the trash" : "there") already")
    }
    if renamedCount > 0 {
      parts.append(
        "\(renamedCount) \(isDryRun ? "would take" : "took") a new name, since other files or marks are there")
    }
    return parts.joined(separator: "; ")
  }
}
