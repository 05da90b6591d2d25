extension Header {
  /// Where all the compressed pixels lie in the file, in order: what an edit of its metadata leaves as it was.
  package func pictureData(in file: ByteView) -> [Range<Int>] {
    var parts: [ByteView] = tiles
    switch format {
    case .png: parts = Self.chunks(["IDAT", "fdAT", "PLTE"], in: file.endian(big: true).view(8), isPNG: true)
    case .webp:
      parts = Self.chunks(["VP8 ", "VP8L", "ALPH", "ANMF"], in: file.endian(big: false).view(12), isPNG: false)
    case .tiff: parts = Self.strips(in: file)
    case .raw: parts = [payload].compactMap { $0 } + previews
    case .jpegXL: parts = MediaBox.all(in: file).filter { $0.type == "jxlc" || $0.type == "jxlp" }.map(\.body)
    case .jpeg, .gif, .bmp, .heif, .video, .psd, .svg, .jpeg2000, .exr, .pnm, .pam, .tga: break
    }
    return (parts.isEmpty ? [payload ?? file] : parts).map(\.range).sorted { $0.lowerBound < $1.lowerBound }
  }

  /// PNG puts the length first and a checksum last. RIFF puts the type first, and pads to an even length.
  static func chunks(_ types: Set<String>, in view: ByteView, isPNG: Bool) -> [ByteView] {
    var found: [ByteView] = []
    var rest = view
    while let length = try? rest.number(isPNG ? 0 : 4, 4), let type = try? rest.tag(isPNG ? 4 : 0), type != "IEND" {
      if types.contains(type) { found.append(rest.view(8, length)) }
      rest = rest.view(8 + length + (isPNG ? 4 : length & 1))
    }
    return found
  }

  /// Returns the strips of every page.
  private static func strips(in file: ByteView) -> [ByteView] {
    guard let first = try? TIFFDirectory(header: file) else { return [] }
    let strips = sequence(first: first) { $0.next }.prefix(1000).lazy.flatMap { page in
      let (offsets, lengths) = page.count(0x111) > 0 ? (0x111, 0x117) : (0x144, 0x145)
      return (0..<page.count(offsets)).lazy.map {
        file.view(page.number(offsets, $0) ?? 0, page.number(lengths, $0) ?? 0)
      }
    }
    return Array(strips.prefix(1 << 20))
  }
}
