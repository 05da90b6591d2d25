import Arranging
import Model
import Photos

/// Everything that the library can be asked. Each comment names the reply, and a request with none has no reply.
/// Any request that has one may get `refused` in its place.
package enum LibraryRequest: Codable, Sendable {
  // These need no open list.

  /// Replies `run` with the last run on these paths, or the last of all if there are none.
  case findRun(paths: [Bytes], table: Bytes?)
  /// Starts listing the photos, and replies `opened`. It is made once, before any request of the next group.
  case open(ListOptions)
  /// Records that a command which might have changed files or albums has not, and replies `done`.
  case noteIdleCommand
  /// Replies `done` the first time that it is made with this name, for a hint that is given only once.
  case claimHint(String)
  /// Replies `texts` with a label and a value for each line of `--doctor`.
  case diagnose
  /// Makes the cache's folder, and replies `texts` with its path.
  case prepareCache
  /// Replies `count` with the bytes freed.
  case clearCache
  /// Downloads what is missing of the model, and replies `texts` with its folder.
  case downloadModel

  // Reading.

  /// Replaces what is fetched of every photo in the background, including those still to be listed.
  case fetchForAll(Sources)
  /// With the urgency `background`, it replaces the last such request.
  case fetch(Sources, [PhotoID], Urgency)
  /// Checks the files of the rows that have come straight from the index, and of any that come from now on.
  case verify
  /// Looks again at everything that has been fetched, and replies `done`. A later one takes over an unfinished one.
  case refresh
  /// Looks at these photos again at once, and replies `done`. It can first part the pairs that have lost a file.
  case reread([PhotoID], partingBrokenPairs: Bool)
  /// Replaces the bitmaps that are wanted, most needed first.
  case decode([BitmapWish])
  /// Remembers that the photo has failed to decode.
  case noteFailure(PhotoID, ReadFailure)
  /// Tries again those of these photos that have failed to decode before, and replies `decodeFailures`.
  case decodeAgainIfFailed([PhotoID])
  /// Adds a folder's photos to the list, and replies `folderOpened`. This and the next two follow `subfoldersFound`.
  case openFolder(Bytes)
  /// Replies `folderCover`.
  case findCover(Bytes)
  /// Replies `folderCounted`.
  case countPhotos(Bytes)
  /// Adds what the scans have left out to the list.
  case bringIn
  /// Takes a command's output for the list, and replies `relisted`. A table must have these fields.
  case relist(Bytes, fields: [String])
  /// Replaces any search for copies that is under way, and replies `copies`.
  case findCopies(CopyKind, among: SeenPhotos)
  case stopFindingCopies
  /// Replies `framesCompared`.
  case compareFrames([FrameQuestion])
  case search(SearchRequest)
  /// Replies `gazetteer`.
  case loadGazetteer
  /// Checks that what this content is read with is installed, and replies `reader`.
  case prepareReader(Content)
  /// Replaces the photos that are to be looked into. Those for the screen are an order of their own, which comes first.
  case findContents(Content, [PhotoID], SeenPhotos, isForScreen: Bool)
  /// Fills the index and the thumbnails, and replies `cacheFilled`.
  case fillCache([PhotoID])

  // Acting on photos.

  /// The only way to act on chosen photos. `Act` names the replies.
  case act(Act, on: Choice)
  /// Undoes the operation with this ID, or else the last, and replies `operated`. For one that involved another
  /// machine it replies `journey`, and does nothing.
  case undo(Int?, skips: Bool)
  case stopOperating
  case crossing(CrossingRequest)
  /// Changes an album as the request says, and records that under a `Journey`'s ticket.
  indirect case ticketed(Int, LibraryRequest)
  /// Replies `texts` with a sentence for each photo that has not got all of its marks.
  case markLate([LateMarks])

  // The catalog.

  /// Replies `albums`, `albumOpened`, `albumMembers` or `done`.
  case album(AlbumRequest)
  /// Replies `albumsFound` with the albums that may hold photos with these traces, or with all albums.
  case findAlbums(AlbumTraces?)
  /// Replies `stackChoices`.
  case listStackChoices
  /// Replies `done`. A frame whose choice is nil is left to picksel again.
  case changeStacks([FrameKey: StackChoice?])
  /// Replies `copyAnswers`.
  case findEarlierCopies([CopiedFile])
  /// Replies `tags`.
  case listTags
  /// Replies `texts` with the queries of earlier runs, the latest last.
  case listQueries
  case rememberQuery(String)
  case recordRun(RunSnapshot)
  /// Writes what the catalog holds of these photos to their sidecars, and replies `sidecarsWritten`.
  case writeSidecars([PhotoID])
  /// Replies `history`. Given a time in milliseconds since 1970, it first takes back every change from then on.
  case history([PhotoID], restoringTo: Int?)
  /// Stops the background work, tries once more to save what could not be saved, and replies `done`.
  case finish
}

extension LibraryRequest {
  package var changesAlbums: Bool {
    switch self {
    case .act(.saveAlbum, _), .act(.carryAlbums, _), .album(.delete), .album(.rename): true
    default: false
    }
  }
}

package enum SearchRequest: Codable, Sendable {
  /// Opens the model, and says whether that worked.
  case prepare
  /// Opens the model, and has it understand this search. Nil only gives up the last.
  case interpret(Search?)
  /// Replaces the photos whose vectors are wanted. The model must be ready, and their headers must have been seen.
  case findVectors([PhotoID], SeenPhotos)
  case download
  case stopDownloading
}

/// A bitmap that the screen shows, or may show next.
package struct BitmapWish: Codable, Sendable {
  package let want: WantedBitmap
  /// Set where the bitmap is not from the photo's own file, as a Live Photo's frames are not.
  package let file: Bytes?
  package let isVisible: Bool
  /// False if it was among the last wishes too.
  package let isNew: Bool

  package init(want: WantedBitmap, file: Bytes?, isVisible: Bool, isNew: Bool) {
    self.want = want
    self.file = file
    self.isVisible = isVisible
    self.isNew = isNew
  }
}

/// Where a run has got to, for `--resume`.
package struct RunSnapshot: Codable, Sendable {
  /// How many photos had been listed.
  package let count: Int
  package let focus: PhotoID
  package let selection: Selection
  package let isAccepted: Bool
  /// Set if some of the selection was chosen for being spare copies of this kind.
  package let extras: CopyKind?
  /// For each pair of which one file is selected, 0 for the JPEG or 1 for the RAW.
  package var halves: [PhotoID: Int] = [:]
  package var grounds: SelectionGrounds = .hand
  package var spareFrames: SpareFrames = [:]
  /// The selected photos that were rejects when they were chosen under a filter on marks.
  package var rejects: Set<PhotoID> = []
  /// The photos that have had the focus.
  package var seen: Set<PhotoID> = []
  /// The arguments that say how its table is read, and what its classes are.
  package let options: [Bytes]

  package init(count: Int, focus: PhotoID, selection: Selection, isAccepted: Bool, extras: CopyKind?, options: [Bytes])
  {
    self.count = count
    self.focus = focus
    self.selection = selection
    self.isAccepted = isAccepted
    self.extras = extras
    self.options = options
  }
}

/// What a selection may rest on, and so what can make it out of date. The raw values are stored.
package enum SelectionGrounds: Int, Codable, Sendable {
  case hand, filter
}
