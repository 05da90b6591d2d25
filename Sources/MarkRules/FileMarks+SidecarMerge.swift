import Model
import Photos

// Three ways, field by field: a sidecar wins wherever it differs from what it said when last seen. A sidecar is tied to
// its photo by a name alone, so the first question is whether it is this photo's.
extension FileMarks {
  private typealias Sighting = (record: PhotoRecord, seen: SeenSidecar)

  /// By how many seconds the kernel's clock for files may be behind.
  private static let clockLag: Double = 0.01

  /// The sidecars that may be this photo's. `notes.xmp` has nothing to do with `notes.txt`.
  package var sidecars: [InspectedSidecar] {
    guard let path = file.path else { return [] }
    let isPhoto = file.header.failure?.kind != .notAPhoto || FileKind(of: path) != nil
    return file.sidecars.filter {
      $0.sidecar.naming == .keepingExtension
        || (isPhoto && $0.sidecar.belongs(to: path, saying: $0.says.known ?? SidecarContent()))
    }
  }

  /// What is known before the sidecars are merged, and is learnt from one to the next.
  private struct Background {
    /// Where the record had the photo.
    let lastPath: Bytes
    let lastChange: Double
    let evidence: any FileEvidence
    /// The sidecars that have been seen beside other photos.
    let others: [Sighting]
    /// A copy of a photo may have come with a copy of a sidecar whose reject was not that photo's.
    let hasDisownedReject: Bool
    /// When the stars that it has so far were given, as far as is known.
    var ratedAt: Double?
    var hasOwnReject: Bool = false
  }

  /// Returns whether it has come with a new sidecar of its own that rejects it, as a copy of a folder does.
  mutating func mergeSidecars(lastPath: Bytes, related: RelatedRecords, evidence: any FileEvidence) -> Bool {
    let own = basis.map(\.id)
    var background = Background(
      lastPath: lastPath, lastChange: record.changed, evidence: evidence,
      others: related.ofSidecars.filter { !own.contains($0.id) }.flatMap { other in other.seen.map { (other, $0) } },
      hasDisownedReject: !file.sidecars.isEmpty
        && related.ofFingerprint.contains {
          $0.hasDisownedReject
            || (!$0.values.isRejected && $0.seen.contains { !$0.base.isEmpty && $0.content.marks.isRejected })
        }, ratedAt: record.edited)
    for inspected in sidecars {
      guard let content = inspected.says.known else {
        problem = inspected.sidecar.describe(inspected.says.failure?.reason ?? "was not read")
        continue
      }
      if !content.isEmptyFile { merge(inspected, saying: content, against: &background) }
    }
    if sidecars.isEmpty && lastPath == record.path { withdrawRejectOfRemovedSidecar() }
    if lastPath != record.path && file.listingProblem == nil { forgetSidecarsThatHaveGone() }
    return background.hasOwnReject
  }

  private mutating func merge(
    _ inspected: InspectedSidecar, saying content: SidecarContent, against background: inout Background
  ) {
    let previous = previousSighting(of: inspected, against: background)
    let seen = previous.index.map { record.seen[$0] }
    let stranger =
      previous.isCurrent
      ? nil : strangerSighting(of: inspected, among: background.others, isKnownHere: previous.isCertain)
    let isStrangers: Bool = stranger.map { inspected.isSameFile(as: $0.seen) } == true
    let offered: Marks =
      if let seen, !isStrangers, inspected.isNewImport(since: seen) {
        offer(ofImport: content, from: inspected)
      } else {
        offer(of: content, since: isStrangers ? nil : seen)
      }
    var taken = offered
    if let stranger {
      taken = marksPassedOn(inspected, offering: offered, from: stranger, lastChange: background.lastChange)
    } else if isPutBack(inspected, offering: offered, over: seen, evidence: background.evidence) {
      taken = offered.keeping(unsaidFields + fields(lastChangedBefore: inspected, evidence: background.evidence))
    } else if isInCatalog
      && (!previous.isCertain || isOlderCopys(inspected, since: seen, lastChange: background.lastChange))
    {
      taken = weigh(inspected, offering: offered, lastPath: background.lastPath, lastChange: background.lastChange)
    }
    let hasStars = record.values.rating ?? 0 > 0
    let isStale = hasStars && background.ratedAt.map { !inspected.isWritten(after: $0 - Self.clockLag) } == true
    if taken.isRejected && (isStale || (match.own == nil && background.hasDisownedReject)) { taken.rating = nil }
    // One that has been seen to change beside this photo is its own, whatever the camera's clock said.
    let isLeftOver: Bool = inspected.mayBeLeftOver(beside: file) && !(previous.isCertain && seen?.file != nil)
    if taken.isRejected && isLeftOver { taken.rating = nil }
    // Like a reject, a tag such as `delete` is not taken from a sidecar that may be another photo's, or a backup's.
    let mayBeBackup: Bool = match.originsBequest?.record.values.tags != nil
    if isLeftOver || mayBeBackup || (stranger != nil && !inspected.isWritten(after: seconds(file.changed))) {
      taken.tags = taken.tags?.subtracting(TagList.forRemoval.subtracting(record.shown.tags ?? .empty))
    }
    if taken.rating != nil { background.ratedAt = seconds(inspected.stamp?.modified ?? 0) }
    let former: PhotoRecord = record
    adopt(taken, from: .sidecar)
    keepInMind(former, ifTakenBackBy: inspected, evidence: background.evidence)

    var refused: Marks = offered.differing(from: record.shown)
    if match.originsBequest?.isOutrated(by: offered) == true { refused.rating = nil }
    if !refused.saysNothing {
      let what = offered.isRejected && !record.shown.isRejected ? "the reject" : "the marks"
      let reason: String =
        isStale && stranger == nil
        ? "the stars are newer"
        : isLeftOver
          ? "that sidecar is older than the photo"
          : stranger == nil && seen != nil
            ? "that sidecar may come from a backup" : "that sidecar may be another photo's"
      noteLeftBehind(what, of: inspected.sidecar.path, because: reason)
    }
    if content.marks.isRejected {
      let isKnownFile = seen.map { $0.file == nil ? previous.isCertain : inspected.isSameFile(as: $0) } == true
      if stranger == nil && !isKnownFile && !isLeftOver && !background.hasDisownedReject {
        background.hasOwnReject = true
      }
      if !record.shown.isRejected { record.hasDisownedReject = true }
    }
    if stranger != nil || content.marks.isRejected { needsRecord = true }
    note(inspected, saying: content, replacing: previous.isCertain ? previous.index : nil)
    sidecarsSay = content.decisions(over: sidecarsSay, embedded: record.embedded.rating).over(sidecarsSay)
  }

  /// Whether a backup has been written over it: both its time and one of its values have gone back to before the user's
  /// last mark. The time alone proves nothing, since a sync may bring news under another machine's clock.
  private func isPutBack(
    _ inspected: InspectedSidecar, offering offered: Marks, over seen: SeenSidecar?, evidence: any FileEvidence
  ) -> Bool {
    guard let former = seen?.file, let stamp = inspected.stamp, let edited = record.edited,
      stamp.modified < former.modified,
      !inspected.isWritten(after: edited - Self.clockLag)
    else { return false }
    return evidence.journal(of: record).contains { entry in entry.field.flatMap { offered[$0] } == entry.former }
  }

  /// The fields of which a sidecar from another machine may bring news, though it is older than some other mark.
  private func fields(lastChangedBefore inspected: InspectedSidecar, evidence: any FileEvidence) -> [Marks.Field] {
    let journal: [JournalEntry] = evidence.journal(of: record)
    return Marks.Field.allCases.filter { field in
      journal.last { $0.field == field }.map { inspected.isWritten(after: Double($0.time) / 1000) } == true
    }
  }

  /// A sidecar that goes back to an earlier value, or is older than the last mark, may be an edit or a backup.
  /// Nothing tells which, so its value shows, and the one that it replaces still keeps the photo from the trash.
  private mutating func keepInMind(
    _ former: PhotoRecord, ifTakenBackBy inspected: InspectedSidecar, evidence: any FileEvidence
  ) {
    let changed: [Marks.Field] = record.shown.differing(from: former.shown).fields
    guard !changed.isEmpty, let stored = basis.first else { return }
    let journal: [JournalEntry] = evidence.journal(of: stored)
    let isOlder: Bool = stored.edited.map { !inspected.isWritten(after: $0 - Self.clockLag) } == true
    let goesBack: Bool = journal.contains { entry in
      changed.contains { $0 == entry.field && record.shown[$0] == entry.former }
    }
    var takenBack: Marks = former.shown.keeping(isOlder || goesBack ? changed : [])
    if takenBack.isRejected { takenBack.rating = nil }
    guard !takenBack.saysNothing else { return }
    // People try one backup after another.
    let fromEarlierBackup: Marks = former.otherwise.keeping(takenBack.fields).ofKeeper.lacking(in: takenBack)
    record.otherwise = fromEarlierBackup.over(takenBack).over(record.otherwise)
    notices.append(
      "\(inspected.sidecar.path.escaped) may have replaced newer marks; if it came from a backup, see --history and use --restore"
    )
  }

  /// Whether it came with a copy, and it or that copy is older than the last change of the marks.
  private func isOlderCopys(_ inspected: InspectedSidecar, since seen: SeenSidecar?, lastChange: Double) -> Bool {
    guard let bequest = match.originsBequest, seen.map(inspected.isSameFile(as:)) != true else { return false }
    return bequest.isToOlderCopy || !inspected.isWritten(after: lastChange - Self.clockLag)
  }

  /// A photo has come back to a name whose sidecar is no longer there. All that a new one says will be news.
  private mutating func forgetSidecarsThatHaveGone() {
    for (index, seen) in record.seen.enumerated().reversed()
    where seen.file != nil && seen.base == seen.naming.base(for: record.path)
      && !file.sidecars.contains(where: { $0.base == seen.base })
    {
      forgetPlace(ofSidecar: index)
    }
  }

  /// Deleting the sidecars is how people undo another program's cull.
  private mutating func withdrawRejectOfRemovedSidecar() {
    guard record.edited == nil, record.values.isRejected, problem == nil, file.identity != nil else { return }
    for (index, seen) in record.seen.enumerated()
    where seen.content.marks.isRejected && seen.base == seen.naming.base(for: record.path) {
      change([.rating], to: Marks(), by: .sidecar)
      // Should the sidecar come back, its reject is news again.
      record.seen[index].content.standard.rating = nil
      record.seen[index].content.flags.rating = nil
    }
  }

  /// It is certain if it is the same file or the same path, and otherwise only has the name that it would have had.
  private func previousSighting(of inspected: InspectedSidecar, against background: Background) -> (
    index: Int?, isCertain: Bool, isCurrent: Bool
  ) {
    let naming = inspected.sidecar.naming
    let alike = record.seen.indices.filter { record.seen[$0].naming == naming }
    func isSameFile(_ index: Int) -> Bool { inspected.isSameFile(as: record.seen[index]) }
    let atSamePath = alike.first { record.seen[$0].base == inspected.base }
    if let index = alike.first(where: { record.seen[$0].base == inspected.base && isSameFile($0) })
      ?? alike.first(where: isSameFile)
    {
      return (index, true, inspected.isUnchanged(since: record.seen[index]))
    }
    // A photo that comes back to an old name may bring its newer sidecar over the one that it left there.
    if let index = sightingBeforeMove(of: inspected, among: alike, against: background) { return (index, false, false) }
    return (atSamePath, atSamePath != nil, false)
  }

  /// The sidecar at the photo's last path, which may have come along and been rewritten, unless it is still there.
  private func sightingBeforeMove(of inspected: InspectedSidecar, among alike: [Int], against background: Background)
    -> Int?
  {
    let lastPath: Bytes = background.lastPath
    let naming = inspected.sidecar.naming
    let says = inspected.says.known
    guard naming.base(for: lastPath) != inspected.base, inspected.base == naming.base(for: record.path),
      says?.hasImportStar != true,
      let index = alike.first(where: { record.seen[$0].base == naming.base(for: lastPath) })
    else { return nil }
    let oldPath = record.seen[index].base + Bytes(".xmp")
    let isLeftBehind =
      background.evidence.identity(at: oldPath).map { record.seen[index].file?.isSameFile(as: $0) }
      == true
    return isLeftBehind ? nil : index
  }

  /// Where it was last seen beside another photo.
  private func strangerSighting(of inspected: InspectedSidecar, among others: [Sighting], isKnownHere: Bool)
    -> Sighting?
  {
    let sameFile = others.filter { inspected.isSameFile(as: $0.seen) }
    if isKnownHere { return sameFile.first { inspected.isUnchanged(since: $0.seen) } }
    // Had the other's still been there when this photo's record was made, the record would have seen it.
    let hasBeenAlone = match.own?.path == record.path && inspected.sidecar.naming == .keepingExtension
    return sameFile.first
      ?? others.first { $0.seen.base == inspected.base && !(hasBeenAlone && $0.record.changed < record.changed) }
  }

  /// What it would change if it were this photo's.
  private func offer(of content: SidecarContent, since previous: SeenSidecar?) -> Marks {
    guard let previous, previous.file != nil else {
      // Without a record there is no telling which of two sidecars is the newer, so a reject gives way.
      var known = record.values
      if !isInCatalog && known.isRejected { known.rating = nil }
      var decisions = content.decisions(over: known, embedded: record.shown.rating)
      // darktable's importer of Lightroom's sidecars turns a reject into two stars.
      if content.isRatedByDarktable && decisions.rating == 2 && known.isRejected && sidecarsSay.isRejected {
        decisions.rating = nil
      }
      return decisions.keeping(decisions.fields.filter { $0 == .tags || !record.setUnseen.contains($0) })
    }
    return content.changes(since: previous.content, over: record.values)
  }

  /// It is read as at first sight. But it may be a decision that a sync has brought, and no reject outlives that doubt.
  private mutating func offer(ofImport content: SidecarContent, from inspected: InspectedSidecar) -> Marks {
    var offered: Marks = offer(of: content, since: nil)
    if record.shown.isRejected {
      offered.rating = offered.rating ?? 1
    } else if offered.rating == nil && record.shown.rating ?? 0 > 1 {
      noteLeftBehind(
        "the one star", of: inspected.sidecar.path, because: "darktable gives one star to every photo that it imports")
    }
    return offered
  }

  /// Of another photo's sidecar, only what was written since this photo took the name counts.
  private func marksPassedOn(
    _ inspected: InspectedSidecar, offering offered: Marks, from stranger: Sighting, lastChange: Double
  ) -> Marks {
    var taken = offered
    let isWrittenSince = inspected.isWritten(after: seconds(file.changed))
    // A photo that has been both renamed and retouched is still known by its camera and its time.
    let isSameShot: Bool = record.shot != nil && record.shot?.moment == stranger.record.shot?.moment
    if inspected.isSameFile(as: stranger.seen) && stranger.record.fingerprint != record.fingerprint && !isSameShot {
      taken =
        isWrittenSince
        ? inspected.says.known?.changes(since: stranger.seen.content, over: record.shown) ?? Marks() : Marks()
    } else if isInCatalog && !isWrittenSince
      && (inspected.isSameFile(as: stranger.seen) || !inspected.isWritten(after: lastChange))
    {
      taken = offered.keeping(unsaidFields)
    }
    let wasRejecting = stranger.record.values.isRejected || stranger.seen.content.marks.isRejected
    let isSameKind = stranger.record.path.fileExtension == record.path.fileExtension
    if taken.isRejected && (wasRejecting || !isWrittenSince || !isSameKind) { taken.rating = nil }
    return taken
  }

  /// Nothing is on record of this sidecar. Where it may be a stranger's, it must be newer than the photo's marks.
  private func weigh(_ inspected: InspectedSidecar, offering offered: Marks, lastPath: Bytes, lastChange: Double)
    -> Marks
  {
    let isNewName = lastPath.fileName != record.path.fileName
    let isShared =
      inspected.base != inspected.sidecar.naming.base(for: record.path)
      || (inspected.sidecar.naming == .replacingExtension && FileKind(of: record.path) != .raw)
    let wasThere = seconds(inspected.stamp?.changed ?? 0) < lastChange - Self.clockLag
    let isOlder =
      lastPath != record.path || match.originsBequest != nil
      ? !inspected.isWritten(after: lastChange - Self.clockLag) : isShared && wasThere
    var taken = isOlder ? offered.keeping(unsaidFields) : offered
    if taken.isRejected && (isOlder || (isNewName && !inspected.isWritten(after: seconds(file.changed)))) {
      taken.rating = nil
    }
    return taken
  }

  private var unsaidFields: [Marks.Field] { Marks.Field.allCases.filter { record.values[$0] == nil } }

  private mutating func note(_ inspected: InspectedSidecar, saying content: SidecarContent, replacing index: Int?) {
    var seen = SeenSidecar(naming: inspected.sidecar.naming, base: inspected.base, file: inspected.identity)
    seen.content.standard = content.standard
    seen.content.flags = content.flags
    let isKeptApart = index.map {
      record.seen[$0].content.marks.isRejected && !inspected.isSameFile(as: record.seen[$0])
    }
    let replaced = isKeptApart == false ? index : nil
    if let replaced { record.seen[replaced] = seen }
    // A path holds one sidecar, so any other that was seen there has gone.
    for other in record.seen.indices.reversed()
    where other != replaced && (other == index || record.seen[other].base == seen.base) {
      forgetPlace(ofSidecar: other)
    }
    if replaced == nil { record.seen.append(seen) }
  }

  /// A sidecar that held a reject is still known by its identity, should it turn up beside another photo.
  package mutating func forgetPlace(ofSidecar index: Int) {
    guard record.seen[index].content.marks.isRejected, record.seen[index].file != nil else {
      _ = record.seen.remove(at: index)
      return
    }
    record.seen[index].base = []
  }
}

extension InspectedSidecar {
  /// A file with several names serves several photos.
  fileprivate func isSameFile(as seen: SeenSidecar) -> Bool {
    guard let identity, let old = seen.file else { return false }
    return identity.isSameFile(as: old) && (seen.base == base || (identity.links == 1 && old.links == 1))
  }

  /// darktable rewrites a sidecar in place, so its one star in a new file is most likely its default.
  fileprivate func isNewImport(since seen: SeenSidecar) -> Bool {
    guard let content = says.known, let identity, let old = seen.file else { return false }
    return content.isRatedByDarktable && content.standard.rating == 1 && seen.content.standard.rating != 1
      && identity.isBornApart(from: old)
  }

  fileprivate func isUnchanged(since seen: SeenSidecar) -> Bool {
    seen.file.map { identity?.isUnchanged(since: $0) } == true
  }

  fileprivate func isWritten(after time: Double) -> Bool { seconds(stamp?.modified ?? 0) > time }
}
