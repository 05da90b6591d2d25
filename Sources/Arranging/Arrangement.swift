import Geometry
import Model
import Photos
import Querying

/// Which photos are shown, and in what order: sorted, then filtered, then folded into stacks. It never changes.
package struct Arrangement: Sendable {
  /// The revisions of the input that this arrangement was made from.
  package internal(set) var revision: Int
  package internal(set) var tableRevision: Int
  package internal(set) var isListComplete: Bool
  package internal(set) var count: Int
  package internal(set) var completeness: Completeness
  package internal(set) var stacks: Stacks = Stacks()
  /// The members of stacks whose sharpness is all that the answer still waits for.
  package internal(set) var unranked: [PhotoID] = []
  package internal(set) var unread: UnreadContents?
  /// Each day is one here; see `groups(rowLength:)`.
  var groups: Groups = Groups()
  /// Set if the photos go by date, through more than one year: where each month begins.
  package internal(set) var monthStarts: [Int]?
  /// If the rule `countsFolders`, how many photos of each pass the filter.
  package internal(set) var folders: (tree: FolderTree, counts: [Int])?
  /// The path of the rule's folder.
  package internal(set) var folderPath: Bytes?
  /// The rule's.
  package let openFolder: FolderContents?
  /// Those of its subfolders whose names have the filter's words. They stand at the positions before 0.
  package let subfolders: [Bytes]
  package internal(set) var copies: Copies?
  /// The rule's.
  package internal(set) var search: SearchTarget?
  /// Set if the rule has a search, or prepares for one.
  package internal(set) var coverage: Coverage?
  /// Each photo's, if the rule goes by date.
  var days: [CalendarDay]?
  /// How many were left out of the answer for not being photos, and the first of them.
  package internal(set) var leftOut: (count: Int, first: PhotoID)?
  /// Why the filter is refused, if that shows only once the photos have been read. Nothing passes then.
  package internal(set) var mistake: String?
  /// What the names in the filter's `picks:` mean, once all photos have been read.
  package internal(set) var picks: PickList.Reading?
  /// The cover of each burst in `stacks.groups`, and nil for any other kind of stack.
  var burstCovers: [PhotoID?] = []
  /// The selection by which the stacks' covers were chosen.
  package internal(set) var coverSelection: Selection = Selection()
  /// If the query names file types: the verdicts on each pair's JPEG alone, and on its RAW alone.
  var fileVerdicts: [[Verdict]] = []
  var openedPhotos: Set<PhotoID> = []
  /// All three are nil while every photo is shown as given.
  package var shown: [Int32]?
  var passing: [Int32]?
  var verdicts: [Verdict]?

  /// Every photo, as given.
  package init(plain input: ArrangementInput) {
    revision = input.revision
    tableRevision = input.table.revision
    isListComplete = input.table.isListComplete
    count = input.table.count
    openFolder = input.rule.openFolder
    let all: [Bytes] = openFolder?.subfolders ?? []
    let words: [Bytes] = input.rule.query.requiredWords
    subfolders = words.isEmpty ? all : all.filter { words.allSatisfy(folded($0.fileName).holds) }
    completeness = Completeness(of: ArrangementInput(table: input.table, rule: ArrangementRule()), Tally())
  }

  /// Nothing, until the first arrangement has been made.
  package static let empty: Arrangement = Arrangement(
    plain: ArrangementInput(table: PhotoTable(), rule: ArrangementRule(), revision: -1))

  package var allShown: [PhotoID] { shown?.map(Int.init) ?? Array(0..<count) }
  /// The photos that pass the filter, in order, with no stack folded.
  package var allPassing: [PhotoID] { passing?.map(Int.init) ?? Array(0..<count) }

  package func photo(at position: Int) -> PhotoID? {
    guard (0..<count).contains(position) else { return nil }
    return shown.map { Int($0[position]) } ?? position
  }

  package func subfolder(at position: Int) -> Bytes? {
    (-subfolders.count..<0).contains(position) ? subfolders[subfolders.count + position] : nil
  }

  package var hasDates: Bool { days != nil }

  /// Returns the groups as they are shown in rows of this length.
  package func groups(rowLength: Int) -> Groups { groups.joiningSparseDays(rowLength: rowLength, day: day(at:)) }

  package func day(at position: Int) -> CalendarDay { photo(at: position).flatMap { days?[$0] } ?? .undated }

  /// The first that was taken in the period, or else the nearest in time.
  package func position(nearest period: Period) -> Int? {
    let wanted: ClosedRange<CalendarDay> = period.days
    // Digits run on evenly enough if a month counts as 31 days.
    func number(_ day: CalendarDay) -> Int {
      (day.year * 12 + day.month.clamped(1, 12)) * 31 + min(31, Int(day.digits) % 100)
    }
    var best: (position: Int, distance: Int)?
    for position in 0..<count {
      let day: CalendarDay = day(at: position)
      if wanted.contains(day) { return position }
      let distance: Int = max(number(wanted.lowerBound) - number(day), number(day) - number(wanted.upperBound))
      if day != .undated && distance < best?.distance ?? .max { best = (position, distance) }
    }
    return best?.position
  }

  /// The cover of the photo's burst, whether or not it passes the filter.
  package func burstCover(of photo: PhotoID) -> PhotoID? { stacks.index(of: photo).flatMap { burstCovers[$0] } }

  /// The photos of which it could not be told whether they pass the filter.
  package var doubtful: [PhotoID] { verdicts?.enumerated().filter { $1 == .unreadable }.map(\.offset) ?? [] }

  package func passes(_ photo: PhotoID) -> Bool {
    guard let verdicts else { return photo < count }
    return photo < verdicts.count && verdicts[photo] == .yes
  }

  /// Returns one file of a pair, if the query names file types and only that file would pass by itself.
  package func onlyFileThatPasses(ofPair photo: PhotoID, in list: PhotoList) -> Bytes? {
    let passing: [Int] = fileVerdicts.indices.filter {
      photo < fileVerdicts[$0].count && fileVerdicts[$0][photo] == .yes
    }
    return passing.count == 1 ? list.files(of: photo).dropFirst(passing[0]).first : nil
  }

  /// The passing members of the photo's stack, in the given order, if it has company there.
  package func stack(with photo: PhotoID) -> [PhotoID]? {
    guard let members = stacks.members(with: photo)?.filter(passes), members.count > 1 else { return nil }
    return members
  }

  /// Returns the photos, with each that stands for a closed bracket, focus stack or sweep replaced by all its frames.
  package func unfoldingSeries(_ photos: [PhotoID]) -> [PhotoID] {
    guard !stacks.groups.isEmpty else { return photos }
    var seen: Set<PhotoID> = []
    return photos.flatMap { photo -> [PhotoID] in
      guard stacks.kind(of: photo)?.needsEveryFrame == true, let members = stack(with: photo), !isOpen(members) else {
        return [photo]
      }
      return members
    }.filter { seen.insert($0).inserted }
  }

  package func isOpen(_ members: [PhotoID]) -> Bool { members.contains(where: openedPhotos.contains) }

  /// Whether every closed stack has the same cover under both selections.
  package func keepsCovers(from earlier: Selection, to later: Selection, in table: PhotoTable) -> Bool {
    later.photos(changedSince: earlier).joined().allSatisfy { photo in
      guard earlier.contains(photo) != later.contains(photo), let members = stack(with: photo), !isOpen(members)
      else { return true }
      return stacks.cover(of: members, in: table, selection: earlier)
        == stacks.cover(of: members, in: table, selection: later)
    }
  }

  /// Where a focus goes that was at `position` in an earlier arrangement: with its photo, its stack, or the next that is left.
  package func position(following position: Int, in earlier: Arrangement) -> Int {
    guard let focused = earlier.photo(at: position) else { return 0 }
    if let kept = self.position(standingFor: focused) { return kept }
    let survivor: PhotoID? =
      earlier.stack(with: focused).flatMap { earlier.isOpen($0) ? nil : $0.first(where: passes) }
      ?? (position..<earlier.count).lazy.compactMap(earlier.photo(at:)).first(where: passes)
    if let next = survivor.flatMap(self.position(standingFor:)) { return next }
    // Among photos that are all new, there is no end to have been near.
    return (0..<position).lazy.compactMap(earlier.photo(at:)).contains(where: passes) ? max(0, count - 1) : 0
  }

  /// Returns the arrangement with a shown photo put at another position. It must have no groups.
  package func moving(_ photo: PhotoID, to position: Int) -> Arrangement {
    guard var order = shown, let from = order.firstIndex(of: Int32(photo)) else { return self }
    order.insert(order.remove(at: from), at: min(position, count - 1))
    var moved: Arrangement = self
    moved.shown = order
    if passing?.count == count { moved.passing = order }
    return moved
  }

  /// The photo's position, or that of its stack's cover.
  package func position(standingFor photo: PhotoID) -> Int? {
    guard let shown else { return photo < count ? photo : nil }
    if passes(photo), let position = shown.firstIndex(of: Int32(photo)) { return position }
    guard stack(with: photo) != nil else { return nil }
    let index = stacks.index(of: photo)
    return shown.firstIndex { stacks.index(of: Int($0)) == index }
  }
}
