import Model
import Photos

/// The questions that the rules may ask about files other than the one at hand. The catalog answers them from the
/// disk, and tests from a table.
package protocol FileEvidence {
  /// What is now at each of these canonical paths, with its header.
  func files(at paths: [Bytes]) -> [InspectedFile]
  /// The file or the folder that is at the path, if there is one.
  func identity(at path: Bytes) -> FileIdentity?
  /// Hashes the whole of each file. A hash is nil if the file cannot be read, or is no longer that one.
  func digests(of files: [InspectedFile]) -> [Digest?]
  /// Whether the file has another path by now that passes the test.
  func isElsewhere(_ file: FileIdentity, lastAt path: Bytes, where counts: (Bytes) -> Bool) -> Bool
  /// A stamp for each folder above the path that exists, the nearest first. A folder keeps its stamp when it is renamed,
  /// and a copy of it gets another.
  func folders(above path: Bytes) -> [Int]
  /// Whether any photo got two stars or more while the folder with this stamp was open.
  func hasKeepers(markedIn folder: Int) -> Bool
  /// The record's changes, the oldest first.
  func journal(of record: PhotoRecord) -> [JournalEntry]
}

extension FileEvidence {
  /// Whether this name was made along with its folder, as those of a snapshot are, and so not by a rename.
  package func isInUntouchedCopy(_ path: Bytes) -> Bool? { identity(at: path.folderPrefix)?.isUntouchedCopy }
}
