import Geometry

/// How a picture meets a box of another shape.
package enum Fit: String, CaseIterable, Sendable {
  case fill, contain
}

/// The pixels that a view wants of a photo.
package struct BitmapRequest: Hashable, Sendable {
  package var box: Size
  package var fit: Fit
  /// The part of the upright photo, as fractions.
  package var region: Box
  /// A frame of its `FrameStrip`, in place of the photo or the poster.
  package var frame: Int?
  /// What a sidecar has the picture turned by, once it is upright as its own file says.
  package var turn: Orientation = .upright
  /// Whether only the picture's own pixels will do.
  package var skipsPreviews: Bool = false
  package var rendering: Rendering = .plain

  package init(box: Size, fit: Fit, region: Box = .unit, frame: Int? = nil) {
    self.frame = frame
    self.box = box
    self.fit = fit
    self.region = region
  }

  /// Whether it asks for the photo's own picture, and not for a frame or a rendering that can fail by itself.
  package var isPlain: Bool { frame == nil && rendering == .plain }

  /// Whether the two ask for the same picture, at whatever size and of whatever part.
  package func hasSameSource(as other: BitmapRequest) -> Bool {
    frame == other.frame && rendering == other.rendering && turn == other.turn
  }

  /// The part of a photo of this size that is shown, as fractions.
  package func part(of photo: Size) -> Box {
    fit == .fill ? Self.crop(region, of: Extent(photo).aspect, to: Extent(box).aspect) : region
  }

  /// The part of `region` that fills a tile. Heads are near the top of a portrait, so most is cut from below.
  package static func crop(_ region: Box = .unit, of photoAspect: Double, to tileAspect: Double) -> Box {
    var part: Box = region.fitting(aspect: tileAspect / photoAspect)
    if photoAspect < 1.05 { part.y = region.y + 0.1 * (region.height - part.height) }
    return part
  }

  /// Output pixels for each of the photo's. Photos are never enlarged before they are drawn.
  package func scale(for photo: Size) -> Double {
    let shown: Box = part(of: photo).scaled(by: Extent(photo))
    return min(1, Double(box.width) / shown.width, Double(box.height) / shown.height)
  }

  package func outputSize(for photo: Size) -> Size {
    let shown: Box = part(of: photo).scaled(by: Extent(photo))
    let factor: Double = scale(for: photo)
    return Size(
      width: max(1, Int((shown.width * factor).rounded())), height: max(1, Int((shown.height * factor).rounded())))
  }
}

/// A request, and the photo that it is for.
package struct WantedBitmap: Hashable, Sendable {
  package let photo: PhotoID
  package let request: BitmapRequest

  package init(_ photo: PhotoID, _ request: BitmapRequest) {
    self.photo = photo
    self.request = request
  }
}
