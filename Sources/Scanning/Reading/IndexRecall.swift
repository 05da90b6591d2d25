import Host
import MarkRules
import Model
import Photos

/// The short way to a row, for the commonest photo: a lone one that is in the index, with its sidecars, and has no Takeout
/// file, no video, and either a settled record in the catalog or none. It works on the list's own bytes, a folder at a
/// time. All others are left to `FileInspector`.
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

  /// With no summary of the catalog, no marks are recalled. Unless it `verifies`, it takes a `stat` only of sidecars, and
  /// of photos that have records.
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
      if row.file.known?.isVerified == false { result.unverified.append((photo, stamp.digest)) }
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
    let wantsMarks = sources.contains(.marks)
    let mayHaveRecord: Bool =
      wantsMarks && catalog?.mayHold(record, nameHash: nameHash, inode: entry.stamp.inode) != false
    guard !mayHaveRecord || catalog != nil else { return nil }
    let isVerified: Bool = verifies || mayHaveRecord
    var identity = FileIdentity(
      inode: Int(truncatingIfNeeded: entry.stamp.inode), born: 0, size: entry.stamp.size, modified: entry.stamp.modified
    )
    var state: FileState?
    if isVerified {
      guard visit.fileSystem.showsEveryEdit(in: entry.stamp), let status = try? folders.status(ofEntry: id),
        status.stamp == entry.stamp
      else { return nil }
      identity = FileIdentity(status, at: Bytes(id))
      if mayHaveRecord {
        state = FileState(
          path: visit.canonicalPath.joined(with: Bytes(name)), identity: identity,
          volume: FileSystem.holding(status, at: Bytes(id)).volume, header: record)
      }
    }
    var row = PhotoRow(blank: photo)
    var marks = Marks()
    if sources.contains(.header) {
      guard let listing = visit.listing, !listing.clips.mayBeLive(Bytes(name), record)
      else { return nil }
      var amendments: Amendments?
      for sidecar in listing.mayHaveSidecars(name) ? listing.sidecars(of: Bytes(id)) : [] {
        guard let said = visit.stored.entry(for: IndexEntry.Key(sidecar: sidecar.path)), let facts = said.record,
          case let content = facts.sidecarContent,
          !wantsMarks || !content.marks.asksForRemoval,
          !wantsMarks || mayHaveRecord || catalog?.mayHold(sidecar: content, inode: said.stamp.inode) == false,
          let status = sidecar.path.withUnsafeBytes({ try? folders.status(ofEntry: $0) }), status.stamp == said.stamp,
          visit.fileSystem.showsEveryEdit(in: said.stamp)
        else { return nil }
        guard sidecar.belongs(to: Bytes(name), saying: content) else { continue }
        if mayHaveRecord {
          var seen = SeenSidecar(
            naming: sidecar.naming, base: sidecar.naming.base(for: visit.canonicalPath.joined(with: Bytes(name))),
            file: FileIdentity(status, at: sidecar.path), content: content)
          seen.content.standard.turn = record.turn(by: facts.statedOrientation)
          state?.add(seen)
        }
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
    if let state {
      guard let cell = catalog?.settled.marks(ofFileIn: state) else { return nil }
      row.marks = cell
    } else if wantsMarks {
      let embedded: Marks = record.marks
      row.marks = marks.saysNothing && embedded.saysNothing ? .unmarked : MarksCell(marks.over(embedded))
    }
    row.file = .known(
      FileFacts(identity, changed: entry.stamp.changed, place: .inFolder(visit.canonicalPath), isVerified: isVerified))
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
