import Geometry
import Photos
import Picker
import Pixels

// A RAW at 100%, where the camera's preview gives way to the sensor's own pixels.
extension Painter {
  struct Development {
    /// The latest part that has been developed.
    let layer: (content: SharedBitmap, part: Box)?
    let isDone: Bool
    let failure: String?
  }

  /// Asks for the part that `preview` shows to be developed. Nil unless the photo is a RAW at 100% or more.
  func development(of photo: PhotoID, like preview: BitmapRequest, in pane: Rect) -> Development? {
    guard FileKind(of: state.photos.list.id(of: photo)) == .raw, let framing = state.framing(of: photo, in: pane),
      framing.sphere == nil
    else { return nil }
    if photo == state.focusedPhoto { shownSource = framing.scale >= 1 ? "camera's preview" : nil }
    guard framing.scale >= 1 else { return nil }
    var request: BitmapRequest = preview
    request.rendering = .developed
    ahead.insert(WantedBitmap(photo, request), at: 0)
    let isDone: Bool = surroundings.isFinal(photo, request)
    if isDone && photo == state.focusedPhoto { shownSource = "developed RAW" }
    return Development(
      layer: surroundings.bitmap(photo, request), isDone: isDone, failure: surroundings.failure(photo, request))
  }

  func paintProgress(of development: Development, over shown: Rect) {
    if let failure = development.failure {
      paintRemark("only the camera's preview: \(failure)", isWarning: true, over: shown)
    } else if !development.isDone {
      paintRemark("\(spin()) the camera's preview, while the RAW is developed", isWarning: false, over: shown)
    }
  }
}
