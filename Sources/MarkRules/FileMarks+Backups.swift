import Photos

// A backup inherits once its original has gone. Until then, the original's marks keep it from the trash.
extension FileMarks {
  /// The record that this file is a backup of, if its marks have not passed here or to another copy.
  func findOriginal(among related: RelatedRecords) -> PhotoRecord? {
    related.ofFingerprint.prefix(GoneCopies.mostAsked).first {
      $0.handedOn == nil && file.isBackup(of: $0)
        && (!record.hasInherited(from: $0.id, asOf: $0.changed) || record.awaitsPlaceInAlbums(of: $0))
    }
  }

  /// What the file would show with its original's marks. A rating that was given to this very file stands.
  var marksOfOriginal: Marks {
    guard let original else { return Marks() }
    let isRatedHere: Bool =
      record.values.rating != nil
      && (isMarkedSinceInheriting || sidecars.contains { seconds($0.stamp?.modified ?? 0) > original.changed })
    if isRatedHere && record.shown.isRejected { return Marks() }
    var lacking: Marks = original.shown.lacking(in: record.shown)
    if isRatedHere { lacking.rating = nil }
    lacking.tags = lacking.tags?.union(record.shown.tags ?? .empty)
    return lacking
  }
}

extension InspectedFile {
  /// Of a copy: whether it has the record's name, and lies on another disk or in another folder of the same name.
  func isBackup(of record: PhotoRecord) -> Bool {
    let isOnOtherDisk: Bool = volume != record.volume && volume != 0 && record.volume != 0
    return record.path != catalogPath && record.path.stepsSharedAtEnd(with: catalogPath) >= (isOnOtherDisk ? 1 : 2)
  }
}
