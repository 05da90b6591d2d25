/// What an XMP sidecar says of a photo.
package struct SidecarContent: Equatable, Sendable {
  /// The marks in the properties that all programs share.
  package var standard: Marks = Marks()
  /// The marks in a program's own reject flag or colour label. Such a program may leave the shared property stale.
  package var flags: Marks = Marks()
  /// The extension of the photo that it was written for, in lower case, if it says.
  package var photoExtension: String?
  /// Whether darktable wrote it, and picksel has not chosen its rating since.
  package var isRatedByDarktable: Bool = false
  /// A file of no bytes has been cut short, and withdraws nothing that it once said.
  package var isEmptyFile: Bool = false

  package init() {}

  package var marks: Marks { flags.over(standard) }

  /// The fields that somebody has changed since it said `earlier`, with their new values, for a photo that has
  /// `known` so far. Of tags, only those that came or went have changed.
  package func changes(since earlier: SidecarContent, over known: Marks) -> Marks {
    var changes = Marks()
    // No other program knows of classes, so one that drops the property has decided nothing.
    for field in Marks.Field.allCases where field != .className || standard.className != nil {
      let isStandardNew = standard[field] != earlier.standard[field]
      if flags[field] != earlier.flags[field] {
        // Stars outlive a lifted reject flag, but a label that is left when its colour goes is stale.
        changes[field] =
          flags[field] ?? (field == .rating || isStandardNew ? standard[field] : nil) ?? Marks.blank[field]
      } else if isStandardNew {
        changes[field] = standard[field] ?? flags[field] ?? Marks.blank[field]
      }
    }
    if let tags = changes.tags, let own = known.tags {
      changes.tags = own.merging(tags, since: earlier.standard.tags ?? .empty)
    }
    return changes
  }

  /// Whether it has the one star that darktable gives to all that it imports, though a user may have given it too.
  package var hasImportStar: Bool { isRatedByDarktable && marks.rating == 1 }

  /// What it says when it is first seen, of a photo that has `known` so far, and the rating `embedded` in its file. What
  /// an importer writes for every photo overwrites no mark: darktable's one star, and blanks. Its tags are added.
  package func decisions(over known: Marks, embedded: Int?) -> Marks {
    var decisions = marks
    if hasImportStar && known.rating ?? embedded ?? 0 != 0 { decisions.rating = nil }
    guard !known.saysNothing else { return decisions }
    for field in decisions.fields where decisions[field] == Marks.blank[field] && known[field] != nil {
      decisions[field] = nil
    }
    if let tags = decisions.tags, let own = known.tags { decisions.tags = own.union(tags) }
    return decisions
  }

  /// Returns false if the sidecar says that it is another kind of file's, as a deleted RAW's does beside the JPEG.
  package func mayBelong(to photo: Bytes) -> Bool {
    guard let photoExtension, photoExtension != photo.fileExtension else { return true }
    let kind = FileKind(of: Bytes("a." + photoExtension))
    return kind == nil || (kind == .companion && FileKind(of: photo) == .companion)
  }
}
