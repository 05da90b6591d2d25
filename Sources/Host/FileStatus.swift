import CSystem
import Glibc

/// What `stat` tells of a file.
package struct FileStatus: Equatable, Sendable {
  package enum Kind: Sendable {
    case file, folder, stream, device, link
  }

  package let kind: Kind
  package let device: UInt64
  package let stamp: FileStamp
  /// When it was made, in nanoseconds since 1970, or 0 where the file system does not say.
  package let born: Int
  /// How many names it has.
  package let links: Int32
  package let access: FileAccess

  private init(folder: Int32, path: UnsafeRawBufferPointer?, flags: Int32) throws(SystemError) {
    var status = picksel_status()
    try checked {
      path?.withCString { picksel_read_status(folder, $0, flags, &status) }
        ?? picksel_read_status(folder, nil, flags, &status)
    }
    switch status.mode & S_IFMT {
    case S_IFREG: kind = .file
    case S_IFDIR: kind = .folder
    case S_IFIFO, S_IFSOCK: kind = .stream
    case S_IFLNK: kind = .link
    default: kind = .device
    }
    device = status.device
    stamp = FileStamp(
      inode: status.inode, size: Int(status.size), modified: Int(status.modified), changed: Int(status.changed))
    born = Int(status.born)
    links = Int32(clamping: status.links)
    access = FileAccess(mode: status.mode & 0o666, group: status.group)
  }

  /// Stands for a file on another machine.
  package init(elsewhereWithSize size: Int, modified: Int) {
    kind = .file
    device = 0
    stamp = FileStamp(inode: 0, size: size, modified: modified, changed: modified)
    born = modified | 1
    links = 1
    access = .ownerAlone
  }

  package var size: Int { stamp.size }

  /// Follows symbolic links.
  package init(of path: [UInt8]) throws(SystemError) {
    self = try path.withUnsafeBytes { path in
      Result { () throws(SystemError) in try FileStatus(folder: AT_FDCWD, path: path, flags: 0) }
    }.get()
  }

  /// Reads the status of a link itself.
  package init(ofEntry path: [UInt8]) throws(SystemError) {
    self = try path.withUnsafeBytes { path in
      Result { () throws(SystemError) in try FileStatus(ofEntry: path, in: nil) }
    }.get()
  }

  init(of file: Descriptor) throws(SystemError) { try self.init(folder: file.number, path: nil, flags: 0) }

  /// Reads the status of a link itself. A relative path starts from `folder` if there is one, which spares walking its
  /// path again.
  package init(ofEntry path: UnsafeRawBufferPointer, in folder: Descriptor?) throws(SystemError) {
    try self.init(folder: folder?.number ?? AT_FDCWD, path: path, flags: AT_SYMLINK_NOFOLLOW)
  }

  /// A hash of the handle of this file at `path`, where that is needed for want of a birth time. Otherwise 0.
  package func handle(at path: [UInt8]) -> Int32 {
    born == 0 && FileSystem.holding(self, at: path).hasLastingHandles ? path.withCString(picksel_handle) : 0
  }
}

/// Who may read and write a file. What is made from a photo gets the photo's, so that it is no more open than that.
package struct FileAccess: Equatable, Sendable {
  let mode: UInt32
  let group: UInt32

  package static let ownerAlone: FileAccess = FileAccess(mode: 0o600, group: 0)

  /// The mode for a copy on another machine, whose groups have other members.
  package var modeElsewhere: UInt32 { narrowed(to: FileAccess(mode: 0o666, group: ~group)).mode }

  /// What is no more open than either.
  package func narrowed(to other: FileAccess) -> FileAccess {
    let shared: UInt32 = mode & other.mode
    // One group's members are only others to a file of another group.
    let others: UInt32 = shared & shared >> 3 & 0o006
    return FileAccess(mode: group == other.group ? shared : shared & 0o600 | others << 3 | others, group: group)
  }
}

/// One version of one file. A rewrite shows even if it keeps the size and the date, wherever
/// `FileSystem.showsEveryEdit` holds.
package struct FileStamp: Equatable, BitwiseCopyable, Sendable {
  package let inode: UInt64
  package let size: Int
  /// Both times are in nanoseconds since 1970.
  package let modified: Int
  package let changed: Int

  package init(inode: UInt64, size: Int, modified: Int, changed: Int) {
    self.inode = inode
    self.size = size
    self.modified = modified
    self.changed = changed
  }

  /// Whether a write after `now`, in seconds since 1970, must give another stamp. Within one tick of the file system's
  /// clock it need not, so what is read then is not remembered.
  package func isSettled(at now: Double) -> Bool {
    Self.isSettled(modified, at: now) && Self.isSettled(changed, at: now)
  }

  private static func isSettled(_ time: Int, at now: Double) -> Bool {
    // A round time betrays a coarse clock, and FAT's ticks every two seconds. The kernel's own ticks within 10 ms.
    let tick = time % 10_000_000 == 0 ? 2.1 : 0.025
    return abs(now - Double(time) / 1e9) > tick
  }
}
