import Metadata

extension PhotoColumn {
  package static let lens: PhotoColumn = PhotoColumn(
    "lens", .text(example: "part of a lens's name", matchesPart: true),
    detail: Detail("Lens") { $0.text },
    from: .header(version: 1) { FactValue($0.exif.text(0xA434)) })
}
