import Codecs
import Geometry
import Graphics
import Host
import Photos
import Pixels

/// Pictures whose content tests can check.
package enum Bitmaps {
  package static let cornerColors = [0xE02020, 0x20E020, 0x2020E0, 0xE0E020].map { Color(hex: $0) }

  /// Red and green above, blue and yellow below.
  package static func corners(_ width: Int = 120, _ height: Int = 80) -> Bitmap {
    Bitmap(size: Size(width: width, height: height)) { pixels in
      for index in pixels.indices {
        pixels[index] = cornerColors[index / width * 2 / height * 2 + index % width * 2 / width].pixel
      }
    }
  }

  package static func plain(_ hex: UInt32, _ width: Int = 120, _ height: Int = 80) -> Bitmap {
    Bitmap(size: Size(width: width, height: height), fill: Color(hex: hex).pixel)
  }

  /// Noise at several scales, which compresses and blurs as a photograph does.
  package static func texture(seed: Int, _ width: Int = 600, _ height: Int = 400) -> Bitmap {
    var random = SeededRandom(seed: seed)
    let size = Size(width: width, height: height)
    var light = [Float](repeating: 0, count: size.area)
    for (step, strength) in [(width / 6, 0.3), (width / 24, 0.2), (60, 0.15), (15, 0.14), (4, 0.14), (1, 0.06)]
      as [(Int, Float)]
    {
      let small = Bitmap(size: size.scaled(by: 1 / Double(max(1, step)))) { pixels in
        for index in pixels.indices { pixels[index] = Pixel(random.next() & 255) }
      }
      for (index, pixel) in small.resized(to: size).pixels.enumerated() {
        light[index] += (Float(pixel & 255) - 128) * strength
      }
    }
    return Bitmap(size: size) { pixels in
      for index in pixels.indices {
        pixels[index] =
          Color(red: 90 + Int(light[index]), green: 150 + Int(light[index]), blue: 90 + Int(light[index])).pixel
      }
    }
  }

  /// Crisp spots strewn over a texture, since sharpness is judged by edges.
  package static func scene(seed: Int, _ width: Int = 600, _ height: Int = 400) -> Bitmap {
    var random = SeededRandom(seed: seed)
    var bitmap = texture(seed: seed, width, height)
    for _ in 0..<width * height / 4000 {
      let centre = SIMD2(random.number(0, Float(width)), random.number(0, Float(height)))
      Pen(color: Color(pixel: Pixel(random.next() >> 40)), width: random.number(4, 24)).draw(
        [[centre]], on: &bitmap, pixel: Extent(width: 1, height: 1))
    }
    return bitmap
  }

  /// What a camera would store for an upright picture, given this orientation.
  package static func stored(_ upright: Bitmap, as orientation: Orientation) -> Bitmap {
    upright.turned(
      orientation == .clockwise ? .anticlockwise : orientation == .anticlockwise ? .clockwise : orientation)
  }
}

extension Color {
  package func isNear(_ other: Color, within limit: Int = 24) -> Bool {
    max(abs(red - other.red), abs(green - other.green), abs(blue - other.blue)) <= limit
  }
}

extension Bitmap {
  /// At a place given in fractions.
  package func color(_ x: Double, _ y: Double) -> Color {
    Color(pixel: self[Int(x * Double(width)), Int(y * Double(height))])
  }

  /// Whether this is `Bitmaps.corners`, the right way up.
  package var showsCorners: Bool {
    zip([(0.2, 0.2), (0.8, 0.2), (0.2, 0.8), (0.8, 0.8)], Bitmaps.cornerColors).allSatisfy {
      color($0.0, $0.1).isNear($1, within: 40)
    }
  }

  /// With a sensor's noise, of this deviation in levels.
  package func withGrain(_ deviation: Float, using random: inout SeededRandom) -> Bitmap {
    var noisy = self
    for (index, pixel) in pixels.enumerated() {
      let color = Color(pixel: pixel)
      let grain = Int(((random.number() - random.number()) * deviation * 2.45).rounded())
      noisy.pixels[index] = Color(red: color.red + grain, green: color.green + grain, blue: color.blue + grain).pixel
    }
    return noisy
  }

  package var ppm: Bytes {
    Bytes("P6\n\(width) \(height)\n255\n")
      + pixels.flatMap { [UInt8($0 & 255), UInt8($0 >> 8 & 255), UInt8($0 >> 16 & 255)] }
  }

  /// The mean squared error of the colour channels.
  package func error(from other: Bitmap) -> Double {
    var total = 0
    for (a, b) in zip(pixels, other.pixels) {
      for shift in 0..<3 {
        let difference = Int(a >> (8 * shift) & 255) - Int(b >> (8 * shift) & 255)
        total += difference * difference
      }
    }
    return size == other.size ? Double(total) / Double(3 * pixels.count) : .infinity
  }
}

extension Sandbox {
  package func readPNG(_ name: String) throws -> Bitmap {
    let file = try Descriptor(opening: Bytes(path(name)))
    defer { file.close() }
    let reader = try RowReader(png: file.number)
    return try reader.read(.unit, at: reader.size)
  }

  /// Waits until the files are old enough for the cache to remember them.
  package func settle(_ names: [String]) throws {
    for name in names {
      try waitUntil("\(name) has settled") {
        try FileStatus(of: Bytes(path(name))).stamp.isSettled(at: Clock.calendarTime)
      }
    }
  }

  /// What `--json` says of the first item.
  package func facts(_ arguments: String...) throws -> [String: Any] {
    let ending = try run([Self.binary, "--list", "--json"] + arguments)
    guard let first = try ending.objects().first else { throw TestFailure("nothing was listed: \(ending.errors)") }
    return first
  }

  /// Writes small, distinct JPEGs.
  package func photos(_ names: String...) throws {
    for name in names {
      try write(name, CameraJPEG(Bitmaps.texture(seed: Int(Bytes(name).stableHash() >> 1), 120, 80)).bytes)
    }
  }
}

extension PseudoTerminal {
  /// Of a cell inside a plain picture, in 24-bit colour.
  package func color(atX x: Int, y: Int) -> Color { Color(hex: UInt32(max(0, screen[x, y].background))) }
}

extension CellGrid {
  /// Each row as text.
  package var lines: [String] {
    (0..<size.height).map { y in (0..<size.width).map { self[$0, y].text }.joined() }
  }
}
