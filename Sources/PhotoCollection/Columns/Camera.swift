import Metadata

extension PhotoColumn {
  package static let camera: PhotoColumn = PhotoColumn(
    "camera", .text(example: "part of a camera's name", matchesPart: true),
    detail: Detail("Camera") { $0.text },
    from: .header(version: 1) { FactValue($0.camera) })
}
