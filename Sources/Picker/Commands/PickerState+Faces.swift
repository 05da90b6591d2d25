import Geometry
import Model
import Photos

// Looking at faces: their close-ups, the zoom that follows one, and the search for its person.
extension PickerState {
  /// The rows under a photo in the loupe or a comparison, of which the last is for the close-ups' captions.
  package var closeUpRows: Int {
    guard inspector.showsCloseUps, isInspecting, content.height >= 12 else { return 0 }
    return (content.height / 4).clamped(5, comparison == nil ? 12 : 8)
  }

  /// What the screen shows or acts on besides the rule's and the caption's own needs.
  package var inspectedSources: Sources {
    let showsFaces: Bool = inspector.showsCloseUps || inspector.magnifier.followedFace != nil
    let needsFaces: Bool = detailsWidth > 0 || (isInspecting && showsFaces) || input.wait?.subject == .faces
    return (needsFaces ? Sources.faces : []).union(detailsWidth > 0 || draft != nil ? .places : [])
  }

  /// The photos of which that is wanted, with those that the loupe may come to next.
  package var inspectedPhotos: [PhotoID] {
    let step: Int = viewport.scroller.direction
    let positions: [Int] = inspector.isLoupeOpen ? [focus + step, focus - step, focus + 2 * step] : []
    return [focusedPhoto].compactMap { $0 } + (comparison?.panes ?? positions.compactMap(arrangement.photo(at:)))
  }

  /// Which of the photo's faces the zoom is on, counted from the largest.
  package func followedFace(in photo: PhotoID) -> (index: Int, face: Face)? {
    inspector.magnifier.followedFace.flatMap { photos.faces(of: photo).known?.nearest(to: $0) }
  }

  /// The zoom moves with its face, however that shifts from frame to frame.
  mutating func keepZoomOnFace() {
    guard isInspecting, let face = focusedPhoto.flatMap(followedFace(in:))?.face else { return }
    inspector.magnifier.follow(faceAt: face.centre)
  }

  mutating func toggleCloseUps() {
    guard !inspector.showsCloseUps || !isInspecting else { return showCloseUps(false) }
    whenFacesAreKnown(mayBeNone: true) { state, _ in state.showCloseUps(true) }
  }

  /// The first is the largest, and the others follow from left to right. After the last comes the whole photo.
  mutating func zoomToNextFace(among faces: [Face]) {
    let order: [Int] = faces.fromLeftToRight
    guard isInspecting, let current = focusedPhoto.flatMap(followedFace(in:))?.index else { return zoom(to: faces[0]) }
    let next: Int = order[((order.firstIndex(of: current) ?? 0) + 1) % order.count]
    if next == 0 { inspector.magnifier.reset() } else { zoom(to: faces[next]) }
  }

  mutating func zoom(to face: Face) {
    showCloseUps(true)
    guard let framing = focusedFraming else { return }
    // The face takes about two thirds of the pane, which leaves room for hair and chin.
    let room: Double = min(framing.window.width / face.box.width, framing.window.height / face.box.height)
    inspector.magnifier.zoom(to: min(4, max(framing.fitScale, 0.65 * room * framing.scale)), onFaceAt: face.centre)
  }

  /// The person is the one whom the zoom is on, or else the largest.
  mutating func searchForPerson(among faces: [Face]) {
    guard let photo = focusedPhoto else { return }
    let face: Int = isInspecting ? followedFace(in: photo)?.index ?? 0 : 0
    closeComparison()
    if inspector.isLoupeOpen { toggleLoupe() }
    begin(.person(photos.list.id(of: photo), face: face, turn: photos.turn(of: photo).known?.rawValue))
  }

  /// Keys that follow wait too, since they may be meant for what this leads to.
  mutating func whenFacesAreKnown(
    mayBeNone: Bool = false, _ act: @escaping @Sendable (inout PickerState, [Face]) -> Void
  ) {
    guard let photo = focusedPhoto else { return }
    let faces: TableCell<[Face]> = photos.faces(of: photo)
    if faces.isPending {
      let areFound: @Sendable (PickerState) -> Bool = { !$0.photos.faces(of: photo).isPending }
      let wait = Wait(subject: .faces, reason: "Finding faces", isOver: areFound) { state in
        if state.focusedPhoto == photo { state.whenFacesAreKnown(mayBeNone: mayBeNone, act) }
      }
      return input.begin(wait)
    }
    guard faces.known?.isEmpty == false || (mayBeNone && photos.readers[.faces].known != nil) else {
      return giveUp(warning: faces.failure?.reason.capitalizedStart ?? "No face was found in this photo.")
    }
    act(&self, faces.known ?? [])
  }

  private mutating func showCloseUps(_ shows: Bool) {
    inspect()
    inspector.showsCloseUps = shows
    relayout()
  }
}
