import Host
import MarkRules
import Photos

/// Answers the questions of the rules about marks by looking at the disk.
struct DiskEvidence: FileEvidence {
  let store: MarksStore
  let urgency: Urgency

  func files(at paths: [Bytes]) -> [InspectedFile] { store.source.inspectAll(paths: paths, .header, urgency: urgency) }

  func identity(at path: Bytes) -> FileIdentity? { (try? FileStatus(of: path)).map { FileIdentity($0, at: path) } }

  func digest(of path: Bytes, _ identity: FileIdentity) -> Digest? {
    store.digests.hashNow(path, identity, urgency: urgency)
  }

  func isElsewhere(_ file: FileIdentity, lastAt path: Bytes) -> Bool {
    !store.search.paths(of: file, lastAt: path).isEmpty
  }
}
