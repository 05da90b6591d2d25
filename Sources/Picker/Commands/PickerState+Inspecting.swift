import Geometry
import Input
import Photos

// The loupe, and the zoom that it shares with a comparison.
extension PickerState {
  package func framing(of photo: PhotoID, in pane: Rect) -> Framing? {
    guard let size = photos.size(of: photo).known, !pane.isEmpty else { return nil }
    let room = Box(pane).scaled(by: display.pixelsPerCell).extent
    let fit = min(4, room.width / Double(size.width), room.height / Double(size.height))
    let isAlone = comparison == nil
    let isPanorama: Bool = isAlone && photos.isPanorama(photo).known == true
    // A tall one is not enlarged, or a wide screen would show only a sliver of it.
    let filling: Double =
      size.width > size.height ? min(4, room.height / Double(size.height)) : min(1, room.width / Double(size.width))
    let scale: Double = inspector.magnifier.zoom ?? (isPanorama ? max(fit, filling) : fit)
    let sphere: Sphere? = lookedAroundSphere(of: photo)
    let window: Extent =
      sphere.map {
        Extent(
          width: inspector.magnifier.fieldOfView / (2 * .pi * $0.coverage.width),
          height: inspector.magnifier.fieldOfView / room.aspect / (.pi * $0.coverage.height))
      } ?? Extent(width: room.width / scale / Double(size.width), height: room.height / scale / Double(size.height))
    var framing = Framing(pane: pane, size: size, scale: scale, fitScale: fit, sphere: sphere, window: window)
    if let followed = inspector.magnifier.followedFace, let own = followedFace(in: photo) {
      framing.faceShift = own.face.centre - followed
    }
    return framing
  }

  package var focusedFraming: Framing? {
    focusedPhoto.flatMap { framing(of: $0, in: comparison.map { comparisonPanes[$0.active] } ?? stage) }
  }

  /// Nil while the photo itself, or a video's poster, is shown.
  package func shownFrame(of photo: PhotoID) -> Int? {
    photos.kind(of: photo).known?.hasClip == true ? inspector.frame(of: photo) : nil
  }

  mutating func toggleLoupe() {
    guard comparison != nil || !inspector.isLoupeOpen else { return show(appearance.browsing) }
    closeComparison()
    inspector.openLoupe()
    relayout()
  }

  /// Opens the loupe if need be, and then changes the magnifier.
  mutating func inspect(_ change: (inout Magnifier) -> Void = { _ in }) {
    if !isInspecting { toggleLoupe() }
    change(&inspector.magnifier)
  }

  mutating func toggleActualSize() {
    inspect()
    let isLookingAround: Bool = focusedFraming?.sphere != nil
    inspector.magnifier.toggleActualSize(isLookingAround: isLookingAround)
  }

  mutating func toggleFlatPanorama() {
    guard let photo = focusedPhoto, sphere(of: photo) != nil || hasShapeOfSphere(photo) else {
      return warn("Only a sphere, or a picture twice as wide as high, can be looked around in.")
    }
    let next: Magnifier.Projection =
      lookedAroundSphere(of: photo) != nil ? .flat : sphere(of: photo) == nil ? .wrapped : .asTagged
    inspect { $0.project(next) }
  }

  /// A click goes to 100% at its spot, or back to the whole photo.
  mutating func toggleZoom(at cell: Point) {
    guard let framing = focusedFraming, framing.sphere == nil else { return }
    guard inspector.magnifier.zoom == nil else { return inspector.magnifier.reset() }
    inspector.magnifier.zoomToActualSize(at: cell, in: framing)
  }

  mutating func zoom(by step: Int) {
    guard let photo = focusedPhoto, let framing = focusedFraming else { return }
    inspector.magnifier.zoom(
      by: step, in: framing, isPanorama: photos.isPanorama(photo).known == true && comparison == nil)
  }

  /// Returns false if there is nowhere to pan, and the key should move the focus instead.
  mutating func pan(_ direction: Direction) -> Bool {
    inspector.magnifier.pan(direction, in: focusedFraming, glidingAt: isAnimated ? now : nil)
  }

  /// A step on a photo that has yet to be read counts if it turns out to have a clip.
  mutating func stepThroughClip(by step: Int) {
    guard let kind = focusedPhoto.map(photos.kind(of:)) else { return }
    guard kind.isPending || kind.known?.hasClip == true else {
      return warn("This is not a video, a Live Photo or a motion photo.")
    }
    inspect()
    inspector.stepThroughClip(by: step)
  }

  /// Nil while the photo is shown flat.
  func lookedAroundSphere(of photo: PhotoID) -> Sphere? {
    let projection: Magnifier.Projection = inspector.magnifier.projection
    guard comparison == nil, projection != .flat, inspector.magnifier.followedFace == nil else { return nil }
    return sphere(of: photo) ?? (projection == .wrapped && hasShapeOfSphere(photo) ? Sphere() : nil)
  }

  private func sphere(of photo: PhotoID) -> Sphere? { photos.sphere(of: photo).known.flatMap { $0 } }

  private func hasShapeOfSphere(_ photo: PhotoID) -> Bool {
    photos.size(of: photo).known.map { abs(Extent($0).aspect - 2) < 0.02 } == true
  }
}
