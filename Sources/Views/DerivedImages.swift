import Geometry
import Pixels

/// Images made from others. Giving back the same object lets the back ends skip work that they have done.
final class DerivedImages {
  enum Recipe: Hashable {
    case plain(Pixel)
    case marked(Image, peaking: Bool, clipping: Bool)
    case lookAround(Image, coverage: Box, aim: SIMD2<Double>, fieldOfView: Double, size: Size)
    /// The picture at this size, darkened outside the window.
    case map(Image, size: Size, window: Rect)
  }

  private var current: [Recipe: Image] = [:]
  private var previous: [Recipe: Image] = [:]

  func image(_ recipe: Recipe) -> Image {
    let image: Image = current[recipe] ?? previous[recipe] ?? Image(Self.make(recipe))
    current[recipe] = image
    return image
  }

  func dropUnused() {
    (previous, current) = (current, current.filter { if case .plain = $0.key { true } else { false } })
  }

  private static func make(_ recipe: Recipe) -> Bitmap {
    switch recipe {
    case .plain(let pixel): return Bitmap(size: Size(width: 1, height: 1), fill: pixel)
    case .marked(let image, let peaking, let clipping): return image.bitmap.marked(peaking: peaking, clipping: clipping)
    case .lookAround(let image, let coverage, let aim, let fieldOfView, let size):
      return image.bitmap.lookingAround(coverage: coverage, aim: aim, fieldOfView: fieldOfView, size: size)
    case .map(let image, let size, let window):
      let bright: Bitmap = image.bitmap.resized(to: size)
      let line: Int = size.height > 40 ? 2 : 1
      var map: Bitmap = bright
      map.darken(by: 0.55)
      let outline: Rect = window.inset(x: -line, y: -line)
      map.draw(
        Bitmap(size: outline.size, fill: Color.white.pixel), at: Point(x: outline.x, y: outline.y), clip: Rect(size))
      map.draw(bright, at: Point(x: 0, y: 0), clip: window)
      return map
    }
  }
}
