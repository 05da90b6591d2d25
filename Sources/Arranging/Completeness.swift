import Model
import Photos

/// What the arranger found that keeps an answer from being final.
struct Tally {
  var pendingVerdicts: Int = 0
  var stackMembers: Int = 0
  var unranked: [PhotoID] = []
  var hasUncomparedFrames: Bool = false
  var coverage: Coverage?
  var unread: UnreadContents?
  /// The photos that may or may not belong in the answer, or whose place in it is not known.
  var doubtful: (count: Int, first: PhotoID)?
  /// The names in a list of picks that fit several shots.
  var ambiguousPicks: (count: Int, reason: String)?
}

/// Whether an answer may be acted on.
package enum Completeness: Equatable, Sendable {
  /// The progress is nil where there is nothing to count, such as a list that is still arriving.
  case waiting(Progress?)
  /// So many photos could not be read. The reason is the first one's.
  case inDoubt(count: Int, reason: String)
  case complete

  /// The one place that decides, for `--list`, `a` and `*` alike.
  init(of input: ArrangementInput, _ tally: Tally) {
    let table = input.table
    if let progress = Self.progress(towards: input.rule, in: table) {
      self = .waiting(progress)
    } else if tally.hasUncomparedFrames {
      self = .waiting(table.copyProgress)
    } else if !tally.unranked.isEmpty {
      self = .waiting(
        Progress(task: "ranking", done: tally.stackMembers - tally.unranked.count, total: tally.stackMembers))
    } else if let unread = tally.unread {
      self = .waiting(unread.progress)
    } else if !table.isListComplete || table.isRefreshing || table.isVerifying || Self.awaitsReaders(input) {
      self = .waiting(nil)
    } else if let kind = input.rule.soughtCopies, !table.hasCurrentCopies(kind) {
      self = .waiting(table.copyProgress)
    } else if let coverage = tally.coverage, coverage.done < coverage.total {
      self = .waiting(Progress(task: "searching", done: coverage.done, total: coverage.total))
    } else if tally.pendingVerdicts > 0 {
      self = .waiting(nil)
    } else if let doubtful = tally.doubtful {
      self = .inDoubt(count: doubtful.count, reason: Self.reason(forDoubting: doubtful.first, in: input))
    } else if let (count, reason) = tally.ambiguousPicks {
      self = .inDoubt(count: count, reason: reason)
    } else {
      self = .complete
    }
  }

  package var isWaiting: Bool { if case .waiting = self { true } else { false } }
  package var progress: Progress? { if case .waiting(let progress) = self { progress } else { nil } }

  /// The first thing that the rule needs of every photo and some still lack.
  package static func progress(towards rule: ArrangementRule, in table: PhotoTable) -> Progress? {
    let tasks: [(name: String, sources: Sources)] = [
      ("reading", .description), ("grouping", .likeness), ("measuring", .sharpness),
    ]
    // A measure is the longer wait, and is taken as the photos are read.
    return tasks.reversed().lazy
      .map {
        Progress(task: $0.name, done: table.settledCount(of: rule.sources.intersection($0.sources)), total: table.count)
      }
      .first { $0.done < $0.total }
  }

  private static func awaitsReaders(_ input: ArrangementInput) -> Bool {
    input.rule.contents.contains { input.table.readers[$0].isPending }
      || (input.rule.sources.contains(.places) && input.table.gazetteer.isPending)
  }

  private static func reason(forDoubting photo: PhotoID, in input: ArrangementInput) -> String {
    let table = input.table
    let id = table.list.id(of: photo).escaped
    if let failure = table.reason(forUnknownAmong: input.rule.fieldNames, of: photo), failure.kind == .unreadable {
      return failure.reason
    }
    if let doubt = input.rule.query.doubt(aboutCellsOf: photo, in: table) { return doubt }
    let albums = input.rule.query.albumNames.compactMap { table.members(ofAlbum: $0).failure }
    if let failure = albums.first ?? table.stackChoices.failure { return failure.reason }
    if input.rule.query.mentions(.uncopied), let failure = table.earlierCopies(of: photo).failure {
      return "\(id): \(failure.reason)"
    }
    let doubts = input.rule.query.albumNames.compactMap {
      table.members(ofAlbum: $0).known?.doubt(about: photo, in: table)
    }
    if let doubt = doubts.first { return "\(id): \(doubt)" }
    if let failure = table.headers[photo].failure, failure.kind == .unreadable { return "\(id): \(failure.reason)" }
    if let failure = table.marks(of: photo).rest.failure { return failure.reason }
    if input.rule.soughtCopies != nil, let doubt = table.copySets?.doubt(about: photo, in: table) {
      return "\(id): \(doubt)"
    }
    if let failure = table.searchFailure(of: photo), failure.kind == .unreadable { return "\(id): \(failure.reason)" }
    for content in input.rule.contents {
      if let failure = table.readers[content].failure, failure.kind == .unreadable { return failure.reason }
      if let failure = table.seen(content, in: photo).failure, failure.kind == .unreadable {
        return "\(id): \(failure.reason)"
      }
    }
    if let failure = table.place(of: photo).failure, input.rule.sources.contains(.places) {
      return "\(id): \(failure.reason)"
    }
    if let doubt = table.dateDoubt(of: photo) { return doubt }
    if let record = table.headers[photo].known, record.lacksLibrary { return "\(id): \(record.problem ?? "")" }
    let measure = table.likenesses[photo].failure ?? table.sharpness(of: photo).failure
    return "\(id): \(measure?.reason ?? "another frame of its stack could not be read")"
  }
}
