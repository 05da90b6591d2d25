import Geometry
import Photos
import Picker
import Pixels

// Where a photo lies in the place that the layout gives it.
extension Painter {
  /// Where the photo goes in a tile's frame.
  func photoBox(of photo: PhotoID, inTile frame: Box) -> Box {
    hasDetailsBeside(photo) ? thumbnailBox(of: photo, inRow: frame) : boxInsideRing(shapeBox(of: photo, inTile: frame))
  }

  /// The largest part of `box` with this aspect, a whole number of cells from its edges.
  func fitted(_ box: Box, aspect: Double) -> Box {
    let exact: Box = box.fitting(aspect: aspect / state.display.cell.aspect)
    let width: Double = max(1, exact.width.rounded())
    let height: Double = max(1, exact.height.rounded())
    return Box(
      x: box.x + ((box.width - width) / 2).rounded(.down), y: box.y + ((box.height - height) / 2).rounded(.down),
      width: width,
      height: height)
  }

  /// The tile less its caption, and less what its shape leaves empty.
  func shapeBox(of photo: PhotoID, inTile frame: Box) -> Box {
    var box: Box = frame
    box.height = max(1, frame.height - 1)
    guard !state.viewport.isJustified,
      let aspect = state.corners.shape.base.aspect ?? portraitAspect(ofCard: photo)
        ?? panoramaAspect(ofTile: photo, in: box)
    else {
      return box
    }
    var shape: Box = fitted(box, aspect: aspect)
    shape.y = box.maxY - shape.height
    if state.view == .carousel && state.columnCount == 1 {
      // A narrow card leans towards the middle, so that it still peeks in.
      let side: Double = ((box.midX - Box(state.content).midX) / box.width).clamped(-1, 1)
      shape.x -= (side * (shape.x - box.x)).rounded()
    }
    return shape
  }

  /// The carousel is the largest view, so there a portrait's card takes its shape.
  private func portraitAspect(ofCard photo: PhotoID) -> Double? {
    guard state.view == .carousel, let size = state.photos.size(of: photo).known, size.width <= size.height else {
      return nil
    }
    return max(0.5, Extent(size).aspect)
  }

  /// In the grid a panorama is a band that shows its whole width, unless that would be too thin to make out.
  private func panoramaAspect(ofTile photo: PhotoID, in box: Box) -> Double? {
    guard state.view == .grid else { return nil }
    let size: Size? = state.photos.isPanorama(photo).known == true ? state.photos.size(of: photo).known : nil
    guard let aspect = stitchedAspect(of: photo) ?? size.map({ Extent($0).aspect }), aspect >= 2 else { return nil }
    return min(aspect, box.width * state.display.cell.aspect / min(3, box.height))
  }

  /// A justified place is the photo's shape as nearly as whole cells allow, unless it was made before that was known.
  func wholeBox(aspect: Double, in place: Box) -> Box {
    let exact: Box = place.fitting(aspect: aspect / state.display.cell.aspect)
    let rounding: Double = state.display.drawsPixels ? 0.01 : 0.55 / place.height + 1 / place.width
    if exact.width * exact.height * (1 + rounding) >= place.width * place.height { return place }
    return state.display.drawsPixels ? exact : fitted(place, aspect: aspect)
  }
}
