import Decoding
import Host
import LibraryAPI
import Photos

/// One file's part in an operation, as it is planned, recorded and undone.
struct Transfer: Sendable {
  enum Role: String, Sendable {
    case photo, companion
    /// It is made from the catalog's marks. Its source is where it would have been.
    case newSidecar = "new sidecar"
    /// A folder that had to be made. It has no source.
    case folder
  }

  /// A file that has come from another machine.
  struct Arriving {
    /// The hidden file that holds its bytes, unless they were not needed.
    let part: Bytes
    let hash: SIMD2<UInt64>
    let sample: UInt64?
  }

  let role: Role
  /// Both paths are absolute. A source on another machine begins with its host.
  let source: Bytes
  var target: Bytes
  /// False if an identical file was there already.
  var makesTarget: Bool = true
  var removesSource: Bool = false
  /// Whether the two paths are one name of one file. It is not recorded, since nothing is done.
  var isInPlace: Bool = false
  /// Whether the photo that is there is an earlier copy, whose marks are brought up to date. It is not recorded either.
  var replacesMarks: Bool = false
  /// Set in an undoing, where even a link goes back as it is.
  var isFromTrash: Bool = false
  /// The files of another copy, which must remain if this one goes to the trash. They are not recorded.
  var keptFiles: [Bytes] = []
  /// The source's, and once it is done the target's.
  var file: FileIdentity
  /// The source's.
  let device: UInt64
  /// What the target is to hold, where that is not the source's bytes. Only its hash is recorded.
  var content: Bytes? {
    didSet { hash = content?.stableHash() ?? hash }
  }
  var hash: UInt64?
  /// Who may read that content, and the time of modification that it must keep. Neither is recorded.
  var access: FileAccess = .ownerAlone
  var keptTime: Int?
  /// Of this, only the first half of the hash is recorded.
  var arriving: Arriving? {
    didSet { hash = arriving?.hash.x ?? hash }
  }

  /// Whether the file is as this made it, or has only been written to since.
  func isTarget(_ status: FileStatus) -> Bool {
    // FAT rounds times to two seconds.
    FileIdentity(status, at: target).isSameFile(as: file)
      || (status.size == file.size && abs(status.stamp.modified - file.modified) <= 2_000_000_000)
  }

  /// Whether the target holds just what was written, where that was not a copy.
  var holdsItsContent: Bool {
    if source.isElsewhere { return hash != nil && (try? WholeHash.of(fileAt: target) { _ in true })?.x == hash }
    return hash != nil && (try? Files.read(target, limit: 1 << 29))?.stableHash() == hash
  }
}

extension Transfer {
  init(_ role: Role, from source: Bytes, _ status: FileStatus, to target: Bytes) {
    self.init(role: role, source: source, target: target, file: FileIdentity(status, at: source), device: status.device)
    access = status.access
  }
}

/// Why one photo was left as it was.
struct TransferError: Error {
  let reason: String
  /// Whether those that follow would fail too.
  var isLasting: Bool = false
  var isCancellation: Bool = false
  /// Set if the photo no longer passed the check.
  var refusedPhoto: PhotoID?

  init(_ reason: String, isLasting: Bool = false) {
    self.reason = reason
    self.isLasting = isLasting
  }

  /// For a failure to make this name, in a folder that is there.
  init(_ error: SystemError, making path: Bytes) {
    self.init(error, at: path)
    let name: Bytes = Bytes(path.dropLast(path.last == .slash ? 1 : 0))
    guard error.mayRefuseName, (try? Files.exists(name.folderPrefix)) == true else { return }
    self.init(
      "the file system of \(name.folderPrefix.escaped) cannot hold the name \(name.fileName.escaped)"
        + (error == .nameTooLong ? ", which is too long; " : "; ")
        + "rename the photo, or give another name with --name")
  }

  init(_ objection: Objection) {
    reason = objection.reason
    refusedPhoto = objection.photo
  }

  init(_ error: SystemError, at path: Bytes) {
    self.init("\(path.escaped): \(error)", isLasting: error.isLasting)
    isCancellation = error == .cancelled
  }
}

/// Has a failure name the path.
func attempt<Value>(on path: Bytes, _ work: () throws(SystemError) -> Value) throws(TransferError) -> Value {
  do { return try work() } catch { throw TransferError(error, at: path) }
}
