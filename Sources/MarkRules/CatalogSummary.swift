import Photos

/// Enough of the catalog to tell that it has nothing on a file, or nothing but a settled record.
package final class CatalogSummary: Sendable {
  private let fingerprints: KeyIndex
  private let shots: KeyIndex
  private let sidecarInodes: KeyIndex
  /// Of records without a fingerprint: hashes of their names, and their inodes. Also the inodes of marked pictures with no date.
  private let others: KeyIndex
  /// Hashes of the names of all that have something to lose.
  private let names: KeyIndex
  package let settled: SettledRecords

  package init(
    fingerprints: [UInt64] = [], shots: [UInt64] = [], sidecarInodes: [UInt64] = [], others: [UInt64] = [],
    names: [UInt64] = [], settled: SettledRecords = SettledRecords()
  ) {
    self.settled = settled
    self.fingerprints = KeyIndex(fingerprints)
    self.shots = KeyIndex(shots)
    self.sidecarInodes = KeyIndex(sidecarInodes)
    self.others = KeyIndex(others)
    self.names = KeyIndex(names)
  }

  package func mayHold(_ header: FactRecord, nameHash: UInt64, inode: UInt64) -> Bool {
    guard !fingerprints.isEmpty else { return false }
    guard let fingerprint = header.fingerprint, !fingerprints.contains(fingerprint) else { return true }
    let isFamiliar: Bool =
      header.shot.map { shots.contains(UInt64(truncatingIfNeeded: $0.moment)) } ?? names.contains(nameHash)
    return isFamiliar || others.contains(nameHash) || others.contains(inode)
  }

  /// Whether it may have been another photo's, in a way that matters.
  package func mayHold(sidecar content: SidecarContent, inode: UInt64) -> Bool {
    content.marks.asksForRemoval || sidecarInodes.contains(inode)
  }

  package func mayHold(_ file: InspectedFile) -> Bool {
    guard let header = file.header.known, let identity = file.identity else { return !fingerprints.isEmpty }
    let nameHash = fingerprints.isEmpty ? 0 : file.catalogPath.fileName.stableHash()
    return mayHold(header, nameHash: nameHash, inode: UInt64(truncatingIfNeeded: identity.inode))
      || file.sidecars.contains { mayHold(sidecar: $0.says.known ?? SidecarContent(), inode: $0.stamp?.inode ?? 0) }
  }
}
