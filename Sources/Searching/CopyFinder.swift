import Arranging
import Decoding
import Host
import LibraryAPI
import Model
import Photos
import Scanning
import Wire

/// Runs one search for copies at a time. Workers compare the files, unless the index has the answer for those very
/// versions of both.
package final class CopyFinder: Sendable {
  private let thread: ThreadPool = ThreadPool(limit: 1, yieldsToKeys: true)
  private let latest: Guarded<Int> = Guarded(0)
  private let workers: WorkerService
  private let index: IndexFile?
  private let post: PostEvent

  package init(workers: WorkerService, index: IndexFile?, post: @escaping PostEvent) {
    self.workers = workers
    self.index = index
    self.post = post
  }

  /// A search that is replaced or cancelled gets no reply.
  package func find(_ kind: CopyKind, in table: PhotoTable, respond: @escaping @Sendable (LibraryReply) -> Void) {
    let number: Int = cancel()
    thread.run { [self] in
      let comparer = DiskComparer(workers: workers, index: index, post: post) { self.latest.withLock { $0 == number } }
      if comparer.isWanted(), let sets = CopySearch.run(kind, in: table, with: comparer) { respond(.copies(sets)) }
    }
  }

  @discardableResult
  package func cancel() -> Int {
    latest.withLock { number in
      number += 1
      return number
    }
  }
}

private struct DiskComparer: FileComparer {
  let workers: WorkerService
  package let index: IndexFile?
  let post: PostEvent
  let isWanted: () -> Bool
  private let workingFolder: Bytes = Files.workingFolder

  /// Larger files take long enough to be given a worker each.
  private static let briefBytes: Int = 200_000

  init(workers: WorkerService, index: IndexFile?, post: @escaping PostEvent, isWanted: @escaping () -> Bool) {
    self.workers = workers
    self.index = index
    self.post = post
    self.isWanted = isWanted
  }

  func status(of path: Bytes) -> (version: FileVersion, device: UInt64)? {
    (try? FileStatus(of: path)).map { ($0.version(at: path), $0.device) }
  }

  func compare(_ pairs: [FilePair], by kind: CopyKind) -> [TableCell<Int>]? {
    let questions: [Bytes] = pairs.map { question(of: $0, by: kind) }
    var answers: [TableCell<Int>] =
      index?.answers(to: questions).map { $0.map(TableCell.known) ?? .pending } ?? pairs.map { _ in .pending }
    var open: ArraySlice<Int> = answers.indices.filter { answers[$0].isPending }[...]
    let total: Int = open.count
    var lastPosted: Double = -.infinity
    while !open.isEmpty {
      guard isWanted() else { return nil }
      let some = Array(open.prefix(kind == .exact ? 512 : 64))
      let started: Double = Clock.calendarTime
      let batch: JobBatch = workers.run(some.map { job(for: pairs[$0], by: kind) }, urgency: .background)
      var done: Int = total - open.count
      while case let endings = batch.next(), !endings.isEmpty {
        for (place, outcome) in endings { answers[some[place]] = Self.answer(in: outcome, for: pairs[some[place]]) }
        done += endings.count
        guard Clock.now > lastPosted + 0.2 else { continue }
        lastPosted = Clock.now
        post(.comparing(done: done, total: total))
      }
      index?.store(
        answers: some.compactMap { place in
          let isSettled: Bool = [pairs[place].first, pairs[place].second].allSatisfy {
            FileStamp($0).isSettled(at: started)
          }
          return isSettled ? answers[place].known.map { (questions[place], $0) } : nil
        })
      // Background work may have been cancelled for another's sake.
      let unanswered: [Int] = some.filter { answers[$0].isPending }
      open = open.dropFirst(some.count)
      open += unanswered
    }
    return answers
  }

  private func job(for pair: FilePair, by kind: CopyKind) -> Job {
    Job(
      .compare(pair.second.path, by: kind), of: .file(pair.first.path),
      isHeavy: kind == .similar || pair.first.size > Self.briefBytes)
  }

  /// The question includes the paths, since some file systems give one stamp to two files in turn.
  private func question(of pair: FilePair, by kind: CopyKind) -> Bytes {
    var bytes: Bytes = []
    bytes.reserveCapacity(256)
    bytes.put(kind == .exact, Worker.measuresVersion)
    for file in [pair.first, pair.second] {
      bytes.put(file.stamp, file.path.first == .slash ? file.path : workingFolder.joined(with: file.path))
    }
    return bytes
  }

  private static func answer(in outcome: JobOutcome, for pair: FilePair) -> TableCell<Int> {
    guard case .compared(let answer, let first, let second) = outcome else { return .failed(outcome.failure) }
    guard let changed = first != pair.first.stamp ? pair.first : second != pair.second.stamp ? pair.second : nil else {
      return .known(answer)
    }
    return .failed(ReadFailure(.unreadable, "\(changed.path.escaped) changed while copies were sought"))
  }
}

extension FileStamp {
  init(_ version: FileVersion) {
    self.init(
      inode: UInt64(truncatingIfNeeded: version.inode), size: version.size, modified: version.modified,
      changed: version.changed)
  }
}
