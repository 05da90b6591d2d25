import Model
import Photos

/// One file's record, brought up to date with the file and its sidecars but not yet saved.
package struct FileMarks {
  package let file: InspectedFile
  package let match: RecordMatch
  package var record: PhotoRecord
  /// What has yet to be added to the journal.
  package var journal: [JournalEntry] = []
  /// What the user should know was not carried over to this file, or was on slight evidence.
  package var notices: [String] = []
  /// What other programs have changed since the last reading, and what the record held before.
  var news: (values: Marks, former: Marks) = (Marks(), Marks())
  /// What the sidecars that could be read say now.
  var sidecarsSay: Marks = Marks()
  /// Why its marks may be other than they seem.
  package var problem: String?
  /// A photo gets no record until it is marked here, or there is something else to remember of it.
  package var needsRecord: Bool
  package var joinsAlbum: Bool = false
  /// The names of the albums that hold it.
  package var albums: [String] = []
  /// The record of the file that this one is a backup of, and the names of the albums that hold that.
  package private(set) var original: PhotoRecord?
  package var albumsOfOriginal: [String] = []
  /// Whether the user has set a field.
  package private(set) var isSet: Bool = false
  let now: Double

  package init(
    _ file: InspectedFile, match: RecordMatch, related: RelatedRecords, evidence: any FileEvidence, at now: Double
  ) {
    self.file = file
    self.match = match
    self.now = now
    problem = file.listingProblem ?? match.problem
    needsRecord = match.needsRecord
    record = match.own ?? match.origin?.record ?? PhotoRecord(path: file.catalogPath, changed: now)
    record.seen = match.seenSidecars ?? record.seen
    let earlier = record
    if let origin = match.origin { takeOver(from: origin) }
    bindToFile(evidence: evidence)
    for provisional in match.provisional.reversed() { absorb(provisional, wasHere: match.own?.path == record.path) }
    if let embedded = file.header.known?.marks {
      merge(embedded: embedded, isFirstReading: earlier.file == nil || match.originsBequest?.isToOlderCopy == true)
    }
    let hasOwnRejectingSidecar = mergeSidecars(lastPath: earlier.path, related: related, evidence: evidence)
    if let origin = match.origin, earlier.values.isRejected, record.values.isRejected, !origin.keepsReject,
      !hasOwnRejectingSidecar, !match.provisional.contains(where: { $0.file != nil && $0.values.isRejected })
    {
      dropReject(of: origin)
    }
    if let origin = match.origin, origin.way == .edit, !origin.keepsReject, let tags = earlier.values.ofSpare.tags {
      change([.tags], to: Marks(tags: record.shown.tags?.subtracting(tags)), by: .leftBehind)
      noteLeftBehind(Marks(tags: tags).summary, of: origin.record.path, because: "this may be another file")
    }
    if let bequest = match.originsBequest {
      var own: Marks = sidecarsSay.over(record.embedded).over(.blank)
      // A sidecar's reject that has just been refused must not return when an inherited rating is taken back.
      if own.isRejected && !record.shown.isRejected { own.rating = max(0, record.embedded.rating ?? 0) }
      settle(bequest, own: own, former: own)
    }
    let history: [JournalEntry] = match.bequests.isEmpty ? [] : evidence.journal(of: earlier)
    for bequest in match.bequests { inherit(bequest, after: history) }
    for gone in match.passedOver { noteAncestor(gone) }
    if record.path.folderPrefix != earlier.path.folderPrefix || match.originsBequest != nil
      || (record.markedIn == nil && match.own != nil && file.identity != nil)
    {
      noteFolder(among: evidence.folders(above: record.path))
    }
    if let (gone, reason, lacksOnlyProof) = match.leftBehind {
      leave(gone, because: reason, isRestorable: lacksOnlyProof)
    }
    if problem == nil { record.setUnseen = [] }
    original = findOriginal(among: related)
  }

  package var isInCatalog: Bool { !basis.isEmpty }
  /// The records that it was made from, as the catalog had them.
  package var basis: [PhotoRecord] { [match.own, match.origin?.record].compactMap { $0 } + match.provisional }

  /// When it was last marked here or one of its sidecars was written, in seconds since 1970.
  var lastWritten: Double {
    sidecars.compactMap { $0.stamp.map { seconds($0.modified) } }.reduce(record.edited ?? 0, max)
  }

  package var isOutOfDate: Bool {
    guard file.identity != nil, match.problem == nil else { return false }
    return isInCatalog ? record != match.own || !match.provisional.isEmpty : needsRecord
  }

  package var needsSaving: Bool { isOutOfDate || isSet || joinsAlbum }

  /// A nil value makes the record say nothing of that field.
  package mutating func set(_ fields: [Marks.Field], to values: Marks, by source: JournalEntry.Source, at time: Double)
  {
    change(fields, to: values, by: source)
    // Giving a mark again makes it the file's own, even if it shows already.
    for field in fields where field != .tags { record.otherwise[field] = nil }
    if problem != nil { record.setUnseen = record.values.fields.filter((record.setUnseen + fields).contains) }
    if fields.contains(.rating) { record.hasClearedStars = values.rating == 0 }
    isSet = true
    record.edited = time
    record.changed = time
  }

  mutating func change(_ fields: [Marks.Field], to values: Marks, by source: JournalEntry.Source) {
    let former = record.shown
    for field in fields { record.values[field] = values[field] }
    let changed = record.shown.differing(from: former).fields
    journal += changed.map { JournalEntry(source, $0, from: former, to: record.shown) }
    if !changed.isEmpty { record.changed = now }
    for field in changed where field != .tags { record.otherwise[field] = nil }
    if changed.contains(.tags) { confirm(TagChange(from: former.tags ?? .empty, to: record.shown.tags ?? .empty)) }
  }

  /// These tags are decided for this file, whichever way others' marks may have passed.
  mutating func confirm(_ tags: TagChange) {
    let other: TagList? = record.otherwise.tags.map(tags.applied)
    record.otherwise.tags = other.flatMap { TagChange(from: $0, to: record.shown.tags ?? .empty).isEmpty ? nil : $0 }
  }

  /// Notes the folder in which it is being marked, unless the one on record is further up. `folders` are the stamps of
  /// that folder and of those above it.
  package mutating func noteFolder(among folders: [Int]) {
    if record.markedIn.map(folders.contains) != true { record.markedIn = folders.first }
  }

  /// Takes what another program has decided. What a photo has when the catalog first meets it is no change.
  mutating func adopt(_ values: Marks, from source: JournalEntry.Source) {
    guard isInCatalog else {
      record.values = values.over(record.values)
      return
    }
    news = (values.over(news.values), news.former.over(record.shown.keeping(values.fields)))
    change(values.fields, to: values, by: source)
  }

  mutating func noteLeftBehind(_ what: String, of path: Bytes, because reason: String) {
    journal.append(JournalEntry(.leftBehind, from: path, to: record.path))
    notices.append("\((file.path ?? []).escaped): left behind \(what) of \(path.escaped), since \(reason)")
    needsRecord = true
  }

  /// Nothing is said of marks that this file has anyway, as from a sidecar that came with it.
  private mutating func leave(_ gone: PhotoRecord, because reason: String, isRestorable: Bool) {
    let guarded: Marks = gone.otherwise.ofKeeper.lacking(in: gone.shown)
    var missed = guarded.over(gone.values).differing(from: record.shown).differing(from: .blank)
    guard !missed.saysNothing else { return }
    noteLeftBehind(missed.isRejected ? "the reject" : "the marks", of: gone.path, because: reason)
    if missed.isRejected { missed.rating = nil }
    guard isRestorable else { return }
    journal += missed.fields.map { JournalEntry(.leftBehind, $0, from: missed, to: record.shown) }
    record.otherwise = missed.over(record.otherwise)
  }

  /// Makes the other file's record, which `record` is a copy of so far, into a new one for this file.
  private mutating func takeOver(from origin: RecordMatch.Origin) {
    // What a file had before it was edited or moved is its own, and not inherited.
    if origin.way == .copy { noteAncestor(origin.record) }
    record.id = nil
    record.handedOn = nil
    record.folder = nil
    record.moved = nil
    if origin.isKnown { record.seen = [] }
    if origin.way == .copy { record.lineage = nil }
    if origin.way == .copy && !origin.isKnown && origin.record.lineage != nil
      && match.originsBequest?.isFromSpare != true
    {
      takePlaceInAlbums(of: origin.record)
    }
    journal.append(JournalEntry(origin.way, from: record.path, to: file.catalogPath))
    record.path = file.catalogPath
  }

  private mutating func dropReject(of origin: RecordMatch.Origin) {
    change([.rating], to: Marks(), by: .leftBehind)
    // Whoever trashes a reject does not expect its copies to be rejected next.
    guard !origin.record.isTrashed else { return }
    notices.append(
      "\((file.path ?? []).escaped): left behind the reject of \(origin.record.path.escaped), since this may be another file"
    )
  }

  private mutating func bindToFile(evidence: any FileEvidence) {
    guard let identity = file.identity, !file.isOutOfReach || record.id == nil else { return }
    if record.path != file.catalogPath && !match.keepsPath {
      journal.append(JournalEntry(.rename, from: record.path, to: file.catalogPath))
      record.path = file.catalogPath
    }
    if !match.keepsPath && !file.isOutOfReach {
      record.volume = file.volume
      record.folder = evidence.folders(above: record.path).first
    }
    if match.isMoved { record.moved = now }
    // A file that has turned up again has left nothing to anybody.
    record.handedOn = nil
    if record.isTrashed { record.isTrashed = SpecialFolder.isDiscarded(record.path) }
    // What could not be read may have been overwritten, and the next reading must notice that.
    guard record.fingerprint == 0 || (!file.isUnreadable && match.problem == nil) else { return }
    if record.file.map(identity.isUnchanged(since:)) != true { record.digest?.file = nil }
    if record.fingerprint != file.fingerprint ?? 0 { record.digest = nil }
    record.digest = match.digest ?? record.digest
    record.file = identity
    record.fingerprint = file.fingerprint ?? 0
    liftTurnIfFileIsTurned()
    record.shot = file.header.known?.shot
    record.orientation = file.header.known?.orientation
  }

  /// Whoever turns the file itself has seen it without the mark. Turning both its pixels and its tag changes nothing.
  private mutating func liftTurnIfFileIsTurned() {
    guard record.values.turn != nil, let header = file.header.known, let former = record.orientation else { return }
    let arePixelsTurned: Bool =
      record.shot.map { $0.isStoredWide != header.shot?.isStoredWide ?? $0.isStoredWide } == true
    if arePixelsTurned != (header.orientation != former) { change([.turn], to: Marks(), by: .embedded) }
  }

  private mutating func absorb(_ provisional: PhotoRecord, wasHere: Bool) {
    var values = provisional.values
    let isSameFile = provisional.file != nil || wasHere || seconds(file.changed) < provisional.changed
    if values.isRejected && !isSameFile {
      values.rating = nil
      noteLeftBehind("the reject", of: provisional.path, because: "this may be another file")
    }
    // Tags that were set then were set without sight of the others.
    if let tags = values.tags {
      values.tags = (record.values.tags ?? file.header.known?.marks.tags ?? .empty).union(tags)
    }
    record.values = values.over(record.values)
    record.edited = provisional.edited ?? record.edited
    record.lineage = provisional.lineage ?? record.lineage
    record.setUnseen = provisional.setUnseen
    record.seen = provisional.seen + record.seen.filter { seen in !provisional.seen.contains { $0.base == seen.base } }
  }

  /// Three ways, like a sidecar. A mark that goes missing from the file was stripped, and a first blank is a default.
  private mutating func merge(embedded: Marks, isFirstReading: Bool) {
    let earlier = isFirstReading ? embedded : record.embedded
    var written = embedded.differing(from: earlier.over(.blank))
    if let tags = written.tags, let own = record.values.tags {
      written.tags = own.merging(tags, since: earlier.tags ?? .empty)
    }
    let stripped = earlier.fields.filter { embedded[$0] == nil && record.values[$0] == nil }
    if !written.saysNothing { adopt(written, from: .embedded) }
    change(stripped, to: earlier.isRejected ? Marks(rating: 0).over(earlier) : earlier, by: .embedded)
    record.embedded = embedded
  }
}
