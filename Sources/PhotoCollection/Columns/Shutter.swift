import Metadata
import Photos

extension PhotoColumn {
  /// In seconds.
  package static let shutter: PhotoColumn = PhotoColumn(
    "shutter", .number(example: "0.004", units: []), uses: [],
    detail: Detail("Exposure") { value in
      guard let seconds = value.number, seconds > 0 else { return nil }
      return seconds < 0.3 ? "1/\(String(1 / seconds, places: 0)) s" : "\(String(seconds, places: 1)) s"
    },
    from: .header(version: 1) { FactValue($0.exif.fraction(0x829A)) })
}
