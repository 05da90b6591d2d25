import Geometry
import Pixels

/// Draws pictures as coloured block characters.
struct CellCompositor {
  private let fitter: CellFitter
  private let sprites: SpriteMaker
  private let profile: DisplayProfile

  init(profile: DisplayProfile) {
    self.profile = profile
    fitter = CellFitter(mode: profile.graphics, depth: profile.colors, backdrop: profile.backdrop)
    sprites = SpriteMaker(density: fitter.density, cell: profile.cellExtent)
  }

  func draw(_ pictures: [Picture], into grid: inout CellGrid) {
    guard !pictures.isEmpty else { return }
    var canvas = Bitmap(
      size: Size(width: grid.size.width * fitter.density.width, height: grid.size.height * fitter.density.height))
    for picture in pictures {
      var painted: Picture = picture
      let marks = CellMarks(picture: picture, profile: profile)
      if marks.drawBorder(into: &grid) { painted.style.border = nil }
      marks.drawCheckmark(into: &grid)
      painted.style.checkmark = nil
      sprites.draw(painted, on: &canvas)
    }
    fitter.fit(canvas, into: &grid)
  }
}
