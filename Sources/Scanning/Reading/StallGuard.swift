import Host
import Photos

/// Keeps a `stat` that never returns from holding up other photos. Such a call cannot be interrupted, so the work runs
/// on a thread that can be left behind, and starts over without the path that stalled.
final class StallGuard: Sendable {
  /// One attempt at some work. The work makes its calls to storage through this.
  final class Attempt: @unchecked Sendable {
    fileprivate struct State {
      var calls: Int = 0
      /// The path of the call that is under way.
      var path: UnsafeRawBufferPointer?
      var isDone: Bool = false
    }

    fileprivate let state: Guarded<State> = Guarded(State())
    private let skipped: Set<Bytes>

    fileprivate init(skipping skipped: Set<Bytes>) { self.skipped = skipped }

    /// Nil, with no call made, if this path or its folder has stalled.
    func call<Value>(on path: UnsafeRawBufferPointer, _ body: () -> Value) -> Value? {
      if !skipped.isEmpty, skipped.contains(Bytes(path)) || skipped.contains(Bytes(path).folderPrefix) { return nil }
      state.withLock { state in
        state.calls += 1
        state.path = path
      }
      defer { state.withLock { $0.path = nil } }
      return body()
    }
  }

  /// Its fields are touched by one thread, and then by another once that has finished.
  private final class Work<Value>: @unchecked Sendable {
    let body: (Attempt) -> Value
    var value: Value?

    init(_ body: @escaping (Attempt) -> Value) { self.body = body }
  }

  private let threads: ThreadPool = ThreadPool(limit: 1024, yieldsToKeys: true)
  private let slowness: Guarded<Bool> = Guarded(false)

  /// Longer than any storage takes that is only slow.
  static let stall: Double = 0.5
  /// So many stalled files in one folder mean that its mount has gone.
  private static let mostStallsInFolder: Int = 4

  /// Whether calls have often had to wait, as on a network mount or a cold disk.
  var isStorageSlow: Bool { slowness.withLock { $0 } }

  /// `body` may be run again, so it must change nothing. `patience` is how long the first call to stall is waited for.
  func run<Value>(patience: Double = stall, _ body: @escaping (Attempt) -> Value) -> Value {
    var skipped: Set<Bytes> = []
    while true {
      let work = Work(body)
      let attempt = Attempt(skipping: skipped)
      threads.run { [slowness] in
        let timesBlocked = Clock.timesBlocked
        work.value = work.body(attempt)
        let calls = attempt.state.withLock { $0.calls }
        if Clock.timesBlocked - timesBlocked > 8 + calls / 4 { slowness.withLock { $0 = true } }
        attempt.state.announce { $0.isDone = true }
      }
      if let path = stalledPath(of: attempt, patience: skipped.isEmpty ? patience : min(patience, Self.stall)) {
        skipped.insert(path)
        let folder = path.folderPrefix
        if skipped.count(where: { $0.folderPrefix == folder }) >= Self.mostStallsInFolder { skipped.insert(folder) }
      } else if let value = work.value {
        return value
      }
    }
  }

  /// Waits until the attempt is done, or one call has lasted so long.
  private func stalledPath(of attempt: Attempt, patience: Double) -> Bytes? {
    var last = (calls: -1, time: Clock.now)
    while true {
      attempt.state.wait(until: Clock.now + min(0.1, patience), or: \.isDone)
      let (calls, path, isDone) = attempt.state.withLock { ($0.calls, $0.path.map(Bytes.init), $0.isDone) }
      if isDone { return nil }
      if calls != last.calls { last = (calls, Clock.now) }
      if let path, Clock.now >= last.time + patience { return path }
    }
  }
}
