import Photos

// What makers' notes say of the series that a frame was shot in.
extension Header {
  /// `base` is the TIFF structure that holds the note.
  mutating func readSeries(fromMakerNote note: ByteView, in base: ByteView) throws {
    let start: Int = note.range.lowerBound - base.range.lowerBound
    let maker: String = make?.lowercased() ?? ""
    if note.has("Nikon\0\u{2}") {
      // Bits 6 and 8 turn bit 4 into a bracket of white balance or of D-Lighting.
      let mode: Int = try TIFFDirectory(header: note.view(10)).number(0x89) ?? 0
      if mode & 0x150 == 0x10 { declaredSeries = .bracket }
    } else if note.has("FUJIFILM") {
      let little: ByteView = note.endian(big: false)
      sequenceNumber = try TIFFDirectory(base: little, at: little.number(8, 4)).number(0x1101)
    } else if note.has("Panasonic\0") {
      let tags = try TIFFDirectory(base: base, at: start + 12)
      declaredSeries = [2: .bracket, 3: .focus][tags.number(0x2A) ?? 0]
      sequenceNumber = tags.number(0x2B)
    } else if note.has("OLYMPUS\0") || note.has("OM SYSTEM") {
      let tags = try TIFFDirectory(base: base.view(start), at: note.has("OM") ? 16 : 12)
      if let settings = tags.children(0x2020).first { readOlympusDrive(settings) }
    } else if maker.hasPrefix("sony") {
      let tags = try TIFFDirectory(base: base, at: start + (note.has("SONY") ? 12 : 0))
      if tags.number(0xB049) == 5 { declaredSeries = .bracket }
      sequenceNumber = tags.number(0xB04A).flatMap { $0 == 65_535 ? nil : $0 }
    } else if maker.hasPrefix("canon") {
      let tags = try TIFFDirectory(base: base, at: start)
      guard tags.number(0x93, 3) == 1 else { return }
      declaredSeries = .bracket
      sequenceNumber = tags.number(0x93, 5)
    }
  }

  /// The tag holds the drive's mode, the shot's number, and for mode 5 a bit for each thing that is bracketed.
  private mutating func readOlympusDrive(_ settings: TIFFDirectory) {
    let mode: Int = settings.number(0x600) ?? 0
    let bracketed: Int = mode == 5 ? settings.number(0x600, 2) ?? 0 : 0
    declaredSeries = bracketed & 64 != 0 ? .focus : mode == 2 || mode == 4 || bracketed & 1 != 0 ? .bracket : nil
    sequenceNumber = settings.number(0x600, 1)
  }
}
