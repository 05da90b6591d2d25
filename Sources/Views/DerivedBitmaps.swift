import Geometry
import Pixels

/// Bitmaps made from others. Giving back the same object lets the back ends skip work that they have done.
final class DerivedBitmaps {
  enum Recipe: Hashable {
    case plain(Pixel)
    case frame(FrameDrawing)
    case marked(SharedBitmap, peaking: Bool, clipping: Bool)
    case lookAround(SharedBitmap, Sphere, aim: SIMD2<Double>, fieldOfView: Double, size: Size)
    /// The picture at this size, darkened outside the window.
    case map(SharedBitmap, size: Size, window: Rect)

    fileprivate var subject: Int? {
      switch self {
      case .plain, .frame: nil
      case .marked(let source, _, _), .lookAround(let source, _, _, _, _), .map(let source, _, _): source.subject
      }
    }
  }

  private var current: [Recipe: SharedBitmap] = [:]
  private var previous: [Recipe: SharedBitmap] = [:]

  func bitmap(_ recipe: Recipe) -> SharedBitmap {
    let content: SharedBitmap =
      current[recipe] ?? previous[recipe] ?? SharedBitmap(Self.make(recipe), subject: recipe.subject)
    current[recipe] = content
    return content
  }

  func dropUnused() {
    previous = current
    current = current.filter { if case .plain = $0.key { true } else { false } }
  }

  private static func make(_ recipe: Recipe) -> Bitmap {
    switch recipe {
    case .plain(let pixel): return Bitmap(size: Size(width: 1, height: 1), fill: pixel)
    case .frame(let drawing): return drawing.bitmap
    case .marked(let content, let peaking, let clipping):
      return content.bitmap.marked(peaking: peaking, clipping: clipping)
    case .lookAround(let content, let sphere, let aim, let fieldOfView, let size):
      return content.bitmap.lookingAround(in: sphere, aim: aim, fieldOfView: fieldOfView, size: size)
    case .map(let content, let size, let window):
      let bright: Bitmap = content.bitmap.resized(to: size)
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
