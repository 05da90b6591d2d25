import Photos

/// Sorts the records of a file that has hard links, as seen from one of its names.
struct LinkNames {
  /// The records of this very name.
  let own: [PhotoRecord]
  /// The records of the other names that still exist.
  let present: [PhotoRecord]
  /// The records of names that have gone or have been changed. The one that is likeliest to be this name's comes first.
  let left: [PhotoRecord]
  private let links: Int32
  private let folder: Int?

  init(of file: InspectedFile, among records: [PhotoRecord], copies: GoneCopies, evidence: any FileEvidence) {
    let here: Bytes = file.catalogPath
    let links: Int32 = file.identity?.links ?? 1
    let folder: Int? = evidence.folders(above: here).first
    let named: [PhotoRecord] = records.filter {
      file.isOutOfReach ? $0.path == here : $0.isOfName(here, evidence: evidence)
    }
    let present: [PhotoRecord] = records.filter { !named.contains($0) && copies.isStillNamed($0) }
    let missing: [PhotoRecord] = records.filter { $0.handedOn == nil && !named.contains($0) && !present.contains($0) }
    // Another link may have been moved to the name of one that was removed.
    func mayBeReplaced(_ record: PhotoRecord) -> Bool {
      let hasLostName: Bool = links < record.file?.links ?? 0
      return record.isTrashed
        ? hasLostName || !missing.isEmpty
        : hasLostName && record.values.asksForRemoval && missing.contains { $0.values.rating ?? 0 > 0 }
    }
    let own: [PhotoRecord] = named.filter { file.isOutOfReach || !mayBeReplaced($0) }
    func merit(_ record: PhotoRecord) -> (Int, Int, Int) {
      (
        named.contains(record) || record.isTrashed ? 0 : 1, record.folder == folder ? 1 : 0,
        record.file?.links == links ? 1 : 0
      )
    }
    left = records.filter { !own.contains($0) && !present.contains($0) }.sorted {
      merit($0) == merit($1) ? $0.isLikelierOrigin(than: $1, of: here) : merit($0) > merit($1)
    }
    self.own = own
    self.present = present
    self.links = links
    self.folder = folder
  }

  /// Whether this name is known to be the record's, renamed: it is in the same folder, no name has gone, and all the
  /// others are known. In another folder it may be a new link.
  func isRenamed(_ record: PhotoRecord) -> Bool {
    record.handedOn == nil && record.folder ?? folder == folder && [1, links].contains(record.file?.links)
      && links == 1 + present.count
  }
}
