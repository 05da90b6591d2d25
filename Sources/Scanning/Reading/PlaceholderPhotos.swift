import Decoding
import Geometry
import Host
import LibraryAPI
import MarkRules
import Model
import Photos

/// Made-up photos, numbered from 1. Their marks, albums and runs are stored like any others.
package struct PlaceholderPhotos: PhotoSource {
  package let placeholderCount: Int
  /// Set if only these are listed, as for an album or a resumed run.
  private let stored: PathBatch?
  private let workers: WorkerService
  package let isSlow: Bool = false
  package let index: IndexFile? = nil

  private static let noFile: ReadFailure = ReadFailure(.noFile, "a placeholder has no file")

  package init(count: Int, listing stored: PathBatch?, workers: WorkerService) {
    placeholderCount = count
    self.stored = stored
    self.workers = workers
  }

  package var traits: ListTraits {
    var traits = ListTraits(today: LocalTime.today)
    traits.hasFiles = false
    traits.namePrefix = "Photo "
    return traits
  }

  package func list(_ send: (PathFeed.Message) -> Void) {
    if let stored { send(.paths(stored)) }
    let count: Int = stored == nil ? placeholderCount : 0
    for first in stride(from: 1, through: count, by: 20_000) {
      var batch = PathBatch()
      for number in first...min(count, first + 19_999) { batch.append(String(number).utf8) }
      send(.paths(batch))
    }
    send(.ended(skippedFolders: false))
  }

  package func inspect(
    _ requests: [PhotoRequest], urgency: Urgency, beforeWaiting: () -> Void, deliver: ([Inspection]) -> Void
  ) {
    var inspections = requests.enumerated().map { index, request in
      var file = InspectedFile(path: nil, place: .at(Bytes("placeholder:") + request.id))
      file.facts = .failed(Self.noFile)
      file.header = .known(Placeholder(number: Self.number(request.id)).record)
      return Inspection(request: request, index: index, file: file)
    }
    deliver(inspections)
    let measures = inspections.flatMap { inspection in
      inspection.request.sources.measures.map { (index: inspection.index, goal: $0) }
    }
    let batch = workers.run(measures.map { Job($0.goal, of: target(ofID: requests[$0.index].id)) }, urgency: urgency)
    if !measures.isEmpty { beforeWaiting() }
    while case let endings = batch.next(), !endings.isEmpty {
      deliver(
        endings.map { job, outcome in
          let (index, goal) = measures[job]
          inspections[index].isFirstDelivery = false
          inspections[index].addMeasure(outcome, of: goal)
          return inspections[index]
        })
    }
  }

  package func recall(_ wanted: WantedRows, in list: PhotoList, catalog: CatalogSummary?, verifies: Bool)
    -> IndexRecall.Result
  {
    IndexRecall.Result(rest: wanted)
  }

  package func changed(among recalled: [(photo: PhotoID, stamp: UInt64)], in list: PhotoList) -> [PhotoID] { [] }

  package func target(ofID id: Bytes) -> Job.Target { .placeholder(Self.number(id)) }

  private static func number(_ id: Bytes) -> Int { (Int(id.text) ?? 1).clamped(1, 1 << 40) }

  /// Placeholders are drawn afresh each time, so there is nothing to keep.
  package func fillCache(_ requests: [PhotoRequest], progress: (Int) -> Void) -> CacheReport { CacheReport() }

  package func remember(_ contents: Contents, of version: FileVersion) {}
  package func noteDecoding(of id: Bytes, failure: ReadFailure?) {}

  package func decodeAgainIfFailed(_ photos: [PhotoID], in list: PhotoList) -> [PhotoID: String] { [:] }

  package func flush() {}
}
