import Pixels

/// The nearest of a terminal's numbered colours.
enum Palette {
  /// Returns the nearest colour of the 6×6×6 cube and the grey ramp, which themes leave alone.
  static func indexed(_ pixel: Pixel) -> Int {
    let color = Color(pixel: pixel)
    func step(_ value: Int) -> Int { value < 48 ? 0 : value < 115 ? 1 : (value - 35) / 40 }
    func level(_ step: Int) -> Int { step == 0 ? 0 : 55 + 40 * step }
    let red: Int = step(color.red)
    let green: Int = step(color.green)
    let blue: Int = step(color.blue)
    let grey: Int = max(0, min(23, ((color.red + color.green + color.blue) / 3 - 3) / 10))
    let cubeError: Int = distance(color, level(red), level(green), level(blue))
    let greyError: Int = distance(color, 8 + 10 * grey, 8 + 10 * grey, 8 + 10 * grey)
    return cubeError <= greyError ? 16 + 36 * red + 6 * green + blue : 232 + grey
  }

  static func basic(_ pixel: Pixel, among count: Int) -> Int {
    let color = Color(pixel: pixel)
    var best: (index: Int, error: Int) = (0, .max)
    for (index, other) in basicColors.prefix(count).enumerated() {
      let error: Int = distance(color, other.red, other.green, other.blue)
      if error < best.error { best = (index, error) }
    }
    return best.index
  }

  /// An error in hue counts for more than one in brightness, or muted colours would all turn grey.
  private static func distance(_ color: Color, _ red: Int, _ green: Int, _ blue: Int) -> Int {
    let r: Int = color.red - red
    let g: Int = color.green - green
    let b: Int = color.blue - blue
    return r * r + 2 * g * g + b * b + (r - g) * (r - g) + (b - g) * (b - g)
  }

  /// Between the values of xterm and of the Linux console.
  static let basicColors: [Color] = [
    0x000000, 0xBB0000, 0x00BB00, 0xBB9900, 0x0000CC, 0xBB00BB, 0x00BBBB, 0xC8C8C8,
    0x6A6A6A, 0xFF3030, 0x30FF30, 0xFFFF30, 0x5858FF, 0xFF30FF, 0x30FFFF, 0xFFFFFF,
  ].map { Color(hex: $0) }
}
