import Photos

/// The questions that the rules may ask about files other than the one at hand. The catalog answers them from the
/// disk, and tests from a table.
package protocol FileEvidence {
  /// What is now at each of these canonical paths, with its header.
  func files(at paths: [Bytes]) -> [InspectedFile]
  /// The file that is at the path, if there is one.
  func identity(at path: Bytes) -> FileIdentity?
  /// Hashes the whole file. Nil if it cannot be read, or is no longer this one.
  func digest(of path: Bytes, _ identity: FileIdentity) -> Digest?
  /// Whether the file has another path by now.
  func isElsewhere(_ file: FileIdentity, lastAt path: Bytes) -> Bool
}
