import Arranging
import Host
import LibraryAPI
import Model
import Photos

/// What a run knows of its searches by meaning, besides the vectors in the table.
struct SearchSession {
  var orders: PhotoOrders = PhotoOrders()
  private(set) var isModelReady: Bool = false
  private(set) var understood: (target: SearchTarget, remark: String?)?
  /// Why a run with no screen cannot go on.
  private(set) var failure: Failure?
  private(set) var notKept: String?

  mutating func apply(_ news: SearchNews, to table: inout PhotoTable) {
    switch news {
    case .modelReady: isModelReady = true
    case .modelMissing(let bytes):
      let command: String = "picksel \(table.list.traits.host.map { "\($0): " } ?? "")--get-model"
      failure = Failure(
        "searching by meaning needs a model; run \(command) to download it (\(ByteCount.describe(bytes)))")
    case .modelFailed(let reason), .refused(_, let reason): failure = Failure(reason)
    case .understood(let target, let remark): understood = (target, remark)
    case .vectors(let found, let pace):
      table.setVectors(found, pace: pace)
      for one in found { orders.noteArrival(of: one.subject.photo) }
    case .notKept(let reason): notKept = reason
    case .downloading, .downloaded: break
    }
  }
}

// Searching where there is no screen.
extension OpenCollection {
  /// With no search, the vectors are only made. A model that is missing ends the run before all is listed.
  func startSearching(for search: Search?) {
    needsModel = true
    library.send(.search(search.map(SearchRequest.interpret) ?? .prepare))
  }

  func waitForModel(toUnderstand search: Search?) throws(Failure) -> SearchTarget? {
    try wait { search == nil ? searching.isModelReady : searching.understood != nil }
    searching.understood?.remark.map(report)
    return searching.understood?.target
  }

  /// It may take hours, so it shows how it goes. With `mustKeep`, it stops if the work would be for nothing.
  func findVectors(for coverage: Coverage, mustKeep: Bool) throws(Failure) {
    orderVectors(for: coverage)
    var bar = ProgressBar(mustKeep ? "indexing by meaning" : "searching", on: .standardError)
    defer { bar.erase() }
    try wait {
      let left: Int = searching.orders.count
      bar.count(coverage.total - left, of: coverage.total)
      bar.draw(
        fraction: 1 - Double(left) / Double(max(1, coverage.total)),
        secondsLeft: table.searchPace.map { $0 * Double(left) })
      return left == 0 || (mustKeep && searching.notKept != nil)
    }
    guard let message = searching.notKept else { return }
    if mustKeep { throw Failure(message) }
    report(message)
  }

}
