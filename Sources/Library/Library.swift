import Decoding
import Host
import PhotoCollection
import Photos
import Tables

/// Everything on disk, behind one request type and one event type. No call waits for storage.
package protocol Library: AnyObject {
  /// Readable while there are events to take.
  var descriptor: Descriptor { get }
  func send(_ request: LibraryRequest)
  /// The oldest events: a bounded number, so that keys are heard between them.
  func takeEvents() -> [LibraryEvent]
}

package enum LibraryRequest: Sendable {
  /// Replaces what is fetched of every photo in the background, those still to be listed too.
  case fetchForAll(Sources)
  /// In the background, it replaces the last such request.
  case fetch(Sources, [PhotoID], Urgency)
  /// Checks the files of the rows that have come straight from the index, and of any that come from now on.
  case verify
  /// Looks again at all that has been fetched, since files may have changed. The answer has the latest number.
  case refresh(Int)
  /// The same for these photos alone, and at once.
  case reread([PhotoID])
  /// The same, once those pairs of which one file has gone are parted.
  case partAndReread([PhotoID])
  /// Replaces the wanted bitmaps, most needed first. One that is not new was in the last list too.
  /// `file` is set where the bitmap is not from the photo's own, as a Live Photo's frames are not.
  case decode([(want: WantedBitmap, file: Bytes?, isVisible: Bool, isNew: Bool)])
  /// Adds what the scans have left out to the list.
  case bringIn
  /// Takes what a command has printed for the list, and closes it. A table must have these fields.
  case relist(Descriptor, fields: [String])
  /// The photo has failed to decode, which is remembered for `decodeAgainIfFailed`.
  case noteFailure(PhotoID, ReadFailure)
  case decodeAgainIfFailed([PhotoID])
  /// Each change is for another photo: the one that the user saw, wherever its file is by now.
  case change([(change: MarksChange, identity: PhotoIdentity?)])
  case listTags
  case album(AlbumRequest)
  /// The table must have the photos' descriptions.
  case findAlbums([PhotoID]?, in: PhotoTable)
  /// Replaces any search that is under way. The table must have all that the kind needs.
  case findCopies(CopyKind, in: PhotoTable)
  case stopFindingCopies
  case search(SearchRequest)
  case rememberQuery(String)
  /// Stores the first `count` photos, the focus, the selection and some options as arguments, for `--resume`.
  case recordRun(
    count: Int, focus: PhotoID, selection: Selection, isAccepted: Bool, extras: CopyKind?, options: [Bytes])
  /// Writes what the catalog holds of these photos to their sidecars.
  case exportSidecars([PhotoID])
  /// For this and the next, the table must have the photos' descriptions.
  case findCompanions([ChosenItem], in: PhotoTable)
  case operate(FileOperation, on: [ChosenItem], in: PhotoTable)
  /// With no ID, the last.
  case undoOperation(Int?, skips: Bool = false)
  case stopOperating
  case history([PhotoID])
  /// To a time in milliseconds since 1970.
  case restore([PhotoID], time: Int)
  case fillCache([PhotoID])
  /// Stops the background work, and tries once more to save what could not be saved.
  case finish
}

package enum LibraryEvent: Sendable {
  case listed(PhotoBlock, preselected: Selection.Ranks, start: PhotoID?)
  /// `skippedFolders` says whether `--recursive` would have found more to look in.
  case listEnded(skippedFolders: Bool)
  case unlisted(Unlisted)
  case broughtIn
  /// With a table's rows, and the photo of each.
  case relisted(Relisting, rows: (TableRows, photos: [Int32])?)
  case relistRefused(String)
  /// These are pairs no longer. Their RAWs are listed next.
  case parted([PhotoID])
  case listWarning(String)
  case listFailed(String)
  /// `saveCount` is how many changes had been saved when the reading began.
  case rows([PhotoRow], saveCount: Int)
  case refreshed(Int)
  case reread
  /// Marks that were not carried over to a file, each as a sentence.
  case leftBehind([String])
  /// Whether some rows have come straight from the index, and their files have yet to be looked at.
  case verifying(Bool)
  /// A bitmap, or the end of the work on one.
  case decoded(WantedBitmap, Reply)
  /// The photos that still fail.
  case decodedAgain([(photo: PhotoID, reason: String)])
  /// With the reason, if it is in the catalog but not in a sidecar that should have it.
  case saved(SavedChange, sidecarProblem: String?)
  /// Why nothing is being saved, or nil when all is well again.
  case trouble(String?)
  case comparing(done: Int, total: Int)
  case copies(CopySets)
  case search(SearchNews)
  /// The latest last.
  case pastQueries([String])
  /// Those in the catalog, with how many photos have each list.
  case tags([TagList: Int])
  case albums([AlbumSummary])
  case albumMembers(name: String, TableCell<AlbumMembers>)
  /// Those that may hold any of the photos, by name.
  case albumsFound(FoundAlbums)
  case albumOpened(name: String, [PhotoID])
  case albumSaved(name: String)
  case albumRefused(String)
  /// The working folder holds photos, where `looksForPhotosHere` asks.
  case photosFoundHere
  case unfinishedSelection(count: Int)
  case exported(count: Int, problems: [String])
  case companions(CompanionReport)
  case operating(OperationProgress)
  /// Also the answer to `undoOperation`.
  case operated(OperationReport)
  /// Also the answer to `restore`.
  case history(HistoryReport)
  case cacheFilled(CacheReport)
  /// Of filling the cache, or of saving after `finish`.
  case progress(done: Int, total: Int)
  case finished
}

/// What to open, and how to treat the stores.
package struct LibraryOptions: Sendable {
  package var feed: PathFeed = PathFeed(origins: [])
  /// So many made-up photos, in place of the feed's.
  package var placeholders: Int?
  /// Set when the placeholders stand in for a PATH that was not given.
  package var looksForPhotosHere: Bool = false
  /// An album's members, in place of the feed's.
  package var album: String?
  package var start: Bytes?
  /// In the order picked.
  package var preselected: [Bytes] = []
  /// Whether those two are the user's own paths, and not IDs from an earlier run.
  package var matchesAnySpelling: Bool = false
  /// What to say of the list before it begins.
  package var warnings: [String] = []
  /// Nil where there is no home folder.
  package var dataFolder: Bytes?
  /// The user's own model, in place of the one in the data folder.
  package var modelFolder: Bytes?
  /// Nil also turns the index and the thumbnails off.
  package var cache: ThumbnailCache?
  package var sidecars: SidecarMode = .existing
  package var sidecarNames: SidecarNames = .both
  package var isReadOnly: Bool = false
  /// Whether photos whose copy or move was cut short are put back before the list is made, so that it finds them whole.
  package var mendsOperations: Bool = false
  /// Lets a screen open from the index, with the files checked behind it, and spare time go to hashing marked files.
  package var isInteractive: Bool = false
  /// Set if the run is to be stored: its canonical PATHs, and the stored run that it continues, with its length.
  package var run: (sources: Bytes, resumed: (id: Int, count: Int)?)?
  /// Whether it starts with an earlier run's selection, even if it is stored as a new run.
  package var isResumed: Bool = false
  package var workers: WorkerService.Configuration = WorkerService.Configuration()

  package init() {}
}
