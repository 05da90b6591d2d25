import Photos

/// Decides which records belong to which files. docs/catalog.md has the rules as a table.
package struct RecordMatcher {
  private enum Sameness {
    case same, perhaps, different
  }

  private let evidence: any FileEvidence
  /// What is now at the paths of records that may have been left.
  private var occupants: [Bytes: InspectedFile] = [:]
  /// By fingerprint, the records whose files have gone. Thousands of files may share one, so each is sifted once.
  private var goneLookalikes: [Int: [PhotoRecord]] = [:]
  /// What has been found so far of the file that is being matched.
  private var match: RecordMatch = RecordMatch()

  /// `related` has the records of each of the files, by its place among them.
  package init(for files: [InspectedFile], related: [Int: RelatedRecords], evidence: any FileEvidence) {
    self.evidence = evidence
    var paths: Set<Bytes> = []
    var askers: [Int?: Set<Bytes>] = [:]
    for (index, records) in related {
      let here = files[index].catalogPath
      paths.formUnion(records.ofInode.lazy.map(\.path).filter { $0 != here })
      // Any two files of one fingerprint ask about all its records between them.
      guard !records.ofFingerprint.isEmpty, askers[files[index].fingerprint, default: []].count < 2 else { continue }
      askers[files[index].fingerprint, default: []].insert(here)
      paths.formUnion(records.ofFingerprint.lazy.map(\.path).filter { $0 != here })
    }
    let ordered = paths.sorted { $0.lexicographicallyPrecedes($1) }
    guard !ordered.isEmpty else { return }
    occupants = Dictionary(
      uniqueKeysWithValues: zip(ordered, evidence.files(at: ordered)))
  }

  /// A change to a missing file is never made to the record of the last one that was there, which may live elsewhere.
  package mutating func match(_ file: InspectedFile, among related: RelatedRecords, isForChange: Bool) -> RecordMatch {
    match = RecordMatch()
    let pathOnly = related.atPath.filter { $0.file == nil && $0.fingerprint == 0 }
    guard let identity = file.identity else {
      match.own = pathOnly.first ?? (isForChange ? nil : related.atPath.first)
      return match
    }
    var sameFile = related.ofInode.filter { $0.file?.isSameFile(as: identity) == true }
    sameFile += related.atPath.prefix(1).filter { $0.file.map(identity.mayBeRenumbered(from:)) == true }
    sameFile.removeAll { $0.file?.links == 0 }
    match.provisional = pathOnly
    if file.fingerprint != nil {
      match.provisional += related.ofInode.filter { $0.fingerprint == 0 && sameFile.contains($0) }
      sameFile.removeAll { $0.fingerprint == 0 }
    }
    _ =
      findOwn(of: file, among: sameFile) || findReplaced(by: file, among: related)
      || findOriginal(of: file, among: related)
    if match.own == nil && match.origin == nil && match.leftBehind == nil, let former = related.atPath.first,
      former.file != nil, file.mayBeUndatedEdit(of: former), !isAliveElsewhere(former)
    {
      match.leftBehind = (former, "the picture has changed, and has no date to know it by", true)
    }
    return match
  }

  // Each of these returns whether it has settled the matter.

  private mutating func findOwn(of file: InspectedFile, among sameFile: [PhotoRecord]) -> Bool {
    let here = file.catalogPath
    for record in sameFile where record.path == here && claim(record, for: file, isCertain: true) { return true }
    let others = sameFile.filter { $0.path != here }
    let present = others.filter { occupant(of: $0) != nil }
    let links = Int(file.identity?.links ?? 1)
    if let record = present.first(where: {
      file.isOutOfReach || (links == 1 && occupant(of: $0)?.device == file.device)
    }),
      claim(record, for: file, isCertain: true)
    {
      match.keepsPath = true
      return true
    }
    let left = others.filter { !present.contains($0) }.sorted { isBetterOrigin($0, than: $1, for: here) }
    for record in left.filter({ $0.file?.links == Int32(links) }) + left.filter({ $0.file?.links != Int32(links) }) {
      // A file with several names may have been renamed, or have lost the one that was marked.
      let likeness = Self.sharedEnding(record.path, here)
      let isLikeliest = likeness > 0 && left.count { Self.sharedEnding($0.path, here) >= likeness } == 1
      let isAccountedFor =
        record.handedOn == nil && (links == 1 + present.count || (others.count >= links && isLikeliest))
      let isCertain = record.file?.links == Int32(links) && isAccountedFor || record.file?.links == 1
      if claim(record, for: file, isCertain: isCertain) { return true }
    }
    match.isBesideLookalike = !present.isEmpty
    return false
  }

  /// Most editors save by putting a new file in the old one's place.
  private mutating func findReplaced(by file: InspectedFile, among related: RelatedRecords) -> Bool {
    guard let identity = file.identity, let former = related.atPath.first(where: { $0.file != nil }),
      let old = former.file,
      !old.isSameFile(as: identity), !file.isUnreadable, (former.fingerprint == 0) == (file.fingerprint == nil),
      file.birth > former.changed || (identity.born == old.born && identity.size != old.size)
    else { return false }
    let sameness = former.fingerprint == 0 ? .perhaps : sameness(of: file, to: former, isSameFile: false)
    guard sameness != .different else { return false }
    // The very same bytes are a copy, and so may be a keeper that has been put in a reject's place.
    let mayBeCopy =
      former.fingerprint == file.fingerprint && identity.size == old.size
      && former.digest?.file.map { $0 == digest(of: file)?.file } != false
    if mayBeCopy && isAliveElsewhere(former) {
      match.leftBehind = (former, "that file lives on under another name, and this is a copy", true)
      return false
    }
    match.origin = RecordMatch.Origin(
      record: former, way: mayBeCopy ? .copy : .edit, keepsReject: sameness == .same && !mayBeCopy)
    return true
  }

  private mutating func findOriginal(of file: InspectedFile, among related: RelatedRecords) -> Bool {
    guard let identity = file.identity else { return false }
    let here = file.catalogPath
    let others = related.ofFingerprint.lazy.filter { $0.path != here || $0.file != nil }
    // One that cannot be reached may yet turn out to be gone.
    if others.contains(where: { occupants[$0.path]?.isUnreadable != true }) { match.isBesideLookalike = true }
    let replaced = related.atPath.filter { $0.fingerprint == related.ofFingerprint.first?.fingerprint }
    let origins = (gone(among: related).filter { $0.path != here } + replaced).filter {
      $0.lineage != nil || !$0.values.saysNothing
    }
    for record in origins.sorted(by: { isBetterOrigin($0, than: $1, for: here) }) {
      guard let old = record.file, record.shot?.moment == file.header.known?.shot?.moment else { continue }
      let born = file.birth
      let isLater =
        identity.mayBeRenumbered(from: old) || (born > record.changed && born < record.handedOn ?? .infinity)
      guard isLater || record.values.isRejected else { continue }
      guard record.digest == nil || record.digest?.picture == digest(of: file)?.picture else { continue }
      guard !isAliveElsewhere(record) else { continue }
      if record.digest == nil {
        guard old.size == identity.size else { continue }
        match.leftBehind = match.leftBehind ?? (record, "it went before its content had been hashed", isLater)
      } else if isLater {
        match.origin = RecordMatch.Origin(record: record, way: .copy, keepsReject: false)
        match.leftBehind = nil
        return true
      } else {
        match.leftBehind = match.leftBehind ?? (record, "a reject never passes to an identical file", false)
      }
    }
    return false
  }

  private mutating func claim(_ record: PhotoRecord, for file: InspectedFile, isCertain: Bool) -> Bool {
    let sameness = sameness(of: file, to: record, isSameFile: true)
    if sameness == .same && isCertain {
      match.own = record
    } else if sameness != .different {
      match.origin = RecordMatch.Origin(record: record, way: isCertain ? .edit : .copy, keepsReject: false)
    }
    return sameness != .different
  }

  /// Whether the file holds the record's picture, given that it is the same file or has the same path.
  private mutating func sameness(of file: InspectedFile, to record: PhotoRecord, isSameFile: Bool) -> Sameness {
    guard let fingerprint = file.fingerprint else {
      return file.isUnreadable || record.fingerprint == 0 ? .same : .different
    }
    let shot = file.header.known?.shot
    let isSameShot = shot != nil && shot?.moment == record.shot?.moment
    guard fingerprint == record.fingerprint else {
      // A half turn cannot be told from the next frame of a burst.
      return !isSameShot ? .different : shot?.isStoredWide == record.shot?.isStoredWide ? .perhaps : .same
    }
    if isSameShot || (isSameFile && record.file.map { file.identity?.isUnchanged(since: $0) } == true) { return .same }
    guard let known = record.digest else { return isSameFile ? .same : .perhaps }
    // If it cannot be read through, the problem is noted and nothing is stored.
    return (digest(of: file) ?? known).picture == known.picture ? .same : .different
  }

  private mutating func digest(of file: InspectedFile) -> Digest? {
    guard match.digest == nil, match.problem == nil, !file.isOutOfReach, let path = file.path,
      let identity = file.identity
    else { return match.digest }
    match.digest = evidence.digest(of: path, identity)
    if match.digest == nil { match.problem = "\(path.escaped) cannot be read through, to tell which photo it is" }
    return match.digest
  }

  /// The record's own file, if it is still at its path.
  private func occupant(of record: PhotoRecord) -> InspectedFile? {
    guard let file = occupants[record.path], file.catalogPath == record.path, let identity = file.identity,
      let old = record.file
    else { return nil }
    return identity.isSameFile(as: old) || identity.mayBeRenumbered(from: old) ? file : nil
  }

  /// The records of lookalikes whose files have left their paths.
  package mutating func gone(among related: RelatedRecords) -> [PhotoRecord] {
    guard let fingerprint = related.ofFingerprint.first?.fingerprint else { return [] }
    let gone: [PhotoRecord] = goneLookalikes[fingerprint] ?? related.ofFingerprint.filter(isGone)
    goneLookalikes[fingerprint] = gone
    return gone
  }

  /// Whether its path is known to hold neither its picture nor an edit of it.
  private func isGone(_ record: PhotoRecord) -> Bool {
    guard let file = occupants[record.path], !file.isUnreadable else { return false }
    guard file.catalogPath == record.path, let header = file.header.known else { return true }
    if let shot = record.shot, header.shot?.moment == shot.moment { return false }
    return file.fingerprint != record.fingerprint || (record.file != nil && occupant(of: record) == nil)
  }

  private func isAliveElsewhere(_ record: PhotoRecord) -> Bool {
    record.file.map { evidence.isElsewhere($0, lastAt: record.path) } == true
  }

  /// How many steps two paths have in common at their ends.
  private static func sharedEnding(_ one: Bytes, _ other: Bytes) -> Int {
    Array(zip(one.split(separator: .slash).reversed(), other.split(separator: .slash).reversed()).prefix { $0 == $1 })
      .count
  }

  package func isBetterOrigin(_ one: PhotoRecord, than other: PhotoRecord, for path: Bytes) -> Bool {
    func merit(_ record: PhotoRecord) -> (Int, Int, Double, Int) {
      (record.handedOn == nil ? 1 : 0, Self.sharedEnding(record.path, path), record.changed, record.id ?? 0)
    }
    return merit(one) > merit(other)
  }
}

extension InspectedFile {
  /// Where the file system keeps no birth time, the change time is the latest that it can have been.
  fileprivate var birth: Double { seconds(identity.flatMap { $0.born == 0 ? nil : $0.born } ?? changed) }

  /// Of another picture at the record's path: whether it may be the same one turned or retouched.
  package func mayBeUndatedEdit(of record: PhotoRecord) -> Bool {
    guard let header = header.known, header.shot == nil, let identity, let old = record.file else { return false }
    return identity.isSameFile(as: old) || birth > record.changed
  }
}
