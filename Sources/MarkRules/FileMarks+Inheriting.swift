import Model
import Photos

// Every mark but a reject follows the picture.
extension FileMarks {
  /// Adds what a copy that is gone has left to a file that has a record already, with this `history`.
  package mutating func inherit(_ bequest: Bequest, after history: [JournalEntry] = []) {
    let gone: PhotoRecord = bequest.record
    let offersPlace: Bool = !bequest.isFromSpare || record.wasCopied(fromMember: gone)
    guard !record.hasInherited(from: gone.id, asOf: gone.changed) else {
      if record.awaitsPlaceInAlbums(of: gone) && offersPlace { takePlaceInAlbums(of: gone) }
      return
    }
    let wasMarkedHere: Bool = isMarkedSinceInheriting
    let own: Marks = record.otherwise.keeping(inheritedFields).over(record.shown)
    let former: Marks = record.shown
    var offered: Marks = gone.values
    if offered.isRejected { offered.rating = nil }
    if gone.orientation != record.orientation { offered.turn = nil }
    var taken: Marks = offered.keeping(offered.fields.filter { gives(way: $0, to: gone) })
    if !isOutdated(by: gone) {
      let removed: TagList = history.tagsRemoved(after: gone.edited ?? 0)
      taken.tags = offered.tags.map { (record.shown.tags ?? .empty).union($0.subtracting(removed)) }
    }
    let isNews: Bool = !taken.differing(from: record.shown).saysNothing
    if isNews { journal.append(JournalEntry(.copy, from: gone.path, to: record.path)) }
    change(taken.fields, to: taken, by: .copy)
    if isNews && !isMarkedSinceInheriting { record.edited = gone.edited ?? record.edited }
    if record.lineage == nil && gone.lineage != nil && offersPlace { takePlaceInAlbums(of: gone) }
    settle(bequest, own: own, former: former)
    let outvoted: Marks = offered.ofKeeper.lacking(in: record.shown)
    if !outvoted.saysNothing {
      noteLeftBehind(outvoted.summary, of: gone.path, because: "this file has marks of its own")
    }
    noteAncestor(gone)
    // Marks that were given to this file must not pass for inherited ones the next time.
    if wasMarkedHere && !isMarkedSinceInheriting { record.edited = record.ancestors.values.max()?.nextUp }
    needsRecord = true
  }

  /// Takes back what stays behind, and notes what the file would show had it gone the other way. The record must hold
  /// the values of the bequest's, where it can. `former` is what the file showed without them, and `own` what it
  /// would show with nothing inherited at all.
  mutating func settle(_ bequest: Bequest, own: Marks, former: Marks) {
    let offered: Marks = bequest.record.values
    // Only the file that this one was copied from, sidecars and all, can have later news of its marks.
    if bequest.isFromSpare || (bequest.record.seen.isEmpty && !sidecars.isEmpty) { bringBack(former) }
    var passing: Marks = bequest.passing
    if bequest.isOutrated(by: own) { passing.rating = nil }
    var wasKeptBack: Bool = false
    for field in offered.differing(from: own).fields where field != .tags && !(field == .rating && offered.isRejected) {
      guard offered[field] != Marks.blank[field] else { continue }
      if record.shown[field] == offered[field] && ![passing[field], former[field]].contains(offered[field]) {
        change(
          [field], to: former[field] == Marks.blank[field] ? passing.over(former) : former, by: .leftBehind)
        wasKeptBack = true
      }
      let isInherited: Bool = record.shown[field] == offered[field]
      record.otherwise[field] = isInherited ? own[field] : offered[field]
    }
    if let gained = offered.tags?.subtracting(own.tags ?? .empty), !gained.isEmpty {
      let keptBack: TagList = gained.subtracting(passing.tags ?? .empty).subtracting(former.tags ?? .empty)
      let shown: TagList = record.shown.tags ?? .empty
      change([.tags], to: Marks(tags: shown.subtracting(keptBack)), by: .leftBehind)
      record.otherwise.tags = shown.subtracting(gained).union(keptBack).union(gained.subtracting(shown))
      wasKeptBack = wasKeptBack || !keptBack.isEmpty
    }
    // The user has rescued the other copy, so this one's reject may be out of date.
    if record.shown.isRejected && offered.rating == 0 && bequest.record.edited != nil {
      record.otherwise.rating = record.otherwise.rating ?? 0
    }
    record.otherwise.tags = rescuing(record.otherwise.tags, after: bequest.record)
    // What had been left behind of an earlier copy still speaks for this one.
    record.otherwise = bequest.record.otherwise.ofKeeper.lacking(in: record.shown).over(record.otherwise)
    guard wasKeptBack else { return }
    var missed: Marks = offered.lacking(in: record.shown)
    missed.tags = offered.tags.map { $0.subtracting(record.shown.tags ?? .empty) }.flatMap { $0.isEmpty ? nil : $0 }
    missed = missed.keeping(missed.fields.filter { $0 == .tags || passing[$0] != offered[$0] })
    guard !missed.saysNothing else { return }
    noteLeftBehind(
      missed.summary, of: bequest.record.path,
      because: "that may have marked a spare copy; to get it anyway, see --history and use --restore")
  }

  /// Restores the marks that a bequest has overwritten. More stars stay.
  private mutating func bringBack(_ former: Marks) {
    var lost: Marks = former.differing(from: record.shown).differing(from: .blank)
    if lost.rating ?? 0 < max(1, record.shown.rating ?? 0) || record.shown.isRejected { lost.rating = nil }
    lost.tags = lost.tags.map { $0.union(record.shown.tags ?? .empty) }
    change(lost.fields, to: lost, by: .copy)
  }

  mutating func noteAncestor(_ other: PhotoRecord) {
    record.ancestors.merge(other.ancestors, uniquingKeysWith: max)
    if let id = other.id { record.ancestors[id] = other.changed }
  }

  mutating func takePlaceInAlbums(of gone: PhotoRecord) {
    record.lineage = gone.lineage
    record.hasInheritedAlbums = true
    guard gone.path != file.catalogPath else { return }
    notices.append(
      "\((file.path ?? []).escaped) is a copy of \(gone.path.escaped), which is gone, and takes its place in albums")
  }

  /// The fields whose values nobody has given to this file. A reject is always its own, even if it is in doubt.
  private var inheritedFields: [Marks.Field] {
    record.otherwise.fields.filter {
      $0 != .tags && record.otherwise[$0] == Marks.blank[$0] && !($0 == .rating && record.shown.isRejected)
    }
  }

  private var isMarkedSinceInheriting: Bool {
    record.edited.map { edited in !record.ancestors.values.contains { $0 >= edited } } == true
  }

  /// Whether all that this file says is older than the other record's last change, and was not given here.
  private func isOutdated(by gone: PhotoRecord) -> Bool {
    if isBack(from: gone) { return true }
    let isRelated: Bool =
      record.edited == nil
      || ([gone.id].compactMap { $0 } + gone.ancestors.keys).contains { record.ancestors[$0] != nil }
    return isRelated && !isMarkedSinceInheriting && !record.shown.isRejected
      && gone.edited ?? 0 > lastWritten
  }

  /// Whether this very file has been away, and was marked under the other record's name meanwhile.
  private func isBack(from gone: PhotoRecord) -> Bool {
    guard let own = match.own ?? match.origin?.record, own.handedOn != nil else { return false }
    return own.isOfFile(gone.file) && gone.hasInherited(from: own.id, asOf: own.changed)
      && gone.edited ?? 0 > own.edited ?? 0
  }

  private func gives(way field: Marks.Field, to gone: PhotoRecord) -> Bool {
    if isOutdated(by: gone) { return true }
    if inheritedFields.contains(field) {
      return field == .rating
        ? gone.values.rating ?? 0 > record.shown.rating ?? 0 : gone.edited ?? 0 > record.edited ?? 0
    }
    let isImportStar: Bool =
      field == .rating && record.values.rating == 1 && sidecars.contains { $0.says.known?.hasImportStar == true }
    return (isImportStar && !(record.hasClearedStars && isMarkedSinceInheriting))
      || (record.shown[field] == Marks.blank[field] && (record.values[field] == nil || !isMarkedSinceInheriting))
  }
}

extension [JournalEntry] {
  /// The tags that the user has taken off since then, in seconds since 1970.
  fileprivate func tagsRemoved(after time: Double) -> TagList {
    filter { $0.field == .tags && $0.source == JournalEntry.Source.picksel.rawValue && Double($0.time) > 1000 * time }
      .reduce(.empty) { $0.union(TagList(text: $1.former).subtracting(TagList(text: $1.value))) }
  }
}
