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

  /// Makes the folder and any missing parents, private to the user.
  package static func create(_ path: [UInt8]) throws(SystemError) {
    if mkdir(path.cString, 0o700) == 0 || errno == EEXIST { return }
    guard errno == ENOENT, let slash = path.lastIndex(of: UInt8(ascii: "/")), slash > 0 else { throw SystemError() }
    try create(Array(path[..<slash]))
    if mkdir(path.cString, 0o700) != 0 && errno != EEXIST { throw SystemError() }
  }
}
