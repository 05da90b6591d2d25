import Arranging
import LibraryAPI
import Model
import Photos
import Querying

/// Decides whether a chosen photo may still be acted on, given what is on disk now. It does no input or output.
package struct ChoiceRules {
  /// What has just been read.
  package var now: PhotoTable
  /// The copies whose files are no longer the versions that were compared, with the path of one such file.
  var changedCopies: [PhotoID: Bytes] = [:]
  /// What the companions of those copies hold now.
  var companions: [PhotoID: [Holding]] = [:]
  var resumedFromFilter: Set<Bytes> = []
  private(set) var seen: PhotoTable
  let choice: Choice
  let act: Act
  /// When the list was opened, in nanoseconds since 1970.
  private let opened: Int
  private var burstOfPhoto: [PhotoID: Int] = [:]
  /// The bursts as they have just been read, by their places in the choice.
  private var currentBursts: [Int: BurstReading] = [:]
  private var copyOfPhoto: [PhotoID: (set: Int, member: CopySets.Member)] = [:]
  private var seenIndex: SearchIndex = SearchIndex()
  var currentIndex: SearchIndex = SearchIndex()
  /// The table as it would be had marks passed the other way. It is only ever added to, as its index needs.
  var other: PhotoTable
  var otherIndex: SearchIndex = SearchIndex()
  var otherAlbums: (revision: Int, areEmptied: Bool)?

  package init(_ choice: Choice, seen: PhotoTable, for act: Act, opened: Int) {
    self.choice = choice
    self.seen = seen
    self.act = act
    self.opened = opened
    now = seen
    other = seen
    for (index, frames) in choice.bursts.enumerated() {
      for frame in frames { burstOfPhoto[frame] = index }
    }
    for (index, set) in choice.copySets.enumerated() {
      for member in set.chosen { copyOfPhoto[member.photo] = (index, member) }
    }
  }

  /// Fills in what had not been seen of a photo, and leaves what had.
  mutating func completeSeen(from row: PhotoRow) {
    var missing: PhotoRow = row
    if seen.identity(of: row.photo) != nil || seen.isMissing(row.photo) {
      missing.file = .pending
      missing.header = .pending
    }
    let known: Marks = seen.marks(of: row.photo).knownFields
    missing.marks = row.marks.setting(known.fields, to: known)
    seen.replace(missing)
  }

  /// Must follow each reading of these photos and their `relatives`.
  package mutating func judgeBursts(of photos: [PhotoID]) {
    currentBursts = [:]
    for index in Set(photos.compactMap { burstOfPhoto[$0] }) {
      currentBursts[index] = BurstReading(of: choice.bursts[index], in: now, seen: seen, favourites: choice.favourites)
    }
  }

  /// The other frames and copies on which the decisions about these photos depend.
  package func relatives(of photos: [PhotoID]) -> [PhotoID] {
    Set(photos.compactMap { burstOfPhoto[$0] }).flatMap { choice.bursts[$0] } + comparedCopies(of: photos).map(\.photo)
      + photos.compactMap { choice.spareFrames[$0] }
  }

  /// The copies whose versions must be looked at for `changedCopies`.
  func comparedCopies(of photos: [PhotoID]) -> [CopySets.Member] {
    let own = photos.compactMap { copyOfPhoto[$0] }
    return own.map(\.member) + Set(own.map(\.set)).flatMap { choice.copySets[$0].keepers }
  }

  /// The copy that stays if this photo goes. Nil if it was not chosen as a copy, or if none is left.
  func keeper(of photo: PhotoID) -> CopySets.Member? {
    copySet(of: photo)?.keepers.first { changedCopies[$0.photo] == nil }
  }

  package mutating func objection(to photo: PhotoID) -> Objection? {
    let fate: (kind: Objection.Kind, reason: String)? = fateOfFiles(of: photo)
    if let fate, !act.tolerated.contains(fate.kind) {
      return Objection(photo: photo, kind: fate.kind, reason: fate.reason)
    }
    let isAnotherFile: Bool = fate?.kind == .gone || fate?.kind == .replaced
    var reason: String? = lossOfCopies(of: photo)
    if !isAnotherFile {
      reason = reason ?? lossOfOtherHalf(of: photo) ?? changeOfStack(of: photo)
      reason = reason ?? failureOfQuery(on: photo) ?? departureFromAlbum(of: photo)
      if act.mayRemove { reason = reason ?? lossOfKeeper(of: photo) ?? rescueFromFormerFilter(of: photo) }
      if case .operate(let operation) = act, operation.kind == .trash {
        reason = reason ?? rescue(of: photo) ?? marksBeyondBestFrame(of: photo) ?? marksOfOtherCopies(of: photo)
      }
    }
    return reason.map { Objection(photo: photo, kind: .noLongerPasses, reason: $0) }
  }

  /// Says which of the photo's marks another program or another run has changed, if any.
  func changeOfMarks(of photo: PhotoID) -> String? {
    let before: Marks = seen.marks(of: photo).knownFields
    let changes: Marks = now.marks(of: photo).knownFields.keeping(before.fields).differing(from: before)
    return changes.saysNothing
      ? nil : "\(name(of: photo)) was changed elsewhere, to \(changes.summary), since it was shown"
  }

  private func fateOfFiles(of photo: PhotoID) -> (kind: Objection.Kind, reason: String)? {
    let meant: [Bytes] = choice.files(of: photo, in: seen.list)
    var isEdited: Bytes?
    for (index, path) in seen.list.files(of: photo).enumerated() where meant.contains(path) {
      if index == 0 ? seen.version(of: photo) != nil && now.isMissing(photo) : hasLostRaw(photo) {
        return (.gone, "\(path.escaped) has gone")
      }
      if index == 0 && seen.isMissing(photo) && now.version(of: photo) != nil {
        return (.replaced, "\(path.escaped) was not there when it was chosen")
      }
      guard let before = seen.identities(of: photo)[index], let after = now.identities(of: photo)[index] else {
        continue
      }
      let isSameFile: Bool = before.file.isSameFile(as: after.file) || after.file.mayBeRenumbered(from: before.file)
      // An editor writes a new file. An older one has been moved here, however alike the two are.
      guard before.isStill(after), isSameFile || max(after.file.born, after.file.modified) >= opened else {
        return (.replaced, "\(path.escaped) is no longer the file that was chosen")
      }
      if !after.file.isUnchanged(since: before.file) { isEdited = path }
    }
    return isEdited.map { (.edited, "\($0.escaped) has changed since it was chosen") }
  }

  /// Whoever takes one file of a pair counts on the other to stay.
  private func lossOfOtherHalf(of photo: PhotoID) -> String? {
    guard let meant = choice.halves[photo], act.touchesFiles || choice.query.choosesFileTypes else { return nil }
    let files: [Bytes] = seen.list.files(of: photo)
    let other: Int = meant == files[0] ? 1 : 0
    guard other < files.count, let before = seen.identities(of: photo)[other] else { return nil }
    let after: PhotoIdentity? = now.identities(of: photo)[other]
    let hasGone: Bool = other == 0 ? now.isMissing(photo) : now.isRawMissing(photo)
    let isSpoilt: Bool =
      after.map { !before.isStill($0) || ($0.header.known == nil && before.header.known != nil) } == true
    guard hasGone || isSpoilt else { return nil }
    return
      "\(files[other].escaped) has \(hasGone ? "gone" : "been replaced"), so \(meant.escaped) is no longer one of a pair"
  }

  private func changeOfStack(of photo: PhotoID) -> String? {
    let isRestacked: Bool =
      currentBurst(of: photo)?.isRestacked == true || now.stackChoice(of: photo) != seen.stackChoice(of: photo)
    guard choice.query.mentionsStacks, isRestacked else { return nil }
    return "the stack of \(name(of: photo)) has been split or joined since it was shown"
  }

  /// Any new mark but a reject says that someone still wants the photo, whatever the filter is.
  private func rescue(of photo: PhotoID) -> String? {
    let isNewlyRejected: Bool =
      now.marks(of: photo).knownFields.isRejected && !seen.marks(of: photo).knownFields.isRejected
    return isNewlyRejected ? nil : changeOfMarks(of: photo)
  }

  /// The photo may have been chosen for its marks, under a filter that has been cleared or was an earlier run's.
  private func rescueFromFormerFilter(of photo: PhotoID) -> String? {
    if choice.rejects.contains(photo), let rating = now.marks(of: photo).rating.known, rating != Marks.rejected {
      return "\(name(of: photo)) was selected as a reject, and is none by now"
    }
    return resumedFromFilter.contains(now.list.id(of: photo)) ? rescue(of: photo) : nil
  }

  /// Such a frame passes `!is:best` if it is damaged.
  private func marksBeyondBestFrame(of photo: PhotoID) -> String? {
    guard choice.query.excludesBest, let burst = currentBurst(of: photo), let best = burst.cover,
      burst.rivals.contains(photo)
    else { return nil }
    return
      "\(name(of: photo)) stays, because it has as many stars as \(name(of: best)), or a title or a note of its own; reject it if it should go"
  }

  private func departureFromAlbum(of photo: PhotoID) -> String? {
    guard case .operate(let operation) = act, operation.kind.removesSources, let album = choice.album,
      now.members(ofAlbum: album).known?.verdict(on: photo, in: now) ?? .no == .no
    else { return nil }
    return "\(name(of: photo)) is no longer in the album \(Bytes(album).escaped)"
  }

  private func hasLostRaw(_ photo: PhotoID) -> Bool { seen.identities(of: photo)[1] != nil && now.isRawMissing(photo) }

  private func lossOfCopies(of photo: PhotoID) -> String? {
    guard let set = copySet(of: photo) else { return nil }
    if set.keepers.isEmpty && choice.query.seeksExtras {
      return "every copy of \(name(of: photo)) is selected, though the filter asks for extras; deselect the one to keep"
    }
    let own: Bytes? = set.extras.contains(photo) ? changedCopies[photo] : nil
    let lost: Bytes? = own ?? (keeper(of: photo) == nil ? set.keepers.first.flatMap { changedCopies[$0.photo] } : nil)
    if let lost { return "\(lost.escaped) has changed or gone since it was compared" }
    guard set.extras.contains(photo), var member = copyOfPhoto[photo]?.member, var kept = keeper(of: photo),
      member.isExtra(beside: kept, in: seen) == .yes
    else { return nil }
    member.companions = companions[photo] ?? member.companions
    kept.companions = companions[kept.photo] ?? kept.companions
    return member.holdings(lackingIn: kept, in: now).first.flatMap {
      now.isMissing(photo) || !now.pending(.description, of: kept.photo).isEmpty
        ? nil
        : "\(name(of: photo)) now holds \($0.words) that \(name(of: kept.photo)) lacks, so it is no longer an extra"
    }
  }

  /// A photo that is selected but hidden did not pass when it was seen. It is let through unless its marks have changed.
  private mutating func failureOfQuery(on photo: PhotoID) -> String? {
    guard !choice.query.sources.isEmpty else { return nil }
    currentIndex.catchUp(with: now, for: choice.query)
    let current: Verdict = currentVerdict(on: photo)
    guard current != .yes else { return nil }
    let concerned: [PhotoID] = [photo] + relatives(of: [photo])
    if current == .unreadable,
      let failure = concerned.lazy.compactMap({ [now] in now.marks(of: $0).rest.failure }).first
    {
      return "cannot be sure of the answer: \(failure.reason)"
    }
    seenIndex.catchUp(with: seen, for: choice.query)
    let isRemarked: Bool = choice.query.judgesMarks && changeOfMarks(of: photo) != nil
    guard isRemarked || verdict(on: photo, in: seen, index: seenIndex) == .yes else {
      // One that was selected before the filter was set is the cover for that very reason.
      let hasBecomeBest: Bool =
        currentBurst(of: photo)?.best.contains(photo) == true && !choice.favourites.contains(photo)
      return choice.query.excludesBest && hasBecomeBest ? "\(name(of: photo)) is no longer a spare frame" : nil
    }
    let gone: PhotoID? = concerned.first { now.isMissing($0) && !seen.isMissing($0) }
    let cause: String =
      gone.map { "\(name(of: $0)) has gone since it was shown" } ?? concerned.compactMap(changeOfMarks(of:)).first
      ?? "\(name(of: photo)) or an album has changed since it was shown"
    return cause + ", so the filter no longer holds"
  }

  func currentVerdict(on photo: PhotoID) -> Verdict {
    verdict(on: photo, in: now, index: currentIndex, burst: currentBurst(of: photo))
  }

  /// `burst` is the photo's in this table, if it has been judged already.
  func verdict(on photo: PhotoID, in table: PhotoTable, index: SearchIndex, burst: BurstReading? = nil) -> Verdict {
    let judge = TermJudge(table: table, selection: choice.selection, index: index) { quality, _ in
      [verdict(on: photo, being: quality, in: table, burst: burst)]
    }
    var scores: [Int32]?
    return judge.verdicts(on: choice.query, for: photo..<photo + 1, scores: &scores)[0]
  }

  /// Answers the terms that depend on other photos, from the frames and copies that the choice names.
  private func verdict(on photo: PhotoID, being quality: Query.Quality, in table: PhotoTable, burst: BurstReading?)
    -> Verdict
  {
    if let kind = quality.series { return Verdict(choice.series[photo] == kind) }
    guard quality == .best else {
      guard let (_, member) = copyOfPhoto[photo] else { return .no }
      guard quality == .extra else { return .yes }
      let isExtra: Bool = copySet(of: photo)?.extras.contains(photo) == true
      return keeper(of: photo).map { Verdict(isExtra).and(member.isExtra(beside: $0, in: table)) } ?? Verdict(isExtra)
    }
    let frames: [PhotoID] = burstOfPhoto[photo].map { choice.bursts[$0] } ?? [photo]
    return (burst ?? BurstReading(of: frames, in: table, seen: seen, favourites: choice.favourites)).verdict(on: photo)
  }

  private func currentBurst(of photo: PhotoID) -> BurstReading? { burstOfPhoto[photo].flatMap { currentBursts[$0] } }

  private func copySet(of photo: PhotoID) -> ChosenCopies? { copyOfPhoto[photo].map { choice.copySets[$0.set] } }

  func name(of photo: PhotoID) -> String { seen.list.id(of: photo).escaped }
}
