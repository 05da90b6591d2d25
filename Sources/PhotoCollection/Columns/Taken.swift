import Metadata
import Photos

extension PhotoColumn {
  /// By the camera's clock.
  package static let taken: PhotoColumn = PhotoColumn(
    "taken", .time,
    detail: Detail("Date") { $0.timestamp?.brief },
    from: .header(version: 1) { FactValue($0.taken?.digits) })
}
