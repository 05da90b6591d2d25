import Geometry
import Input
import PhotoCollection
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
  /// Do what was waiting. It is sent for as long as `canResume` holds.
  case resume
  case photosChanged(PhotoTable)
  case arranged(Arrangement)
  case suggested(Suggestions)
  /// Of earlier runs, the latest last.
  case pastQueries([String])
  /// Photos that the options name have arrived.
  case expectedArrived(preselected: Selection.Ranks, start: PhotoID?)
  case savingChanged(SavingStatus)
  /// Those in the catalog.
  case tagsListed([TagList: Int])
  case albumsListed([AlbumSummary])
  case albumRefused(String)
  case albumOpened(name: String, [PhotoID])
  case operationCounted(CompanionReport)
  case operationRefused(String)
  case operating(OperationProgress)
  case operated(OperationReport)
  /// With the reason, if it failed.
  case commandEnded(failure: String?)
  case relisted(Relisting)
  /// Since a command ran, these files have gone, and those are back.
  case filesChecked(gone: [PhotoID], back: [PhotoID])
  /// Other files have taken these photos' paths.
  case filesReplaced([PhotoID])
  /// The files that a command is about to get have been looked at, and checked as for Enter.
  case filesConfirmed(objection: String?)
  /// All files are being read again, at the user's wish.
  case lookingAgain
  case search(SearchNews)
  case notice(Notice)
  /// The placeholders were opened in a folder that holds photos.
  case photosFoundHere
}

/// Something for the world outside to do.
package enum Effect: Equatable, Sendable {
  /// Make an arrangement of `arrangementInput`, ahead of any background work.
  case arrange
  /// Each is for another photo.
  case change([MarksChange])
  /// Fetch these photos' marks ahead of any background work.
  case read([PhotoID])
  case listTags
  case album(AlbumRequest)
  case operation(OperationRequest)
  case rememberQuery(String)
  /// Add what the scans have left out to the list.
  case bringIn
  case command(CommandRequest)
  case search(SearchEffect)
  case terminal(TerminalEffect)
}

package enum OperationRequest: Equatable, Sendable {
  /// How many files would go, and how large they are.
  case count([PhotoID])
  case start(FileOperation, [PhotoID])
  case undo(Int)
  case stop
}

package enum SearchEffect: Equatable, Sendable {
  case prepare
  /// Nil gives up the last.
  case interpret(Search?)
  case download, stopDownloading
}

/// About a user's command that does not get the terminal.
package enum CommandRequest: Equatable, Sendable {
  /// Look at these files, which a command is about to get.
  case confirm([PhotoID])
  case run(Bytes, [PhotoID])
  case reload(Bytes, [PhotoID])
  /// No key waits for these. They replace any that have not begun.
  case follow([Bytes], PhotoID)
  case stop
}

package enum TerminalEffect: Equatable, Sendable {
  case finish(Outcome)
  case suspend
  case redraw
  case copy([PhotoID])
  case run(Bytes, [PhotoID])
}

package enum Outcome: Equatable, Sendable {
  /// In the order picked.
  case accepted([PhotoID])
  case cancelled
  /// With nothing to print, and nothing amiss.
  case left
  case failed(String)
}

/// A place on the screen that takes clicks.
package enum Hotspot: Equatable, Sendable {
  case action(Action)
  /// Acts as this key does in the open sheet.
  case key(Key)
  case photo(PhotoID)
  case star(PhotoID, Int)
  case pane(Int)
  case giveClass(String)
  case form(EditForm.Part, value: Int?)
  case finishForm(FinishForm.Part, value: Int?)
  case albumRow(Int)
  case suggestion(Int)
  /// A row of the tree, and the mark that opens or closes it.
  case folder(Int)
  case folderMark(Int)
  case scrollBar
  /// A date beside the scroll bar, by its first position.
  case landmark(Int)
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

/// How the user's changes stand with the catalog.
package struct SavingStatus: Equatable, Sendable {
  /// How many photos have changes that are not on disk.
  package var unsavedCount: Int
  /// Why nothing is being saved.
  package var trouble: String?

  package init(unsavedCount: Int = 0, trouble: String? = nil) {
    self.unsavedCount = unsavedCount
    self.trouble = trouble
  }

  package var warning: String? {
    trouble.map { "Not saving \(unsavedCount == 0 ? "ratings or selections" : counted(unsavedCount, "change")): \($0)" }
  }
}

/// What layout needs to know of the terminal.
package struct Display: Equatable, Sendable {
  package var size: Size
  /// One cell, in points.
  package var cell: Extent = .standardCell
  /// The picture pixels that one cell can show.
  package var pixelsPerCell: Extent = Extent(width: 2, height: 4)
  /// Whether a picture's edge can lie anywhere in a cell.
  package var drawsPixels: Bool = false
  /// Too slow to animate.
  package var isSlow: Bool = false

  package static let smallest: Size = Size(width: 20, height: 7)

  package init(size: Size) { self.size = size }

  package var isTooSmall: Bool { size.width < Self.smallest.width || size.height < Self.smallest.height }
}
