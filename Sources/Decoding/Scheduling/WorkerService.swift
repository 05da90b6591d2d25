import Host
import Photos

/// The worker processes, and the one thread that talks to them. Any thread may hand it jobs.
package final class WorkerService: Sendable {
  /// A bitmap that the screen wants. It is new unless it was in the last list too.
  package struct BitmapOrder: Sendable {
    fileprivate let job: QueuedJob
    fileprivate let isNew: Bool

    package init(_ want: WantedBitmap, of target: Job.Target, isVisible: Bool, isNew: Bool) {
      job = QueuedJob(
        Job(.bitmap(want.request), of: target), group: WorkerThread.bitmapGroup, index: want.photo,
        urgency: isVisible ? .visible : .ahead)
      self.isNew = isNew
    }
  }

  package struct Configuration: Sendable {
    package var program: String = ChildProcess.thisProgram
    /// Nil turns the thumbnail cache off.
    package var cacheLimit: Int?
    /// Starts the first workers at once, so that they are ready when the first jobs are.
    package var startsEarly: Bool = false

    package init() {}
  }

  enum Message: Sendable {
    case run([Job], Urgency, JobBatch)
    case replaceBitmaps([(job: QueuedJob, isNew: Bool)])
    case cancelBackground
    case stop
  }

  private let messages: Mailbox<Message>

  /// `bitmaps` gets each bitmap and each ending of what `want` asks for, on the service's thread.
  package init(_ configuration: Configuration, bitmaps: @escaping @Sendable (WantedBitmap, Reply) -> Void)
    throws(SystemError)
  {
    let messages = try Mailbox<Message>()
    self.messages = messages
    try startThread { WorkerThread(configuration, bitmaps: bitmaps).serve(messages) }
  }

  deinit { messages.send(.stop) }

  package func run(_ jobs: [Job], urgency: Urgency) -> JobBatch {
    let batch = JobBatch(count: jobs.count)
    if !jobs.isEmpty { messages.send(.run(jobs, urgency, batch)) }
    return batch
  }

  /// Replaces the bitmaps that are wanted, most needed first.
  package func want(_ orders: [BitmapOrder]) { messages.send(.replaceBitmaps(orders.map { ($0.job, $0.isNew) })) }

  /// Ends every batch that was handed over as background work.
  package func cancelBackground() { messages.send(.cancelBackground) }
}
