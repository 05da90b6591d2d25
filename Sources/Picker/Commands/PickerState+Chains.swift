import Arranging
import Photos

// The steps of a chain, each of which gets the photos that the chain began on.
extension PickerState {
  /// The focused photo, or in a chain the one that was.
  var photoActedOn: PhotoID? { chain.photoOfStep ?? focusedPhoto }
  var selectionActedOn: [PhotoID] { chain.selectionOfStep ?? selection.photos }

  /// What follows a step in its chain counted on it, so a step that is refused ends the chain.
  mutating func continueChain(with step: Step) {
    let traits: ActionTraits = step.binding.traits
    let earlier: Notice? = status.notice
    status.show(nil)
    if traits.contains(.needsList) { viewport.setAim(.user) }
    let photo: PhotoID? = chain.beginStep(with: traits, in: self)
    if let objection = objection(to: step.binding) {
      refuse(step, because: objection)
    } else if let photo, photo != focusedPhoto, traits.contains(.startsFromFocus) {
      carryOut(step, from: photo)
    } else {
      carryOut(step)
    }
    chain.endStep()
    if status.notice?.isWarning == true { input.dropRestOfChain() }
    status.show(status.notice ?? earlier)
    if step.followsFocus { chain.noteAnnounced(focusedPhoto) }
  }

  private mutating func refuse(_ step: Step, because reason: String) {
    warn("\(reason), so \(step.binding.isRun ? "the command was not run" : step.binding.summary + " was not done")")
  }

  /// Why the step cannot have the chain's photos.
  private func objection(to binding: Keymap.Binding) -> String? {
    let presence: Presence = settings.rule.presence
    if binding.traits.contains(.needsItsPhotos), let gone = actedOn.first(where: { !presence.holds($0) }) {
      return "\(photos.list.name(of: gone)) has gone"
    }
    guard binding.traits.contains(.needsItsPhotos) || binding.isRun else { return nil }
    let passed: Set<PhotoID> = chain.passedBeforeReload
    return actedOn.first { passed.contains($0) && presence.holds($0) && !arrangement.passes($0) }
      .map { "\(photos.list.name(of: $0)) no longer passes the filter" }
  }

  /// A mark or a command has taken the focus off the chain's photo, which is where this step must start.
  private mutating func carryOut(_ step: Step, from photo: PhotoID) {
    if step.binding == .action(.toggleAndAdvance) {
      chain.stay(on: photo)
      return input.enqueue([Step(binding: .action(.toggle)), Step(binding: .action(.right))])
    }
    let distance: Int? = distance(of: step.binding)
    if distance == 1 && isFocusPastSubject { return }
    if returnFocus(to: photo) { return carryOut(step) }
    guard step.binding.traits.contains(.onlyMoves) else {
      let fate: String = settings.rule.presence.holds(photo) ? "is no longer shown" : "has gone"
      return refuse(step, because: "\(photos.list.name(of: photo)) \(fate)")
    }
    if distance == -1 && !isFocusPastSubject { return }
    let standIn: PhotoID? = focusedPhoto
    carryOut(step)
    // There was no photo to go to, and the rest of the chain must not get the one that took the focus.
    if focusedPhoto == standIn { chain.stay(on: photo) }
  }

  /// The focus falls back to an earlier photo only when none follows.
  private var isFocusPastSubject: Bool {
    guard comparison == nil, let (earlier, position) = chain.place else { return true }
    return focusedPhoto.flatMap(earlier.position(standingFor:)) ?? .max > position
  }

  /// Returns false if the photo is not shown.
  private mutating func returnFocus(to photo: PhotoID) -> Bool {
    if let comparison {
      guard let pane = comparison.panes.firstIndex(of: photo) else { return false }
      inspector.activate(pane: pane)
    } else {
      guard let position = arrangement.position(standingFor: photo) else { return false }
      setFocus(position)
    }
    return true
  }

  /// Returns 1 or -1 for a move to the next photo or the previous one.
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
