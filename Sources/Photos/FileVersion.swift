/// A file as it was at one moment. Nobody can set the change time, so any write makes another version.
package struct FileVersion: Equatable, Codable, Sendable {
  /// The path as it was given.
  package let path: Bytes
  package let inode: Int
  package let size: Int
  /// Both times are in nanoseconds since 1970.
  package let modified: Int
  package let changed: Int

  package init(path: Bytes, inode: Int, size: Int, modified: Int, changed: Int) {
    self.path = path
    self.inode = inode
    self.size = size
    self.modified = modified
    self.changed = changed
  }

  /// A hash of all but the path.
  package var stamp: UInt64 { withUnsafeBytes(of: (inode, size, modified, changed)) { stableHash($0) } }
}

package func seconds(_ nanoseconds: Int) -> Double { Double(nanoseconds) / 1e9 }
