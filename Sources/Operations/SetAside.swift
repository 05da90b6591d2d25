import Host
import Photos

/// Proves that a file is not the only way to its bytes, before it is removed.
///
/// Mounts lie about paths, inodes and times, so none of them can show that two files are two. The file is given a new
/// name for a moment, and the other one must be readable without it. The name follows from the operation's record, so
/// that the next run can put the file back after a kill. No clean-up deletes a file of such a name.
struct SetAside {
  let operation: StoredOperation
  /// Gets each count of bytes that is read, and returns false to stop.
  let advance: (Int) -> Bool

  /// Throws unless each of `others` is a file of its own. If `isCompared`, each must also have the same bytes.
  func prove(_ path: Bytes, isApartFrom others: [Bytes], isCompared: Bool = false) throws(TransferError) {
    let resolved: [Bytes] = others.map { Files.canonicalPath(of: $0) ?? $0 }
    let aside: Bytes = asidePath(for: path)
    try attempt(on: path) { () throws(SystemError) in try Files.renameWithoutReplacing(path, to: aside) }
    let proof = Result { () throws(TransferError) in
      for other in resolved { try prove(other, livesWithout: path, nowAt: aside, isCompared: isCompared) }
    }
    try putBack(path)
    try proof.get()
  }

  /// Gives back their names to those of the group's files that a kill or a failure has left set aside.
  func putBack(_ group: StoredGroup) -> TransferError? {
    do throws(TransferError) {
      for transfer in group.transfers {
        for path in [transfer.source, transfer.target] { try putBack(path) }
        // A kill may have come between claiming a name and giving it, on the way there or on the way back.
        if transfer.makesTarget { Files.removeClaim(on: transfer.target, for: transfer.source) }
        if transfer.removesSource && transfer.file.size > 0 {
          Files.removeClaim(on: transfer.source, for: transfer.target)
        }
      }
    } catch { return error }
    return nil
  }

  private func putBack(_ path: Bytes) throws(TransferError) {
    let aside: Bytes = asidePath(for: path)
    Files.removeClaim(on: aside, for: path)
    Files.removeClaim(on: path, for: aside)
    do {
      if try Files.exists(aside) { try Files.renameWithoutReplacing(aside, to: path) }
    } catch {
      throw TransferError(
        "\(path.escaped) is called \(aside.fileName.escaped) for now, and cannot be renamed: \(error)")
    }
  }

  private func prove(_ other: Bytes, livesWithout path: Bytes, nowAt aside: Bytes, isCompared: Bool)
    throws(TransferError)
  {
    // Opening the other file is not enough, since overlayfs still serves one that has gone from its cache.
    let isOneFile: Bool = try attempt(on: other) { () throws(SystemError) in
      guard folded(other.fileName) == folded(path.fileName), try Files.exists(other.folderPrefix + aside.fileName)
      else {
        return false
      }
      return try !Folder.entries(of: path.folderPrefix).contains { $0.name == other.fileName }
    }
    guard !isOneFile else {
      throw TransferError("\(path.escaped) stays, because it and \(other.escaped) are one file under two paths")
    }
    do throws(SystemError) {
      if isCompared, try !Files.areIdentical(aside, other, advance: advance) { throw .inputOutput }
      try Files.readEnds(of: other)
    } catch {
      guard error != .cancelled else { throw TransferError(error, at: path) }
      throw TransferError(
        "\(path.escaped) stays, because its copy \(other.escaped) cannot be read without it: \(error)")
    }
  }

  private func asidePath(for path: Bytes) -> Bytes {
    let number: UInt64 = path.stableHash(seed: operation.started.bitPattern)
    return path.folderPrefix + Bytes("picksel-aside-\(String(number, radix: 16)).\(path.fileExtension.prefix(8))")
  }
}
