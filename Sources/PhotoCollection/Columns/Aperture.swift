import Metadata
import Photos

extension PhotoColumn {
  /// The f-number.
  package static let aperture: PhotoColumn = PhotoColumn(
    "aperture", .number(example: "2.8", units: ["f/", "f"]),
    detail: Detail("Exposure") { $0.number.map { "f/" + String($0, places: 2) } },
    from: .header(version: 1) { header in
      let number = header.exif.fraction(0x829D)
      return FactValue(measured: number, places: number.map { $0 < 1 } == true ? 2 : 1)
    })
}
