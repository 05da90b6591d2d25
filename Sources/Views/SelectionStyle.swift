import Graphics
import Picker
import Pixels
import Querying

/// How a selected photo differs: a border, a mask and a checkmark, all inside its own frame. It suits any shape.
struct SelectionStyle {
  let settings: Settings
  let accent: Color

  func apply(to style: inout PictureStyle, checkmarkScale: Double = 1, masks: Bool = true) {
    if settings.borderWidth > 0 {
      style.border = Stroke(
        shape: settings.border == .frame ? AnyShape(RoundedRectangle.square) : style.shape, color: accent,
        width: settings.borderWidth, outset: settings.border == .centered ? settings.borderWidth / 2 : 0,
        dash: settings.borderDash)
    }
    style.dim = masks ? settings.dim : 0
    style.checkmark = Checkmark(color: accent, scale: checkmarkScale)
  }

  /// The checkmark's size so long after a toggle, or nil once it has settled. A few steps cost only a few sprites.
  static func popScale(after seconds: Double) -> Double? {
    seconds < 0.05 ? 0.55 : seconds < 0.13 ? 1.2 : nil
  }
}

extension Corners {
  var shape: AnyShape {
    switch self {
    case .square: AnyShape(RoundedRectangle.square)
    case .rounded(let radius): AnyShape(RoundedRectangle(radius: Float(radius)))
    case .circle: AnyShape(Circle())
    }
  }
}
