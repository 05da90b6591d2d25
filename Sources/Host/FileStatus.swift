import Glibc

/// What `stat` tells of a file.
package struct FileStatus: Equatable, Sendable {
  package enum Kind: Sendable {
    case file, folder, stream, device
  }

  package let kind: Kind
  package let size: Int
  package let device: UInt64
  package let inode: UInt64
  package let modifiedSeconds: Int
  package let modifiedNanoseconds: Int

  init(_ status: stat) {
    switch status.st_mode & S_IFMT {
    case S_IFREG: kind = .file
    case S_IFDIR: kind = .folder
    case S_IFIFO, S_IFSOCK: kind = .stream
    default: kind = .device
    }
    size = status.st_size
    device = UInt64(status.st_dev)
    inode = UInt64(status.st_ino)
    modifiedSeconds = status.st_mtim.tv_sec
    modifiedNanoseconds = status.st_mtim.tv_nsec
  }

  /// Seconds since 1970.
  package var modified: Double { Double(modifiedSeconds) + Double(modifiedNanoseconds) / 1e9 }

  /// Follows symbolic links.
  package init(of path: [UInt8]) throws(SystemError) {
    var status: stat = stat()
    try checked { stat(path.cString, &status) }
    self.init(status)
  }
}
