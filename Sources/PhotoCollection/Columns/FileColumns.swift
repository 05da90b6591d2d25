extension PhotoColumn {
  /// The order in which the photos were given.
  package static let given: PhotoColumn = PhotoColumn(
    "given", .number(example: "1", units: []), uses: [.sort], from: .position)

  package static let fileName: PhotoColumn = PhotoColumn(
    "name", .text(example: "a name", matchesPart: true), uses: [.sort], from: .fileName)

  /// In bytes. Of a pair, the JPEG's or HEIC's.
  package static let size: PhotoColumn = PhotoColumn("size", .byteCount, from: .file { .integer($0.identity.size) })

  /// Seconds since 1970.
  package static let modified: PhotoColumn = PhotoColumn(
    "modified", .number(example: "0", units: []), uses: [.sort],
    from: .file { .real(Double($0.identity.modified) / 1e9) })
}
