import Geometry
import Graphics
import Picker
import Pixels

/// A focus frame in pixels: a filled shape with holes in it. Places are in points, from the bitmap's corner.
struct FrameDrawing: Hashable {
  struct Outline: Hashable {
    let box: Box
    let shape: AnyShape
  }

  let size: Size
  /// One pixel, in points.
  let pixel: Extent
  let color: Color
  let outside: Outline
  let holes: [Outline]

  var bitmap: Bitmap {
    var bitmap = Bitmap(size: size, fill: color.pixel)
    ShapePainter(bounds: outside.box, pixel: pixel).clip(&bitmap, to: outside.shape)
    for hole in holes { ShapePainter(bounds: hole.box, pixel: pixel).erase(hole.shape, from: &bitmap) }
    return bitmap
  }
}

extension Painter {
  /// Returns the cells for the caption.
  func paintMat(around box: Box, corners: Corners) -> Rect {
    let cell: Extent = state.display.cell
    let radius: Double = corners.radius
    // The caption's cells cannot have round corners, so pixels draw its ends.
    let inset: Double = min(radius / cell.width, box.width / 4)
    let left = Int((box.x + inset - 0.01).rounded(.up))
    let caption = Rect(
      x: left, y: box.rounded.maxY, width: Int((box.maxX - inset + 0.01).rounded(.down)) - left, height: 1)
    let photo: Box = points(of: box, around: box)
    // In whole pixels, for a crisp edge.
    let pixel: Double = cell.height / state.display.pixelsPerCell.height
    let width: Double = max(1, (Self.frameWidth / pixel).rounded()) * pixel
    var outside: Box = photo.grown(by: width)
    outside.height += cell.height - width
    let text = Box(x: Double(caption.x), y: box.maxY, width: Double(caption.width), height: 1)
    // A round corner's soft edge must have the frame behind it, or a hairline would show.
    let holes: [FrameDrawing.Outline] = [
      FrameDrawing.Outline(box: photo.grown(by: radius > 0 ? -0.5 : 0), shape: corners.shape),
      FrameDrawing.Outline(box: points(of: text, around: box), shape: Corners.square.shape),
    ]
    paintDrawing(
      around: box, outside: FrameDrawing.Outline(box: outside, shape: corners.grown(by: width).shape),
      holes: holes, leaving: [caption] + (radius > 0 ? [] : [box.enclosed]))
    return caption
  }

  func paintOutline(around box: Box) {
    let corners: Corners = state.corners == .square ? .square : .rounded(radius: min(8, state.corners.radius))
    func outline(_ distance: Double) -> FrameDrawing.Outline {
      FrameDrawing.Outline(
        box: points(of: box, around: box).grown(by: distance), shape: corners.grown(by: distance).shape)
    }
    paintDrawing(
      around: box, outside: outline(Self.frameGap + Self.frameWidth - 1), holes: [outline(Self.frameGap)],
      leaving: [box.enclosed])
  }

  /// In pieces that keep off the cells in `leaving`, so that a move of the focus sends no photo again.
  private func paintDrawing(
    around box: Box, outside: FrameDrawing.Outline, holes: [FrameDrawing.Outline], leaving: [Rect]
  ) {
    let area: Box = box.grown(by: 1)
    let cell: Extent = state.display.cell
    let density: Extent = state.display.pixelsPerCell
    let drawing = FrameDrawing(
      size: pixels(for: area), pixel: Extent(width: cell.width / density.width, height: cell.height / density.height),
      color: theme.ink, outside: outside, holes: holes)
    let content: SharedBitmap = derived.bitmap(.frame(drawing))
    let whole: Rect = area.enclosing.intersection(canvas.clip)
    for clip in canvas.frame.isMoving ? [whole] : whole.subtracting(leaving) {
      var piece = Picture(content, in: area, clip: clip)
      piece.layer = .overlay
      canvas.frame.pictures.append(piece)
    }
  }

  /// A place in cells as one in the drawing of a frame around `box`, on whole pixels.
  private func points(of place: Box, around box: Box) -> Box {
    let density: Extent = state.display.pixelsPerCell
    let cell: Extent = state.display.cell
    func snapped(_ value: Double) -> Double { (value + 0.5).rounded(.down) }
    let corner: Box = box.grown(by: 1).scaled(by: density)
    let exact: Box = place.scaled(by: density)
    let pixels = Box(
      x: snapped(exact.x) - snapped(corner.x), y: snapped(exact.y - corner.y), width: exact.width.rounded(),
      height: exact.height.rounded())
    return pixels.scaled(by: Extent(width: cell.width / density.width, height: cell.height / density.height))
  }
}

extension Corners {
  fileprivate var radius: Double { if case .rounded(let radius) = self { radius } else { self == .circle ? 8 : 0 } }

  fileprivate func grown(by distance: Double) -> Corners {
    self == .square ? self : .rounded(radius: radius + distance)
  }
}
