import Photos

// A backup inherits once its original has gone. Until then, the original's marks keep it from the trash.
extension FileMarks {
  /// The record that this file is a backup of, if its marks have not passed here or to another copy. A record that was
  /// made from this one is the backup itself.
  func findOriginal(among related: RelatedRecords) -> PhotoRecord? {
    related.ofFingerprint.prefix(GoneCopies.mostAsked).first {
      $0.handedOn == nil && file.isBackup(of: $0) && !$0.hasInherited(from: record.id, asOf: 0)
        && (!record.hasInherited(from: $0.id, asOf: $0.changed) || record.awaitsPlaceInAlbums(of: $0))
    }
  }

  /// What the file would show with its original's marks. Of two ratings, the later one stands.
  var marksOfOriginal: Marks {
    guard let original else { return Marks() }
    var lacking: Marks = original.shown.lacking(in: record.shown)
    lacking.tags = lacking.tags?.union(record.shown.tags ?? .empty)
    if original.edited ?? 0 >= record.edited ?? 0 { lacking.tags = rescuing(lacking.tags, after: original) }
    if record.shown.isRejected && original.values.rating == 0 { lacking.rating = 0 }
    guard record.values.rating != nil, lastWritten > original.changed else { return lacking }
    lacking.rating = nil
    return record.shown.isRejected ? Marks() : lacking
  }

  /// Takes from these tags, or else from the file's own, any such as `delete` that the other copy's tags lack.
  func rescuing(_ tags: TagList?, after other: PhotoRecord) -> TagList? {
    guard let kept = other.values.tags, let stale = record.shown.ofSpare.tags?.subtracting(kept), !stale.isEmpty
    else { return tags }
    return (tags ?? record.shown.tags)?.subtracting(stale)
  }
}

extension InspectedFile {
  /// Of a copy: whether it has the record's name, and lies on another disk or in another folder of the same name.
  func isBackup(of record: PhotoRecord) -> Bool {
    let isOnOtherDisk: Bool = volume != record.volume && volume != 0 && record.volume != 0
    return record.path != catalogPath && record.path.stepsSharedAtEnd(with: catalogPath) >= (isOnOtherDisk ? 1 : 2)
  }
}
