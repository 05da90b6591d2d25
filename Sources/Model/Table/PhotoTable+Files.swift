import Photos

/// One of a photo's files, as it was seen, and the other picture that is at its path now.
package struct Replacement {
  package let path: Bytes
  package let seen: FileIdentity
  package let now: FileIdentity
}

// Which files the photos are.
extension PhotoTable {
  /// Returns the photo's identity as it was when the photo was read.
  package func identity(of photo: PhotoID) -> PhotoIdentity? {
    guard let file = files[photo].known, file.isVerified, !headers[photo].isPending else { return nil }
    return PhotoIdentity(
      canonicalPath: file.place.canonicalPath(for: list.id(of: photo)), file: file.identity, header: headers[photo])
  }

  package func version(of photo: PhotoID) -> FileVersion? {
    files[photo].known.map { $0.version(at: list.id(of: photo)) }
  }

  /// Whether the file has changed, gone or come since it was last seen.
  package func hasOtherVersion(than row: PhotoRow) -> Bool {
    !row.file.isPending && row.file.known?.isVerified != false && !files[row.photo].isPending
      && files[row.photo].known?.version(at: []) != row.file.known?.version(at: [])
  }

  package func photos(withOtherVersionsIn rows: [PhotoRow]) -> [PhotoID] {
    rows.indices.filter { hasOtherVersion(than: rows[$0]) }.map { rows[$0].photo }
  }

  /// Whether two photos are one file, reached by two paths.
  package func isSameFile(_ photo: PhotoID, _ other: PhotoID) -> Bool {
    guard let one = files[photo].known?.identity, let two = files[other].known?.identity else { return photo == other }
    return one.inode == two.inode && one.isUnchanged(since: two)
  }

  /// Whether nothing was at its path when it was last looked at.
  package func isMissing(_ photo: PhotoID) -> Bool { files[photo].failure?.kind == .notAPhoto }

  package func isLink(_ photo: PhotoID) -> Bool { if case .at = files[photo].known?.place { true } else { false } }

  package func isRawMissing(_ photo: PhotoID) -> Bool {
    list.partner(of: photo) != nil && raws[photo].failure?.kind == .notAPhoto
  }

  /// Returns the identity of the photo's file, and of its RAW if it is a pair. Nil is not known.
  package func identities(of photo: PhotoID) -> [PhotoIdentity?] {
    [identity(of: photo)] + (list.partner(of: photo) == nil ? [] : [raws[photo].known])
  }

  package func replacements(of photo: PhotoID, since earlier: [PhotoIdentity?]) -> [Replacement] {
    zip(earlier, identities(of: photo)).enumerated().compactMap { index, versions in
      guard case (let seen?, let now?) = versions, !seen.isStill(now) else { return nil }
      return Replacement(path: list.files(of: photo)[index], seen: seen.file, now: now.file)
    }
  }
}
