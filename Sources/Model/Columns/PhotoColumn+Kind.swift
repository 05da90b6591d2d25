import Photos

extension PhotoColumn {
  /// An `ItemKind`.
  package static let kind: PhotoColumn = PhotoColumn(
    "kind", .text(example: "video", matchesPart: false), uses: [.json],
    detail: Detail("Kind") { value in
      let names: [ItemKind: String] = [
        .video: "Video", .graphic: "Graphic", .live: "Live Photo", .motion: "Motion photo",
      ]
      return value.text.flatMap(ItemKind.init(rawValue:)).flatMap { names[$0] }
    },
    from: .header(.kind))

  package static let screenshot: PhotoColumn = PhotoColumn(
    "screenshot", .flag, uses: [],
    detail: Detail("Kind") { $0.integer == 1 ? "Screenshot" : nil },
    from: .header(.screenshot))

  /// A video's length in seconds.
  package static let duration: PhotoColumn = PhotoColumn(
    "duration", .number(example: "60", units: ["s"]),
    detail: Detail("Kind") { $0.number.map(playingTime) },
    from: .header(.duration))
}
