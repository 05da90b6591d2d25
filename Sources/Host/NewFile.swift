import CSystem
import Glibc

/// A file that is written under a hidden name, and takes its own only when it is whole. Dropped before then, it is removed.
package final class NewFile {
  package private(set) var path: [UInt8]
  private let file: Descriptor
  private var hasName: Bool = false

  private static let blockLength: Int = 4 << 20

  /// `folder` ends in a slash.
  package init(in folder: [UInt8]) throws(SystemError) {
    (path, file) = try Files.makeDraft(in: folder, isLocked: true)
  }

  deinit {
    if !hasName { Files.remove(path) }
    file.close()
  }

  package func write(_ bytes: [UInt8]) throws(SystemError) {
    try file.write(bytes)
    picksel_start_writing(file.number)
  }

  /// Takes another file's bytes, times and mode. `advance` gets each count of bytes, and returns false to stop.
  package func copy(_ source: [UInt8], withOwner: Bool, advance: (Int) -> Bool) throws(SystemError) {
    let original = try Descriptor(openingAtOnce: source)
    defer { original.close() }
    original.expectReadingInOrder()
    var left: Int = try original.status().size
    var usesKernel = true
    while left > 0 {
      var count: Int = usesKernel ? picksel_copy_range(original.number, file.number, min(left, Self.blockLength)) : 0
      if count <= 0 {
        // Many pairs of file systems refuse. A real fault will show again in the plain way.
        usesKernel = false
        let bytes: [UInt8] = try original.read(upTo: min(left, Self.blockLength / 4))
        guard !bytes.isEmpty else { throw SystemError(EIO) }
        try file.write(bytes)
        count = bytes.count
      }
      left -= count
      picksel_start_writing(file.number)
      guard advance(count) else { throw .cancelled }
    }
    try checked { picksel_copy_attributes(original.number, file.number, withOwner ? 1 : 0) }
  }

  /// Returns once it is on the disk.
  package func sync() throws(SystemError) { try checked { fsync(file.number) } }

  /// After `sync`, has the next reading come from the disk and not from memory.
  package func forgetCachedBytes() { posix_fadvise(file.number, 0, 0, POSIX_FADV_DONTNEED) }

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
    guard try !exists(newPath) else { throw SystemError(EEXIST) }
    try rename(path, to: newPath)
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
    let one = try Descriptor(openingAtOnce: path)
    defer { one.close() }
    let two = try Descriptor(openingAtOnce: other)
    defer { two.close() }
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
