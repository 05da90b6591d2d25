extension Header {
  /// An editor may drop the video and keep the XMP, so the photo counts only if the video is found.
  mutating func findMotionVideo(in file: ByteView) {
    let isSamsung: Bool = make?.lowercased().hasPrefix("samsung") == true
    guard motionLength != nil || isSamsung else { return }
    func clip(_ view: ByteView?) -> ByteView? { view?.has("ftyp", at: 4) == true ? view : nil }
    if format == .heif { motionVideo = clip(MediaBox.first("mpvd", in: file)) }
    motionVideo = motionVideo ?? clip(motionLength.map { file.view(file.count - max(0, $0)) })
    motionVideo = motionVideo ?? clip(try? Self.samsungVideo(in: file.endian(big: false)))?.endian(big: true)
    if motionVideo == nil, motionLength != nil, let rest = payload?.after("ftyp", within: ByteView.longestRead) {
      motionVideo = file.view(rest.range.lowerBound - file.range.lowerBound - 8)
    }
  }

  /// Samsung ends a file with named blocks, a table of how far back each lies, the table's length and `SEFT`.
  private static func samsungVideo(in file: ByteView) throws -> ByteView? {
    guard file.has("SEFT", at: file.count - 4) else { return nil }
    let start: Int = try file.count - 8 - file.number(file.count - 8, 4)
    let table: ByteView = file.view(start)
    for index in 0..<min(256, try table.number(8, 4)) where try table.number(14 + 12 * index, 2) == 0xA30 {
      let block: ByteView = file.view(
        try start - table.number(16 + 12 * index, 4), try table.number(20 + 12 * index, 4))
      return block.view(8 + (try block.number(4, 4)))
    }
    return nil
  }
}
