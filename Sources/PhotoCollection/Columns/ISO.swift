import Metadata

extension PhotoColumn {
  /// The usual tag has 16 bits, so a higher speed is recorded as the recommended exposure index.
  package static let iso: PhotoColumn = PhotoColumn(
    "iso", .number(example: "800", units: []),
    detail: Detail("Exposure") { $0.integer.map { "ISO \($0)" } },
    from: .header(version: 1) { header in
      var speed = header.exif.number(0x8827)
      if speed == 65_535 { speed = header.exif.number(0x8832) ?? speed }
      return speed == 0 ? .absent : FactValue(speed)
    })
}
