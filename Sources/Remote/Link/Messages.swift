import Geometry
import LibraryAPI
import Model
import Photos
import Wire

/// How the two ends of a link begin.
package enum Greeting {
  /// The one argument of the program at the far end. Every version must go on answering to it.
  package static let flag: String = "--serve-library"
  /// The far end's first line is this, the protocol's number, picksel's version and the time, with spaces between.
  static let opening: String = "picksel-library"
  /// Raise it whenever a type that crosses the link changes, and `FactRecord.version` with a header's facts.
  static let protocolNumber: String = "1.\(FactRecord.version)"
}

/// What goes to the far end.
package enum NearMessage: Codable, Sendable {
  /// It comes first. The far end takes from it only what is not a path.
  case start(LibrarySettings)
  case call(Call)
  /// In place of the call `decode`.
  case wishes([RemoteWish])
}

/// What comes from the far end.
package enum FarMessage: Codable, Sendable {
  case event(LibraryEvent)
  /// These three take the place of the event `decoded`.
  case picture(WantedBitmap, PackedPicture)
  /// `stamp` stands for the version of the file, if that is certain.
  case finished(WantedBitmap, isFromPreview: Bool, stamp: UInt64?)
  /// The picture that the near end has kept is still right.
  case unchanged(WantedBitmap)
}

package struct RemoteWish: Codable, Sendable {
  struct Kept: Codable {
    let stamp: UInt64
    let isFromPreview: Bool
  }

  let wish: BitmapWish
  let path: Bytes
  /// What the near end's cache has. Only a new wish says.
  var kept: Kept?
}

extension BitmapWish {
  func marked(asNew isNew: Bool) -> BitmapWish {
    BitmapWish(want: want, file: file, isVisible: isVisible, isNew: isNew)
  }
}

extension WantedBitmap {
  /// The bitmap that one which skips previews is a check on.
  var allowingPreviews: WantedBitmap {
    var plain: BitmapRequest = request
    plain.skipsPreviews = false
    return WantedBitmap(photo, plain)
  }
}
