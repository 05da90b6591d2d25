import Geometry
import Pixels

/// A protocol that paints a bitmap at the cursor and then forgets it.
protocol InlineEncoder {
  func encode(_ bitmap: Bitmap, cells: Size) -> [UInt8]
}

/// The back end for such protocols: block cells while anything moves, true pictures at rest.
final class InlinePictures: PixelBackEnd {
  private let profile: DisplayProfile
  private let encoder: any InlineEncoder
  private let sprites: SpriteMaker
  private var painted: [Rect: Patch] = [:]
  private var pending: [(rect: Rect, patch: Patch)] = []
  /// The text inside each patch. A change there cuts a hole in the picture.
  private var texts: [Rect: [Cell]] = [:]

  init(profile: DisplayProfile, encoder: some InlineEncoder) {
    self.profile = profile
    self.encoder = encoder
    sprites = SpriteMaker(density: profile.cell, cell: profile.cellExtent)
  }

  func claimPictures(from frame: Frame, marking grid: inout CellGrid) -> [Picture] {
    // Nothing else can be sent in the middle of a piece, so on a long way the pieces are bands.
    let largest = Size(
      width: max(1, profile.largestSixel.width / profile.cell.width),
      height: max(1, min(frame.isDistant ? 6 : .max, profile.largestSixel.height / profile.cell.height)))
    let wanted: [(rect: Rect, patch: Patch)] = frame.isMoving ? [] : frame.patches(using: sprites, largest: largest)
    let before: (painted: [Rect: Patch], texts: [Rect: [Cell]]) = (painted, texts)
    painted = [:]
    texts = [:]
    pending = []
    for (rect, patch) in wanted {
      var text: [Cell] = []
      for y in rect.rows {
        for x in rect.columns {
          if grid[x, y].isClear { grid[x, y] = .covered } else { text.append(grid[x, y]) }
        }
      }
      texts[rect] = text
      if before.painted[rect] == patch && before.texts[rect] == text {
        painted[rect] = patch
      } else {
        pending.insert((rect, patch), at: 0)
      }
    }
    return frame.pictures.filter { frame.isMoving || $0.layer == .panel }
  }

  func nextPiece(shown: inout CellGrid) -> [UInt8]? {
    guard let (rect, patch) = pending.popLast() else { return nil }
    painted[rect] = patch
    shown.replace(rect, with: .covered)
    return rect.cursorMove + encoder.encode(patch.render(with: sprites, over: profile.backdrop.pixel), cells: rect.size)
  }
}
