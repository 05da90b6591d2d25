import Geometry
import Pixels

/// Makes and keeps *sprites*: pictures at their size on one kind of canvas, with their style painted on.
final class SpriteMaker {
  struct Key: Hashable {
    let content: SharedBitmap
    let part: Box
    let size: Size
    let style: PictureStyle
  }

  /// Canvas pixels in one cell.
  let density: Extent
  /// One canvas pixel, in points.
  let pixel: Extent
  private var sprites: RecentValues<Key, Bitmap>

  init(density: Size, cell: Extent, mostBytes: Int = 24 << 20) {
    sprites = RecentValues(mostBytes: mostBytes)
    self.density = Extent(density)
    pixel = Extent(width: cell.width / self.density.width, height: cell.height / self.density.height)
  }

  func key(for picture: Picture) -> Key {
    let size = Size(
      width: max(1, Int((picture.box.width * density.width).rounded())),
      height: max(1, Int((picture.box.height * density.height).rounded())))
    return Key(content: picture.content, part: picture.part, size: size, style: picture.style)
  }

  /// Where the sprite lies on the canvas before any effect. A border that straddles the edge makes it larger.
  func place(of picture: Picture) -> Box {
    let size: Size = key(for: picture).size
    let margin: Size = margin(for: picture.style)
    let box: Box = picture.box.scaled(by: density)
    var place = Box(Rect(size).inset(x: -margin.width, y: -margin.height))
    place.x += (box.x + 0.5).rounded(.down)
    place.y += (box.y + 0.5).rounded(.down)
    return place
  }

  /// The cells that the picture can touch.
  func cells(under picture: Picture) -> Rect {
    let size: Size = key(for: picture).size
    let touched: Rect = Homography(size: size, box: place(of: picture), effect: picture.effect, pixel: pixel)
      .bounds(of: size)
    return Box(touched).scaled(by: Extent(width: 1 / density.width, height: 1 / density.height)).enclosing
      .intersection(picture.clip)
  }

  func draw(_ picture: Picture, on canvas: inout Bitmap) {
    let clip: Rect = Box(picture.clip).scaled(by: density).rounded
    canvas.draw(
      sprite(for: key(for: picture)), in: place(of: picture), effect: picture.effect, clip: clip, pixel: pixel)
  }

  func sprite(for key: Key) -> Bitmap {
    sprites.value(for: key) {
      let sprite: Bitmap = paint(key)
      // A key keeps its bitmap alive.
      return (sprite, max(sprite.byteCount, key.content.bitmap.byteCount))
    }
  }

  private func margin(for style: PictureStyle) -> Size {
    let outset: Double = style.border?.outset ?? 0
    return Size(width: Int((outset / pixel.width).rounded(.up)), height: Int((outset / pixel.height).rounded(.up)))
  }

  private func paint(_ key: Key) -> Bitmap {
    var sprite: Bitmap = key.content.bitmap.resized(to: key.size, part: key.part)
    let style: PictureStyle = key.style
    var bounds = Box(Rect(key.size)).scaled(by: pixel)
    if let ground = style.greyedInto { sprite.grey(into: ground) }
    if style.dim > 0 { sprite.darken(by: style.dim) }
    if style.shape != AnyShape(RoundedRectangle.square) {
      ShapePainter(bounds: bounds, pixel: pixel).clip(&sprite, to: style.shape)
    }
    let margin: Size = margin(for: style)
    if margin != .zero {
      var larger = Bitmap(size: Rect(key.size).inset(x: -margin.width, y: -margin.height).size)
      larger.draw(sprite, at: Point(x: margin.width, y: margin.height), clip: Rect(larger.size))
      sprite = larger
      bounds = Box(Rect(key.size).offset(x: margin.width, y: margin.height)).scaled(by: pixel)
    }
    if let border = style.border { ShapePainter(bounds: bounds, pixel: pixel).draw(border, on: &sprite) }
    style.checkmark?.paint(on: &sprite, in: bounds, shape: style.shape, pixel: pixel)
    return sprite
  }
}

extension Checkmark {
  /// The centre, in points from the middle of the picture: 8 clear of the corner, less in a small picture, or as near as the shape allows.
  static func centre(in extent: Extent, shape: AnyShape) -> SIMD2<Float> {
    let half: SIMD2<Float> = SIMD2(Float(extent.width), Float(extent.height)) / 2
    let inset: Float = min(20, 0.6 * half.min())
    var centre: SIMD2<Float> = half - inset
    while centre.min() > 1, shape.base.distance(to: centre, half: half) > -0.85 * inset { centre -= 1 }
    return centre
  }

  fileprivate func paint(on sprite: inout Bitmap, in bounds: Box, shape: AnyShape, pixel: Extent) {
    let size = Float(scale * min(1, min(bounds.width, bounds.height) / 64))
    let centre: SIMD2<Float> =
      SIMD2(Float(bounds.midX), Float(bounds.midY)) + Self.centre(in: bounds.extent, shape: shape)
    let tick: [SIMD2<Float>] = [SIMD2(-4.5, 0.3), SIMD2(-1.3, 3.6), SIMD2(4.6, -3.6)].map { centre + $0 * size }
    Pen(color: .white, width: 24 * size).draw([[centre]], on: &sprite, pixel: pixel)
    Pen(color: color, width: 20 * size).draw([[centre]], on: &sprite, pixel: pixel)
    Pen(color: .white, width: 2.2 * size).draw([tick], on: &sprite, pixel: pixel)
  }
}
