import enum Host.Math

/// Brings a picture of high dynamic range into sRGB. Shadows and middle tones keep the brightness that ITU-R BT.2408
/// gives them against a white of 203 nits, and what is brighter is compressed with its hue kept.
package struct ToneMap {
  private let isHLG: Bool
  /// The columns of the matrix to sRGB's primaries.
  private let matrix: [SIMD3<Float>]

  private static let whiteNits: Float = 203
  /// Where compression begins, as a share of white.
  private static let knee: Float = 0.5
  private static let matrices: [Int: [SIMD3<Float>]] = [
    9: [[1.6605, -0.1246, -0.0182], [-0.5876, 1.1329, -0.1006], [-0.0728, -0.0083, 1.1187]],
    12: [[1.2249, -0.0421, -0.0196], [-0.2249, 1.0421, -0.0786], [0, 0, 1.0983]],
  ]
  /// sRGB's code for each of 4096 levels of light.
  private static let codes: [Pixel] = (0..<4096).map { level in
    let light = Float(level) / 4095
    return Pixel((255 * (light <= 0.003_130_8 ? 12.92 * light : 1.055 * Math.pow(light, 1 / 2.4) - 0.055)).rounded())
  }

  /// Takes the code points of ITU-T H.273, and returns nil unless the transfer is PQ or HLG.
  package init?(primaries: Int, transfer: Int) {
    guard transfer == 16 || transfer == 18 else { return nil }
    isHLG = transfer == 18
    matrix = Self.matrices[primaries] ?? [[1, 0, 0], [0, 1, 0], [0, 0, 1]]
  }

  /// Alpha must be straight.
  package func apply(to bitmap: inout Bitmap) {
    let levels: [Float] = (0..<256).map { (isHLG ? Self.sceneLight : Self.nits)(Float($0) / 255) }
    let (red, green, blue) = (matrix[0], matrix[1], matrix[2])
    let codes: [Pixel] = Self.codes
    for index in bitmap.pixels.indices {
      let pixel: Pixel = bitmap.pixels[index]
      var nits = SIMD3(levels[Int(pixel & 255)], levels[Int(pixel >> 8 & 255)], levels[Int(pixel >> 16 & 255)])
      // HLG records the scene, which a display of 1000 nits shows with a gamma of 1.2.
      if isHLG { nits *= 1000 * Math.pow((nits * SIMD3(0.2627, 0.678, 0.0593)).sum(), 0.2) }
      let light = pointwiseMax((red * nits.x + green * nits.y + blue * nits.z) / Self.whiteNits, .zero)
      let level: SIMD3<Float> = Self.compressed(light) * 4095 + 0.5
      let color: Pixel = codes[Int(level.x)] | codes[Int(level.y)] << 8 | codes[Int(level.z)] << 16
      bitmap.pixels[index] = pixel & 0xFF00_0000 | color
    }
  }

  /// It meets the straight line smoothly at the knee, and never reaches 1.
  private static func compressed(_ light: SIMD3<Float>) -> SIMD3<Float> {
    let peak: Float = light.max()
    guard peak > knee else { return light }
    let excess: Float = (peak - knee) / (1 - knee)
    return light * ((knee + (1 - knee) * excess / (1 + excess)) / peak)
  }

  /// PQ's curve, from SMPTE ST 2084.
  private static func nits(_ signal: Float) -> Float {
    let root: Float = Math.pow(signal, 1 / 78.843_75)
    return 10_000 * Math.pow(max(0, root - 0.835_937_5) / (18.851_562_5 - 18.6875 * root), 1 / 0.159_301_76)
  }

  /// HLG's curve, from ITU-R BT.2100.
  private static func sceneLight(_ signal: Float) -> Float {
    signal <= 0.5 ? signal * signal / 3 : (Math.exp((signal - 0.559_910_73) / 0.178_832_77) + 0.284_668_92) / 12
  }
}
