import Geometry
import Graphics
import Photos
import Picker
import Scrolling

// The grid, the list, the carousel and the filmstrip. Only what shows is visited.
extension Painter {
  func paintScrollView() {
    let scroller: Scroller = state.viewport.scroller
    let layout: ScrollLayout = scroller.layout
    guard !layout.viewport.isEmpty else { return }
    let offset: Double = scroller.offset(at: now)
    canvas.clip = state.inspector.isLoupeOpen ? layout.viewport.intersection(filmstripArea) : areaBelowPinnedHeading
    if scroller.isMoving(at: now) || state.settings.transitions.isPlaying(at: now) { keepMoving() }
    if state.pointer.isDragging { canvas.frame.isMoving = true }
    if layout.axis == .vertical && state.content.width == screen.width {
      canvas.frame.scrolling = ScrollHint(rows: canvas.clip.rows, offset: Int(offset.rounded()))
    }
    // One more line each way, since an effect can pull a hidden photo into view.
    let lines: Range<Int> = layout.visibleLines(at: offset)
    let spare: Int = state.settings.transitions.kinds.contains(.coverflow) && !state.inspector.isLoupeOpen ? 1 : 0
    let positions: Range<Int> = layout.positions(inLines: lines.lowerBound - spare..<lines.upperBound + spare)
    namesakes = Namesakes(around: positions, in: state)
    for position in positions.sorted(by: { abs($0 - state.focus) > abs($1 - state.focus) }) {
      paintTile(at: position, in: layout.frame(of: position, at: offset), effect: effect(at: position))
    }
    canvas.clip = state.inspector.isLoupeOpen ? canvas.clip : state.content
    paintHeadings(among: positions, offset: offset)
    if state.arrangement.count == 0, let advice = subfoldersAdvice {
      canvas.place(Text(" \(advice) ", theme.warning).background(theme.bar), in: state.content, .bottom)
    }
    paintIndicator(offset: offset)
    wantTiles()
  }

  /// The focused photo sheds its effect, and the one that had the focus takes its own up again.
  private func effect(at position: Int) -> VisualEffect {
    guard !state.inspector.isLoupeOpen else { return .identity }
    let effect: VisualEffect = state.settings.transitions.effect(
      onLine: state.viewport.scroller.layout.line(of: position), in: state.viewport.scroller, at: now)
    let left: Double = state.viewport.focusFade.value(at: now)
    guard position == state.focus || (position == state.viewport.formerFocus && left > 0) else { return effect }
    if left > 0 && effect != .identity { keepMoving() }
    return effect.weakened(to: position == state.focus ? left : 1 - left)
  }

  /// What is wanted comes from where scrolling will end, so a long jump loads nothing on the way.
  private func wantTiles() {
    let layout: ScrollLayout = state.viewport.scroller.layout
    let lines: Range<Int> = layout.visibleLines(at: state.viewport.scroller.target)
    let reach: Int = max(2, lines.count) + (state.viewport.isJustified ? 1 : 0)
    let isForward: Bool = state.viewport.scroller.direction > 0
    // Justified rows need the shapes behind them too, before they come into view.
    let behind: Int = state.viewport.isJustified ? reach : 1
    let after: Range<Int> = layout.positions(
      inLines: lines.upperBound..<lines.upperBound + (isForward ? reach : behind))
    let before: Range<Int> = layout.positions(
      inLines: lines.lowerBound - (isForward ? behind : reach)..<lines.lowerBound)
    func wants(_ positions: [Int]) -> [WantedBitmap] {
      positions.compactMap { position in
        state.arrangement.photo(at: position).map {
          WantedBitmap($0, request(for: photoBox(of: $0, inTile: layout.frame(of: position, at: 0))))
        } ?? wantedCover(at: position, inTile: layout.frame(of: position, at: 0))
      }
    }
    let showing: [WantedBitmap] = wants(
      layout.positions(inLines: lines).sorted { abs($0 - state.focus) < abs($1 - state.focus) })
    let coming: [WantedBitmap] = wants(isForward ? after + before.reversed() : before.reversed() + after)
    let previews: [WantedBitmap] = layout.positions(inLines: lines).compactMap { position in
      guard let photo = state.arrangement.photo(at: position) else { return nil }
      let box: Box = photoBox(of: photo, inTile: layout.frame(of: position, at: 0))
      return previewRequest(for: photo, in: box).map { WantedBitmap(photo, $0) }
    }
    visible += showing
    ahead += previews + coming
  }
}
