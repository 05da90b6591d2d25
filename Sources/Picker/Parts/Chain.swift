import Arranging
import Photos

/// One action of a chain or an event.
package struct Step: Equatable, Sendable {
  let binding: Keymap.Binding
  /// Whether the `focus` event has brought it, so that a command is for the focus and not the selection.
  var followsFocus: Bool = false
}

/// The photos that a chain began on. A mark, a command or a reload may move the focus or hide its photo, and the next
/// step must not get another.
struct Chain: Sendable {
  /// Where the chain's photo was.
  private(set) var place: (arrangement: Arrangement, position: Int)?
  /// The chain's photos that passed the filter before a reload, which also brings in what other programs have changed.
  private(set) var passedBeforeReload: Set<PhotoID> = []
  /// The last photo for which the `focus` event has come.
  private(set) var announced: PhotoID?
  private var focus: PhotoID?
  private var selection: [PhotoID]?
  private var isTakingStep: Bool = false

  init(announced: PhotoID? = nil, isTakingStep: Bool = false) {
    self.announced = announced
    self.isTakingStep = isTakingStep
  }

  /// Nil unless a step is being taken.
  var photoOfStep: PhotoID? { isTakingStep ? focus : nil }
  var selectionOfStep: [PhotoID]? { isTakingStep ? selection : nil }

  mutating func restart() { self = Chain(announced: announced, isTakingStep: isTakingStep) }
  mutating func noteAnnounced(_ photo: PhotoID?) { announced = photo }
  mutating func noteReload(passing photos: [PhotoID]) { passedBeforeReload = Set(photos) }
  mutating func stay(on photo: PhotoID) { focus = photo }
  mutating func endStep() { isTakingStep = false }

  /// Returns the photo that the step starts from.
  mutating func beginStep(with traits: ActionTraits, in state: PickerState) -> PhotoID? {
    if focus == nil { place = (state.arrangement, state.focus) }
    let photo: PhotoID? = focus ?? state.focusedPhoto
    focus = traits.contains(.movesFocus) ? nil : photo
    selection = traits.contains(.changesSelection) ? nil : selection ?? state.selection.photos
    isTakingStep = true
    return photo
  }
}
