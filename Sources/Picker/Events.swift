import Geometry
import Input
import Photos

/// Something that has happened.
package enum Event: Sendable {
  case key(Key)
  case paste(String)
  /// `over` is what the last frame drew under the pointer.
  case mouse(MouseEvent, over: Hotspot?)
  case displayChanged(Display)
  /// Time has passed.
  case tick
  case itemsArrived(PathBatch)
  case itemsEnded
  case facts(Item, PhotoFacts)
  case pictureFailed(Item, reason: String)
  case likeness(Item, Likeness?)
  case sharpness(Item, Double?)
  /// What the stores say of an item. `confirmsSave` answers one `annotate` effect.
  case annotation(Item, Annotation, edited: Double?, confirmsSave: Bool)
  case albumsListed([AlbumSummary])
  case albumMembers(name: String, AlbumMembers)
  case albumOpened(name: String, PathBatch)
  case notice(Notice)
  /// What is not being saved, or nil when all is well again.
  case storageTrouble(String?)
}

/// Something for the world outside to do.
package enum Effect: Equatable, Sendable {
  case finish(Outcome)
  case suspend
  case redraw
  /// Store these fields.
  case annotate(Item, Annotation)
  case saveAlbum(name: String, [Item])
  case listAlbums
  case openAlbum(String)
  case renameAlbum(String, to: String)
  case deleteAlbum(String)
  case fetchAlbumMembers(String)
  case copy([Item])
  case run(Bytes, [Item])
}

package enum Outcome: Equatable, Sendable {
  /// In the order picked.
  case accepted([Item])
  case cancelled
  case failed(String)
}

/// A place on the screen that takes clicks.
package enum Hotspot: Equatable, Sendable {
  case action(Action)
  /// Acts as this key does in the open sheet.
  case key(Key)
  case star(Item, Int)
  case pane(Int)
  case form(EditForm.Part, value: Int?)
  case albumRow(Int)
  /// Part of a sheet or panel that does nothing.
  case inert
}

/// A line for the status bar.
package struct Notice: Equatable, Sendable {
  package var text: String
  package var isWarning: Bool

  package init(_ text: String, isWarning: Bool = false) {
    self.text = text
    self.isWarning = isWarning
  }
}

/// What layout needs to know of the terminal.
package struct Display: Equatable, Sendable {
  package var size: Size
  /// One cell, in points.
  package var cell: Extent = .standardCell
  /// The picture pixels that one cell can show.
  package var pixelsPerCell: Extent = Extent(width: 2, height: 4)
  /// Too slow to animate.
  package var isSlow: Bool = false

  package static let smallest: Size = Size(width: 20, height: 7)

  package init(size: Size) { self.size = size }

  package var isTooSmall: Bool { size.width < Self.smallest.width || size.height < Self.smallest.height }
}
