import Arranging
import Geometry
import Graphics
import Model
import Photos
import Picker
import Pixels

// A closed sweep shows as its panorama, and a closed bracket as one exposure. Its cover stands in until that is made.
extension Painter {
  /// Nil unless the photo is the cover of such a series.
  func previewRequest(for photo: PhotoID, in box: Box) -> BitmapRequest? {
    guard let kind = state.arrangement.stacks.kind(of: photo), kind == .sweep || kind == .bracket,
      state.arrangement.stacks.uncompared.isEmpty, let members = state.arrangement.stack(with: photo),
      !state.arrangement.isOpen(members), members.count <= SeriesFrame.mostPreviewed
    else { return nil }
    let frames: [SeriesFrame] = state.arrangement.stacks.inOrderTaken(members).compactMap { frame in
      state.photos.version(of: frame).map {
        SeriesFrame(path: $0.path, stamp: $0.stamp, turn: state.photos.turn(of: frame).known ?? .upright)
      }
    }
    var request = BitmapRequest(box: pixels(for: box), fit: kind == .sweep ? .contain : self.request(for: box).fit)
    request.rendering = kind == .sweep ? .stitched(frames) : .fused(frames)
    return frames.count == members.count ? request : nil
  }

  /// The shape of a closed sweep's panorama, once that has been made.
  func stitchedAspect(of photo: PhotoID) -> Double? {
    guard state.arrangement.stacks.kind(of: photo) == .sweep, let request = previewRequest(for: photo, in: .unit) else {
      return nil
    }
    return surroundings.bitmap(photo, request).map { Extent($0.content.bitmap.size).aspect }
  }

  /// Paints the preview in the loupe. Returns false if there is none yet, or if the user is judging the cover itself.
  func paintSeriesPreview(of photo: PhotoID) -> Bool {
    let magnifier: Magnifier = state.inspector.magnifier
    guard magnifier.zoom == nil, !magnifier.showsPeaking, !magnifier.showsClipping,
      var request = previewRequest(for: photo, in: Box(state.stage))
    else { return false }
    request.fit = .contain
    ahead.insert(WantedBitmap(photo, request), at: 0)
    guard let (content, part) = surroundings.bitmap(photo, request), part == .unit else { return false }
    var picture = Picture(
      content, in: fitted(Box(state.stage), aspect: Extent(content.bitmap.size).aspect), clip: state.stage)
    picture.style = style(of: photo, shape: AnyShape(RoundedRectangle.square), masks: false)
    canvas.frame.pictures.append(picture)
    shownSource = state.arrangement.stacks.kind(of: photo) == .sweep ? "stitched preview" : "fused preview"
    showsSeriesPreview = true
    return true
  }
}
