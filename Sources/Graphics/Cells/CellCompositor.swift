import Geometry
import Pixels

/// Draws pictures as coloured block characters: quickly while they move, and finely at rest.
final class CellCompositor {
  private let profile: DisplayProfile
  private let quickFitter: QuickFitter
  private let quickSprites: SpriteMaker
  private let fineFitter: FineFitter
  private let fineSprites: SpriteMaker
  private lazy var ditherer: PaletteDitherer = PaletteDitherer()
  /// What has been fitted finely, so that a frame pays only for the pictures that are new in it.
  private var fitted: RecentValues<Patch, [FineFitter.Fit]> = RecentValues(mostBytes: 16 << 20)

  init(profile: DisplayProfile) {
    self.profile = profile
    quickFitter = QuickFitter(profile: profile)
    quickSprites = SpriteMaker(density: quickFitter.density, cell: profile.cellExtent)
    fineFitter = FineFitter(profile: profile)
    fineSprites = SpriteMaker(density: FineFitter.density, cell: profile.cellExtent, mostBytes: 8 << 20)
  }

  func draw(_ pictures: [Picture], isMoving: Bool, into grid: inout CellGrid) {
    guard !pictures.isEmpty else { return }
    let unmarked: [Picture] = pictures.map { picture in
      var painted: Picture = picture
      let marks = CellMarks(picture: picture, profile: profile)
      if marks.drawBorder(into: &grid) { painted.style.border = nil }
      // A thinner line would be averaged away with what lies beside it in the cell.
      if let width = painted.style.border?.width {
        painted.style.border?.width = max(profile.fitsFinely ? 5 : 8, width)
      }
      if marks.roundsByCells {
        painted.style.shape = AnyShape(RoundedRectangle.square)
        painted.style.border?.shape = painted.style.shape
      }
      marks.drawCheckmark(into: &grid)
      painted.style.checkmark = nil
      return painted
    }
    if profile.fitsFinely && !isMoving {
      drawFinely(unmarked, into: &grid)
    } else {
      drawQuickly(unmarked, into: &grid)
    }
    for picture in pictures { CellMarks(picture: picture, profile: profile).cutCorners(in: &grid) }
  }

  private func drawQuickly(_ pictures: [Picture], into grid: inout CellGrid) {
    let density: Size = quickFitter.density
    var canvas = Bitmap(size: Size(width: grid.size.width * density.width, height: grid.size.height * density.height))
    for picture in pictures { quickSprites.draw(picture, on: &canvas) }
    quickFitter.fit(canvas, into: &grid)
  }

  private func drawFinely(_ pictures: [Picture], into grid: inout CellGrid) {
    for (rect, patch) in Patch.cut(pictures, within: Rect(grid.size), using: fineSprites, largest: grid.size) {
      let fits: [FineFitter.Fit] = fitted.value(for: patch) {
        // A key keeps its bitmaps alive.
        let bytes: Int = patch.pictures.reduce(rect.size.area * 32) { $0 + $1.content.bitmap.byteCount }
        var fresh: [FineFitter.Fit] = fineFitter.fit(patch.render(with: fineSprites, over: 0))
        if profile.colors == .indexed && !fresh.isEmpty { ditherer.dither(&fresh, width: rect.width) }
        return (fresh, bytes)
      }
      let width: Int = grid.size.width
      grid.cells.withUnsafeMutableBufferPointer { cells in
        for y in 0..<rect.height {
          for x in 0..<rect.width {
            let fit: FineFitter.Fit = fits[y &* rect.width &+ x]
            let index: Int = (rect.y &+ y) &* width &+ rect.x &+ x
            if cells[index].isClear {
              cells[index] = fit.cell
            } else if cells[index].attributes.contains(.seeThrough) && fit.mean != 0 {
              cells[index].background = fit.mean
            }
          }
        }
      }
    }
  }
}
