import CCodecs
import Pixels

/// What a picture's numbers mean, where that is not sRGB.
package enum ColorProfile: Equatable, Sendable {
  case icc([UInt8])
  case adobeRGB, displayP3, rec2020

  /// Converts to sRGB. Without lcms2, or with a profile that it cannot use, the picture stays as it is.
  package func convert(_ bitmap: inout Bitmap) {
    guard !isStandard, OptionalCodec.lcms.isInstalled else { return }
    let count: Int = bitmap.pixels.count
    let colorsOnly: Bool = !bitmap.pixels.contains { $0 < 0xFF00_0000 }
    if !colorsOnly { bitmap.unpremultiply() }
    switch self {
    case .icc(let bytes): picksel_convert_profile(bytes, bytes.count, &bitmap.pixels, count)
    case .adobeRGB: picksel_convert_primaries([0.64, 0.33, 0.21, 0.71, 0.15, 0.06], 563.0 / 256, &bitmap.pixels, count)
    case .displayP3: picksel_convert_primaries([0.68, 0.32, 0.265, 0.69, 0.15, 0.06], 0, &bitmap.pixels, count)
    case .rec2020: picksel_convert_primaries([0.708, 0.292, 0.17, 0.797, 0.131, 0.046], 0, &bitmap.pixels, count)
    }
    if !colorsOnly { bitmap.pixels.withUnsafeMutableBufferPointer { $0.premultiply() } }
  }

  /// The ubiquitous sRGB profile needs no work: its header names the IEC as maker and sRGB as model.
  private var isStandard: Bool {
    guard case .icc(let bytes) = self else { return false }
    return bytes.dropFirst(48).starts(with: "IEC sRGB".utf8)
  }
}
