import Geometry
import Model
import Photos
import Picker

// What is known of a photo, in words.
extension Painter {
  /// A field that is not known is nil, and is drawn as nothing.
  func knownMarks(of photo: PhotoID) -> Marks { state.photos.marks(of: photo).knownFields }

  /// A column's value as the details panel words it, if it is known and the photo has one.
  func describe(_ column: PhotoColumn, of photo: PhotoID) -> String? {
    state.photos.cell(column, of: photo).known.flatMap { column.detail?.describe($0) }
  }

  /// The columns that share this heading, on one line.
  func describe(heading: String, of photo: PhotoID) -> String? {
    let columns = PhotoColumn.all.filter { $0.detail?.heading == heading }
    return columns.compactMap { describe($0, of: photo) }.joined(separator: " · ").nonEmpty
  }

  /// `6000 × 4000 · 8.1 MB`
  func sizes(of photo: PhotoID) -> String? {
    let pixels = state.photos.size(of: photo).known.map { "\($0.width) × \($0.height)" }
    let bytes = state.photos.cell(.size, of: photo).known?.integer.map(ByteCount.describe)
    return [pixels, bytes].compactMap { $0 }.joined(separator: " · ").nonEmpty
  }
}
