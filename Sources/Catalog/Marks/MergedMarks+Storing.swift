import Host
import MarkRules
import Storage

extension MergedMarks {
  /// Returns them with their records' IDs; or nil, with nothing written, if a record is no longer as it was read.
  func store(in database: Database) throws(StoreError) -> MergedMarks? {
    for file in files {
      for record in file.basis where try database.record(withID: record.id) != record { return nil }
      if file.match.own == nil, try database.hasRecord(at: file.record.path, newerThan: lastID) { return nil }
    }
    var stored = self
    for index in files.indices where files[index].needsSaving {
      stored.files[index].record = try files[index].store(in: database)
    }
    return stored
  }
}

extension FileMarks {
  fileprivate func store(in database: Database) throws(StoreError) -> PhotoRecord {
    let time = Clock.calendarTime
    var stored = record
    let id = try database.save(record, at: time)
    stored.id = id
    if joinsAlbum && stored.lineage == nil {
      stored.lineage = id
      try database.save(stored, at: time)
    }
    if let identity = record.file, !file.isOutOfReach {
      try database.retireOtherNames(of: identity)
    }
    if let origin = match.origin {
      // An edit that changes the picture data leaves the old picture's marks open to its copies.
      let isSuccessor: Bool = origin.way != .copy && origin.record.fingerprint == record.fingerprint
      if !origin.staysOpen { try database.noteHandingOn(of: origin.record, at: isSuccessor ? 0 : time) }
      try database.copyJournal(of: origin.record, to: id)
    }
    for bequest in match.bequests { try database.noteHandingOn(of: bequest.record, at: time) }
    for provisional in match.provisional { try database.delete(provisional, absorbedBy: id) }
    try database.append(journal, toJournalOf: id, at: time)
    return stored
  }
}
