import Geometry
import Input
import Photos
import Scrolling

/// The zoom and position that the loupe and all compared photos share.
package struct Magnifier: Sendable {
  /// Screen pixels for each of the photo's. Nil is the photo's own best: all of it, or a panorama's full height.
  package var zoom: Double?
  package var isFlat: Bool = false
  package var showsPeaking: Bool = false
  package var showsClipping: Bool = false
  /// The width of a look-around view, in radians.
  package var fieldOfView: Double = 1.6
  /// The point in the middle, in thousandths of the photo, a unit in which the springs' thresholds suit.
  private var across: Spring = Spring(at: 500)
  private var down: Spring = Spring(at: 500)

  /// Where it is heading, in fractions of the photo.
  package var aim: SIMD2<Double> { SIMD2(across.target, down.target) / 1000 }

  package func centre(at now: Double) -> SIMD2<Double> { SIMD2(across.value(at: now), down.value(at: now)) / 1000 }
  package func isMoving(at now: Double) -> Bool { !across.isResting(at: now) || !down.isResting(at: now) }

  mutating func reset() {
    zoom = nil
    recentre()
  }

  mutating func recentre() { jump(to: SIMD2(0.5, 0.5)) }
  mutating func jump(to point: SIMD2<Double>) {
    across = Spring(at: point.x * 1000)
    down = Spring(at: point.y * 1000)
  }

  mutating func glide(to point: SIMD2<Double>, at now: Double) {
    across.retarget(point.x * 1000, at: now)
    down.retarget(point.y * 1000, at: now)
  }
}

/// How one photo lies in a pane.
package struct Framing {
  package let pane: Rect
  /// The photo's, in pixels.
  package let size: Size
  package let scale: Double
  /// The scale that shows all of it.
  package let fitScale: Double
  /// Set when it is shown as a look-around view.
  package let sphere: Box?
  /// The part that the pane can show, as fractions of the photo. It is more than 1 where the photo leaves room.
  package let window: Extent

  /// The nearest centre that leaves no needless gap.
  package func confined(_ centre: SIMD2<Double>) -> SIMD2<Double> {
    func axis(_ value: Double, _ span: Double) -> Double { span >= 1 ? 0.5 : value.clamped(span / 2, 1 - span / 2) }
    guard let sphere else { return SIMD2(axis(centre.x, window.width), axis(centre.y, window.height)) }
    return SIMD2(
      sphere.width > 0.999 ? centre.x : axis(centre.x, window.width),
      sphere.height > 0.999 ? centre.y.clamped(0, 1) : axis(centre.y, window.height))
  }

  /// Where the whole photo lies on the screen, in cells.
  package func box(centre wanted: SIMD2<Double>) -> Box {
    let centre: SIMD2<Double> = confined(wanted)
    let width = Double(pane.width) / window.width
    let height = Double(pane.height) / window.height
    return Box(
      x: Box(pane).midX - centre.x * width, y: Box(pane).midY - centre.y * height, width: width, height: height)
  }
}

extension PickerState {
  private static let zoomSteps: [Double] = [0.03125, 0.0625, 0.125, 0.25, 0.5, 1, 2, 4]

  package func framing(of photo: PhotoID, in pane: Rect) -> Framing? {
    guard let size = photos.size(of: photo).known, !pane.isEmpty else { return nil }
    let room = Box(pane).scaled(by: display.pixelsPerCell).extent
    let fit = min(4, room.width / Double(size.width), room.height / Double(size.height))
    let isAlone = comparison == nil
    let fillsHeight = isAlone && photos.isPanorama(photo).known == true
    let scale = magnifier.zoom ?? (fillsHeight ? max(fit, min(4, room.height / Double(size.height))) : fit)
    let sphere = isAlone && !magnifier.isFlat ? sphere(of: photo) : nil
    let window: Extent =
      sphere.map {
        Extent(
          width: magnifier.fieldOfView / (2 * .pi * $0.width),
          height: magnifier.fieldOfView / room.aspect / (.pi * $0.height))
      } ?? Extent(width: room.width / scale / Double(size.width), height: room.height / scale / Double(size.height))
    return Framing(pane: pane, size: size, scale: scale, fitScale: fit, sphere: sphere, window: window)
  }

  private func sphere(of photo: PhotoID) -> Box? { photos.sphere(of: photo).known.flatMap { $0 } }

  package var focusedFraming: Framing? {
    focusedPhoto.flatMap { framing(of: $0, in: comparison.map { comparisonPanes[$0.active] } ?? stage) }
  }

  mutating func toggleLoupe() {
    switch mode {
    case .loupe: return show(browsing)
    case .compare: closeComparison()
    case .browse: break
    }
    mode = .loupe
    magnifier.reset()
    relayout()
  }

  /// Opens the loupe if need be, then changes the magnifier.
  mutating func inspect(_ change: (inout Magnifier) -> Void) {
    if !isInspecting { toggleLoupe() }
    change(&magnifier)
  }

  mutating func toggleActualSize() {
    inspect { $0.zoom = $0.zoom == nil ? 1 : nil }
    guard focusedFraming?.sphere != nil else { return }
    magnifier.isFlat = true
    magnifier.zoom = 1
  }

  mutating func toggleFlatPanorama() {
    guard focusedPhoto.flatMap(sphere(of:)) != nil else {
      return warn("This photo is not a look-around panorama")
    }
    inspect { $0.isFlat.toggle() }
    magnifier.zoom = nil
  }

  mutating func zoom(by step: Int) {
    guard let framing = focusedFraming else { return }
    if framing.sphere != nil {
      magnifier.fieldOfView = (magnifier.fieldOfView * (step > 0 ? 0.8 : 1.25)).clamped(0.3, 2.2)
      return
    }
    magnifier.jump(to: framing.confined(magnifier.aim))
    if step > 0 {
      magnifier.zoom = Self.zoomSteps.first { $0 > framing.scale * 1.15 } ?? 4
      return
    }
    let next: Double? = Self.zoomSteps.last { $0 < framing.scale / 1.01 && $0 > framing.fitScale * 1.15 }
    let isPanorama: Bool = focusedPhoto.flatMap { photos.isPanorama($0).known } == true && comparison == nil
    magnifier.zoom = next ?? (isPanorama ? framing.fitScale : nil)
  }

  /// False if there is nowhere to pan and the key should move the focus instead.
  mutating func pan(_ direction: Direction) -> Bool {
    guard let framing = focusedFraming else { return magnifier.zoom != nil }
    let steps: [Direction: SIMD2<Double>] = [.left: [-1, 0], .right: [1, 0], .up: [0, -1], .down: [0, 1]]
    let start: SIMD2<Double> = framing.confined(magnifier.aim)
    let end: SIMD2<Double> = framing.confined(
      start + (steps[direction] ?? .zero) * SIMD2(framing.window.width, framing.window.height) / 4)
    let overflows: Bool = max(1 - framing.window.width, 1 - framing.window.height) > 0.001
    // At the end of a panorama that was not zoomed, the key goes on to the next photo.
    guard end != start else { return overflows && (magnifier.zoom != nil || direction == .up || direction == .down) }
    if start != magnifier.aim { magnifier.jump(to: start) }
    if isAnimated { magnifier.glide(to: end, at: now) } else { magnifier.jump(to: end) }
    return true
  }

  mutating func dragPhoto(by cells: SIMD2<Double>) {
    guard let framing = focusedFraming else { return }
    let perCell: SIMD2<Double> = SIMD2(
      framing.window.width / Double(framing.pane.width), framing.window.height / Double(framing.pane.height))
    magnifier.jump(to: framing.confined(framing.confined(magnifier.aim) + cells * perCell))
  }
}
