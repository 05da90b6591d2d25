import Photos

/// Decides which records belong to which files. docs/catalog.md has the rules.
package struct RecordMatcher {
  private enum Sameness {
    case same, perhaps, different
  }

  private let evidence: any FileEvidence
  private var copies: GoneCopies
  /// The hashes that have been taken, by the files' canonical paths.
  private var digests: [Bytes: Digest?] = [:]
  /// What has been found so far of the file that is being matched.
  private var match: RecordMatch = RecordMatch()

  /// `related` has the records of each of the files, by its place among them.
  package init(for files: [InspectedFile], related: [Int: RelatedRecords], evidence: any FileEvidence) {
    self.evidence = evidence
    copies = GoneCopies(for: files, related: related, evidence: evidence)
    // After a change of disk every marked photo needs a hash, and they are far quicker to take together.
    let heirs: [InspectedFile] = related.keys.sorted().compactMap { index in
      guard let records = related[index], records.atPath.isEmpty, !files[index].isOutOfReach,
        !records.ofInode.contains(where: { $0.isOfFile(files[index].identity) })
      else { return nil }
      return copies.records(leavingTo: files[index], among: records).contains { $0.digest != nil } ? files[index] : nil
    }
    if heirs.count > 1 { digests = Dictionary(zip(heirs.map(\.catalogPath), evidence.digests(of: heirs))) { $1 } }
  }

  /// The records of lookalikes whose files have left their paths.
  package mutating func gone(among related: RelatedRecords) -> [PhotoRecord] { copies.gone(among: related) }

  /// A file that picksel has put here has just what its source had. So it takes nothing from gone copies whose marks the
  /// source has left to a likelier heir.
  package mutating func match(
    _ file: InspectedFile, among related: RelatedRecords, knownToComeFrom origin: RecordMatch.Origin
  )
    -> RecordMatch
  {
    var known = RecordMatch(of: file, knownToComeFrom: origin)
    known.passedOver = copies.records(leavingTo: file, among: related, besides: origin.record)
    return known
  }

  /// A change to a missing file is never made to the record of the last one that was there, which may live elsewhere.
  package mutating func match(_ file: InspectedFile, among related: RelatedRecords, isForChange: Bool) -> RecordMatch {
    match = RecordMatch()
    let pathOnly = related.atPath.filter { $0.file == nil && $0.fingerprint == 0 }
    guard let identity = file.identity else {
      match.own = pathOnly.first ?? (isForChange ? nil : related.atPath.first)
      return match
    }
    var sameFile = related.ofInode.filter { $0.isOfFile(identity) }
    // A snapshot repeats inodes and birth times, and no rename leads into one or to another disk.
    sameFile.removeAll { $0.path != file.catalogPath && !file.isOutOfReach && !file.mayBeRenamed(from: $0) }
    sameFile += related.atPath.prefix(1).filter { $0.file.map(identity.mayBeRenumbered(from:)) == true }
    sameFile.removeAll { $0.file?.links == 0 }
    match.provisional = pathOnly
    if file.fingerprint != nil {
      match.provisional += related.ofInode.filter { $0.fingerprint == 0 && sameFile.contains($0) }
      sameFile.removeAll { $0.fingerprint == 0 }
    }
    let isLinked: Bool = identity.links > 1 || sameFile.contains { $0.file?.links != 1 }
    let isFound: Bool = isLinked ? findOwn(ofLink: file, among: sameFile) : findOwn(of: file, among: sameFile)
    if !isFound { findReplaced(by: file, among: related) }
    if let origin = match.origin, origin.way == .copy {
      match.originsBequest = Bequest(of: origin.record, to: file, evidence: evidence)
    }
    findBequests(to: file, among: related)
    if copies.isBesideSpare(file, among: related) { match.needsRecord = true }
    if match.own == nil && match.origin == nil && match.leftBehind == nil && match.bequests.isEmpty {
      findUnedited(of: file, among: related, sameFile: sameFile)
    }
    return match
  }

  /// Looks for the photo that this one may be an edit of. It proves nothing, so the marks only guard against the trash.
  private mutating func findUnedited(of file: InspectedFile, among related: RelatedRecords, sameFile: [PhotoRecord]) {
    let replaced: [PhotoRecord] = related.atPath.prefix(1).filter { $0.file != nil }
    if let former = (replaced + sameFile).first(where: {
      file.mayBeUndatedEdit(of: $0) && (sameFile.contains($0) || !copies.isAliveElsewhere($0, among: related))
    }) {
      match.leftBehind = (former, "the picture has changed, and has no date to know it by", true)
    } else if let former = related.ofShot.first(where: { mayBeMovedEdit(file, of: $0, among: related) }) {
      let reason: String =
        "the pixels differ, though the time is the same; to get them anyway, see --history and use --restore"
      match.leftBehind = (former, reason, true)
    }
  }

  /// Of a file with the record's camera and time: whether it may have been made from one that is gone. The next frame
  /// of a burst is told by being older, or by the record's own copy lying beside it.
  private mutating func mayBeMovedEdit(_ file: InspectedFile, of record: PhotoRecord, among related: RelatedRecords)
    -> Bool
  {
    (file.birth > record.changed || file.catalogPath.fileName == record.path.fileName)
      && evidence.identity(at: record.path) == nil && !copies.isAliveElsewhere(record, among: related)
      && !copies.hasLikelierHeir(record, than: file.catalogPath)
  }

  /// For a file with one name. Returns whether it has settled the matter.
  private mutating func findOwn(of file: InspectedFile, among sameFile: [PhotoRecord]) -> Bool {
    let here: Bytes = file.catalogPath
    for record in sameFile where record.path == here && claim(record, for: file, isCertain: true) { return true }
    let others: [PhotoRecord] = sameFile.filter { $0.path != here }
    let present: [PhotoRecord] = others.filter { copies.occupant(of: $0) != nil }
    if let record = present.first(where: { file.isOutOfReach || copies.occupant(of: $0)?.device == file.device }),
      claim(record, for: file, isCertain: true)
    {
      match.keepsPath = true
      return true
    }
    let left: [PhotoRecord] = others.filter { !present.contains($0) }.sorted { $0.isLikelierOrigin(than: $1, of: here) }
    for record in left where claim(record, for: file, isCertain: !mayHaveOutlived(record, asLink: file)) {
      match.isMoved = match.own != nil && !record.isOfName(here, evidence: evidence)
      return true
    }
    match.needsRecord = !present.isEmpty
    return false
  }

  /// For one of a file's several names, past or present. Returns whether it has settled the matter.
  private mutating func findOwn(ofLink file: InspectedFile, among sameFile: [PhotoRecord]) -> Bool {
    var names = LinkNames(of: file, among: sameFile, copies: copies, evidence: evidence)
    for record in names.own() where claim(record, for: file, isCertain: true) {
      // One folder may be mounted in two places.
      match.keepsPath = copies.occupant(of: record) != nil && record.isOfName(record.path, evidence: evidence)
      // A name that has had a successor was given up, so this link is a new one.
      if record.values.asksForRemoval && (record.handedOn == 0 || names.mayBeKeeper(namedLike: record)) {
        doubtReject()
      }
      return true
    }
    let left: [PhotoRecord] = names.left()
    for record in left {
      let isCertain: Bool = names.isRenamed(record) && !mayHaveOutlived(record, asLink: file)
      guard claim(record, for: file, isCertain: isCertain) else { continue }
      if names.mayBeNewLink(replacing: record) { doubtReject() }
      match.bequests = left.filter { $0 != record && $0.handedOn == nil && $0.fingerprint == file.fingerprint }
        .map { Bequest(of: $0, to: file, evidence: evidence) }
      return true
    }
    match.needsRecord = !names.present.isEmpty
    return false
  }

  /// Leaves the file all that its record holds, but for a reject and tags such as `delete`.
  private mutating func doubtReject() {
    guard let record = match.own, record.values.asksForRemoval else { return }
    match = RecordMatch(
      origin: RecordMatch.Origin(record: record, way: .edit, keepsReject: false), provisional: match.provisional,
      digest: match.digest, problem: match.problem)
  }

  /// Whether the file that is found elsewhere may be only a link that was made beforehand: it is in a snapshot, or an
  /// edit or a link has taken the record's place. Losing a name changes a file, as a rename does.
  private mutating func mayHaveOutlived(_ record: PhotoRecord, asLink file: InspectedFile) -> Bool {
    if record.handedOn == 0 && record.fingerprint != 0 { return true }
    let isInOtherFolder: Bool = record.folder.map { evidence.folders(above: file.catalogPath).first != $0 } == true
    if isInOtherFolder && evidence.isInUntouchedCopy(file.catalogPath) == true { return true }
    guard let next = copies.replacement(of: record), next.birth <= seconds(file.changed) else { return false }
    return next.identity?.links != 1 || !next.mayBeCopy(of: record) { hash(next) }
  }

  /// Most editors save by putting a new file in the old one's place.
  private mutating func findReplaced(by file: InspectedFile, among related: RelatedRecords) {
    guard let identity = file.identity, let former = related.atPath.first(where: { $0.file != nil }),
      let old = former.file,
      !old.isSameFile(as: identity), !file.isUnreadable, (former.fingerprint == 0) == (file.fingerprint == nil),
      file.birth > former.changed || (identity.born == old.born && identity.size != old.size)
    else { return }
    let sameness = former.fingerprint == 0 ? .perhaps : sameness(of: file, to: former, isSameFile: false)
    guard sameness != .different else { return }
    // The very same bytes are a copy, and so may be a keeper that has been put in a reject's place.
    let mayBeCopy: Bool = file.mayBeCopy(of: former) { digest(of: file) }
    if mayBeCopy && copies.isAliveElsewhere(former, among: related) {
      match.leftBehind = (former, "that file still exists under another name, and this is a copy", true)
      return
    }
    // If the rejected file lives on under another name, then this one may have been made from it.
    let keepsReject: Bool =
      sameness == .same && !mayBeCopy && former.values.asksForRemoval
      && (old.links != 1 || (former.handedOn == nil && !copies.isAliveElsewhere(former, among: related)))
    match.origin = RecordMatch.Origin(record: former, way: mayBeCopy ? .copy : .edit, keepsReject: keepsReject)
  }

  /// A file that has no record takes over the likeliest one. What the others leave is added to that.
  private mutating func findBequests(to file: InspectedFile, among related: RelatedRecords) {
    guard let identity = file.identity, !file.isOutOfReach else { return }
    let own: PhotoRecord? = match.own ?? match.origin?.record
    var picture: Int? = match.own?.digest?.picture
    for record in copies.records(leavingTo: file, among: related, besides: own) {
      let hasRecord: Bool = match.own != nil || match.origin != nil
      if let known = record.digest {
        picture = picture ?? digest(of: file)?.picture
        guard known.picture == picture else { continue }
      } else if !file.seemsCopied(from: record) {
        if !hasRecord && record.file?.size == identity.size && record.edited != nil {
          match.leftBehind = match.leftBehind ?? (record, "it was removed before picksel had read it in full", true)
        }
        continue
      }
      let isKeeper: Bool = copies.isCopyOfKeeper(file, beside: record, among: related)
      let bequest = Bequest(of: record, to: file, isCopyOfKeeper: isKeeper, evidence: evidence)
      // A record can be taken over only as it stands now.
      guard !hasRecord, record.moved == nil || related.ofFingerprint.contains(record) else {
        match.bequests.append(bequest)
        continue
      }
      match.origin = RecordMatch.Origin(record: record, way: .copy, keepsReject: false)
      match.originsBequest = bequest
      match.leftBehind = nil
    }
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
    guard match.digest == nil, match.problem == nil, !file.isOutOfReach, let path = file.path else {
      return match.digest
    }
    match.digest = hash(file)
    if match.digest == nil {
      match.problem = "\(path.escaped) cannot be read to its end, so picksel cannot tell which photo it is"
    }
    return match.digest
  }

  private mutating func hash(_ file: InspectedFile) -> Digest? {
    let digest: Digest? = digests[file.catalogPath] ?? evidence.digests(of: [file])[0]
    digests[file.catalogPath] = .some(digest)
    return digest
  }
}

extension InspectedFile {
  /// Whether it may have the very bytes that the record's file had.
  fileprivate func mayBeCopy(of record: PhotoRecord, digest: () -> Digest?) -> Bool {
    record.fingerprint == fingerprint && identity?.size == record.file?.size
      && record.digest?.file.map { $0 == digest()?.file } != false
  }

  fileprivate func mayBeRenamed(from record: PhotoRecord) -> Bool {
    func isInSnapshot(_ path: Bytes) -> Bool { SpecialFolder.around(path).contains(.snapshot) }
    return (volume == record.volume || volume == 0 || record.volume == 0)
      && isInSnapshot(catalogPath) == isInSnapshot(record.path)
  }

  /// For a record that has no hash, with which it shares a fingerprint. Copying keeps a name, a size and a date, though
  /// FAT rounds that to two seconds.
  fileprivate func seemsCopied(from record: PhotoRecord) -> Bool {
    guard let identity, let old = record.file else { return false }
    return catalogPath.fileName == record.path.fileName && identity.size == old.size
      && abs(seconds(identity.modified) - seconds(old.modified)) <= (identity.modified % 1_000_000_000 == 0 ? 2 : 1e-6)
  }

  /// Of another picture at the record's path or in its file: whether it may be the same one turned or retouched.
  func mayBeUndatedEdit(of record: PhotoRecord) -> Bool {
    guard let header = header.known, header.shot == nil, let identity, let old = record.file else { return false }
    return identity.isSameFile(as: old) || birth > record.changed
  }
}
