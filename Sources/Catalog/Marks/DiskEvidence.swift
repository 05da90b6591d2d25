import Host
import MarkRules
import Model
import Photos
import Scanning
import Storage

/// Answers the questions of the rules about marks by looking at the disk. One thread uses it, for a moment.
final class DiskEvidence: FileEvidence {
  private let store: MarksStore
  private let urgency: Urgency
  private var stampsByFolder: [Bytes: [Int]] = [:]
  private var identities: [Bytes: FileIdentity?] = [:]

  init(store: MarksStore, urgency: Urgency) {
    self.store = store
    self.urgency = urgency
  }

  func files(at paths: [Bytes]) -> [InspectedFile] { store.source.inspectAll(paths: paths, .header, urgency: urgency) }

  func identity(at path: Bytes) -> FileIdentity? {
    let identity: FileIdentity? = identities[path] ?? (try? FileStatus(of: path)).map { FileIdentity($0, at: path) }
    identities[path] = .some(identity)
    return identity
  }

  func digests(of files: [InspectedFile]) -> [Digest?] {
    store.digests.hashNow(files.map { ($0.path ?? [], $0.identity) }, urgency: urgency)
  }

  func isElsewhere(_ file: FileIdentity, lastAt path: Bytes, where counts: (Bytes) -> Bool) -> Bool {
    !store.search.paths(of: file, lastAt: path, where: counts).isEmpty
  }

  func folders(above path: Bytes) -> [Int] {
    guard path.first == .slash else { return [] }
    let stamps: [Int] =
      stampsByFolder[path.folderPrefix]
      ?? path.ancestors.compactMap { try? FileStatus(of: $0) }.map { $0.born ^ Int(truncatingIfNeeded: $0.stamp.inode) }
    stampsByFolder[path.folderPrefix] = stamps
    return stamps
  }

  func hasKeepers(markedIn folder: Int) -> Bool {
    let sql: String = "SELECT 1 FROM photos WHERE marked_in = ? AND rating > 1 LIMIT 1"
    return
      (try? store.catalog.read { database throws(StoreError) in try !database.rows(sql, [folder]) { _ in }.isEmpty })
      == true
  }

  /// If it cannot be read, no mark is known to be older than a copy, which is the safe side.
  func journal(of record: PhotoRecord) -> [JournalEntry] {
    (try? store.catalog.read { database throws(StoreError) in try database.journal(of: record.id ?? 0) }) ?? []
  }

  /// Notes in the records that they are being marked while `folder` is open.
  func noteMarking(of marks: inout MergedMarks, in folder: Bytes) {
    for index in marks.files.indices {
      let path: Bytes = marks.files[index].record.path
      marks.files[index].noteFolder(among: folders(above: Bytes(zip(path, folder).prefix { $0 == $1 }.map(\.0))))
    }
  }
}
