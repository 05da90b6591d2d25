import CSystem
import Glibc

/// Whole-file operations on paths.
package enum Files {
  /// Absolute, with every link followed.
  package static func canonicalPath(of path: [UInt8]) -> [UInt8]? {
    guard let resolved = realpath(path.cString, nil) else { return nil }
    defer { free(resolved) }
    return [UInt8](cString: resolved)
  }

  package static func isLink(_ path: [UInt8]) -> Bool {
    var status = stat()
    return lstat(path.cString, &status) == 0 && status.st_mode & S_IFMT == S_IFLNK
  }

  package static var workingFolder: [UInt8] { canonicalPath(of: [UInt8(ascii: ".")]) ?? [] }

  /// Reads a regular file, and refuses one longer than `limit`.
  package static func read(_ path: [UInt8], limit: Int) throws(SystemError) -> [UInt8] {
    let file: Descriptor = try Descriptor(openingAtOnce: path)
    defer { file.close() }
    let status: FileStatus = try file.status()
    if status.kind != .file { throw SystemError(status.kind == .folder ? EISDIR : EINVAL) }
    if status.size > limit { throw SystemError(EFBIG) }
    return try file.read(at: 0, count: status.size)
  }

  /// Leaves the file wholly old or wholly new. A durable one survives a power cut, and keeps its mode, its
  /// owner and symbolic links to it. `access` is for a file that is not there yet. `modified` is in nanoseconds.
  package static func replace(
    _ path: [UInt8], with bytes: [UInt8], isDurable: Bool, access newAccess: FileAccess = .ownerAlone,
    modified: Int? = nil
  ) throws(SystemError) {
    let target: [UInt8] = isDurable ? canonicalPath(of: path) ?? path : path
    let folder: [UInt8] = Array(target[..<(target.lastIndex(of: UInt8(ascii: "/")).map { $0 + 1 } ?? 0)])
    var old = stat()
    var exists: Bool = false
    if isDurable {
      exists = stat(target.cString, &old) == 0
      if !exists && errno != ENOENT { throw SystemError() }
      if exists && (old.st_mode & 0o222 == 0 || access(target.cString, W_OK) != 0) { throw SystemError(EACCES) }
    }
    let (draft, file) = try makeDraft(in: folder, access: exists ? .ownerAlone : newAccess, isLocked: isDurable)
    defer { file.close() }
    do throws(SystemError) {
      if exists {
        // Only root may give a file away, but anyone may keep its group.
        if fchown(file.number, old.st_uid, old.st_gid) != 0 { _ = fchown(file.number, uid_t.max, old.st_gid) }
        // Some network mounts have no modes to keep.
        if fchmod(file.number, old.st_mode & 0o7777) != 0 && errno != EPERM && errno != ENOTSUP { throw SystemError() }
      }
      try file.write(bytes)
      if let modified { file.setModified(modified) }
      if isDurable { try checked { fsync(file.number) } }
      try rename(draft, to: target)
    } catch {
      remove(draft)
      throw error
    }
  }

  package static func isDraftName(_ name: [UInt8]) -> Bool {
    name.starts(with: draftPrefix) && name.suffix(draftSuffix.count).elementsEqual(draftSuffix)
      && UInt64(String(decoding: name.dropFirst(draftPrefix.count).dropLast(draftSuffix.count), as: UTF8.self)) != nil
  }

  /// Removes what a `replace` that was killed has left behind. One that is still at work holds its draft's lock.
  package static func removeIfAbandoned(draft path: [UInt8]) {
    guard let file = try? Descriptor(opening: path, flags: O_RDONLY | O_NONBLOCK | O_NOFOLLOW) else { return }
    defer { file.close() }
    if (try? file.status().kind) == .file, flock(file.number, LOCK_SH | LOCK_NB) == 0 { remove(path) }
  }

  private static let draftPrefix: [UInt8] = Array(".picksel-".utf8)
  private static let draftSuffix: [UInt8] = Array(".tmp".utf8)

  static func makeDraft(in folder: [UInt8], access given: FileAccess, isLocked: Bool) throws(SystemError) -> (
    [UInt8], Descriptor
  ) {
    while true {
      let path: [UInt8] = folder + draftPrefix + String(UInt64.random(in: 0...UInt64.max)).utf8 + draftSuffix
      let file = try Descriptor(opening: path, flags: O_RDWR | O_CREAT | O_EXCL, mode: given.mode | 0o600)
      picksel_keep_to_group(file.number, given.mode, given.group)
      guard isLocked, flock(file.number, LOCK_EX) == 0 else { return (path, file) }
      // Until it was locked, it could have been taken for abandoned.
      guard access(path.cString, F_OK) != 0 && errno == ENOENT else { return (path, file) }
      file.close()
    }
  }

  package static func rename(_ path: [UInt8], to newPath: [UInt8]) throws(SystemError) {
    try checked { Glibc.rename(path.cString, newPath.cString) }
  }

  @discardableResult
  package static func remove(_ path: [UInt8]) -> Bool { Glibc.remove(path.cString) == 0 }

  /// Runs `body` while no other thread or process holds the file's `flock`, or its lock of this number. Where
  /// locks cannot be had, it runs all the same.
  package static func whileLocking<Value, Failure>(
    _ path: [UInt8], part: UInt32? = nil, _ body: () throws(Failure) -> Value
  ) throws(Failure) -> Value {
    guard let file = try? Descriptor(opening: path, flags: O_RDWR | O_CREAT) else { return try body() }
    defer { file.close() }
    _ = try? checked { part.map { picksel_lock_byte(file.number, Int64($0)) } ?? flock(file.number, LOCK_EX) }
    return try body()
  }

  /// Takes the file's `flock`, asking `keepsWaiting` every few milliseconds while another holds it. Closing the
  /// descriptor gives the lock up. It throws `cancelled` if the wait is given up.
  package static func lock(_ path: [UInt8], keepsWaiting: () -> Bool) throws(SystemError) -> Descriptor {
    let file = try Descriptor(opening: path, flags: O_RDWR | O_CREAT)
    while flock(file.number, LOCK_EX | LOCK_NB) != 0 && (errno == EWOULDBLOCK || errno == EINTR) {
      guard keepsWaiting() else {
        file.close()
        throw .cancelled
      }
      Clock.sleep(for: 0.02)
    }
    return file
  }

  /// One of the user's own paths as `--doctor` shows it.
  package static func describe(_ path: [UInt8]?) -> String {
    guard let path else { return "nowhere: HOME is not set" }
    return String(decoding: path, as: UTF8.self) + ((try? FileStatus(of: path)) == nil ? " (none yet)" : "")
  }

  /// Shuts everybody but its owner out of a file or a folder, as far as its file system can.
  package static func makePrivate(_ path: [UInt8]) {
    var status = stat()
    if stat(path.cString, &status) == 0, status.st_mode & 0o077 != 0 { chmod(path.cString, status.st_mode & 0o700) }
  }

  /// Writes into a private file of picksel's own, which is made if it is not there. A link is refused.
  package static func write(_ bytes: [UInt8], at offset: Int, into path: [UInt8]) throws(SystemError) {
    let file = try Descriptor(opening: path, flags: O_WRONLY | O_CREAT | O_NOFOLLOW | O_NONBLOCK)
    defer { file.close() }
    lseek(file.number, offset, SEEK_SET)
    try file.write(bytes)
  }

  /// Gives a file the mode and the time, in nanoseconds, that it had on another machine. Some mounts have neither.
  package static func setAttributes(of path: [UInt8], mode: UInt32, modified: Int) throws(SystemError) {
    let file = try Descriptor(opening: path, flags: O_RDONLY | O_NOFOLLOW | O_NONBLOCK)
    defer { file.close() }
    fchmod(file.number, mode & 0o644 | 0o400)
    file.setModified(modified)
  }

  /// Sets the time of modification to now.
  package static func touch(_ path: [UInt8]) { utimes(path.cString, nil) }
}

/// The folders that the XDG base directory specification gives to a program.
package enum UserFolder: CaseIterable {
  case data, cache, config

  /// Nil without a home folder.
  package var path: [UInt8]? {
    let (variable, usual) =
      switch self {
      case .data: ("XDG_DATA_HOME", "/.local/share")
      case .cache: ("XDG_CACHE_HOME", "/.cache")
      case .config: ("XDG_CONFIG_HOME", "/.config")
      }
    let chosen: [UInt8]? = Environment.bytes(variable).flatMap { $0.first == UInt8(ascii: "/") ? $0 : nil }
    return (chosen ?? Environment.bytes("HOME").map { $0 + usual.utf8 }).map { $0 + "/picksel".utf8 }
  }
}
