import Input
import Photos

/// A place on the screen that takes clicks.
package enum Hotspot: Equatable, Sendable {
  case action(Action)
  /// Acts as this key does in the open sheet.
  case key(Key)
  case photo(PhotoID)
  case star(PhotoID, Int)
  case pane(Int)
  /// The close-up of a face, counted from the largest.
  case face(PhotoID, Int)
  case giveClass(String)
  case form(EditForm.Part, value: Int?)
  case finishForm(FinishForm.Part, value: Int?)
  case albumRow(Int)
  case suggestion(Int)
  /// A row of the tree, and the mark that opens or closes it.
  case folder(Int)
  case folderMark(Int)
  /// The tile of a subfolder, by its path.
  case subfolder(Bytes)
  case scrollBar
  /// A date beside the scroll bar, by its first position.
  case landmark(Int)
  /// Part of a sheet or panel that does nothing.
  case inert
}
