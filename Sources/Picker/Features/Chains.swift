import PhotoCollection
import Photos

/// One action of a chain or an event.
package struct Step: Equatable, Sendable {
  let binding: Keymap.Binding
  /// Whether the `focus` event has brought it, so that a command is for the focus and not the selection.
  var followsFocus: Bool = false
  /// The photos that its command is for, once their files have been looked at.
  var confirmed: [PhotoID]?
}

/// What a chain began on. A mark, a command or a reload may move the focus or hide its photo, and the next step must
/// not get another.
struct ChainSubject: Sendable {
  var focus: PhotoID?
  /// Where that photo was.
  var place: (arrangement: Arrangement, position: Int)?
  var selection: [PhotoID]?
  /// Those of them that passed the filter before a reload, which also brings in what other programs have changed.
  var passedBeforeReload: Set<PhotoID> = []
}

extension PickerState {
  /// The focused photo, or in a chain the one that was.
  var photoActedOn: PhotoID? { (scripting.isTakingStep ? scripting.subject.focus : nil) ?? focusedPhoto }
  var selectionActedOn: [PhotoID] { (scripting.isTakingStep ? scripting.subject.selection : nil) ?? selection.photos }

  /// They come before any key that was typed meanwhile.
  mutating func queue(_ steps: [Step]) {
    typeahead.held.insert(contentsOf: steps.map(TypedInput.step), at: typeahead.held.startIndex)
  }

  /// What follows it in its chain counted on it, so a step that is refused ends the chain.
  mutating func take(_ step: Step) {
    let earlier: Notice? = notice.take()
    if step.binding.needsPhotos { aim = .user }
    if scripting.subject.focus == nil { scripting.subject.place = (arrangement, focus) }
    let photo: PhotoID? = scripting.subject.focus ?? focusedPhoto
    scripting.subject.focus = photo
    scripting.subject.selection = scripting.subject.selection ?? selection.photos
    if step.binding.movesOn { scripting.subject.focus = nil }
    if step.binding.changesSelection { scripting.subject.selection = nil }
    scripting.isTakingStep = true
    if let objection = objection(to: step.binding) {
      refuse(step, because: objection)
    } else if let photo, photo != focusedPhoto, step.binding.startsFromFocus {
      carryOut(step, from: photo)
    } else {
      carryOut(step)
    }
    scripting.isTakingStep = false
    if notice?.isWarning == true { typeahead.held = typeahead.held.drop(while: \.isStep) }
    notice = notice ?? earlier
    if step.followsFocus { scripting.announced = focusedPhoto }
  }

  /// At the start, nothing has been chosen from the list that the reload replaces.
  mutating func keepSubjectThroughReload() {
    guard lastKey != nil, typeahead.held.first?.isStep == true else {
      scripting.subject = ChainSubject()
      return
    }
    scripting.subject.passedBeforeReload = Set(actedOn.filter(arrangement.passes))
  }

  private mutating func refuse(_ step: Step, because reason: String) {
    warn("\(reason), so \(step.binding.isRun ? "the command was not run" : step.binding.summary + " was not done")")
  }

  /// Why the step cannot have the chain's photos.
  private func objection(to binding: Keymap.Binding) -> String? {
    let presence: Presence = settings.rule.presence
    if binding.needsItsPhotos, let gone = actedOn.first(where: { !presence.holds($0) }) {
      return "\(photos.list.name(of: gone)) has gone"
    }
    guard binding.needsItsPhotos || binding.isRun else { return nil }
    let passed: Set<PhotoID> = scripting.subject.passedBeforeReload
    return actedOn.first { passed.contains($0) && presence.holds($0) && !arrangement.passes($0) }
      .map { "\(photos.list.name(of: $0)) no longer passes the filter" }
  }

  /// A mark or a command has taken the focus off the chain's photo, which is where this step must start.
  private mutating func carryOut(_ step: Step, from photo: PhotoID) {
    if step.binding == .action(.toggleAndAdvance) {
      scripting.subject.focus = photo
      return queue([Step(binding: .action(.toggle)), Step(binding: .action(.right))])
    }
    let distance: Int? = distance(of: step.binding)
    if distance == 1 && isFocusPastSubject { return }
    if returnFocus(to: photo) { return carryOut(step) }
    guard step.binding.onlyMoves else {
      let fate: String = settings.rule.presence.holds(photo) ? "is no longer shown" : "has gone"
      return refuse(step, because: "\(photos.list.name(of: photo)) \(fate)")
    }
    if distance == -1 && !isFocusPastSubject { return }
    let standIn: PhotoID? = focusedPhoto
    carryOut(step)
    // There was no photo to go to, and the rest of the chain must not get the one that took the focus.
    if focusedPhoto == standIn { scripting.subject.focus = photo }
  }

  /// The focus falls back to an earlier photo only when none follows.
  private var isFocusPastSubject: Bool {
    guard comparison == nil, let (earlier, position) = scripting.subject.place else { return true }
    return focusedPhoto.flatMap(earlier.position(standingFor:)) ?? .max > position
  }

  /// False if the photo is not shown.
  private mutating func returnFocus(to photo: PhotoID) -> Bool {
    if let comparison {
      guard let pane = comparison.panes.firstIndex(of: photo) else { return false }
      changeComparison { $0.active = pane }
    } else {
      guard let position = arrangement.position(standingFor: photo) else { return false }
      setFocus(position)
    }
    return true
  }

  /// For a move to the next photo or the previous one.
  private func distance(of binding: Keymap.Binding) -> Int? {
    switch binding.action {
    case .right: 1
    case .left: -1
    case .down where hasOneLane, .pageDown where isInspecting: 1
    case .up where hasOneLane, .pageUp where isInspecting: -1
    default: nil
    }
  }
}

extension Keymap.Binding {
  private static let actionsOnTheScreen: Set<Action> = [
    .nextView, .nextLayout, .nextCorners, .nextScroll, .nextTransition, .larger, .smaller, .details, .loupe, .filter,
    .jump, .help, .folders, .nextSort, .reverse, .panoramas, .stack, .include, .albums, .redraw, .suspend,
  ]

  private static let relativeMoves: Set<Action> = [
    .up, .down, .left, .right, .pageUp, .pageDown, .previousGroup, .nextGroup,
  ]
  private static let selectingMoves: Set<Action> = [
    .toggleAndAdvance, .extendUp, .extendDown, .extendLeft, .extendRight,
  ]
  private static let moves: Set<Action> = relativeMoves.union(selectingMoves).union([
    .first, .last, .drop, .undo, .redo,
  ])
  private static let selections: Set<Action> =
    selectingMoves.union([.toggle, .selectRange, .selectAll, .selectNone, .invert, .undo, .redo])
  private static let otherActionsFromFocus: Set<Action> = selectingMoves.union([.selectRange, .drop, .openStack])

  fileprivate var onlyMoves: Bool { action.map(Self.relativeMoves.contains) == true }
  fileprivate var startsFromFocus: Bool { onlyMoves || action.map(Self.otherActionsFromFocus.contains) == true }
  fileprivate var movesOn: Bool { action.map(Self.moves.contains) == true }
  fileprivate var changesSelection: Bool { action.map(Self.selections.contains) == true }

  /// A command may still be told of files that an earlier one has moved.
  fileprivate var needsItsPhotos: Bool {
    switch self {
    case .giveClass, .tag: true
    case .action(.selectAll), .action(.selectNone), .action(.invert), .action(.back), .action(.abort), .action(.leave):
      false
    case .action: needsPhotos && !movesOn
    default: false
    }
  }

  fileprivate var action: Action? { if case .action(let action) = self { action } else { nil } }

  fileprivate var isRun: Bool { if case .run = self { true } else { isSilentCommand } }

  var needsPhotos: Bool {
    if case .action(let action) = self {
      !Self.actionsOnTheScreen.contains(action)
    } else {
      self != .ignore && !isReload
    }
  }
}
