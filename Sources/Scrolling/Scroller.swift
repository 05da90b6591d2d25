import Geometry

/// A scroll view's position and motion. One engine serves both axes and every view.
package struct Scroller: Sendable {
  package private(set) var layout: ScrollLayout
  package private(set) var mode: ScrollMode
  package var isAnimated: Bool = true
  /// Which way it last moved: 1 towards the end, or -1.
  package private(set) var direction: Int = 1
  package private(set) var lastMoved: Double = -.infinity
  private var spring: Spring = Spring(at: 0)

  package init(layout: ScrollLayout, mode: ScrollMode) {
    self.layout = layout
    self.mode = mode
  }

  package var target: Double { spring.target }
  package var maximumOffset: Double { resting(.greatestFiniteMagnitude / 2, velocity: 1) }

  package func offset(at now: Double) -> Double { spring.value(at: now) }
  package func isMoving(at now: Double) -> Bool { !spring.isResting(at: now) }

  /// Scrolls as little as the behaviour allows to show the whole of an item.
  package mutating func reveal(_ position: Int, at now: Double) {
    move(to: offset(revealing: position, from: target), at: now)
  }

  /// Scrolls an item to the leading edge, or as near it as the behaviour allows.
  package mutating func bringToStart(_ position: Int, at now: Double) {
    let start: Double = layout.offsets(showing: layout.line(of: position)).upperBound
    move(to: offset(revealing: position, from: resting(start)), at: now)
  }

  /// Goes at once to the offset nearest the start at which the item shows.
  package mutating func restart(showing position: Int) { spring = Spring(at: offset(revealing: position, from: 0)) }

  /// Glides in to where it is from up to a viewport before, as if it had scrolled there from the start.
  package mutating func arrive(at now: Double) {
    let end: Double = target
    spring = Spring(at: 0)
    move(to: end, at: now)
  }

  /// Scrolls by as many whole lines as the viewport holds.
  package mutating func page(_ step: Int, at now: Double) {
    let first: Int = layout.wholeLines(at: target).lowerBound
    let next: Int = first + step * layout.linesInPage(step, from: target)
    // Rows of several heights go to a row's edge, or one might pass without ever showing whole.
    let from: Double =
      layout.justified == nil ? Double(layout.start(ofLine: first)) : target + Double(layout.lines.margin)
    let distance: Double =
      layout.isPaged ? Double(step * layout.viewportLength) : Double(layout.start(ofLine: next)) - from
    move(to: resting(target + distance, velocity: layout.justified == nil ? Double(step) : 1), at: now)
  }

  /// One notch of the wheel. Notches add to the target, so a fast wheel gathers speed.
  package mutating func nudge(_ step: Int, at now: Double) {
    // A trackpad sends a burst of notches for one swipe, which should turn one page.
    if mode == .paged && step == direction && now - lastMoved < 0.12 { return }
    let notch: Double = mode == .free ? (layout.axis == .vertical ? 3 : 8) : 1
    let stiffness: Double = mode == .free ? 2 * Spring.gliding : Spring.snappy
    move(to: resting(target + Double(step) * notch, velocity: Double(step)), at: now, stiffness: stiffness)
  }

  /// Follows the pointer, with resistance past either end.
  package mutating func drag(to offset: Double, at now: Double) {
    let inside: Double = offset.clamped(0, maximumOffset)
    let held: Double = inside + (isAnimated ? (offset - inside) / 4 : 0)
    noteMove(to: held, at: now)
    spring = Spring(at: held)
  }

  /// Ends a drag, coasting on with `velocity`.
  package mutating func release(velocity: Double, at now: Double) {
    let coast: Double = mode == .paged ? 0 : velocity / Spring.gliding
    move(
      to: resting(target + coast, velocity: velocity), at: now, velocity: velocity,
      stiffness: mode == .free && velocity != 0 ? Spring.gliding : Spring.snappy)
  }

  /// Takes a new layout, keeping the item that was at position `old` and is now at `new` where it is on the screen.
  package mutating func relayout(_ next: ScrollLayout, mode nextMode: ScrollMode, keeping old: Int, at new: Int) {
    let shift = Double(next.start(ofLine: next.line(of: new)) - layout.start(ofLine: layout.line(of: old)))
    var recounted: ScrollLayout = layout
    recounted.count = next.count
    if next.justified?.breaker == layout.justified?.breaker { recounted.justified = next.justified }
    let isSameShape: Bool = recounted == next && mode == nextMode
    let hasOnlyGrown: Bool = isSameShape && next.justified == nil && shift == 0 && next.count >= layout.count
    let proposed: Double =
      next.axis == layout.axis ? target + shift : next.offsets(showing: next.line(of: new)).upperBound
    layout = next
    mode = nextMode
    if hasOnlyGrown { return }
    let rest: Double = offset(revealing: new, from: mode == .free ? resting(proposed, velocity: 1) : resting(proposed))
    if isSameShape { spring.shift(by: rest - target) } else { spring = Spring(at: rest) }
  }

  /// Takes a layout in which only what lies before or after the item at `position` has changed. The item stays put.
  package mutating func adopt(_ next: ScrollLayout, holding position: Int) {
    let shift = Double(next.start(ofLine: next.line(of: position)) - layout.start(ofLine: layout.line(of: position)))
    layout = next
    spring.shift(by: shift)
  }

  private func offset(revealing position: Int, from start: Double) -> Double {
    let showing: ClosedRange<Double> = layout.offsets(showing: layout.line(of: position))
    if showing.contains(start) { return resting(start, velocity: 1) }
    let nearest: Double = start.clamped(showing.lowerBound, showing.upperBound)
    let rest: Double = resting(nearest, velocity: nearest - start)
    return showing.contains(rest) ? rest : nearest
  }

  private func resting(_ offset: Double, velocity: Double = 0) -> Double {
    mode.behavior.restingOffset(for: ScrollProposal(offset: offset, velocity: velocity), in: layout)
  }

  private mutating func move(
    to offset: Double, at now: Double, velocity: Double? = nil, stiffness: Double = Spring.snappy
  ) {
    guard offset != target else { return }
    noteMove(to: offset, at: now)
    guard isAnimated else {
      spring = Spring(at: offset)
      return
    }
    // Never trailing by more than a viewport makes a long jump as quick as a page, and keeps a held key current.
    let reach: Double = velocity == nil ? Double(layout.viewportLength) : .infinity
    spring.retarget(offset, at: now, reach: reach, velocity: velocity, stiffness: stiffness)
  }

  private mutating func noteMove(to offset: Double, at now: Double) {
    if offset != target { direction = offset > target ? 1 : -1 }
    lastMoved = now
  }
}
