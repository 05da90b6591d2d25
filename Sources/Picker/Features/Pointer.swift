import Geometry
import Input
import PhotoCollection
import Photos
import Scrolling

/// What the mouse is doing.
package struct Pointer: Sendable {
  /// A press that has not been released.
  package struct Drag: Sendable {
    let origin: Point
    var startOffset: Double
    /// Whether it began on the photo being inspected, which it pans.
    let pansPhoto: Bool
    /// Whether it began on the scroll bar, which it moves.
    let scrubs: Bool
    package var hasMoved: Bool = false
    var trail: [(point: Point, time: Double)]
  }

  package var drag: Drag?
  package var hasBeenUsed: Bool = false
}

extension PickerState {
  mutating func handle(_ mouse: MouseEvent, over hotspot: Hotspot?) {
    pointer.hasBeenUsed = true
    aim = .user
    let isOnPhoto: Bool = comparison != nil || (isLoupeOpen && stage.contains(mouse.point))
    switch mouse.kind {
    case .wheel(let direction) where sheet == nil && mouse.point.x < foldersWidth:
      scrollFolders(by: direction == .up ? -3 : direction == .down ? 3 : 0)
    case .wheel(let direction): turnWheel(direction, isOnPhoto: isOnPhoto)
    case .press:
      notice = nil
      refusedAction = nil
      markedTogether = nil
      let scrubs: Bool = if case .landmark = hotspot { sheet == nil } else { sheet == nil && hotspot == .scrollBar }
      pointer.drag = Pointer.Drag(
        origin: mouse.point, startOffset: scroller.offset(at: now), pansPhoto: isOnPhoto, scrubs: scrubs,
        trail: [(mouse.point, now)])
      if scrubs { scrub(to: mouse.point, over: hotspot) }
    case .drag where pointer.drag?.scrubs == true: scrub(to: mouse.point, over: hotspot)
    case .drag: if sheet == nil { continueDrag(to: mouse.point) }
    case .release:
      guard let drag = pointer.drag else { return }
      pointer.drag = nil
      guard !drag.scrubs else { return }
      if drag.hasMoved { finish(drag) } else { click(mouse, over: hotspot, isOnPhoto: isOnPhoto) }
    }
  }

  private mutating func turnWheel(_ direction: Direction, isOnPhoto: Bool) {
    let distance: Int = direction == .up || direction == .left ? -1 : 1
    if sheet != nil { return passToSheet(.wheel(distance)) }
    guard isOnPhoto else { return scroll(by: distance) }
    if !pan(direction) { step(distance) }
  }

  mutating func scroll(by notches: Int) {
    scroller.nudge(notches, at: now)
    keepFocusInView()
  }

  private mutating func continueDrag(to point: Point) {
    guard var drag = pointer.drag, let last = drag.trail.last?.point, point != last else { return }
    // A click often slips by one cell.
    drag.hasMoved = drag.hasMoved || abs(point.x - drag.origin.x) > 1 || point.y != drag.origin.y
    drag.trail = drag.trail.suffix(5) + [(point, now)]
    pointer.drag = drag
    guard drag.hasMoved else { return }
    if drag.pansPhoto { return dragPhoto(by: SIMD2(Double(last.x - point.x), Double(last.y - point.y))) }
    scroller.drag(to: drag.startOffset + along(drag.origin) - along(point), at: now)
    keepFocusInView()
  }

  private mutating func finish(_ drag: Pointer.Drag) {
    guard !drag.pansPhoto else { return }
    let recent: [(point: Point, time: Double)] = drag.trail.filter { now - $0.time < 0.12 }
    var velocity: Double = 0
    if let first = recent.first, let last = recent.last {
      velocity = (along(first.point) - along(last.point)) / max(0.03, now - first.time)
    }
    scroller.release(velocity: velocity, at: now)
    keepFocusInView()
  }

  private mutating func click(_ mouse: MouseEvent, over hotspot: Hotspot?, isOnPhoto: Bool) {
    if sheet != nil {
      if case .key(let key) = hotspot { press(key) } else { passToSheet(.click(hotspot)) }
      return
    }
    switch hotspot {
    case .inert, .key, .form, .finishForm, .albumRow, .suggestion, .scrollBar, .landmark: break
    case .folder(let row):
      folderPanel?.hasKeys = true
      chooseFolder(row: row)
    case .folderMark(let row): toggleFolder(row: row)
    case .action(let action): perform(action)
    case .giveClass(let name): give(name, to: actedOn)
    case .star(let photo, let stars):
      mark([photo], Marks(rating: photos.marks(of: photo).rating.known == stars ? 0 : stars))
    case .pane(let index):
      changeComparison { $0.active = index.clamped(0, $0.panes.count - 1) }
      toggleFocused()
    case nil where isOnPhoto: if comparison == nil { toggleFocused() }
    case nil: break
    case .photo(let photo):
      guard let position = arrangement.position(standingFor: photo) else { return }
      let anchor = focus
      folderPanel?.hasKeys = false
      setFocus(position)
      if mouse.isShifted { select(from: anchor, to: position) } else if !isLoupeOpen { toggleFocused() }
    }
  }

  private func along(_ point: Point) -> Double { Double(scroller.layout.axis == .vertical ? point.y : point.x) }
}
