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
    let photo: PhotoID? = scripting.subject.focus ?? focusedPhoto
    scripting.subject.focus = photo
    scripting.subject.selection = scripting.subject.selection ?? selection.photos
    if step.binding.movesOn { scripting.subject.focus = nil }
    if step.binding.changesSelection { scripting.subject.selection = nil }
    scripting.isTakingStep = true
    let hasAdvanced: Bool = photo != focusedPhoto && goesToNextPhoto(step.binding)
    if let objection = objection(to: step.binding) {
      warn(
        "\(objection), so \(step.binding.isRun ? "the command was not run" : step.binding.summary + " was not done")")
    } else if !hasAdvanced {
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

  private func goesToNextPhoto(_ binding: Keymap.Binding) -> Bool {
    binding == .action(.right) || (binding == .action(.down) && hasOneLane)
  }
}

extension Keymap.Binding {
  private static let actionsOnTheScreen: Set<Action> = [
    .nextView, .nextLayout, .nextCorners, .nextScroll, .nextTransition, .larger, .smaller, .details, .loupe, .filter,
    .jump, .help, .folders, .nextSort, .reverse, .panoramas, .stack, .include, .albums, .redraw, .suspend,
  ]

  private static let moves: Set<Action> = [
    .up, .down, .left, .right, .first, .last, .pageUp, .pageDown, .previousGroup, .nextGroup, .toggleAndAdvance,
    .extendUp, .extendDown, .extendLeft, .extendRight, .drop, .undo, .redo,
  ]
  private static let selections: Set<Action> = [
    .toggle, .toggleAndAdvance, .extendUp, .extendDown, .extendLeft, .extendRight, .selectRange, .selectAll,
    .selectNone, .invert, .undo, .redo,
  ]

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

  private var action: Action? { if case .action(let action) = self { action } else { nil } }

  fileprivate var isRun: Bool { if case .run = self { true } else { isSilentCommand } }

  var needsPhotos: Bool {
    if case .action(let action) = self {
      !Self.actionsOnTheScreen.contains(action)
    } else {
      self != .ignore && !isReload
    }
  }
}
