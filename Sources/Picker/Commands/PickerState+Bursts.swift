import Model
import Photos

extension PickerState {
  /// The photo's stack as the filter leaves it. Under `is:best` a cover stands for all of its own.
  func shownStack(with photo: PhotoID) -> [PhotoID]? {
    arrangement.stack(with: photo)
      ?? (settings.rule.query.mentions(.best) ? arrangement.stacks.members(with: photo) : nil)
  }

  /// Settles a burst in this frame's favour, and goes to what follows it.
  mutating func keep(_ photo: PhotoID) {
    guard rule.isStacking else { return warn("Press \(settings.keymap.name(of: .stack)) to stack bursts first.") }
    // Until every photo has been seen, more frames may join the stack.
    guard canKeep(photo) else { return input.begin(.forAllPhotos(until: { $0.canKeep(photo) }) { $0.keep(photo) }) }
    let members: [PhotoID] = arrangement.stacks.members(with: photo) ?? [photo]
    if let kind = arrangement.stacks.kind(of: photo), kind.needsEveryFrame {
      moveOn(past: members)
      return say("Rejected nothing, because a \(kind.noun) needs all its frames.")
    }
    if let failure = photos.damage(of: photo) ?? photos.marks(of: photo).rest.failure?.reason, members.count > 1 {
      return giveUp(warning: "Nothing was rejected, because this frame cannot be read: \(failure)")
    }
    let kept: Marks = photos.marks(of: photo).knownFields
    let own: [PhotoID] = photos.files(among: members, ofExposures: [photo])
    let others: [PhotoID] = members.filter { !own.contains($0) && !photos.marks(of: $0).knownFields.isRejected }
    let wanted: [PhotoID] = others.filter {
      (selection.contains($0) && picks.spareFrames[$0] == nil)
        || photos.marks(of: $0).all.known?.isMarked(beyond: kept) != false
    }
    let spared = Set(photos.files(among: others, ofExposures: wanted))
    let unmarked: [PhotoID] = others.filter { !spared.contains($0) }
    var edits: [(photo: PhotoID, edit: MarksChange.Edit)] = unmarked.map { ($0, .rejectUnlessMarked(beyond: kept)) }
    if kept.isRejected { edits.insert((photo, .set(Marks(rating: 0))), at: 0) }
    let released: Selection.Ranks = releaseRescued(
      among: own + spared.filter { picks.spareFrames[$0] != nil }.sorted(),
      by: Marks(rating: kept.isRejected ? 0 : nil),
      isKept: true)
    // Keeping leaves no mark, so any frame that is spared now or rescued later could otherwise make this one a spare.
    let keys: [FrameKey] = members.count == 1 ? [] : (own + spared).flatMap(photos.keeperKeys(of:))
    let news: [FrameKey: StackChoice?] = Dictionary(
      uniqueKeysWithValues: Set(keys).filter { photos.stackChoices.known?[$0] == nil }.map { ($0, .keeper) })
    var steps: [History.Step] = news.isEmpty ? [] : [changeStacks(news, of: [])]
    // Another window may have rejected this frame, which would leave the burst with none.
    if !kept.isRejected && !unmarked.isEmpty {
      steps.append(.marks(send([(photo, .liftUnseenReject)]), fields: [.rating], released: []))
    }
    if !edits.isEmpty {
      steps.append(.marks(send(edits), fields: [.rating], released: released))
    } else if !released.isEmpty {
      steps.append(.selection(released))
    }
    if !steps.isEmpty { history.record(steps.count == 1 ? steps[0] : .several(steps)) }
    let outcome: String =
      members.count == 1
      ? ", which is not part of a burst."
      : " and rejected \(unmarked.count)."
        + (spared.isEmpty ? "" : " Spared \(spared.count) that you marked or selected.")
        + undoHint
    moveOn(past: members)
    say("Kept \(photos.list.name(of: photo))\(outcome)")
  }

  /// Whether no more frames may join a stack. The stacks need not have been ranked.
  var areStacksFinal: Bool {
    !isArrangementBehind && arrangement.isListComplete && !photos.isRefreshing && arrangement.stacks.uncompared.isEmpty
      && (!arrangement.completeness.isWaiting || !arrangement.unranked.isEmpty || arrangement.unread != nil
        || (arrangement.completeness.progress == nil && arrangement.tableRevision >= photos.revision
          && !photos.stackChoices.isPending))
  }

  private func canKeep(_ photo: PhotoID) -> Bool {
    areStacksFinal
      && (arrangement.stacks.members(with: photo) ?? [photo]).allSatisfy { !photos.marks(of: $0).rest.isPending }
  }

  /// A comparison goes on to whatever follows, and shows a single photo by itself.
  private mutating func moveOn(past members: [PhotoID]) {
    let former: Comparison? = comparison
    if former != nil {
      inspector.endComparison()
      if folderPanel != nil { relayout() }
    }
    let last: Int = members.compactMap(arrangement.position(standingFor:)).max() ?? focus
    setFocus(last + 1)
    guard former != nil, focus > last, let next = focusedPhoto else { return }
    if shownStack(with: next) == nil {
      inspector.compare([next], atOnce: 1, startingOn: next)
    } else {
      openComparison()
    }
  }
}
