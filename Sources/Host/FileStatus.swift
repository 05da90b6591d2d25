import Glibc

/// What `stat` tells of a file.
package struct FileStatus: Equatable, Sendable {
  package enum Kind: Sendable {
    case file, folder, stream, device, link
  }

  package let kind: Kind
  package let device: UInt64
  package let stamp: FileStamp

  init(_ status: stat) {
    switch status.st_mode & S_IFMT {
    case S_IFREG: kind = .file
    case S_IFDIR: kind = .folder
    case S_IFIFO, S_IFSOCK: kind = .stream
    case S_IFLNK: kind = .link
    default: kind = .device
    }
    device = UInt64(status.st_dev)
    stamp = FileStamp(
      inode: UInt64(status.st_ino), size: status.st_size, modified: Self.nanoseconds(status.st_mtim),
      changed: Self.nanoseconds(status.st_ctim))
  }

  package var size: Int { stamp.size }

  /// Follows symbolic links.
  package init(of path: [UInt8]) throws(SystemError) {
    var status = stat()
    try checked { path.withCString { stat($0, &status) } }
    self.init(status)
  }

  /// Of a link itself. A relative path starts from `folder` if there is one, which spares walking its path again.
  package init(ofEntry path: UnsafeRawBufferPointer, in folder: Descriptor?) throws(SystemError) {
    var status = stat()
    try checked { path.withCString { fstatat(folder?.number ?? AT_FDCWD, $0, &status, AT_SYMLINK_NOFOLLOW) } }
    self.init(status)
  }

  private static func nanoseconds(_ time: timespec) -> Int {
    max(-9_000_000_000, min(9_000_000_000, time.tv_sec)) * 1_000_000_000 + time.tv_nsec
  }
}

/// One version of one file. Nobody can set the change time, so a rewrite shows even if it keeps the size and the date.
package struct FileStamp: Equatable, BitwiseCopyable, Sendable {
  package let inode: UInt64
  package let size: Int
  /// Both in nanoseconds since 1970.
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
