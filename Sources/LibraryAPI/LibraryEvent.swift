import Geometry
import Model
import Photos
import Pixels
import Wire

/// Everything that the library says: replies, and news of work that goes on in the background.
package enum LibraryEvent: Codable, Sendable {
  case reply(to: CallID, LibraryReply)
  /// The library can no longer be reached, and no call will get its reply.
  case lost(reason: String)
  /// The link to another machine is down, or with nil is up again. Marks that were not confirmed must be sent as late ones.
  case link(LinkTrouble?)

  /// New photos. Each of the preselected ones comes with its place in the order of picking.
  case listed(PhotoBlock, preselected: [PhotoID] = [], ranks: [Int] = [], start: PhotoID? = nil)
  /// `skippedFolders` says whether `--recursive` would have found more to look in.
  case listEnded(skippedFolders: Bool)
  /// The folder that is being listed has subfolders to offer. It comes before the photos.
  case subfoldersFound(FolderContents)
  case listWarning(String)
  case listFailed(String)
  case unlisted(Unlisted)
  case broughtIn
  /// These photos are pairs no longer. Their RAWs are listed next.
  case parted([PhotoID])
  /// The working folder holds photos, where `looksForPhotosHere` asks.
  case photosFoundHere
  /// The last run on these paths was left with so many photos selected.
  case unfinishedSelection(count: Int)

  /// `saveCount` is how many changes had been saved when the reading began.
  case rows([PhotoRow], saveCount: Int)
  /// Whether some rows have come straight from the index, and their files have yet to be looked at.
  case verifying(Bool)
  case decoded(WantedBitmap, DecodingNews)
  case search(SearchNews)
  case contents(FoundContents)

  /// Marks that were not carried over to a file, each as a sentence.
  case leftBehind([String])
  /// A change is in the catalog. The problem says why it is not in a sidecar that should have it.
  case saved(SavedChange, sidecarProblem: String?)
  /// Why nothing is being saved, or nil when all is well again.
  case trouble(String?)

  case comparing(done: Int, total: Int)
  case operating(OperationProgress)
  /// How far the library has got with filling the cache, with downloading, or with saving after `finish`.
  case progress(done: Int, total: Int)

  /// How many are taken between two looks at the keys. Each is at most a few hundred rows, or one block of the list.
  package static let mostPerTurn: Int = 32
}

package struct LinkTrouble: Equatable, Codable, Sendable {
  package let reason: String
  /// Whether ssh must have the terminal to ask for a password. Otherwise picksel keeps trying by itself.
  package let needsLogin: Bool

  package init(reason: String, needsLogin: Bool = false) {
    self.reason = reason
    self.needsLogin = needsLogin
  }
}

package enum DecodingNews: Codable, Sendable {
  /// `part` is what the bitmap shows of the photo, as fractions. A sharper one may follow.
  case bitmap(Bitmap, part: Box)
  /// No sharper bitmap will come. One from a preview may be stale, if an editor has changed the photo.
  case finished(isFromPreview: Bool)
  case failed(ReadFailure)
}
