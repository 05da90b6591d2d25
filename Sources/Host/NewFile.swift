import CSystem
import Glibc

/// A file that is written under a hidden name, and takes its own only when it is whole. Dropped before then, it is removed.
package final class NewFile {
  package private(set) var path: [UInt8]
  private let file: Descriptor
  private var hasName: Bool = false

  private static let blockLength: Int = 4 << 20

  /// `folder` ends in a slash.
  package init(in folder: [UInt8], access: FileAccess = .ownerAlone) throws(SystemError) {
    (path, file) = try Files.makeDraft(in: folder, access: access, isLocked: true)
  }

  deinit {
    if !hasName { Files.remove(path) }
    file.close()
  }

  /// `modified` is in nanoseconds since 1970.
  package func write(_ bytes: [UInt8], modified: Int? = nil) throws(SystemError) {
    try file.write(bytes)
    if let modified { file.setModified(modified) }
    picksel_start_writing(file.number)
  }

  /// Takes another file's bytes, times and mode, and gives them to the `twins` too without reading them again.
  /// `advance` gets each count of bytes, and returns false to stop.
  package func copy(_ source: [UInt8], withOwner: Bool, alsoTo twins: [NewFile] = [], advance: (Int) -> Bool)
    throws(SystemError)
  {
    let original = try Descriptor(openingAtOnce: source)
    defer { original.close() }
    original.expectReadingInOrder()
    let files: [Descriptor] = [file] + twins.map(\.file)
    var left: Int = try original.status().size
    var usesKernel: Bool = twins.isEmpty
    while left > 0 {
      var count: Int = usesKernel ? picksel_copy_range(original.number, file.number, min(left, Self.blockLength)) : 0
      if count <= 0 {
        // Many pairs of file systems refuse. A real fault will show again in the plain way.
        usesKernel = false
        let bytes: [UInt8] = try original.read(upTo: min(left, Self.blockLength / 4))
        guard !bytes.isEmpty else { throw SystemError(EIO) }
        for file in files { try file.write(bytes) }
        count = bytes.count
      }
      left -= count
      for file in files { picksel_start_writing(file.number) }
      guard advance(count) else { throw .cancelled }
    }
    for file in files { try checked { picksel_copy_attributes(original.number, file.number, withOwner ? 1 : 0) } }
  }

  /// Returns once it is on the disk.
  package func sync() throws(SystemError) { try checked { fsync(file.number) } }

  // After `sync`, these two read the file back from the disk. They use its own descriptor, because on an SMB share its
  // lock keeps every other one out.

  package func holds(_ bytes: [UInt8]) throws(SystemError) -> Bool {
    forgetCachedBytes()
    return try file.read(at: 0, count: bytes.count + 1) == bytes
  }

  package func isIdentical(to source: [UInt8], advance: (Int) -> Bool) throws(SystemError) -> Bool {
    forgetCachedBytes()
    return try Files.isIdentical(source, to: file, advance: advance)
  }

  package func readBack<Value>(_ read: (Descriptor) throws(SystemError) -> Value) throws(SystemError) -> Value {
    forgetCachedBytes()
    return try read(file)
  }

  private func forgetCachedBytes() { posix_fadvise(file.number, 0, 0, POSIX_FADV_DONTNEED) }

  /// Fails if anything has that name.
  package func publish(as name: [UInt8]) throws(SystemError) {
    try Files.renameWithoutReplacing(path, to: name)
    path = name
    hasName = true
  }
}

extension Files {
  package static func renameWithoutReplacing(_ path: [UInt8], to newPath: [UInt8]) throws(SystemError) {
    if picksel_rename_without_replacing(path.cString, newPath.cString) == 0 { return }
    guard [EINVAL, ENOSYS, ENOTSUP].contains(errno) else { throw SystemError() }
    // NFS has no such rename, but makes a second name only if that is free.
    if link(path.cString, newPath.cString) == 0 { return try delete(path) }
    guard [EPERM, ENOSYS, ENOTSUP, EMLINK].contains(errno) else { throw SystemError() }
    // With neither, an empty file claims the name, so that no other program's file can be replaced.
    try create(newPath, holding: [])
    do { try rename(path, to: newPath) } catch {
      remove(newPath)
      throw error
    }
  }

  /// Renames a file or a link. Where that is refused, as between two subvolumes, it copies, compares and then deletes.
  package static func move(_ path: [UInt8], to newPath: [UInt8]) throws(SystemError) {
    do { return try renameWithoutReplacing(path, to: newPath) } catch { if !error.isOtherFileSystem { throw error } }
    let folder: [UInt8] = Array(newPath.dropLast(newPath.reversed().prefix { $0 != UInt8(ascii: "/") }.count))
    if isLink(path) {
      var target = [CChar](repeating: 0, count: Int(PATH_MAX) + 1)
      try checked { readlink(path.cString, &target, Int(PATH_MAX)) }
      try checked { symlink(target, newPath.cString) }
    } else {
      let draft = try NewFile(in: folder)
      try draft.copy(path, withOwner: true) { _ in true }
      try draft.sync()
      guard try draft.isIdentical(to: path, advance: { _ in true }) else { throw .inputOutput }
      try draft.publish(as: newPath)
    }
    try Folder.sync(folder)
    try delete(path)
  }

  /// Removes the empty file with which a rename that was killed had claimed this name. `source` is what was to get it.
  package static func removeClaim(on path: [UInt8], for source: [UInt8]) {
    guard let claim = try? FileStatus(ofEntry: path), claim.kind == .file, claim.size == 0,
      (try? FileStatus(ofEntry: source).size) ?? 0 > 0
    else { return }
    remove(path)
  }

  /// A link that leads nowhere exists too.
  package static func exists(_ path: [UInt8]) throws(SystemError) -> Bool {
    do { _ = try FileStatus(ofEntry: path) } catch {
      guard error.isMissingFile else { throw error }
      return false
    }
    return true
  }

  /// Returns once the file is on its disk.
  package static func sync(_ path: [UInt8]) throws(SystemError) {
    let file = try Descriptor(openingAtOnce: path)
    defer { file.close() }
    try checked { fsync(file.number) }
  }

  /// Reads the first and the last bytes of a file, to see that it is really there.
  package static func readEnds(of path: [UInt8]) throws(SystemError) {
    let file = try Descriptor(openingAtOnce: path)
    defer { file.close() }
    let size: Int = try file.status().size
    let count: Int = min(size, 4096)
    for start in [0, size - count] where try file.read(at: start, count: count).count != count { throw .inputOutput }
  }

  package static func delete(_ path: [UInt8]) throws(SystemError) { try checked { unlink(path.cString) } }

  /// Fails if anything has that name, and then leaves nothing of its own.
  package static func create(_ path: [UInt8], holding bytes: [UInt8]) throws(SystemError) {
    let file = try Descriptor(opening: path, flags: O_WRONLY | O_CREAT | O_EXCL)
    defer { file.close() }
    do { try file.write(bytes) } catch {
      remove(path)
      throw error
    }
  }

  /// Whether two regular files hold the same bytes. `advance` is as for `NewFile.copy`.
  package static func areIdentical(_ path: [UInt8], _ other: [UInt8], advance: (Int) -> Bool = { _ in true })
    throws(SystemError) -> Bool
  {
    let two = try Descriptor(openingAtOnce: other)
    defer { two.close() }
    return try isIdentical(path, to: two, advance: advance)
  }

  fileprivate static func isIdentical(_ path: [UInt8], to two: Descriptor, advance: (Int) -> Bool) throws(SystemError)
    -> Bool
  {
    let one = try Descriptor(openingAtOnce: path)
    defer { one.close() }
    let statuses: [FileStatus] = [try one.status(), try two.status()]
    guard statuses.allSatisfy({ $0.kind == .file }), statuses[0].size == statuses[1].size else { return false }
    let length: Int = 256 << 10
    for start in stride(from: 0, to: statuses[0].size, by: length) {
      let count: Int = min(length, statuses[0].size - start)
      let blocks: [[UInt8]] = [try one.read(at: start, count: count), try two.read(at: start, count: count)]
      guard blocks.allSatisfy({ $0.count == count }), memcmp(blocks[0], blocks[1], count) == 0 else { return false }
      guard advance(count) else { throw .cancelled }
    }
    return true
  }
}
