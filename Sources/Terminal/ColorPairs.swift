import CNcurses
import Pixels

/// ncurses' numbers for pairs of colours, each made when it is first needed. `alloc_pair` would search a tree for
/// every cell.
final class ColorPairs {
  /// Whether a pair has been refused, and drawn in the default colours.
  private(set) var hasRunOut: Bool = false
  /// The pairs' numbers by foreground and then background, with the default colour first.
  private var numbers: [Int32] = [Int32](repeating: 0, count: 257 * 257)
  private var next: Int32 = 1
  /// Where terminfo has no way back to the terminal's own colours, they are taken to be white on black.
  private let defaults: (foreground: Int32, background: Int32)

  init() {
    start_color()
    defaults = use_default_colors() == OK ? (-1, -1) : (7, 0)
  }

  /// Each colour is a palette index marked by `CellReducer`, or 0.
  func number(foreground: Pixel, background: Pixel) -> Int32 {
    let ink: Int = foreground == 0 ? 0 : Int(foreground & 255) + 1
    let ground: Int = background == 0 ? 0 : Int(background & 255) + 1
    let index: Int = ink * 257 + ground
    if numbers[index] != 0 || index == 0 { return numbers[index] }
    let status: Int32 = init_extended_pair(
      next, ink == 0 ? defaults.foreground : Int32(ink - 1), ground == 0 ? defaults.background : Int32(ground - 1))
    guard status == OK else {
      hasRunOut = true
      return 0
    }
    numbers[index] = next
    next += 1
    return numbers[index]
  }

  func forgetAll() {
    reset_color_pairs()
    numbers = [Int32](repeating: 0, count: numbers.count)
    next = 1
    hasRunOut = false
  }
}
