import Model
import Photos

/// Bursts, brackets, focus stacks and sweeps.
package struct Stacks: Sendable {
  /// Each has at least two members, in the given order.
  package private(set) var groups: [[PhotoID]] = []
  /// For each photo, its group or -1.
  private var groupOfPhoto: [Int32] = []
  /// For each group, its kind and the frame in the middle of its range.
  private var natures: [(kind: SeriesKind, middle: PhotoID)] = []
  /// When each photo was taken, in microseconds, or 0.
  private var times: [Int] = []
  /// The comparisons of pixels that have yet to be made. Until they are, any stack may change.
  package private(set) var uncompared: [FrameQuestion] = []
  /// The frames of the stacks that are bursts if they show people, and focus stacks otherwise.
  private(set) var judgedByFaces: Set<PhotoID> = []

  package init() {}

  /// Stacks the photos whose likeness and date, or lack of one, are known. A video or a graphic is never a photo's
  /// spare.
  package init(of table: PhotoTable, shifts: [ClockShift] = []) {
    var clocks = CameraClocks(shifts)
    var byCamera: [String?: [FrameLinker.Frame]] = [:]
    var undated: [FrameLinker.Frame] = []
    var chosen: [StackChoice: [PhotoID]] = [:]
    times = [Int](repeating: 0, count: table.count)
    for photo in 0..<table.count {
      guard let likeness = table.likenesses[photo].known, let record = table.headers[photo].known, record.kind.isPhoto
      else { continue }
      // Other dates are a scanner's or an editor's, and say nothing of a series.
      let taken: CaptureTime? = clocks.time(of: record).flatMap {
        $0.isOfShutter && !record.isScreenshotOrScan ? $0 : nil
      }
      times[photo] = taken.map { $0.clock.seconds * 1_000_000 + Int($0.microseconds) } ?? 0
      let frame = FrameLinker.Frame(photo: photo, likeness: likeness, record: record, seconds: taken?.clock.seconds)
      if let choice = table.stackChoice(of: photo) {
        chosen[choice, default: []].append(photo)
      } else if taken == nil {
        undated.append(frame)
      } else {
        byCamera[record[.camera].text, default: []].append(frame)
      }
    }
    var linker = FrameLinker(of: table)
    for frames in byCamera.values { linker.link(dated: frames.sorted { times[$0.photo] < times[$1.photo] }) }
    linker.link(undated: undated)
    var sets: DisjointSets = linker.sets
    for frames in chosen.values { for frame in frames { sets.join(frames[0], frame) } }
    collect(&sets, in: table)
    let areLinked: Bool = linker.uncompared.isEmpty
    var judgedByFaces: Set<PhotoID> = []
    natures = groups.map(inOrderTaken).map { frames in
      let chosenKind: SeriesKind? = table.stackChoice(of: frames[0])?.kind
      var kind: SeriesKind = chosenKind ?? linker.kind(of: frames, comparesEnds: areLinked)
      if kind == .focus, chosenKind == nil, linker.mayHaveMissedFocus(frames) {
        judgedByFaces.formUnion(frames)
        if FrameMerit.areOfPeople(frames, in: table) { kind = .burst }
      }
      return (kind, kind == .bracket ? linker.middleExposure(of: frames) : frames[frames.count / 2])
    }
    self.judgedByFaces = judgedByFaces
    uncompared = linker.uncompared
  }

  /// Nil outside a stack.
  package func kind(of photo: PhotoID) -> SeriesKind? { index(of: photo).map { natures[$0].kind } }

  /// The frames whose faces may decide a stack's kind or its cover.
  var needingFaces: [PhotoID] {
    Array(groups.lazy.filter { kind(of: $0[0]) == .burst || judgedByFaces.contains($0[0]) }.joined())
  }

  package func inOrderTaken(_ frames: [PhotoID]) -> [PhotoID] { frames.sorted { (times[$0], $0) < (times[$1], $1) } }

  /// The cover of these frames of one stack. No frame of a bracket, a focus stack or a sweep is better than another,
  /// so its middle one stands for it, unless that would hide stars which a mark on the tile replaces.
  package func cover(of members: [PhotoID], in table: PhotoTable, selection: Selection) -> PhotoID? {
    guard let nature = members.first.flatMap(index(of:)).map({ natures[$0] }), nature.kind.needsEveryFrame else {
      return Self.cover(of: members, in: table, selection: selection)
    }
    let ratings: [Int] = members.map { table.marks(of: $0).rating.known ?? 0 }
    let highest: Int? = ratings.max()
    let candidates: [PhotoID] = zip(members, ratings).filter { $1 == highest }.map(\.0)
    return candidates.contains(nature.middle) ? nature.middle : candidates.first
  }

  package func index(of photo: PhotoID) -> Int? {
    photo < groupOfPhoto.count && groupOfPhoto[photo] >= 0 ? Int(groupOfPhoto[photo]) : nil
  }

  package func members(with photo: PhotoID) -> [PhotoID]? { index(of: photo).map { groups[$0] } }

  /// The frame of a burst that the user selected, else rated highest, else the one of most merit so far, else the first.
  /// One that is rejected or cut short gives way to any other, and a link to the file itself.
  package static func cover(of members: [PhotoID], in table: PhotoTable, selection: Selection) -> PhotoID? {
    var best: (photo: PhotoID, merit: (Int, Int, Int, Int, FrameMerit, Int))?
    for (photo, looks) in zip(members, FrameMerit.of(members, in: table)) {
      // While a rating is not known, `is:best` waits and the cover is only what shows meanwhile.
      let rating = table.marks(of: photo).rating.known ?? 0
      let merit = (
        table.isCutShort(photo) ? 0 : 1, min(0, rating), selection.contains(photo) ? 1 : 0, rating,
        looks,
        table.isLink(photo) ? 0 : 1
      )
      if let best, merit <= best.merit { continue }
      best = (photo, merit)
    }
    return best?.photo
  }

  /// The files of a burst that are no spares: those of its cover, and of the frames that the user wants as much. If one
  /// of the cover's files is rejected, that may mean the whole frame or only a copy, so the next best frame is kept too.
  /// Once the user has settled the burst, only its rejects are spares.
  package static func bestFrames(
    of members: [PhotoID], coveredBy best: PhotoID?, in table: PhotoTable, selection: Selection
  ) -> Set<PhotoID> {
    guard let best else { return [] }
    let rejects: [PhotoID] = members.filter { $0 != best && table.marks(of: $0).knownFields.isRejected }
    let doubted = Set(table.files(among: members, ofExposures: rejects))
    let others: [PhotoID] = doubted.contains(best) ? members.filter { !doubted.contains($0) } : []
    let covers: [PhotoID] = [best, cover(of: others, in: table, selection: selection)].compactMap { $0 }
    let wanted: [PhotoID] = rivals(of: best, among: members, in: table).filter { !table.isCutShort($0) }
    let left: [PhotoID] =
      members.contains(where: table.isKeeper) ? members.filter { !table.marks(of: $0).knownFields.isRejected } : []
    return Set(table.files(among: members, ofExposures: covers) + wanted + left)
  }

  /// The files, other than rejects, of the frames that have as many stars as the cover, or a title or a note of their own.
  package static func rivals(of cover: PhotoID, among members: [PhotoID], in table: PhotoTable) -> [PhotoID] {
    let kept: Marks = table.marks(of: cover).knownFields
    let unrejected: [PhotoID] = members.filter { $0 != cover && !table.marks(of: $0).knownFields.isRejected }
    let wanted: [PhotoID] = unrejected.filter { file in
      var own: Marks = table.marks(of: file).knownFields.ofKeeper
      if own.rating ?? 0 < kept.rating ?? 0 { own.rating = nil }
      return own.isMarked(beyond: kept)
    }
    return wanted.isEmpty ? [] : table.files(among: unrejected, ofExposures: wanted)
  }

  /// The files of one exposure are no stack, unless the user has joined them.
  private mutating func collect(_ sets: inout DisjointSets, in table: PhotoTable) {
    let count = table.count
    let roots = (0..<count).map { sets.root(of: $0) }
    var sizes = [Int](repeating: 0, count: count)
    var holdsTwoFrames = [Bool](repeating: false, count: count)
    for (photo, root) in roots.enumerated() {
      sizes[root] += 1
      guard photo != root && !holdsTwoFrames[root] else { continue }
      holdsTwoFrames[root] =
        table.stackChoice(of: photo) == nil ? !table.mayBeOneExposure(photo, root) : !table.isSameFile(photo, root)
    }
    groupOfPhoto = [Int32](repeating: -1, count: count)
    for (photo, root) in roots.enumerated() where holdsTwoFrames[root] {
      if groupOfPhoto[root] < 0 {
        groupOfPhoto[root] = Int32(groups.count)
        groups.append([])
        groups[groups.count - 1].reserveCapacity(sizes[root])
      }
      groupOfPhoto[photo] = groupOfPhoto[root]
      groups[Int(groupOfPhoto[root])].append(photo)
    }
  }
}
