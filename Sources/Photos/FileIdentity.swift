/// How a file is told from every other, whatever it is called.
package struct FileIdentity: Hashable, Codable, Sendable {
  package var inode: Int
  /// When it was made, in nanoseconds since 1970, or 0 where the file system does not say.
  package var born: Int
  package var size: Int
  /// In nanoseconds since 1970.
  package var modified: Int
  /// How many names it has.
  package var links: Int32
  /// Stands in for `born` on NFS: a hash of the server's handle, which differs when an inode is used again. Else 0.
  package var handle: Int32

  package init(inode: Int, born: Int, size: Int, modified: Int, links: Int32 = 1, handle: Int32 = 0) {
    self.inode = inode
    self.born = born
    self.size = size
    self.modified = modified
    self.links = links
    self.handle = handle
  }

  /// An inode alone proves nothing, since a deleted file's goes to the next that is made.
  package func isSameFile(as other: FileIdentity) -> Bool {
    guard inode == other.inode else { return false }
    if hasExactBirth && other.hasExactBirth { return born == other.born }
    if handle != 0 && other.handle != 0 { return handle == other.handle }
    return (born == other.born || born == 0 || other.born == 0) && isUnchanged(since: other)
  }

  /// False where the file system cannot tell.
  package func isBornApart(from other: FileIdentity) -> Bool {
    hasExactBirth && other.hasExactBirth && born != other.born
  }

  /// Cards and some network mounts number their files anew at each mounting. There this is all that can be known.
  package func mayBeRenumbered(from other: FileIdentity) -> Bool {
    !hasExactBirth && handle == 0 && born == other.born && isUnchanged(since: other)
  }

  package func isUnchanged(since other: FileIdentity) -> Bool { size == other.size && modified == other.modified }

  /// FAT counts in hundredths of a second.
  private var hasExactBirth: Bool { born % 10_000_000 != 0 }

  /// Of a folder: whether it has the date that a copying program gave it, so that nothing has been moved into it. Nil
  /// where the file system cannot tell.
  package var isUntouchedCopy: Bool? { hasExactBirth ? modified < born : nil }
}

/// What a lossless rotation leaves of a picture's identity.
package struct Shot: Hashable, Sendable {
  /// A hash of the camera and the time.
  package var moment: Int
  /// Before orientation. A quarter turn changes it, and the next frame of a burst does not.
  package var isStoredWide: Bool

  package init(moment: Int, isStoredWide: Bool) {
    self.moment = moment
    self.isStoredWide = isStoredWide
  }
}

/// Hashes that take a reading of the whole file.
package struct Digest: Equatable, Sendable {
  /// A hash of every byte. It is nil once the metadata has been edited.
  package var file: Int?
  /// A hash of all the picture data.
  package var picture: Int

  package init(file: Int?, picture: Int) {
    self.file = file
    self.picture = picture
  }
}
