import CCodecs

/// Why a picture cannot be shown, in words for its tile.
package struct CodecError: Error, Equatable {
  package let reason: String

  package init(_ reason: String) { self.reason = reason }

  /// What the library just said: its last line, without the names of functions that lead it.
  static var last: CodecError {
    let line: Substring = String(cString: picksel_codec_error()).split(separator: "\n").first ?? "the file is damaged"
    let words: ArraySlice<Substring> = line.split(separator: " ").drop { $0.hasSuffix(":") }
    return CodecError("cannot decode: " + words.filter { !$0.hasPrefix("/proc/") }.joined(separator: " "))
  }
}

/// The libraries that are opened only when a file needs them.
package enum OptionalCodec: String, CaseIterable, Sendable {
  case vips = "libvips"
  case heif = "libheif"
  case raw = "LibRaw"
  case lcms = "lcms2"

  package var isInstalled: Bool {
    switch self {
    case .vips: picksel_load_vips()
    case .heif: picksel_load_heif()
    case .raw: picksel_load_raw()
    case .lcms: picksel_load_lcms()
    }
  }

  /// Debian's and Ubuntu's name for it.
  package var packageName: String {
    switch self {
    case .vips: "libvips42"
    case .heif: "libheif1"
    case .raw: "libraw-bin"
    case .lcms: "liblcms2-2"
    }
  }

  package var purpose: String {
    switch self {
    case .vips: "WebP, GIF, TIFF, BMP, JPEG XL"
    case .heif: "HEIC, AVIF"
    case .raw: "RAW files without a preview"
    case .lcms: "colour profiles"
    }
  }

  func require() throws(CodecError) {
    if !isInstalled { throw CodecError("needs \(rawValue): install \(packageName)") }
  }
}
