import Host
import LibraryAPI
import Model

/// Counts an operation's work, tells of it now and then, and says whether to go on.
final class Pace {
  private let task: String
  private let post: PostEvent
  private let isStopped: Guarded<Bool>
  private let start: Double = Clock.now
  private let total: (photos: Int, work: Int)
  private var done: (photos: Int, work: Int) = (0, 0)
  /// Bytes that have been dealt with of photos that are not done yet.
  private var underWay: Int = 0
  private var lastTold: Double = 0

  /// A file costs about as much as so many bytes, whatever its size.
  static let workPerFile: Int = 100_000

  init(_ task: String, photos: Int, work: Int, isStopped: Guarded<Bool>, post: @escaping PostEvent) {
    self.task = task
    self.isStopped = isStopped
    self.post = post
    total = (photos, max(1, work))
  }

  /// False once it has been told to stop.
  @discardableResult
  func advance(_ bytes: Int) -> Bool {
    underWay += bytes
    let now = Clock.now
    if now > lastTold + 0.05 {
      lastTold = now
      let fraction: Double = min(1, Double(done.work + underWay) / Double(total.work))
      let left: Double? = fraction > 0 && now > start + 0.25 ? (now - start) * (1 - fraction) / fraction : nil
      let count: Int = max(done.photos, Int(fraction * Double(total.photos)))
      post(
        .operating(
          OperationProgress(task: task, done: count, total: total.photos, fraction: fraction, secondsLeft: left)))
    }
    return !isStopped.withLock { $0 }
  }

  package func finish(photos: Int, work: Int) {
    done = (done.photos + photos, done.work + work)
    underWay = 0
    advance(0)
  }
}
