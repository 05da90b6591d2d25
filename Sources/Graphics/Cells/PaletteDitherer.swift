import Pixels

/// Brings a picture at rest into the 256 colours so that every area keeps its average colour.
///
/// Few of those colours are muted, so the nearest to skin, sky or leaves is usually a grey. A cell without a strong edge
/// therefore stipples one colour over another, and what a cell still lacks is passed on to its neighbours.
final class PaletteDitherer {
  /// Red, green and blue.
  private typealias Tint = SIMD4<Float>

  private struct Mix {
    var cell: Cell = .clear
    var color: Tint = .zero
    /// What the eye makes of the stipple itself, as a squared error.
    var grain: Float = 0
  }

  /// For each colour of five bits a channel, its place in `mixes` once it has been needed.
  private var places: [Int32] = [Int32](repeating: -1, count: 1 << 15)
  private var mixes: [Mix] = []

  private static let shades: [UInt64] = BlockGlyphs.codes("░▒")
  /// A larger debt would be paid in one garish cell.
  private static let mostDebt: Float = 14
  /// Passing on all of a debt speckles even areas, which the stipples already bring close.
  private static let sharePassedOn: Float = 0.6

  func dither(_ fits: inout [FineFitter.Fit], width: Int) {
    var debts = [Tint](repeating: .zero, count: 2 * (width + 2))
    for y in 0..<fits.count / width {
      let own: Int = y & 1 == 0 ? 1 : width + 3
      let below: Int = y & 1 == 0 ? width + 3 : 1
      // Rows alternate in direction, or the error would draw diagonal streaks.
      let step: Int = y & 1 == 0 ? 1 : -1
      for x in -1...width { debts[below + x] = .zero }
      for x in stride(from: step > 0 ? 0 : width - 1, to: step > 0 ? width : -1, by: step) {
        guard fits[y * width + x].cell.background != 0 else { continue }
        let debt: Tint = debts[own + x].clamped(
          lowerBound: Tint(repeating: -Self.mostDebt), upperBound: Tint(repeating: Self.mostDebt))
        let rest: Tint = settle(&fits[y * width + x], owing: debt) * Self.sharePassedOn
        debts[own + x + step] += rest * (7 / 16)
        debts[below + x - step] += rest * (3 / 16)
        debts[below + x] += rest * (5 / 16)
        debts[below + x + step] += rest * (1 / 16)
      }
    }
  }

  /// Returns what the cell's average colour still lacks.
  private func settle(_ fit: inout FineFitter.Fit, owing debt: Tint) -> Tint {
    let wanted: Tint = Self.tint(fit.mean) + debt
    let mix: Mix = mix(for: wanted)
    let share: Float = fit.inkShare
    if share > 0 {
      let ink: Tint = Self.tint(fit.cell.foreground) + debt
      let paper: Tint = Self.tint(fit.cell.background) + debt
      let (shownInk, shownPaper) = (Self.nearest(to: ink), Self.nearest(to: paper))
      let inkError: Tint = ink - Self.tint(shownInk)
      let paperError: Tint = paper - Self.tint(shownPaper)
      let ofEdge: Float = share * Self.cost(inkError) + (1 - share) * Self.cost(paperError)
      let lostEdge: Float = share * (1 - share) * Self.cost(ink - paper)
      if ofEdge < lostEdge + Self.cost(wanted - mix.color) + mix.grain {
        fit.cell.foreground = shownInk
        fit.cell.background = shownPaper
        return inkError * share + paperError * (1 - share)
      }
    }
    fit.cell = mix.cell
    return wanted - mix.color
  }

  private func mix(for wanted: Tint) -> Mix {
    let pixel: Pixel = Self.pixel(wanted)
    let color = Color(pixel: pixel)
    let key: Int = (color.blue / 8 * 32 + color.green / 8) * 32 + color.red / 8
    if places[key] < 0 {
      places[key] = Int32(mixes.count)
      mixes.append(Self.bestMix(for: Self.tint(pixel & 0xF8F8F8 | 0x040404)))
    }
    return mixes[Int(places[key])]
  }

  private static func bestMix(for wanted: Tint) -> Mix {
    let colors: [Pixel] = Palette.indexedColors(around: Color(pixel: pixel(wanted)))
    var best = Mix()
    var least: Float = .infinity
    for paper in colors {
      for ink in colors {
        let difference: Tint = tint(ink) - tint(paper)
        let grain: Float = 0.02 * cost(difference)
        for quarters in 1...2 {
          let color: Tint = tint(paper) + difference * (Float(quarters) / 4)
          let error: Float = cost(wanted - color) + grain
          guard error < least else { continue }
          least = error
          let cell = Cell(
            glyph: ink == paper ? 0x20 : shades[quarters - 1], foreground: ink == paper ? 0 : ink, background: paper,
            attributes: .pictorial)
          best = Mix(cell: cell, color: color, grain: grain)
        }
      }
    }
    return best
  }

  /// The squared size of a difference to the eye, which minds brightness more than hue in a spot as small as a cell.
  @inline(__always) private static func cost(_ difference: Tint) -> Float {
    let brightness: Float = 0.3 * difference.x + 0.59 * difference.y + 0.11 * difference.z
    return 3 * brightness * brightness + (difference * difference).sum() / 2
  }

  @inline(__always) private static func nearest(to color: Tint) -> Pixel {
    Palette.color(atIndex: Palette.indexed(pixel(color)))
  }

  @inline(__always) private static func tint(_ pixel: Pixel) -> Tint {
    Tint(Float(pixel & 255), Float(pixel >> 8 & 255), Float(pixel >> 16 & 255), 0)
  }

  @inline(__always) private static func pixel(_ color: Tint) -> Pixel {
    Color(red: Int(color.x + 0.5), green: Int(color.y + 0.5), blue: Int(color.z + 0.5)).pixel
  }
}
