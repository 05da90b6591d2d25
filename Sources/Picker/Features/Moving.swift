import Geometry
import Input
import Scrolling

extension PickerState {
  mutating func setFocus(_ position: Int, revealing: Bool = true) {
    aim = .user
    let next: Int = position.clamped(0, arrangement.count - 1)
    if next != focus {
      motion.formerFocus = focus
      motion.pagedBackTo = nil
      motion.focusFade = Fade(from: 1, to: 0, start: now, duration: isAnimated ? 0.15 : 0)
      focus = next
      if magnifier.zoom == nil { magnifier.recentre() }
    }
    if revealing { scroller.reveal(focus, at: now) }
  }

  mutating func move(_ direction: Direction) {
    if isInspecting && pan(direction) { return }
    moveFocus(direction)
  }

  /// Whether up and down go to the previous and the next photo.
  var hasOneLane: Bool { comparison != nil || (scroller.layout.laneCount == 1 && scroller.layout.justified == nil) }

  mutating func moveFocus(_ direction: Direction) {
    let layout: ScrollLayout = scroller.layout
    let distance: Int = direction == .up || direction == .left ? -1 : 1
    if hasOneLane || direction == .left || direction == .right { return step(distance) }
    setFocus(layout.position(inLine: layout.line(of: focus) + distance, beside: focus))
  }

  /// To the next or previous photo.
  mutating func step(_ distance: Int) {
    if comparison == nil { setFocus(focus + distance) } else { changeComparison { $0.step(distance) } }
  }

  /// Steps on if `change` succeeds. That may hide or move the photo, but only in the next arrangement, so the step is to
  /// what followed it before.
  mutating func advancing(after change: (inout PickerState) -> Bool) {
    if change(&self) { step(1) }
  }

  mutating func page(_ direction: Int) {
    if isInspecting { return step(direction) }
    let layout: ScrollLayout = scroller.layout
    var line: Int = layout.line(of: focus) + direction * layout.linesInPage(direction, from: scroller.target)
    let formerTop: Int = layout.positions(inLines: layout.wholeLines(at: scroller.target)).lowerBound
    scroller.page(direction, at: now)
    defer { motion.pagedBackTo = direction < 0 && formerTop > 0 ? formerTop - 1 : nil }
    guard (0..<layout.lineCount).contains(line) else { return setFocus(line < 0 ? 0 : layout.count - 1) }
    // The new page may hold fewer rows than the last.
    let shown: Range<Int> = layout.wholeLines(at: scroller.target)
    if layout.justified != nil && !shown.isEmpty { line = line.clamped(shown.lowerBound, shown.upperBound - 1) }
    setFocus(layout.position(inLine: line, beside: focus))
  }

  /// After the wheel or a drag: the focus moves only as far as it must to stay in view.
  mutating func keepFocusInView() {
    let layout: ScrollLayout = scroller.layout
    let whole: Range<Int> = layout.wholeLines(at: scroller.target)
    let lines: Range<Int> = whole.isEmpty ? layout.visibleLines(at: scroller.target) : whole
    guard !lines.isEmpty else { return }
    let line: Int = layout.line(of: focus).clamped(lines.lowerBound, lines.upperBound - 1)
    setFocus(
      layout.position(inLine: line, beside: focus),
      revealing: whole.isEmpty && pointer.drag == nil && scroller.mode != .free)
  }
}
