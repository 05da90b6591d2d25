import Photos

/// A file of which the catalog may remember a copy.
package struct CopiedFile: Hashable, Codable, Sendable {
  /// It is the same each time that a card is put in, wherever that is mounted and in whatever time zone.
  package let key: UInt64
  package let path: Bytes
  package let fingerprint: UInt64
  package let size: Int

  /// Nil unless the file's header has been read.
  package init?(_ identity: PhotoIdentity) {
    guard let record = identity.header.known, let fingerprint = record.fingerprint else { return nil }
    path = identity.canonicalPath
    self.fingerprint = fingerprint
    size = identity.file.size
    // Zones differ by whole quarters of an hour, and FAT counts in steps of two seconds.
    let secondInQuarter: Int = identity.file.modified / 2_000_000_000 % 450
    let place: Bytes = Bytes(path.folderPrefix.dropLast()).fileName + [.slash] + path.fileName
    key = (Bytes("\(identity.file.size)  \(secondInQuarter) \(record.shot?.moment ?? 0) ") + folded(place)).stableHash(
      seed: fingerprint)
  }

  /// A sidecar changes with each mark, and the marks travel with the photo anyway, so its size plays no part.
  package func key(ofCompanion path: Bytes, size: Int) -> UInt64 {
    (Bytes(path.fileExtension == "xmp" ? "" : "\(size) ") + folded(path.fileName)).stableHash(seed: key)
  }
}

extension PhotoTable {
  /// The files of these photos that `is:uncopied` asks about.
  package func copiedFiles(of photos: [PhotoID]) -> [CopiedFile] {
    photos.flatMap(identities(of:)).compactMap { $0.flatMap(CopiedFile.init) }
  }

  /// The folders that the photo has been copied to, or none unless all its files have been copied.
  package func earlierCopies(of photo: PhotoID) -> TableCell<[Bytes]> {
    let failures: [ReadFailure?] = [files[photo].failure, headers[photo].failure, raws[photo].failure]
    if let failure = failures.compactMap({ $0 }).first { return .failed(failure) }
    let answers: [TableCell<[Bytes]>] = identities(of: photo).map { identity in
      guard let identity else { return .pending }
      return CopiedFile(identity).map { copyAnswers[$0] ?? .pending } ?? .known([])
    }
    return answers.first { $0.known == [] } ?? answers.first { $0.known == nil } ?? answers[0]
  }
}
