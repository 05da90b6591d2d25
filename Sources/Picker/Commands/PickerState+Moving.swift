import Geometry
import Input

extension PickerState {
  /// Whether up and down go to the previous and the next photo.
  var hasOneLane: Bool { comparison != nil || viewport.hasOneLane }

  mutating func setFocus(_ position: Int) { viewport.setFocus(position, at: now) }

  mutating func move(_ direction: Direction) {
    if !isInspecting || !pan(direction) { moveFocus(direction) }
  }

  mutating func moveFocus(_ direction: Direction) {
    let distance: Int = direction == .up || direction == .left ? -1 : 1
    if hasOneLane || direction == .left || direction == .right {
      step(distance)
    } else {
      viewport.moveByLines(distance, at: now)
    }
  }

  /// Goes to the next or the previous photo.
  mutating func step(_ distance: Int) {
    if let comparison { inspector.activate(pane: comparison.active + distance) } else { setFocus(focus + distance) }
  }

  /// Steps on if `change` succeeds. That may hide or move the photo, but only in the next arrangement, so the step is to
  /// what followed it before.
  mutating func advancing(after change: (inout PickerState) -> Bool) {
    if change(&self) { step(1) }
  }

  mutating func page(_ direction: Int) {
    if isInspecting { step(direction) } else { viewport.page(direction, at: now) }
  }
}
