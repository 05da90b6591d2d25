import Arranging
import Model
import Photos
import Tables

/// The answer to one call.
package enum LibraryReply: Codable, Sendable {
  case done
  case refused(String)
  case texts([String])
  case count(Int)
  case run(ResumableRun)
  case opened(OpenedList)
  /// A table's rows come with the photo of each.
  case relisted(Relisting, rows: TableRows?, photosOfRows: [Int32])
  /// Why each photo still fails.
  case decodeFailures([PhotoID: String])
  case copies(CopySets)
  /// The answer to each question.
  case framesCompared([Int])
  case stackChoices(TableCell<[FrameKey: StackChoice]>)
  /// For each file, the folders that it has been copied to.
  case copyAnswers([TableCell<[Bytes]>])
  case gazetteer(TableCell<Gazetteer>)
  case reader(TableCell<UInt64>)
  case folderOpened(FolderContents)
  case folderCover(FolderCover)
  case folderCounted(FolderCount)
  case cacheFilled(CacheReport)
  case checked(CheckReport)
  case companions(CompanionReport)
  case operated(OperationReport)
  case journey(Journey)
  case shipment(Shipment)
  /// By their numbers, the parcels that are needed, each with the count of its bytes that have come before.
  case lacking([Int: Int])
  /// With the absolute path that each source has reached.
  case landed(OperationReport, targets: [Bytes: Bytes])
  case bytes(Bytes)
  case paths([Bytes])
  case originals([OriginalFile])
  /// Newest first.
  case albums([AlbumSummary])
  case albumOpened([PhotoID])
  case albumMembers(TableCell<AlbumMembers>)
  case albumsFound(FoundAlbums)
  /// The lists of tags in the catalog, with how many photos have each.
  case tags([TagList: Int])
  case sidecarsWritten(count: Int, problems: [String])
  case history(HistoryReport)

  /// Why the request was not carried out, or nil if it was.
  package var refusal: String? {
    switch self {
    case .refused(let reason): reason
    case .checked(let report): report.objections.first?.reason
    default: nil
    }
  }
}

/// Entries of the journal, oldest first.
package struct HistoryReport: Codable, Sendable {
  package var entries: [JournalEntry] = []
  package var problems: [String] = []

  package init() {}
}

/// What `--index` found in the cache when it had finished.
package struct CacheReport: Codable, Sendable {
  /// The photos that could be read.
  package var readable: Int = 0
  package var inIndex: Int = 0
  package var withThumbnails: Int = 0
  /// The room that the thumbnails of all would take.
  package var thumbnailBytes: Int = 0

  package init() {}
}
