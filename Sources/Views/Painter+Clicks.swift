import Geometry
import Photos
import Picker
import Pixels

// A click acts on the photo that the last frame drew under it.
extension Painter {
  /// Where the photo is drawn, which under an effect is not where it is laid out.
  func addHotspot(for photo: PhotoID, in box: Box, effect: VisualEffect) {
    guard !effect.isUpright else {
      return canvas.hotspots.append((effect.moving(box).rounded.intersection(canvas.clip), .photo(photo)))
    }
    let unit = Size(width: 1, height: 1)
    let mapping = Homography(size: unit, box: box, effect: effect, pixel: state.display.cell)
    let corners: [SIMD2<Double>] = [SIMD2(0, 0), SIMD2(1, 0), SIMD2(1, 1), SIMD2(0, 1)].map(mapping.apply)
    for y in mapping.bounds(of: unit).intersection(canvas.clip).rows {
      let middle = Double(y) + 0.5
      let crossings: [Double] = corners.indices.compactMap { (index: Int) -> Double? in
        let (from, to) = (corners[index], corners[(index + 1) % 4])
        guard (from.y <= middle) != (to.y <= middle) else { return nil }
        let side: SIMD2<Double> = to - from
        return from.x + side.x * (middle - from.y) / side.y
      }
      guard let left = crossings.min(), let right = crossings.max() else { continue }
      let span: Rect = Box(x: left, y: Double(y), width: right - left, height: 1).rounded
      canvas.hotspots.append((span.intersection(canvas.clip), .photo(photo)))
    }
  }

  /// A caption or a row's details, which give way to any picture that reaches over them.
  func addHotspot(for photo: PhotoID, besidePicture rect: Rect) {
    canvas.hotspots.insert((rect.intersection(canvas.clip), .photo(photo)), at: 0)
  }
}
