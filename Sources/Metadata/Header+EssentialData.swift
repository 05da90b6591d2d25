extension Header {
  /// All of the file but what is known to be metadata, in order. Two files that agree in this are copies, so unlike
  /// `pictureData` it keeps whatever is in doubt: tables, trailers, unknown chunks, and the whole of other formats.
  package func essentialData(in file: ByteView) -> [Range<Int>] {
    switch format {
    case .jpeg:
      // Adobe's segment says how the colours are coded.
      let segments = JPEGLayout(reading: file).segments.filter { $0.marker != 0xEE }
      return file.range.removing(segments.map { max(0, $0.body.range.lowerBound - 4)..<$0.body.range.upperBound })
    case .png:
      let types: Set<String> = [
        "tEXt", "zTXt", "iTXt", "eXIf", "tIME", "pHYs", "iCCP", "sRGB", "gAMA", "cHRM", "bKGD",
      ]
      let chunks = Self.chunks(types, in: file.endian(big: true).view(8), isPNG: true)
      return file.range.removing(chunks.map { $0.range.lowerBound - 8..<$0.range.upperBound + 4 })
    case .webp:
      let chunks = Self.chunks(["VP8X", "EXIF", "XMP ", "ICCP"], in: file.endian(big: false).view(12), isPNG: false)
      return file.range.removing([0..<12] + chunks.map { $0.range.lowerBound - 8..<$0.range.upperBound + $0.count & 1 })
    case .heif where !tiles.isEmpty:
      let boxes: [MediaBox] = MediaBox.all(in: file)
      guard let meta = boxes.first(where: { $0.type == "meta" })?.body.view(4),
        let properties = MediaBox.first(along: ["iprp", "ipco"], in: meta)
      else { return [file.range] }
      let bodies: [ByteView?] =
        [properties, MediaBox.first("idat", in: meta), file.view(boxes.last?.body.range.upperBound ?? 0)]
        + boxes.filter { !["ftyp", "meta", "free"].contains($0.type) }.map(\.body)
      return bodies.flatMap { $0?.range.removing(metadataItems.map(\.range)) ?? [] }
    case .heif, .gif, .tiff, .bmp, .jpegXL, .raw, .video, .psd, .svg, .jpeg2000, .exr, .pnm, .pam, .tga:
      return [file.range]
    }
  }
}

extension Range<Int> {
  fileprivate func removing(_ holes: [Range<Int>]) -> [Range<Int>] {
    var parts: [Range<Int>] = []
    var start: Int = lowerBound
    for hole in holes.map({ $0.clamped(to: self) }).sorted(by: { $0.lowerBound < $1.lowerBound }) {
      if hole.lowerBound > start { parts.append(start..<hole.lowerBound) }
      start = Swift.max(start, hole.upperBound)
    }
    return start < upperBound ? parts + [start..<upperBound] : parts
  }
}
