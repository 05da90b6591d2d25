import CCodecs

/// One decoder of an optional library. The library may have been built, or installed, without it.
package struct Decoder: Equatable, Sendable {
  let library: OptionalCodec
  /// The name that the codec library knows the decoder by.
  let name: String
  let formats: String
  /// What to install, by Debian's and Ubuntu's names.
  let remedy: String

  package static let heic: Decoder = Decoder(
    library: .heif, name: "hevc", formats: "HEIC", remedy: "libheif-plugin-libde265")
  package static let avif: Decoder = Decoder(
    library: .heif, name: "av1", formats: "AVIF", remedy: "libheif-plugin-dav1d")
  package static let webp: Decoder = vips("webpload", "WebP")
  package static let gif: Decoder = vips("gifload", "GIF")
  package static let tiff: Decoder = vips("tiffload", "TIFF")
  package static let jpegXL: Decoder = vips("jxlload", "JPEG XL")
  package static let magick: Decoder = vips("magickload", "BMP, PSD, TGA")
  package static let svg: Decoder = vips("svgload", "SVG")
  package static let jpeg2000: Decoder = vips("jp2kload", "JPEG 2000")
  package static let exr: Decoder = vips("openexrload", "EXR")
  package static let pnm: Decoder = vips("ppmload", "PNM")

  static let all: [Decoder] =
    [heic, avif, webp, gif, tiff, jpegXL, magick, svg, jpeg2000, exr, pnm]
    + ["h264", "hevc", "av1", "vp9", "vp8", "mpeg4", "mpeg2video", "mjpeg", "prores"].map(video)

  private static let videoNames: [String: String] = [
    "h264": "H.264", "mpeg4": "MPEG-4", "mpeg2video": "MPEG-2", "prores": "ProRes",
  ]

  /// Returns the decoder for FFmpeg's name of a codec.
  static func video(_ codec: String) -> Decoder {
    Decoder(
      library: .ffmpeg, name: codec, formats: videoNames[codec] ?? codec.uppercased(),
      remedy: "a fuller FFmpeg, such as Debian's ffmpeg")
  }

  /// Whether the decoder is there. Its library must have been loaded.
  var isPresent: Bool {
    switch library {
    case .heif: picksel_heif_decodes(name)
    case .ffmpeg: picksel_ffmpeg_decodes(name)
    case .vips, .raw, .lcms: picksel_vips_decodes(name)
    }
  }

  package func require() throws(CodecError) {
    try library.require()
    if !isPresent { throw CodecError("needs a decoder for \(formats): install \(remedy)", needsInstalling: true) }
  }

  private static func vips(_ loader: String, _ formats: String) -> Decoder {
    Decoder(library: .vips, name: loader, formats: formats, remedy: "a fuller libvips, such as Debian's libvips42")
  }
}
