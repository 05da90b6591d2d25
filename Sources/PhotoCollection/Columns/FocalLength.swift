import Metadata
import Photos

extension PhotoColumn {
  /// In millimetres: the lens's own, not its equivalent on 35 mm film.
  package static let focal: PhotoColumn = PhotoColumn(
    "focal", .number(example: "50", units: ["mm"]),
    detail: Detail("Exposure") { $0.number.map { String($0, places: 1) + " mm" } },
    from: .header(version: 1) { FactValue(measured: $0.exif.fraction(0x920A), places: 1) })
}
