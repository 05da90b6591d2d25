import LibraryAPI
import Model
import Photos

/// What a library has been asked and has not finished with, so that a new one can be asked the same.
struct StandingOrders {
  /// Each kind of order replaces the last of its kind. They are given again in this order.
  private enum Slot: Int {
    case allRows, backgroundRows, verifying, bringingIn, model, search, contents, contentsForScreen, run, vectors
  }

  /// The calls that wait for replies.
  private var calls: [CallID: LibraryRequest] = [:]
  private var slots: [Slot: LibraryRequest] = [:]
  private var awaitedRows: [PhotoID: Sources] = [:]

  /// The vectors are not among them, since they must wait for the model.
  var all: [Call] {
    let rows: [LibraryRequest] = Dictionary(grouping: awaitedRows.keys) { awaitedRows[$0] ?? [] }.map {
      .fetch($0, $1.sorted(), .caption)
    }
    let orders: [LibraryRequest] = slots.filter { $0.key != .vectors }.sorted { $0.key.rawValue < $1.key.rawValue }.map(
      \.value)
    return (rows + orders).map { Call(id: 0, request: $0) } + calls.sorted { $0.key < $1.key }.map(Call.init)
  }

  var vectors: LibraryRequest? { slots[.vectors] }

  mutating func note(_ call: Call) {
    switch call.request {
    case .fetchForAll: slots[.allRows] = call.request
    case .fetch(_, _, .background): slots[.backgroundRows] = call.request
    case .fetch(let sources, let photos, _):
      for photo in photos { awaitedRows[photo, default: []].formUnion(sources.ofRows) }
    case .verify: slots[.verifying] = call.request
    case .bringIn: slots[.bringingIn] = call.request
    case .search(.prepare): slots[.model] = call.request
    case .search(.interpret): slots[.search] = call.request
    case .search(.findVectors): slots[.vectors] = call.request
    case .findContents(_, _, _, let isForScreen): slots[isForScreen ? .contentsForScreen : .contents] = call.request
    case .recordRun: slots[.run] = call.request
    case .findCopies, .stopFindingCopies:
      calls = calls.filter { if case .findCopies = $0.value { false } else { true } }
      if case .findCopies = call.request { calls[call.id] = call.request }
    case .decode, .noteFailure, .search, .stopOperating, .rememberQuery: break
    default: calls[call.id] = call.request
    }
  }

  mutating func note(_ event: LibraryEvent) {
    switch event {
    case .reply(let id, _): calls[id] = nil
    case .broughtIn: slots[.bringingIn] = nil
    case .rows(let rows, _):
      for row in rows where awaitedRows[row.photo]?.isSubset(of: row.sources) == true { awaitedRows[row.photo] = nil }
    default: break
    }
  }

  /// Removes the calls that must not be made twice, or else all of them, and returns them.
  mutating func withdraw(all isFinal: Bool) -> [CallID] {
    let ids: [CallID] = calls.filter { isFinal || !$0.value.canBeRepeated }.keys.sorted()
    for id in ids { calls[id] = nil }
    return ids
  }
}

extension LibraryRequest {
  /// False for whatever changes marks, albums or files. It may have been done, though its reply never came.
  fileprivate var canBeRepeated: Bool {
    switch self {
    case .act(.mark, _), .act(.operate, _), .undo, .crossing, .ticketed, .markLate, .history, .finish: false
    default: !changesAlbums
    }
  }
}
