import Photos

/// Sorts the records of a file that has hard links, as seen from one of its names.
struct LinkNames {
  /// The records of this very name.
  let own: [PhotoRecord]
  /// The records of the other names that still exist.
  let present: [PhotoRecord]
  /// The records of names that have gone or have been changed. The one that is likeliest to be this name's comes first.
  let left: [PhotoRecord]
  /// Whether a name that had stars has gone.
  private let hasLostStars: Bool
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
    let missing: [PhotoRecord] = records.filter {
      $0.handedOn == nil && !named.contains($0) && !present.contains($0) && copies.replacement(of: $0) == nil
    }
    // Another link may have been moved to the name of one that was trashed.
    let own: [PhotoRecord] = named.filter {
      file.isOutOfReach || !$0.isTrashed || (missing.isEmpty && links >= $0.file?.links ?? 0)
    }
    hasLostStars = !file.isOutOfReach && missing.contains { $0.values.rating ?? 0 > 0 }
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

  /// Whether this name passes for the record's, renamed: no name has gone, and all the others are known.
  func isRenamed(_ record: PhotoRecord) -> Bool {
    record.handedOn == nil && [1, links].contains(record.file?.links) && links == 1 + present.count
  }

  /// Moving a link to another folder leaves just what removing it and making a new one would.
  func mayBeNewLink(replacing record: PhotoRecord) -> Bool { links > 1 && record.folder ?? folder != folder }

  /// Whether a link with stars may have been moved to this name, after the record's was removed.
  func mayBeKeeper(namedLike record: PhotoRecord) -> Bool { hasLostStars && links < record.file?.links ?? 0 }
}
