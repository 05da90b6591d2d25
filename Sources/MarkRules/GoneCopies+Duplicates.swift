import Photos

// People give one star to a spare, and it must not reach the duplicate that they keep.
extension GoneCopies {
  /// Whether a duplicate that is still there was given one star after this file was made.
  func isBesideSpare(_ file: InspectedFile, among related: RelatedRecords) -> Bool {
    related.ofFingerprint.prefix(Self.mostAsked).contains {
      $0.values.rating == 1 && file.birth <= $0.edited ?? 0 && occupant(of: $0) != nil && !file.isBackup(of: $0)
    }
  }

  /// Whether the record's one star marked a spare, and this file has the place of that spare's keeper in a new tree.
  mutating func isCopyOfKeeper(_ file: InspectedFile, beside record: PhotoRecord, among related: RelatedRecords) -> Bool
  {
    guard record.values.rating == 1 else { return false }
    let shared: Int = record.path.stepsSharedAtEnd(with: file.catalogPath)
    return gone(among: related).contains {
      $0.path.stepsSharedAtEnd(with: file.catalogPath) > shared
        && $0.file.map { seconds($0.born) } ?? 0 <= record.changed
        && !$0.isTrashed && !record.hasInherited(from: $0.id, asOf: 0)
    }
  }
}
