import Geometry
import Pixels

/// Everything on the screen at one moment, as a value that every back end can draw.
package struct Frame: Sendable {
  package var text: CellGrid
  /// The pictures from back to front. Text lies over all of them.
  package var pictures: [Picture] = []
  /// Pictures that are likely to be next, for a terminal that can hold them ready.
  package var upcoming: [Picture] = []
  /// Where sheets hide the pictures.
  package var covers: [Rect] = []
  /// Rows that a slow link sends first.
  package var urgentRows: [Int] = []
  package var scrolling: ScrollHint?
  /// Whether pictures are in motion, so that costly drawing should wait.
  package var isMoving: Bool = false
  /// Whether pictures take a while to reach the terminal. The screen sets it.
  var isDistant: Bool = false

  package init(size: Size) { text = CellGrid(size: size) }
}

/// Which rows scroll and how far they have gone, so that the terminal can move them itself.
package struct ScrollHint: Equatable, Sendable {
  package var rows: Range<Int>
  package var offset: Int

  package init(rows: Range<Int>, offset: Int) {
    self.rows = rows
    self.offset = offset
  }
}

/// A bitmap placed on the screen. Places are in cells.
package struct Picture: Hashable, Sendable {
  package var content: SharedBitmap
  /// The part of the bitmap that fills the box, as fractions.
  package var part: Box = .unit
  package var box: Box
  package var clip: Rect
  package var style: PictureStyle = PictureStyle()
  package var effect: VisualEffect = .identity
  package var layer: Layer = .photo

  package enum Layer: Sendable {
    /// A plain panel, drawn in cells everywhere so that text can lie on it.
    case panel
    case photo
    /// Lies over a photo.
    case overlay
  }

  package init(_ content: SharedBitmap, in box: Box, clip: Rect) {
    self.content = content
    self.box = box
    self.clip = clip
  }
}

/// How a picture is dressed. All of it is drawn before the effect, so it transforms with the picture.
package struct PictureStyle: Hashable, Sendable {
  package var shape: AnyShape = AnyShape(RoundedRectangle.square)
  package var border: Stroke?
  /// The opacity of a black mask.
  package var dim: Double = 0
  package var checkmark: Checkmark?
  /// If set, the picture loses its colour and fades towards this.
  package var greyedInto: Color?

  package init() {}
}

/// A white tick on a disc in a white ring.
package struct Checkmark: Hashable, Sendable {
  package var color: Color
  /// 1 at rest; it passes through other sizes as it pops in.
  package var scale: Double

  package init(color: Color, scale: Double = 1) {
    self.color = color
    self.scale = scale
  }
}
