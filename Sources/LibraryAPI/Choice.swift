import Arranging
import Model
import Photos
import Querying

/// What the user decided: some photos as they were seen, the query that they passed, and the copies that must remain.
/// Every `Act` takes one, and the library checks it just before each photo's turn.
package struct Choice: Codable, Sendable {
  /// In the order in which they are acted on.
  package private(set) var photos: [PhotoID]
  package private(set) var seen: SeenPhotos
  package let query: Query
  /// The one file that is meant, of those pairs of which not both are.
  package private(set) var halves: [PhotoID: Bytes] = [:]
  /// The pairs of which a filter on file types has chosen one file. Even a mark goes to that file alone.
  package private(set) var narrowedByType: Set<PhotoID> = []
  /// The bursts that the photos are in, if the query asks for `is:best`.
  package private(set) var bursts: [[PhotoID]] = []
  /// The spare frames that the query does not vouch for, since it has changed or hides them.
  package private(set) var spareFrames: SpareFrames = [:]
  /// The frames that were to stay for a chosen spare, and are chosen themselves.
  package private(set) var chosenKeepers: Set<PhotoID> = []
  /// The kind of stack that each photo was in, if the query asks.
  package private(set) var series: [PhotoID: SeriesKind] = [:]
  /// The selection that decided which frame of a burst is best.
  package private(set) var favourites: Selection = Selection()
  /// The selection, if the query asks for `is:selected`.
  package private(set) var selection: Selection = Selection()
  package private(set) var copySets: [ChosenCopies] = []
  /// Set once the user has been asked, and has agreed that some pictures will lose every copy.
  package var mayTakeEveryCopy: Bool = false
  /// The photos that were selected as rejects, whatever the query is by now.
  package var rejects: Set<PhotoID> = []
  /// The album that was opened, if the photos came from one.
  package var album: String?
  /// How many seconds ago the oldest of what was seen was read, if that is known.
  package var age: Double?

  /// Photos that were picked one by one, for no reason that could stop holding.
  package init(_ photos: [PhotoID], in table: PhotoTable) {
    self.photos = photos
    seen = SeenPhotos(photos, in: table)
    query = Query()
  }

  /// `copies` may be from an earlier arrangement, since a selection outlasts the filter that it was made under.
  /// `pairs` is nil unless the user has said which files of a pair are meant.
  package init(
    _ photos: [PhotoID], from input: ArrangementInput, as arrangement: Arrangement, copies: Copies?, pairs: PairMode?,
    prefersJPEG: Bool = false
  ) {
    let table: PhotoTable = input.table
    self.photos = photos
    seen = SeenPhotos(photos, in: table)
    query = input.rule.query
    if query.mentions(.selected) { selection = input.selection }
    for photo in query.mentionsStacks ? photos : [] { series[photo] = arrangement.stacks.kind(of: photo) }
    if query.mentions(.best) {
      bursts = Set(photos.filter { series[$0] == .burst }.compactMap(arrangement.stacks.index(of:))).map {
        arrangement.stacks.groups[$0]
      }
      favourites = arrangement.coverSelection
    }
    let chosen: Set<PhotoID> = input.spareFrames.isEmpty ? [] : Set(photos)
    let isShowingSpares: Bool = query.excludesBest
    spareFrames = input.spareFrames.filter { spare, keeper in
      chosen.contains(spare) && keeper < table.count && !(isShowingSpares && arrangement.passes(spare))
    }
    chosenKeepers = Set(input.spareFrames.filter { chosen.contains($0.key) }.values).intersection(chosen)
    copySets = copies?.chosenSets(among: photos, in: table, isSought: input.rule.soughtCopies != nil) ?? []
    for photo in table.list.hasPairs ? photos : [] where table.list.partner(of: photo) != nil {
      let both: [Bytes] = table.list.files(of: photo)
      let inAlbum: [[Bytes]] = query.requiredAlbums.compactMap {
        table.members(ofAlbum: $0).known?.files(of: photo, in: table)
      }
      halves[photo] = inAlbum.first { $0.count == 1 }?.first
      if pairs == .raw { halves[photo] = halves[photo] ?? both.last }
      if pairs == nil, let file = arrangement.onlyFileThatPasses(ofPair: photo, in: table.list) {
        narrow(photo, to: file)
      }
      if pairs == .jpeg || (pairs == nil && prefersJPEG) { halves[photo] = halves[photo] ?? both.first }
    }
    see(in: table)
  }

  /// Whether looking again would take a good part of the time since the first look, and so would be hardly more current.
  /// It takes well under 100 microseconds to look at a photo again.
  /// A keeper that is chosen with its spares needs the check at any age.
  package func isFresh(among count: Int) -> Bool {
    chosenKeepers.isEmpty && age.map { $0 < 0.05 + 100e-6 * Double(count) } == true
  }

  /// Whether what has come from another machine fits a list of so many photos.
  package func isSound(among count: Int) -> Bool {
    let copies: [PhotoID] = copySets.flatMap { ($0.chosen + $0.keepers).map(\.photo) + $0.extras }
    let named: [[PhotoID]] =
      [photos, Array(halves.keys), Array(narrowedByType), copies, Array(spareFrames.values)] + bursts
    return named.joined().allSatisfy((0..<count).contains) && seen.isSound(among: count)
  }

  package var setsLosingEveryCopy: [ChosenCopies] { copySets.filter(\.keepers.isEmpty) }

  /// Why the operation is refused as a whole, before any photo is looked at.
  package func refusal(of operation: FileOperation) -> String? {
    guard operation.kind == .trash, !mayTakeEveryCopy, case let count = setsLosingEveryCopy.count, count > 0 else {
      return nil
    }
    return "this would trash every copy of \(counted(count, "picture")), originals too, so nothing was trashed; "
      + "add --filter is:extra to choose only the spare copies"
  }

  /// The files of the photo that are meant, its ID first.
  package func files(of photo: PhotoID, in list: PhotoList) -> [Bytes] {
    halves[photo].map { [$0] } ?? list.files(of: photo)
  }

  /// Puts the same photos in another order.
  package mutating func reorder(as order: [PhotoID]) { photos = order.filter(Set(photos).contains) }

  /// Replaces what was seen, as when the user's own marks have been added to it.
  package mutating func see(in table: PhotoTable) {
    let others: [PhotoID] = bursts.joined() + copySets.flatMap { $0.keepers.map(\.photo) } + spareFrames.values
    seen = SeenPhotos(others.isEmpty ? photos : photos + others, in: table)
  }

  /// For an act that removes nothing, it does not matter that the photos were selected to go.
  package mutating func forgetSpares() {
    spareFrames = [:]
    chosenKeepers = []
    rejects = []
  }

  /// Chooses only this file of a pair, as a filter on file types does.
  package mutating func narrow(_ pair: PhotoID, to file: Bytes) {
    halves[pair] = file
    narrowedByType.insert(pair)
  }
}
