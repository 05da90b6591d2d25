import Photos

/// Finds the records of a file's lookalikes whose own files have gone.
struct GoneCopies {
  private let evidence: any FileEvidence
  /// What is now at the paths of records that may have been left.
  private var occupants: [Bytes: InspectedFile] = [:]
  /// By fingerprint, the records whose files have gone. Thousands of files may share one, so each is sifted once.
  private var goneLookalikes: [Int: [PhotoRecord]] = [:]
  private var movedLookalikes: [Int?: [PhotoRecord]] = [:]
  private var heirs: LikelyHeirs
  private var livesElsewhere: [Int?: Bool] = [:]

  /// A picture may have had thousands of marked copies, and only the likeliest are asked.
  static let mostAsked: Int = 16

  /// `related` has the records of each of the files, by its place among them.
  init(for files: [InspectedFile], related: [Int: RelatedRecords], evidence: any FileEvidence) {
    self.evidence = evidence
    heirs = LikelyHeirs(evidence: evidence)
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
    occupants = Dictionary(uniqueKeysWithValues: zip(ordered, evidence.files(at: ordered)))
  }

  /// The records that leave their marks to the file if it has their picture data, the likeliest first. `own` is the
  /// record that the file has already.
  mutating func records(leavingTo file: InspectedFile, among related: RelatedRecords, besides own: PhotoRecord? = nil)
    -> [PhotoRecord]
  {
    guard let fingerprint = file.fingerprint, !related.ofFingerprint.isEmpty else { return [] }
    let here: Bytes = file.catalogPath
    let replaced: [PhotoRecord] = related.atPath.filter { $0.fingerprint == fingerprint }
    let moment: Int? = file.header.known?.shot?.moment
    let overtaken: [PhotoRecord] = own == nil ? overtaken(by: file, among: related) : []
    let gone: [PhotoRecord] = gone(among: related).filter { record in
      record.path != here && !overtaken.contains { $0.id == record.id }
    }
    let open: [PhotoRecord] = (gone + overtaken + replaced).filter { record in
      // Only a hash of the picture data can outweigh another date.
      guard let old = record.file, record.digest != nil || record.shot?.moment == moment,
        record.lineage != nil || !record.values.saysNothing || !record.otherwise.ofKeeper.saysNothing,
        own?.hasInherited(from: record.id, asOf: record.changed) != true || own?.awaitsPlaceInAlbums(of: record) == true
      else { return false }
      // A file that is newer than the first heir is a copy of that one, unless that is a link and this is an edit.
      if file.birth < record.handedOn ?? .infinity { return true }
      return record.handedOn != 0
        && (file.identity?.mayBeRenumbered(from: old) == true
          || (file.isEdit(among: related) && !links(of: record, among: related).isEmpty))
    }
    let ranked: [PhotoRecord] = open.sorted { one, other in
      let isOfSameShot: Bool = one.shot?.moment == moment
      return isOfSameShot == (other.shot?.moment == moment) ? one.isLikelierOrigin(than: other, of: here) : isOfSameShot
    }
    return ranked.prefix(Self.mostAsked).filter {
      ((own == nil && takesPlace(file, of: $0)) || !isAliveElsewhere($0, among: related))
        && !hasLikelierHeir($0, than: here)
    }
  }

  /// The records that have been found under another name since this edit was made, as they stood at that moment. So
  /// the answer does not depend on whether the edit is read first, or the file that it has replaced.
  private mutating func overtaken(by file: InspectedFile, among related: RelatedRecords) -> [PhotoRecord] {
    let moved: [PhotoRecord] = movedLookalikes[file.fingerprint] ?? related.ofFingerprint.filter { $0.moved != nil }
    movedLookalikes[file.fingerprint] = moved
    return moved.filter { file.birth < $0.moved ?? 0 && $0.file?.size != file.identity?.size }.map(asWhenMoved)
      .filter(file.isLaterEdit)
  }

  private func asWhenMoved(_ record: PhotoRecord) -> PhotoRecord {
    guard let moved = record.moved, record.changed > moved else { return record }
    var earlier: PhotoRecord = record
    earlier.changed = record.file.map { seconds($0.born) } ?? 0
    for entry in evidence.journal(of: record).reversed() {
      guard let field = entry.field else { continue }
      guard Double(entry.time + 1) > 1000 * moved else {
        earlier.changed = Double(entry.time) / 1000
        break
      }
      earlier.values[field] = entry.former
    }
    earlier.edited = record.edited.map { min($0, earlier.changed) }
    return earlier
  }

  /// The records of the other names that its file has, or had.
  private func links(of record: PhotoRecord, among related: RelatedRecords) -> [PhotoRecord] {
    related.ofFingerprint.filter { $0.id != record.id && $0.file?.links != 0 && $0.isOfFile(record.file) }
  }

  /// The records of lookalikes whose files have left their paths.
  mutating func gone(among related: RelatedRecords) -> [PhotoRecord] {
    guard let fingerprint = related.ofFingerprint.first?.fingerprint else { return [] }
    let gone: [PhotoRecord] = goneLookalikes[fingerprint] ?? related.ofFingerprint.filter(isGone)
    goneLookalikes[fingerprint] = gone
    return gone
  }

  /// The record's own file, if it is still at its path.
  func occupant(of record: PhotoRecord) -> InspectedFile? {
    guard let file = occupants[record.path], file.catalogPath == record.path, let identity = file.identity,
      let old = record.file
    else { return nil }
    return identity.isSameFile(as: old) || identity.mayBeRenumbered(from: old) ? file : nil
  }

  /// Another file with the record's picture that is now at its path.
  func replacement(of record: PhotoRecord) -> InspectedFile? {
    guard let file = occupants[record.path], file.fingerprint != nil, !isGone(record) else { return nil }
    return occupant(of: record) == nil ? file : nil
  }

  /// Of a file with several names: whether the record's own name still exists, in a folder that may have moved.
  func isStillNamed(_ record: PhotoRecord) -> Bool {
    func isItsName(_ path: Bytes) -> Bool { record.isOfName(path, evidence: evidence) }
    return (occupant(of: record) != nil && isItsName(record.path))
      || record.file.map { evidence.isElsewhere($0, lastAt: record.path, where: isItsName) } == true
  }

  /// Whether the record's file has been renamed. What is found may instead be a hard link that has outlived it. So it must
  /// have no record of its own, every change in the file's names must be known, and it must not be in a snapshot. Where
  /// folders cannot show that, the old one must still be there.
  mutating func isAliveElsewhere(_ record: PhotoRecord, among related: RelatedRecords) -> Bool {
    guard let file = record.file else { return false }
    if let known = livesElsewhere[record.id] { return known }
    let links: [PhotoRecord] = links(of: record, among: related)
    let hasFolder: Bool = record.folder.map { evidence.folders(above: record.path).first == $0 } != false
    let isAlive: Bool = evidence.isElsewhere(file, lastAt: record.path) { [evidence] path in
      if record.isOfName(path, evidence: evidence) { return true }
      let count: Int32 = evidence.identity(at: path)?.links ?? 0
      let isAccountedFor: Bool = [0, count].contains(file.links) || (count > file.links && count == 1 + links.count)
      let isInSnapshot: Bool = record.folder != nil && evidence.isInUntouchedCopy(path) ?? !hasFolder
      return !isInSnapshot && isAccountedFor && !links.contains { $0.isOfName(path, evidence: evidence) }
    }
    livesElsewhere[record.id] = isAlive
    return isAlive
  }

  /// Whether the file is a later edit of the record's, or a link that has its name in its folder. The file that is
  /// found elsewhere may then be only a snapshot's link.
  private func takesPlace(_ file: InspectedFile, of record: PhotoRecord) -> Bool {
    guard let identity = file.identity, let old = record.file, !identity.isSameFile(as: old) else { return false }
    return file.isLaterEdit(of: record)
      ? file.birth < record.moved ?? 0 || !isStillNamed(record)
      : identity.links > 1 && record.isOfName(file.catalogPath, evidence: evidence)
  }

  /// Whether its path is known to hold neither its picture nor an edit of it.
  private func isGone(_ record: PhotoRecord) -> Bool {
    guard let file = occupants[record.path], !file.isUnreadable else { return false }
    guard file.catalogPath == record.path, let header = file.header.known else { return true }
    if let shot = record.shot, header.shot?.moment == shot.moment { return false }
    return file.fingerprint != record.fingerprint
  }

  mutating func hasLikelierHeir(_ record: PhotoRecord, than path: Bytes) -> Bool {
    heirs.paths(ofHeirsOf: record, asLikelyAs: path).contains { $0 != path }
  }
}

extension InspectedFile {
  /// Whether its size shows that it is no plain copy of any file that has a record.
  fileprivate func isEdit(among related: RelatedRecords) -> Bool {
    !related.ofFingerprint.contains { $0.file?.size == identity?.size }
  }

  /// Of a file with the record's picture. Where that was known to have links, their count shows that a name has gone.
  /// If the record's own file has been edited since this one was made, their sizes tell nothing.
  fileprivate func isLaterEdit(of record: PhotoRecord) -> Bool {
    guard let old = record.file else { return false }
    return old.links == 1 && birth > max(record.changed, seconds(old.modified)) && identity?.size != old.size
  }
}

extension PhotoRecord {
  package func isLikelierOrigin(than other: PhotoRecord, of path: Bytes) -> Bool {
    func merit(_ record: PhotoRecord) -> (Int, Int, Double, Int) {
      (record.handedOn == nil ? 1 : 0, record.path.stepsSharedAtEnd(with: path), record.changed, record.id ?? 0)
    }
    return merit(self) > merit(other)
  }
}

extension [UInt8] {
  /// How many whole names two paths have in common at their ends.
  func stepsSharedAtEnd(with other: Bytes) -> Int {
    var steps: Int = 0
    for (one, two) in zip(reversed(), other.reversed()) {
      guard one == two else { break }
      if one == .slash { steps += 1 }
    }
    return steps
  }
}
