import Decoding
import Host
import LibraryAPI
import MarkRules
import Model
import Photos

/// Where a library's photos come from. Each call may block, and any thread may make it.
package protocol PhotoSource: Sendable {
  var traits: ListTraits { get }
  /// How many photos it makes up, or 0 if it has files. The catalog stores this with an album or a run.
  var placeholderCount: Int { get }
  /// Whether it pays to ask for many photos at once.
  var isSlow: Bool { get }
  var index: IndexFile? { get }
  func list(_ send: (PathFeed.Message) -> Void)
  /// Delivers each photo as soon as it is ready: its description first, and a measure then or later.
  /// Background work may be cancelled, and then some are never delivered.
  /// It calls `beforeWaiting` if it has to wait for workers or a stalled file.
  func inspect(_ requests: [PhotoRequest], urgency: Urgency, beforeWaiting: () -> Void, deliver: ([Inspection]) -> Void)
  /// The rows that need no inspection.
  func recall(_ wanted: WantedRows, in list: PhotoList, catalog: CatalogSummary?, verifies: Bool) -> IndexRecall.Result
  /// Of photos that were recalled without verifying, those whose rows are out of date.
  func changed(among recalled: [(photo: PhotoID, stamp: UInt64)], in list: PhotoList) -> [PhotoID]
  func target(ofID id: Bytes) -> Job.Target
  /// `progress` gets the number that are done.
  func fillCache(_ requests: [PhotoRequest], progress: (Int) -> Void) -> CacheReport
  /// Keeps what has been seen in this version of a photo, for later runs.
  func remember(_ contents: Contents, of version: FileVersion)
  func noteDecoding(of id: Bytes, failure: ReadFailure?)
  /// Of those that have failed to decode in this run or an earlier one, the ones that still do.
  func decodeAgainIfFailed(_ photos: [PhotoID], in list: PhotoList) -> [PhotoID: String]
  /// Stores what has been learnt for the next run.
  func flush()
}

extension PhotoSource {
  func inspect(_ requests: [PhotoRequest], urgency: Urgency, deliver: ([Inspection]) -> Void) {
    inspect(requests, urgency: urgency, beforeWaiting: {}, deliver: deliver)
  }

  /// Waits for all of them, and gives them in the order asked. It is for descriptions, and not in the background.
  package func inspectAll(_ requests: [PhotoRequest], urgency: Urgency) -> [Inspection] {
    var all: [Inspection] = []
    inspect(requests, urgency: urgency) { all += $0 }
    return all.sorted { $0.index < $1.index }
  }

  /// Inspects files that need not be among the photos.
  package func inspectAll(paths: [Bytes], _ sources: Sources, urgency: Urgency) -> [InspectedFile] {
    inspectAll(paths.map { PhotoRequest(photo: 0, id: $0, sources: sources.withPrerequisites) }, urgency: urgency).map(
      \.file)
  }
}

/// What was found of one photo. The catalog has not been asked yet.
package struct Inspection: Sendable {
  package let request: PhotoRequest
  /// The request's place among those that were made together.
  package var index: Int
  package var file: InspectedFile
  /// Looked at only when sidecars are read.
  package var partner: InspectedFile?
  package var likeness: TableCell<Likeness> = .pending
  package var sharpness: TableCell<Double> = .pending
  package var contents: Contents?
  /// False if it only adds a measure to an earlier delivery.
  package var isFirstDelivery: Bool = true
  /// The names in the photo's folder. Nil unless sidecars are read.
  var listing: FolderListing?
}

extension FileIdentity {
  package init(_ status: FileStatus, at path: @autoclosure () -> Bytes) {
    self.init(
      inode: Int(truncatingIfNeeded: status.stamp.inode), born: status.born, size: status.size,
      modified: status.stamp.modified, links: status.links, handle: status.born == 0 ? status.handle(at: path()) : 0)
  }
}

extension FileStamp {
  package init(_ version: FileVersion) {
    self.init(
      inode: UInt64(truncatingIfNeeded: version.inode), size: version.size, modified: version.modified,
      changed: version.changed)
  }
}

package typealias WantedRows = [(photo: PhotoID, sources: Sources)]
