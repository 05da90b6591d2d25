extension PhotoColumn {
  /// It ranks the frames of one scene, and means little between scenes.
  package static let sharpness: PhotoColumn = PhotoColumn(
    "sharpness", .number(example: "1", units: []), uses: [.sort], from: .sharpness)
}
