import Host
import LibraryAPI
import Model
import Photos

/// What a check needs to know of the disk. Each call may block.
package protocol CurrentPhotos: Sendable {
  /// The list, with nothing read.
  var emptyTable: PhotoTable { get }
  var gazetteer: TableCell<Gazetteer> { get }
  /// When the list was opened, in nanoseconds since 1970.
  var opened: Int { get }
  /// The IDs that are selected because an earlier run's filter, which is no longer known, had passed them.
  var resumedFromFilter: Set<Bytes> { get }
  /// Reads these photos' files and marks now. A photo whose marks could not be saved comes without them.
  func reread(_ photos: [PhotoID]) -> [PhotoRow]
  /// Returns what the companions of each of these photos' files hold now.
  func companions(of photos: [[Bytes]]) -> [[Holding]]
  /// Returns nil if no album has changed since `known` was found.
  func members(ofAlbum name: String, unlessStill known: AlbumMembers?) -> TableCell<AlbumMembers>?
  func currentStackChoices() -> TableCell<[FrameKey: StackChoice]>
  func earlierCopies(of files: [CopiedFile]) -> [TableCell<[Bytes]>]
}

/// Photos that have just passed the check. Only `ChoiceCheck` can make one, and whatever marks, stores, copies or
/// removes photos needs one.
package struct CheckedPhotos {
  package let photos: [PhotoID]
  /// The table as the check has read it.
  package let table: PhotoTable
  fileprivate let choice: Choice
  fileprivate let rules: ChoiceRules

  package func files(of photo: PhotoID) -> [Bytes] { choice.files(of: photo, in: table.list) }

  /// The one file of a pair that gets a mark, if not both do.
  package func markedHalf(of photo: PhotoID) -> Bytes? {
    choice.narrowedByType.contains(photo) ? choice.halves[photo] : nil
  }

  /// The file that gets a mark, as the user saw it.
  package func seenIdentity(of photo: PhotoID) -> PhotoIdentity? {
    let isRaw: Bool = markedHalf(of: photo).map { $0 != table.list.id(of: photo) } == true
    return isRaw ? rules.seen.identities(of: photo)[1] : rules.seen.identity(of: photo)
  }

  /// The files of the copy that must remain if this photo is removed.
  package func keptFiles(for photo: PhotoID) -> [Bytes] { rules.keeper(of: photo)?.versions.map(\.path) ?? [] }
}

/// Checks a choice against the disk, for one act.
package final class ChoiceCheck {
  package let choice: Choice
  private let act: Act
  private let disk: any CurrentPhotos
  private var rules: ChoiceRules
  /// The photos that were last read, and until when that reading counts as current, by `Clock.now`.
  private var reading: (photos: Set<PhotoID>, expiry: Double) = ([], 0)

  /// A reading counts as current for this many seconds, or for ten times as long as it took.
  private static let shortestLife: Double = 0.05

  package init(_ choice: Choice, for act: Act, on disk: any CurrentPhotos) {
    self.choice = choice
    self.act = act
    self.disk = disk
    var seen: PhotoTable = choice.seen.table(over: disk.emptyTable)
    let namesPlaces: Bool =
      if case .operate(let operation) = act { operation.layout?.namesPlaces == true } else { false }
    // The gazetteer is too large to travel with a choice.
    if namesPlaces || choice.query.sources.contains(.places) { seen.setGazetteer(disk.gazetteer) }
    rules = ChoiceRules(choice, seen: seen, for: act, opened: disk.opened)
    rules.resumedFromFilter = disk.resumedFromFilter
  }

  /// False if nothing that could have happened on disk would stand in the way, so that `check` returns at once.
  package var needsDisk: Bool {
    if act.touchesFiles { return true }
    if choice.isFresh(among: rules.seen.count) { return false }
    let comparesFiles: Bool = !act.tolerated.contains(.replaced) && rules.seen.settledCount(of: .file) > 0
    return comparesFiles || hasGrounds || !choice.copySets.isEmpty
  }

  /// Whether the photos were chosen for a reason that may have stopped holding.
  private var hasGrounds: Bool {
    !choice.query.sources.isEmpty || !choice.spareFrames.isEmpty || !choice.rejects.isEmpty
  }

  /// Reads the chosen photos that the user has not been shown, and counts that as what was seen of them. An operation does
  /// so before it waits for its turn, or it would take whatever had come to those paths meanwhile.
  @discardableResult
  package func describeAll() -> PhotoTable {
    let unseen: [PhotoID] = choice.photos.filter { !rules.seen.pending(.description, of: $0).isEmpty }
    for row in disk.reread(unseen) {
      rules.now.replace(row)
      rules.completeSeen(from: row)
    }
    return rules.now
  }

  /// The one check. `upcoming` names photos whose turn will come soon, and which are read along with these.
  package func check(_ photos: [PhotoID], upcoming: @autoclosure () -> [PhotoID] = []) -> (
    passed: CheckedPhotos, report: CheckReport
  ) {
    var report = CheckReport()
    var passed: [PhotoID] = photos
    if needsDisk {
      if Clock.now > reading.expiry || !photos.allSatisfy(reading.photos.contains) { read(photos + upcoming()) }
      let read: [PhotoID] = photos.filter { rules.now.pending(.file, of: $0).isEmpty }
      report.objections = read.compactMap { rules.objection(to: $0) }
      let refused = Set(report.objections.map(\.photo))
      if !refused.isEmpty { passed.removeAll(where: refused.contains) }
      let changes: [String] = read.compactMap(rules.changeOfMarks(of:))
      report.remark = changes.first.map { $0 + (changes.count > 1 ? "; so were \(changes.count - 1) more" : "") }
    }
    return (CheckedPhotos(photos: passed, table: rules.now, choice: choice, rules: rules), report)
  }

  private func read(_ photos: [PhotoID]) {
    let start: Double = Clock.now
    let readsUnseen: Bool = act.touchesFiles || hasGrounds
    let wanted: [PhotoID] = readsUnseen ? photos : photos.filter { rules.seen.version(of: $0) != nil }
    for some in Set(wanted + rules.relatives(of: photos)).sorted().batches(of: 8192) {
      for row in disk.reread(some) { rules.now.replace(row) }
    }
    for name in choice.query.albumNames + [choice.album].compactMap({ act.touchesFiles ? $0 : nil }) {
      guard let members = disk.members(ofAlbum: name, unlessStill: rules.now.members(ofAlbum: name).known) else {
        continue
      }
      rules.now.setMembers(members, ofAlbum: name)
    }
    if choice.query.mentionsStacks || !choice.spareFrames.isEmpty {
      rules.now.setStackChoices(disk.currentStackChoices())
    }
    if choice.query.mentions(.uncopied), case let files = rules.now.copiedFiles(of: wanted) {
      rules.now.addCopyAnswers(disk.earlierCopies(of: files), for: files)
    }
    rules.judgeBursts(of: photos)
    let copies: [CopySets.Member] = rules.comparedCopies(of: photos)
    for (copy, companions) in zip(copies, disk.companions(of: copies.map { $0.versions.map(\.path) })) {
      rules.changedCopies[copy.photo] = copy.versions.first { !Self.isCurrent($0) }?.path
      rules.companions[copy.photo] = companions
    }
    reading = (Set(photos), Clock.now + max(Self.shortestLife, 10 * (Clock.now - start)))
  }

  /// Moving one name of a file with several changes the change time of them all, so there it tells nothing.
  private static func isCurrent(_ version: FileVersion) -> Bool {
    guard let status = try? FileStatus(of: version.path) else { return false }
    let stamp: FileStamp = status.stamp
    return Int(truncatingIfNeeded: stamp.inode) == version.inode && stamp.size == version.size
      && stamp.modified == version.modified && (stamp.changed == version.changed || status.links > 1)
  }
}
