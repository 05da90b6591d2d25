import Model
import Photos

/// The stacks, and for each photo whether it is the best of its own.
struct StackCovers {
  private(set) var stacks: Stacks = Stacks()
  /// The answers to `is:best`.
  private(set) var verdicts: [Verdict] = []
  /// For each stack that is a burst, its cover among all its frames.
  private(set) var burstCovers: [PhotoID?] = []
  /// Rises whenever the stacks are made anew.
  private(set) var revision: Int = 0
  private var seen: PhotoTable?
  /// The one that the covers were chosen by.
  private(set) var selection: Selection = Selection()

  /// Returns the photos whose verdict, or whose stack's cover, may have changed.
  mutating func update(from table: PhotoTable, selection: Selection, shifts: [ClockShift]) -> [Range<PhotoID>] {
    let reselected = selection.photos(changedSince: self.selection)
    self.selection = selection
    defer { seen = table }
    let isRechosen: Bool = seen?.stackChoices != table.stackChoices
    let regroups =
      seen == nil || !table.photos(changedSince: seen, in: .likeness).isEmpty || hasRedated(table)
      || seen?.comparedFrames.count != table.comparedFrames.count
      || (isRechosen && seen?.groupingChoices != table.groupingChoices)
      || table.photos(changedSince: seen, in: .faces).joined().contains(where: stacks.judgedByFaces.contains)
    if regroups {
      stacks = Stacks(of: table, shifts: shifts)
      burstCovers = Array(repeating: nil, count: stacks.groups.count)
      revision += 1
    }
    guard !regroups, seen.map(Self.isGrouped) == Self.isGrouped(table) else {
      verdicts = (0..<table.count).map { loneVerdict(of: $0, in: table) }
      for members in stacks.groups { judge(members, in: table) }
      return [0..<table.count]
    }
    let rekept: [PhotoID] = isRechosen ? stacks.groups.joined().filter { table.isKeeper($0) != seen?.isKeeper($0) } : []
    var changed: [Range<PhotoID>] = table.photos(changedSince: seen, in: [.header, .marks, .sharpness, .faces])
    changed = (changed + reselected + rekept.map { $0..<$0 + 1 }).merged(below: table.count)
    var touched: Set<Int> = []
    for photo in changed.joined() {
      verdicts[photo] = loneVerdict(of: photo, in: table)
      if let index = stacks.index(of: photo) { touched.insert(index) }
    }
    for members in touched.map({ stacks.groups[$0] }) {
      judge(members, in: table)
      changed += members.map { $0..<$0 + 1 }
    }
    return changed.merged(below: table.count)
  }

  /// The answers to `series:`.
  func verdicts(on kind: SeriesKind, for photos: Range<PhotoID>) -> [Verdict] {
    photos.map { photo in
      guard let table = seen else { return .pending }
      let certainty: Verdict = loneVerdict(of: photo, in: table)
      return certainty == .yes ? Verdict(stacks.kind(of: photo) == kind) : certainty
    }
  }

  /// Until every photo has been seen, any of them may yet join any stack.
  static func isGrouped(_ table: PhotoTable) -> Bool {
    table.isListComplete && table.settledCount(of: [.header, .likeness]) == table.count && !table.stackChoices.isPending
  }

  /// Whether a header has changed under a likeness. Most often it has only been read again.
  private func hasRedated(_ table: PhotoTable) -> Bool {
    table.photos(changedSince: seen, in: .header).joined().contains { photo in
      table.likenesses[photo].known != nil && table.headers[photo] != seen?.headers[photo]
    }
  }

  /// A photo that does not decode is in no stack. One that could not be read may be in any.
  private func loneVerdict(of photo: PhotoID, in table: PhotoTable) -> Verdict {
    let isPhoto = Verdict(table.headers[photo]) { _ in true }
    guard Self.isGrouped(table), stacks.uncompared.isEmpty else { return isPhoto.and(.pending) }
    let isUnread: Bool = (table.stackChoices.failure ?? table.likenesses[photo].failure)?.kind == .unreadable
    let undecided: [PhotoID] = stacks.judgedByFaces.contains(photo) ? stacks.members(with: photo) ?? [] : []
    return isPhoto.and(isUnread ? .unreadable : Self.certaintyOfFaces(in: undecided, of: table))
  }

  /// Where there are no models, or no faces can be sought in a frame, a stack is judged without them.
  private static func certaintyOfFaces(in frames: [PhotoID], of table: PhotoTable) -> Verdict {
    frames.lazy.map { Verdict(table.seen(.faces, in: $0)) { _ in true } }.filter { $0 != .leftOut }
      .reduce(.yes) { $0.and($1) }
  }

  private mutating func judge(_ members: [PhotoID], in table: PhotoTable) {
    var certainty: Verdict = Self.isGrouped(table) && stacks.uncompared.isEmpty ? .yes : .pending
    certainty = certainty.and(Verdict(table.stackChoices) { _ in true })
    for photo in members {
      certainty = certainty.and(Verdict(table.marks(of: photo).all) { _ in true })
      certainty = certainty.and(Verdict(table.sharpness(of: photo)) { _ in true })
    }
    certainty = certainty.and(Self.certaintyOfFaces(in: members, of: table))
    guard stacks.kind(of: members[0])?.needsEveryFrame != true else {
      for photo in members { verdicts[photo] = loneVerdict(of: photo, in: table) }
      return
    }
    let cover: PhotoID? = Stacks.cover(of: members, in: table, selection: selection)
    if let index = stacks.index(of: members[0]) { burstCovers[index] = cover }
    let best: Set<PhotoID> = Stacks.bestFrames(of: members, coveredBy: cover, in: table, selection: selection)
    for photo in members {
      verdicts[photo] = certainty == .yes ? Verdict(best.contains(photo)) : certainty
    }
  }
}
