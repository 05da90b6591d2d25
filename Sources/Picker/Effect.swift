import LibraryAPI
import Model
import Photos

/// What the picker does with the reply to one of its calls.
package typealias ReplyHandler = @Sendable (inout PickerState, LibraryReply) -> Void

/// Something for the world outside to do.
package enum Effect: Sendable {
  /// Make an arrangement of `arrangementInput`, ahead of any background work.
  case arrange
  case call(LibraryRequest, then: ReplyHandler?)
  /// Show these changes at once, and have them saved. Each is for another photo.
  case change([MarksChange])
  /// Add what the scans have left out to the list.
  case bringIn
  case command(CommandRequest)
  case terminal(TerminalEffect)
}

/// A user's shell command. It runs only once its photos have passed the library's check.
package enum CommandRequest: Sendable {
  package enum Kind: Sendable { case onTerminal, silent, reload }
  package enum Launcher: Sendable { case opener, player }

  case run(Bytes, as: Kind, on: Choice)
  /// No key waits for these, which are bound to the `focus` event. They replace any that have not begun.
  case follow([Bytes], on: Choice)
  /// Shows the photo in one of the desktop's programs, which nothing waits for.
  case launch(Launcher, on: Choice)
  case stop
}

package enum TerminalEffect: Equatable, Sendable {
  case finish(Outcome)
  case suspend
  case redraw
  case copy([PhotoID])
}

package enum Outcome: Equatable, Sendable {
  /// The photos are in the order picked. `key` is the name of the `--expect` key that has accepted.
  case accepted([PhotoID], key: String? = nil)
  case cancelled
  /// The user has left with nothing to print, and nothing amiss.
  case left
  case failed(String)
}
