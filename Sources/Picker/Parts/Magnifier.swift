import Geometry
import Input
import Scrolling

/// The zoom and position that the loupe and all compared photos share.
package struct Magnifier: Sendable {
  enum Projection: Sendable {
    case asTagged, flat
    /// A picture of a sphere's shape is looked around in, even if it has no tags.
    case wrapped
  }

  /// Screen pixels for each of the photo's. Nil is the photo's own best: all of it, or a panorama's shorter side.
  package private(set) var zoom: Double? { didSet { if zoom == nil { followedFace = nil } } }
  /// The middle of the face that the zoom stays on, in the focused photo.
  private(set) var followedFace: SIMD2<Double>?
  private(set) var projection: Projection = .asTagged
  package private(set) var showsPeaking: Bool = false
  package private(set) var showsClipping: Bool = false
  /// The width of a look-around view, in radians.
  package private(set) var fieldOfView: Double = Sphere().firstFieldOfView
  /// The sphere that is being looked around in.
  private var sphere: Sphere?
  /// The point in the middle, in thousandths of the photo, a unit in which the springs' thresholds suit.
  private var across: Spring = Spring(at: 500)
  private var down: Spring = Spring(at: 500)

  private static let zoomSteps: [Double] = [0.03125, 0.0625, 0.125, 0.25, 0.5, 1, 2, 4]

  /// Where it is heading, in fractions of the photo.
  package var aim: SIMD2<Double> { SIMD2(across.target, down.target) / 1000 }

  package func centre(at now: Double) -> SIMD2<Double> { SIMD2(across.value(at: now), down.value(at: now)) / 1000 }
  package func isMoving(at now: Double) -> Bool { !across.isResting(at: now) || !down.isResting(at: now) }

  mutating func togglePeaking() { showsPeaking.toggle() }
  mutating func toggleClipping() { showsClipping.toggle() }
  mutating func recentre() { jump(to: sphere?.firstAim ?? SIMD2(0.5, 0.5)) }

  /// A look-around view begins where its tags say.
  mutating func follow(_ next: Sphere?) {
    guard exchange(&sphere, with: next) != next, zoom == nil else { return }
    fieldOfView = next?.firstFieldOfView ?? fieldOfView
    recentre()
  }

  mutating func reset() {
    zoom = nil
    recentre()
  }

  mutating func project(_ next: Projection) {
    projection = next
    zoom = nil
  }

  /// A look-around view has no actual size, so it is flattened.
  mutating func toggleActualSize(isLookingAround: Bool) {
    zoom = zoom == nil || isLookingAround ? 1 : nil
    if isLookingAround { projection = .flat }
  }

  mutating func zoom(to scale: Double, onFaceAt place: SIMD2<Double>) {
    zoom = scale
    followedFace = place
    jump(to: place)
  }

  /// Moves by as much as the face has, so that a pan from it is kept.
  mutating func follow(faceAt place: SIMD2<Double>) {
    guard let earlier = followedFace, earlier != place else { return }
    followedFace = place
    jump(to: aim + place - earlier)
  }

  /// Goes to 100%, so that the spot under this cell stays there.
  mutating func zoomToActualSize(at cell: Point, in framing: Framing) {
    let place: Box = framing.box(centre: aim)
    let point: SIMD2<Double> = SIMD2(Double(cell.x), Double(cell.y)) + 0.5
    let size = SIMD2(place.width, place.height)
    let middle = SIMD2(Box(framing.pane).midX, Box(framing.pane).midY)
    jump(to: (point - SIMD2(place.x, place.y) - (point - middle) * framing.scale) / size)
    zoom = 1
  }

  /// A panorama's own best zoom is not the one that shows all of it.
  mutating func zoom(by step: Int, in framing: Framing, isPanorama: Bool) {
    guard framing.sphere == nil else {
      fieldOfView = (fieldOfView * (step > 0 ? 0.8 : 1.25)).clamped(
        Sphere.fieldsOfView.lowerBound, Sphere.fieldsOfView.upperBound)
      return
    }
    jump(to: framing.confined(aim))
    if step > 0 {
      zoom = Self.zoomSteps.first { $0 > framing.scale * 1.15 } ?? 4
    } else {
      let next: Double? = Self.zoomSteps.last { $0 < framing.scale / 1.01 && $0 > framing.fitScale * 1.15 }
      zoom = next ?? (isPanorama ? framing.fitScale : nil)
    }
  }

  /// Returns false if there is nowhere to pan, and the key should move the focus instead. With a time, it glides.
  mutating func pan(_ direction: Direction, in framing: Framing?, glidingAt now: Double?) -> Bool {
    guard let framing else { return zoom != nil }
    let steps: [Direction: SIMD2<Double>] = [.left: [-1, 0], .right: [1, 0], .up: [0, -1], .down: [0, 1]]
    let start: SIMD2<Double> = framing.confined(aim)
    let end: SIMD2<Double> = framing.confined(
      start + (steps[direction] ?? .zero) * SIMD2(framing.window.width, framing.window.height) / 4)
    let overflows: Bool = max(1 - framing.window.width, 1 - framing.window.height) > 0.001
    // At the end of a panorama that was not zoomed, the key goes on to the next photo.
    guard end != start else { return overflows && (zoom != nil || direction == .up || direction == .down) }
    guard let now else {
      jump(to: end)
      return true
    }
    if start != aim { jump(to: start) }
    across.retarget(end.x * 1000, at: now)
    down.retarget(end.y * 1000, at: now)
    return true
  }

  mutating func drag(by cells: SIMD2<Double>, in framing: Framing) {
    let perCell: SIMD2<Double> = SIMD2(
      framing.window.width / Double(framing.pane.width), framing.window.height / Double(framing.pane.height))
    jump(to: framing.confined(framing.confined(aim) + cells * perCell))
  }

  private mutating func jump(to point: SIMD2<Double>) {
    across = Spring(at: point.x * 1000)
    down = Spring(at: point.y * 1000)
  }
}
