import Photos

/// Sorts the records of a file that has hard links, as seen from one of its names.
struct LinkNames {
  private let file: InspectedFile
  private let records: [PhotoRecord]
  private let copies: GoneCopies
  /// The records that have had this very name.
  private let named: [PhotoRecord]
  private let links: Int32
  private let folder: Int?

  /// The records of the other names that still exist. Folders may have to be walked to tell, which is seldom needed.
  private(set) lazy var present: [PhotoRecord] = records.filter { !named.contains($0) && copies.isStillNamed($0) }

  init(of file: InspectedFile, among records: [PhotoRecord], copies: GoneCopies, evidence: any FileEvidence) {
    self.file = file
    self.records = records
    self.copies = copies
    links = file.identity?.links ?? 1
    folder = evidence.folders(above: file.catalogPath).first
    named = records.filter {
      file.isOutOfReach ? $0.path == file.catalogPath : $0.isOfName(file.catalogPath, evidence: evidence)
    }
  }

  /// The records of this very name. Another link may have been moved to the name of one that was trashed.
  mutating func own() -> [PhotoRecord] {
    named.filter { file.isOutOfReach || !$0.isTrashed || (missing().isEmpty && links >= $0.file?.links ?? 0) }
  }

  /// The records of names that have gone or have been changed. The one that is likeliest to be this name's comes first.
  mutating func left() -> [PhotoRecord] {
    let taken: [PhotoRecord] = own() + present
    func merit(_ record: PhotoRecord) -> (Int, Int, Int) {
      (
        named.contains(record) || record.isTrashed ? 0 : 1, record.folder == folder ? 1 : 0,
        record.file?.links == links ? 1 : 0
      )
    }
    return records.filter { !taken.contains($0) }.sorted {
      merit($0) == merit($1) ? $0.isLikelierOrigin(than: $1, of: file.catalogPath) : merit($0) > merit($1)
    }
  }

  /// Whether this name passes for the record's, renamed: no name has gone, and all the others are known.
  mutating func isRenamed(_ record: PhotoRecord) -> Bool {
    record.handedOn == nil && [1, links].contains(record.file?.links) && links == 1 + present.count
  }

  /// Moving a link to another folder leaves just what removing it and making a new one would.
  func mayBeNewLink(replacing record: PhotoRecord) -> Bool { links > 1 && record.folder ?? folder != folder }

  /// Whether a link with stars may have been moved to this name, after the record's was removed.
  mutating func mayBeKeeper(namedLike record: PhotoRecord) -> Bool {
    !file.isOutOfReach && links < record.file?.links ?? 0 && missing().contains { $0.values.rating ?? 0 > 0 }
  }

  /// The records of names that have gone, and have left their marks to nobody.
  private mutating func missing() -> [PhotoRecord] {
    let known: [PhotoRecord] = named + present
    return records.filter { $0.handedOn == nil && !known.contains($0) && copies.replacement(of: $0) == nil }
  }
}
