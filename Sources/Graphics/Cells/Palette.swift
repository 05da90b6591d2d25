import Pixels

/// The nearest of a terminal's numbered colours.
enum Palette {
  /// Returns the nearest colour of the 6×6×6 cube and the grey ramp, which themes leave alone.
  static func indexed(_ pixel: Pixel) -> Int {
    let color = Color(pixel: pixel)
    func step(_ value: Int) -> Int { value < 48 ? 0 : value < 115 ? 1 : (value - 35) / 40 }

    let red: Int = step(color.red)
    let green: Int = step(color.green)
    let blue: Int = step(color.blue)
    let grey: Int = max(0, min(23, ((color.red + color.green + color.blue) / 3 - 3) / 10))
    let cubeError: Int = distance(color, level(red), level(green), level(blue))
    let greyError: Int = distance(color, 8 + 10 * grey, 8 + 10 * grey, 8 + 10 * grey)
    return cubeError <= greyError ? 16 + 36 * red + 6 * green + blue : 232 + grey
  }

  /// Takes an index from 16 to 255.
  static func color(atIndex index: Int) -> Pixel {
    guard index < 232 else {
      return Color(red: 10 * index - 2312, green: 10 * index - 2312, blue: 10 * index - 2312).pixel
    }
    return Color(red: level((index - 16) / 36), green: level((index - 16) / 6 % 6), blue: level((index - 16) % 6)).pixel
  }

  /// Returns the corners of the cube's cell that holds the colour, and the greys of about its brightness.
  static func indexedColors(around color: Color) -> [Pixel] {
    func below(_ value: Int) -> Int { value < 95 ? 0 : min(4, (value - 55) / 40) }
    let first: Int = 16 + 36 * below(color.red) + 6 * below(color.green) + below(color.blue)
    let grey: Int = 232 + max(1, min(21, (color.brightness - 8) / 10))
    return ([0, 1, 6, 7, 36, 37, 42, 43].map { first + $0 } + (grey - 1...grey + 2)).map(Self.color(atIndex:))
  }

  private static func level(_ step: Int) -> Int { step == 0 ? 0 : 55 + 40 * step }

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
