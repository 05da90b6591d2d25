import Arranging
import Decoding
import Host
import LibraryAPI
import Model
import Photos
import Scanning

/// Runs one search for copies at a time. Workers compare the files, unless the index has the answer for those very
/// versions of both.
package final class CopyFinder: Sendable {
  private let thread: ThreadPool = ThreadPool(limit: 1, yieldsToKeys: true)
  private let framesThread: ThreadPool = ThreadPool(limit: 1, yieldsToKeys: true)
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

  /// Replies with whether the two files of each pair are near enough to be frames of one burst.
  package func compareFrames(_ pairs: [FilePair], respond: @escaping @Sendable (LibraryReply) -> Void) {
    framesThread.run { [self] in
      let comparer = DiskComparer(workers: workers, index: index, post: post) { true }
      guard let answers = comparer.compare(pairs, by: .frames) else { return }
      respond(.framesCompared(answers.map { $0.known ?? Resemblance.unrelated <= Resemblance.farthestCopy }))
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
