import Geometry

/// What a bitmap is made from. Any but the first is an extra, whose failure says nothing against the photo.
package enum Rendering: Hashable, Sendable {
  /// The photo itself, or a preview in its file.
  case plain
  /// A RAW's sensor data, even if it has a preview.
  case developed
  /// The frames of a sweep, as a panorama.
  case stitched([SeriesFrame])
  /// The frames of a bracket, as one exposure.
  case fused([SeriesFrame])
}

package struct SeriesFrame: Hashable, Sendable {
  package let path: Bytes
  /// Another version of the file makes another request.
  package let stamp: UInt64
  package let turn: Orientation

  /// A longer series gets no preview.
  package static let mostPreviewed: Int = 64

  package init(path: Bytes, stamp: UInt64, turn: Orientation) {
    self.path = path
    self.stamp = stamp
    self.turn = turn
  }
}
