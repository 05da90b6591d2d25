import Host
import MarkRules
import Model
import Photos

/// The short way to a row, for the commonest photo: a lone one that is in the index, with its sidecars, and has no record in
/// the catalog, no Takeout file and no video. It works on the list's own bytes, a folder at a time. All others are left
/// to `FileInspector`.
package struct IndexRecall {
  package struct Result {
    package var rows: [PhotoRow] = []
    /// For each row that was not verified, a hash of the stamp that it holds for.
    package var unverified: [(photo: PhotoID, stamp: UInt64)] = []
    package var rest: WantedRows = []
  }

  private var folders: FolderCursor
  private let list: PhotoList

  init(_ disk: DiskPhotos, list: PhotoList, wantsListings: Bool, attempt: StallGuard.Attempt) {
    folders = FolderCursor(disk, wantsListings: wantsListings, attempt: attempt)
    self.list = list
  }

  /// With no summary of the catalog, no marks are recalled. Unless it `verifies`, it takes no `stat` of a photo, only
  /// of its sidecars.
  consuming func recall(_ wanted: WantedRows, catalog: CatalogSummary?, verifies: Bool) -> Result {
    var result = Result()
    result.rows.reserveCapacity(wanted.count)
    var next = 0
    list.forEach(among: wanted.map(\.photo)) { photo, id, partner in
      let sources = wanted[next].sources
      next += 1
      guard partner == nil,
        let (row, stamp) = row(photo, id: id, sources: sources, catalog: catalog, verifies: verifies)
      else {
        return result.rest.append((photo, sources))
      }
      result.rows.append(row)
      if !verifies { result.unverified.append((photo, stamp.digest)) }
    }
    folders.leave()
    return result
  }

  /// Returns the photos whose files no longer have these stamps.
  consuming func changed(among recalled: [(photo: PhotoID, stamp: UInt64)]) -> [PhotoID] {
    var changed: [PhotoID] = []
    var next = 0
    list.forEach(among: recalled.map(\.photo)) { photo, id, _ in
      let visit: FolderVisit = folders.enter(folderOf: id)
      let stamp: FileStamp? = try? folders.status(ofEntry: id).stamp
      if stamp?.digest != recalled[next].stamp || stamp.map(visit.fileSystem.showsEveryEdit) == false {
        changed.append(photo)
      }
      next += 1
    }
    folders.leave()
    return changed
  }

  private mutating func row(
    _ photo: PhotoID, id: UnsafeRawBufferPointer, sources: Sources, catalog: CatalogSummary?, verifies: Bool
  ) -> (PhotoRow, FileStamp)? {
    let visit = folders.enter(folderOf: id)
    let name = id.fileName
    let nameHash = stableHash(name)
    guard let entry = visit.stored.entry(for: IndexEntry.Key(photoNamed: nameHash)), let record = entry.record,
      entry.likeness != nil || !sources.contains(.likeness), entry.sharpness != nil || !sources.contains(.sharpness)
    else { return nil }
    guard !verifies || visit.fileSystem.showsEveryEdit(in: entry.stamp) else { return nil }
    var row = PhotoRow(blank: photo)
    let wantsMarks = sources.contains(.marks)
    guard !wantsMarks || catalog?.mayHold(record, nameHash: nameHash, inode: entry.stamp.inode) == false else {
      return nil
    }
    var marks = Marks()
    if sources.contains(.header) {
      guard let listing = visit.listing, !listing.clips.mayBeLive(Bytes(name), record) else { return nil }
      var amendments: Amendments?
      for sidecar in listing.mayHaveSidecars(name) ? listing.sidecars(of: Bytes(id)) : [] {
        guard let said = visit.stored.entry(for: IndexEntry.Key(sidecar: sidecar.path)), let facts = said.record,
          case let content = facts.sidecarContent,
          !wantsMarks
            || (!content.marks.asksForRemoval && catalog?.mayHold(sidecar: content, inode: said.stamp.inode) == false),
          sidecar.path.withUnsafeBytes({ try? folders.status(ofEntry: $0) })?.stamp == said.stamp,
          visit.fileSystem.showsEveryEdit(in: said.stamp)
        else { return nil }
        guard sidecar.belongs(to: Bytes(name), saying: content) else { continue }
        marks = content.decisions(over: marks, embedded: record.marks.rating).over(marks)
        amendments = amendments ?? Amendments(to: record)
        amendments?.apply(sidecar: facts, modified: said.stamp.modified)
      }
      if !listing.dateFiles.isEmpty,
        !listing.dateFiles.candidates(
          for: Bytes(name), ofKind: record.kind, datedBy: (amendments ?? Amendments(to: record)).dateSource
        ).isEmpty
      {
        return nil
      }
      let amended: FactRecord? = amendments?.record
      if let turn = amended?.turn, turn != .upright { marks.turn = turn }
      row.header = .known(amended ?? record)
    }
    if wantsMarks {
      let embedded: Marks = record.marks
      row.marks = marks.saysNothing && embedded.saysNothing ? .unmarked : MarksCell(marks.over(embedded))
    }
    var identity = FileIdentity(
      inode: Int(truncatingIfNeeded: entry.stamp.inode), born: 0, size: entry.stamp.size, modified: entry.stamp.modified
    )
    if verifies {
      guard let status = try? folders.status(ofEntry: id), status.stamp == entry.stamp else { return nil }
      identity = FileIdentity(status, at: Bytes(id))
    }
    row.file = .known(
      FileFacts(identity, changed: entry.stamp.changed, place: .inFolder(visit.canonicalPath), isVerified: verifies))
    if let likeness = entry.likeness { row.likeness = .known(likeness) }
    if let sharpness = entry.sharpness { row.sharpness = .known(sharpness) }
    row.contents = entry.contents
    return (row, entry.stamp)
  }
}

extension FileStamp {
  /// Never 0.
  fileprivate var digest: UInt64 { withUnsafeBytes(of: self) { stableHash($0) } | 1 }
}
