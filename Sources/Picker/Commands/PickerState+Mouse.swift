import Geometry
import Input
import Photos
import Scrolling

extension PickerState {
  mutating func handle(_ mouse: MouseEvent, over hotspot: Hotspot?) {
    pointer.noteUse()
    if mouse.kind == .press && sheet == nil { noteFocusAsSeen() }
    viewport.setAim(.user)
    if sheet == nil, pressBoundKey(for: mouse, over: hotspot) { return }
    let isOnPhoto: Bool = comparison != nil || (inspector.isLoupeOpen && stage.contains(mouse.point))
    switch mouse.kind {
    case .wheel(let direction) where sheet == nil && mouse.point.x < foldersWidth:
      let height: Int = folderRowCount
      folderPanel?.scroll(by: direction == .up ? -3 : direction == .down ? 3 : 0, height: height)
    case .wheel(let direction): turnWheel(direction, isOnPhoto: isOnPhoto)
    case .rightPress: break
    case .press:

      status.show(nil)
      stopSlideshow()
      secondPress.forget()
      picks.markTogether(nil)
      let scrubs: Bool = if case .landmark = hotspot { sheet == nil } else { sheet == nil && hotspot == .scrollBar }
      pointer.press(on: scrubs ? .scrollBar : isOnPhoto ? .photo : .view, at: mouse.point, time: now)
      viewport.beginDrag(at: now)
      if scrubs { scrub(to: mouse.point, over: hotspot) }
    case .drag where pointer.grip == .scrollBar: scrub(to: mouse.point, over: hotspot)
    case .drag: if sheet == nil { continueDrag(to: mouse.point) }
    case .release:
      let released: Pointer = pointer
      pointer.release()
      guard let grip = released.grip, grip != .scrollBar else { return }
      guard released.isDragging else { return click(mouse, over: hotspot, isOnPhoto: isOnPhoto) }
      if grip == .view { viewport.endDrag(velocity: released.velocity(at: now, along: along), at: now) }
    }
  }

  /// Returns false if the user has bound nothing to the gesture. A click counts on a photo, and focuses it first.
  private mutating func pressBoundKey(for mouse: MouseEvent, over hotspot: Hotspot?) -> Bool {
    func bound(_ gesture: Key.Gesture) -> Key? {
      let key: Key = Key.mouse(gesture).with(mouse.isShifted ? .shift : [])
      return settings.keymap[key] == nil ? nil : key
    }
    var key: Key?
    if case .wheel(let direction) = mouse.kind {
      key = direction == .up ? bound(.scrollUp) : direction == .down ? bound(.scrollDown) : nil
    } else if case .photo(let photo) = hotspot, let position = arrangement.position(standingFor: photo) {
      if mouse.kind == .rightPress { key = bound(.rightClick) }
      if mouse.kind == .release, pointer.grip == .view, !pointer.isDragging {
        // A binding for the double click takes the single one's selecting away, as in fzf.
        let double: Key? = bound(.doubleClick)
        key =
          double != nil && pointer.isDoubleClick(on: .photo(photo), at: now)
          ? double : bound(.leftClick) ?? double.map { _ in .mouse(.leftClick) }
      }
      if key != nil {
        pointer.release()
        setFocus(position)
      }
    }
    if let key { receive(.key(key)) }
    return key != nil
  }

  private mutating func turnWheel(_ direction: Direction, isOnPhoto: Bool) {
    let distance: Int = direction == .up || direction == .left ? -1 : 1
    if sheet != nil { return passToSheet(.wheel(distance)) }
    guard isOnPhoto else { return viewport.scroll(by: distance, at: now) }
    if !pan(direction) { step(distance) }
  }

  private mutating func continueDrag(to point: Point) {
    guard let last = pointer.move(to: point, time: now) else { return }
    guard pointer.grip == .photo else { return viewport.drag(by: along(pointer.origin) - along(point), at: now) }
    guard let framing = focusedFraming else { return }
    inspector.magnifier.drag(by: SIMD2(Double(last.x - point.x), Double(last.y - point.y)), in: framing)
  }

  private mutating func click(_ mouse: MouseEvent, over hotspot: Hotspot?, isOnPhoto: Bool) {
    if sheet != nil {
      if case .key(let key) = hotspot { press(key) } else { passToSheet(.click(hotspot)) }
      return
    }
    switch hotspot {
    case .inert, .key, .form, .finishForm, .albumRow, .suggestion, .scrollBar, .landmark: break
    case .folder(let row):
      folderPanel?.setHasKeys(true)
      chooseFolder(row: row)
    case .folderMark(let row): toggleFolder(row: row)
    case .action(let action): carryOut(clicked: action)
    case .giveClass(let name): give(name, to: actedOn)
    case .star(let photo, let stars):
      let marks = Marks(rating: photos.marks(of: photo).rating.known == stars ? 0 : stars)
      let chosen: [PhotoID] = frames(shownAs: [photo])
      if mark(chosen, marks) && status.notice == nil { announce(marks, tags: TagChange(), for: chosen) }
    case .face(let photo, let index):
      if let pane = comparison?.panes.firstIndex(of: photo) { inspector.activate(pane: pane) }
      if let face = photos.faces(of: photo).known?.dropFirst(index).first { zoom(to: face) }
    case .pane(let index):
      if comparison?.active == index { toggleZoom(at: mouse.point) } else { inspector.activate(pane: index) }
    case nil where isOnPhoto: if comparison == nil { toggleZoom(at: mouse.point) }
    case nil: break
    case .subfolder(let path):
      guard let index = arrangement.subfolders.firstIndex(of: path) else { return }
      folderPanel?.setHasKeys(false)
      setFocus(index - arrangement.subfolders.count)
      if pointer.isDoubleClick(on: .subfolder(path), at: now) { open(subfolder: path) }
    case .photo(let photo):
      guard let position = arrangement.position(standingFor: photo) else { return }
      let anchor = focus
      folderPanel?.setHasKeys(false)
      setFocus(position)
      if mouse.isShifted {
        select(from: anchor, to: position)
      } else if !inspector.isLoupeOpen {
        // The second click of a double click takes back what the first did to the selection.
        toggleFocused()
        if pointer.isDoubleClick(on: .photo(photo), at: now) { toggleLoupe() }
      }
    }
  }

  private func along(_ point: Point) -> Double {
    Double(viewport.scroller.layout.axis == .vertical ? point.y : point.x)
  }
}
