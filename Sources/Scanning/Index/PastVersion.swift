import Host
import Photos

/// A version of a photo that the index has known. It is all that it takes to find the photo's thumbnails and vectors.
package struct PastVersion: Sendable {
  let key: IndexEntry.Key
  package let stamp: FileStamp
  package let fingerprint: UInt64
}

extension PastVersion {
  /// Nil for a sidecar, and for a file that is no photo.
  init?(_ entry: IndexEntry?, for key: IndexEntry.Key) {
    guard let entry, let fingerprint = entry.record?.fingerprint else { return nil }
    self.init(key: key, stamp: entry.stamp, fingerprint: fingerprint)
  }
}
