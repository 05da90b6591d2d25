import CSystem
import Glibc

/// Reading and making directories.
package enum Folder {
  package struct Entry: Sendable {
    package let name: [UInt8]
    /// Nil for a link, and on file systems that do not say.
    package let isFolder: Bool?
    package let inode: UInt64
  }

  /// Everything but `.` and `..`, in no order.
  package static func entries(of path: [UInt8]) throws(SystemError) -> [Entry] {
    guard let folder = opendir(path.cString) else { throw SystemError() }
    defer { closedir(folder) }
    let nameOffset: Int = MemoryLayout<dirent>.offset(of: \.d_name) ?? 0
    var entries: [Entry] = []
    while true {
      errno = 0
      guard let entry = readdir(folder) else { break }
      let name = [UInt8](cString: (UnsafeRawPointer(entry) + nameOffset).assumingMemoryBound(to: CChar.self))
      if name.count <= 2 && name.allSatisfy({ $0 == UInt8(ascii: ".") }) { continue }
      let type = Int(entry.pointee.d_type)
      let isFolder: Bool? = type == DT_LNK || type == DT_UNKNOWN ? nil : type == DT_DIR
      entries.append(Entry(name: name, isFolder: isFolder, inode: UInt64(entry.pointee.d_ino)))
    }
    if errno != 0 { throw SystemError() }
    return entries
  }

  /// Makes the folder and any missing parents.
  package static func create(_ path: [UInt8], isPrivate: Bool = true) throws(SystemError) {
    let mode: mode_t = isPrivate ? 0o700 : 0o777
    if mkdir(path.cString, mode) == 0 || errno == EEXIST { return }
    guard errno == ENOENT, let slash = path.lastIndex(of: UInt8(ascii: "/")), slash > 0 else { throw SystemError() }
    try create(Array(path[..<slash]), isPrivate: isPrivate)
    if mkdir(path.cString, mode) != 0 && errno != EEXIST { throw SystemError() }
  }

  package static func removeIfEmpty(_ path: [UInt8]) { rmdir(path.cString) }

  /// Has its names survive a power cut, where the file system can promise that.
  package static func sync(_ path: [UInt8]) throws(SystemError) {
    let folder = try Descriptor(openingFolder: path)
    defer { folder.close() }
    if fsync(folder.number) != 0 && ![EINVAL, ENOTSUP, ENOSYS].contains(errno) { throw SystemError() }
  }

  /// Throws if names cannot be added to it and removed.
  package static func checkWritable(_ path: [UInt8]) throws(SystemError) {
    try checked { access(path.cString, W_OK | X_OK) }
  }

  /// Makes a hidden file in one folder for a moment, and returns whether it shows in the other. That is the only proof
  /// that two mounts lead to one folder. Nil if the first cannot be written. Both paths end in a slash.
  package static func isShown(_ folder: [UInt8], in other: [UInt8]) -> Bool? {
    guard let probe = try? NewFile(in: folder) else { return nil }
    return withExtendedLifetime(probe) { (try? Files.exists(other + probe.path.dropFirst(folder.count))) != false }
  }

  /// Whether it is a real folder in which users cannot remove each other's files.
  package static func isSticky(_ path: [UInt8]) -> Bool {
    var status = stat()
    return lstat(path.cString, &status) == 0 && status.st_mode & S_IFMT == S_IFDIR && status.st_mode & S_ISVTX != 0
  }

  /// Where file systems are mounted.
  package static var mountPoints: Set<[UInt8]> {
    guard let table = setmntent("/proc/self/mounts", "r") else { return [] }
    defer { endmntent(table) }
    var points: Set<[UInt8]> = []
    while let entry = getmntent(table) { points.insert([UInt8](cString: entry.pointee.mnt_dir)) }
    return points
  }
}
