import Arranging
import LibraryAPI
import Model
import Photos
import Querying

// Splitting and joining stacks. Both give each frame a stack and a kind of the user's, which the catalog keeps.
extension PickerState {
  /// The focused frame begins a stack of its own. If it is the first, it alone is split off.
  mutating func splitStack() {
    guard hasFinalStacks(for: .splitStack), let photo = photoActedOn else { return }
    let stacks: Stacks = arrangement.stacks
    guard let frames = stacks.members(with: photo).map(stacks.inOrderTaken), let kind = stacks.kind(of: photo) else {
      return warn("This photo is not part of a stack.")
    }
    guard comparison != nil || arrangement.stack(with: photo).map(arrangement.isOpen) != false else {
      return warn(
        "Press \(settings.keymap.name(of: .openStack)) to open the stack, and go to the frame where it should part.")
    }
    let place: Int = max(1, frames.firstIndex(of: photo) ?? 1)
    restack([Array(frames[..<place]), Array(frames[place...])], as: kind)
    say("Split the stack into \(place) and \(counted(frames.count - place, "frame")).\(undoHint)")
  }

  /// Asks what kind of stack the selected photos make, or else the focused tile and the next.
  mutating func offerToJoinStacks() {
    guard hasFinalStacks(for: .joinStacks), let photo = photoActedOn else { return }
    let stacks: Stacks = arrangement.stacks
    let own: [PhotoID] = stacks.members(with: photo) ?? [photo]
    let next: PhotoID? = (focus..<arrangement.count).lazy.compactMap(arrangement.photo(at:)).first { !own.contains($0) }
    let tiles: [PhotoID] = selectionActedOn.isEmpty ? [photo] + [next].compactMap { $0 } : selectionActedOn
    let frames: [PhotoID] = Set(tiles.flatMap { stacks.members(with: $0) ?? [$0] }).sorted()
    guard frames.count > 1 else { return warn("A stack takes at least two photos. Select them first.") }
    if let other = frames.first(where: {
      photos.likenesses[$0].known == nil || photos.kind(of: $0).known?.isPhoto != true
    }) {
      return warn("\(photos.list.name(of: other)) cannot be stacked, because it is not a photo that can be read.")
    }
    let kinds: [SeriesKind] = tiles.compactMap(stacks.kind(of:))
    let likeliest: SeriesKind = kinds.first(where: \.needsEveryFrame) ?? .burst
    let items: [Menu.Item] = SeriesKind.allCases.map {
      Menu.Item(
        title: $0.noun.capitalizedStart, remark: $0.needsEveryFrame ? "needs every frame" : "has one best frame",
        command: .join(frames, as: $0))
    }
    sheet = .menu(
      Menu("Join \(frames.count) frames as", items: items, row: SeriesKind.allCases.firstIndex(of: likeliest) ?? 0))
  }

  mutating func join(_ frames: [PhotoID], as kind: SeriesKind) {
    restack([frames], as: kind)
    settings.rule.openedPhotos.subtract(frames)
    say("Joined \(frames.count) frames as a \(kind.noun).\(undoHint)")
  }

  /// Returns the step that reverses it.
  mutating func changeStacks(_ changes: [FrameKey: StackChoice?], of frames: [PhotoID]) -> History.Step {
    let former: [FrameKey: StackChoice?] = Dictionary(
      uniqueKeysWithValues: changes.keys.map { ($0, photos.stackChoices.known?[$0]) })
    call(.changeStacks(changes)) { state, reply in
      if let reason = reply.refusal { state.warn("That change to the stacks could not be saved: \(reason)") }
    }
    // A keeper moves no frame, so the next key need not wait for it unless it changes what the filter shows.
    if !frames.isEmpty || settings.rule.query.mentions(.best) { settings.rule.stackChanges += 1 }
    // They were selected for what they were in their former stacks.
    picks.change(removing: frames.filter(selection.contains))
    history.forgetSelecting(Set(frames))
    return .stacks(former, of: frames)
  }

  private mutating func restack(_ groups: [[PhotoID]], as kind: SeriesKind) {
    var changes: [FrameKey: StackChoice?] = [:]
    for keys in groups.map({ $0.flatMap(photos.frameKeys(of:)) }) {
      for key in keys { changes[key] = StackChoice(stack: keys.reduce(0, &+), kind: kind) }
    }
    if let photo = focusedPhoto { viewport.setAim(.onceArranged(photo)) }
    inspector.endComparison()
    settings.rule.openedPhotos.subtract(groups.joined())
    history.record(changeStacks(changes, of: Array(groups.joined())))
  }

  /// If not, the action waits until they are.
  private mutating func hasFinalStacks(for action: Action) -> Bool {
    guard rule.isStacking else {
      warn("Press \(settings.keymap.name(of: .stack)) to stack bursts first.")
      return false
    }
    if !areStacksFinal {
      input.begin(.forAllPhotos(until: \.areStacksFinal) { $0.carryOut(Step(binding: .action(action))) })
    }
    return areStacksFinal
  }
}
