import Photos

extension PhotoColumn {
  /// The order in which the photos were given.
  package static let given: PhotoColumn = PhotoColumn(
    "given", .number(example: "1", units: []), uses: [.sort], from: .position)

  package static let fileName: PhotoColumn = PhotoColumn(
    "name", .text(example: "a name", matchesPart: true), uses: [.sort], from: .fileName)

  /// A folder's own photos come before its subfolders'.
  package static let path: PhotoColumn = PhotoColumn(
    "path", .text(example: "a path", matchesPart: true), uses: [.sort], from: .path)

  /// Another order in each run, and the same throughout one.
  package static let random: PhotoColumn = PhotoColumn(
    "random", .number(example: "1", units: []), uses: [.sort],
    from: .derived([]) { [seed = UInt64.random(in: 0 ... .max)] _, photo in
      .known(.integer(Int(withUnsafeBytes(of: photo) { stableHash($0, seed: seed) } >> 32)))
    })

  /// In bytes. Of a pair, the JPEG's or HEIC's.
  package static let size: PhotoColumn = PhotoColumn("size", .byteCount, from: .file { .integer($0.identity.size) })

  /// Seconds since 1970.
  package static let modified: PhotoColumn = PhotoColumn(
    "modified", .number(example: "0", units: []), uses: [.sort],
    from: .file { .real(Double($0.identity.modified) / 1e9) })
}
