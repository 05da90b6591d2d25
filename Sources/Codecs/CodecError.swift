import CCodecs

/// Why a picture cannot be shown, in words for its tile.
package struct CodecError: Error, Equatable {
  package let reason: String
  /// Whether the file may be sound, and it is a library or a decoder that is missing.
  package let needsInstalling: Bool

  package init(_ reason: String, needsInstalling: Bool = false) {
    self.reason = reason
    self.needsInstalling = needsInstalling
  }

  /// What the library just said: its last line, without the names of functions that lead it.
  static var last: CodecError {
    let line: Substring = String(cString: picksel_codec_error()).split(separator: "\n").first ?? "the file is damaged"
    // ImageMagick signs its name, and ends with a place in its own source.
    let words = line.split(separator: " ").drop { $0.hasSuffix(":") || $0 == "libMagick" }.prefix { $0 != "@" }
    let told: [Substring] = words.filter { $0 != "`'" && !$0.drop { $0 == "`" }.hasPrefix("/proc/") }
    return CodecError("cannot decode: " + told.joined(separator: " "))
  }
}
