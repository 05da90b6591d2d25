import CSystem
import Glibc

/// Threads for work that blocks, which would starve Swift's cooperative pool. Each starts when it is first needed.
package final class ThreadPool: Sendable {
  package typealias Task = @Sendable () -> Void

  private struct State {
    var tasks: ArraySlice<Task> = []
    var threads: Int = 0
    var idleThreads: Int = 0
    var isClosed: Bool = false
  }

  private let state: Guarded<State> = Guarded(State())
  private let limit: Int
  private let yieldsToKeys: Bool

  /// With a limit of 1, tasks run in order. A pool that `yieldsToKeys` gives way to the thread that draws.
  package init(limit: Int, yieldsToKeys: Bool = false) {
    self.limit = limit
    self.yieldsToKeys = yieldsToKeys
  }

  deinit { state.announce { $0.isClosed = true } }

  package func run(_ task: @escaping Task) {
    let needsThread = state.announce(toAll: false) { state in
      state.tasks.append(task)
      guard state.tasks.count > state.idleThreads, state.threads < limit else { return false }
      state.threads += 1
      return true
    }
    guard needsThread else { return }
    do {
      try startThread { [state, yieldsToKeys] in
        if yieldsToKeys { picksel_lower_thread_priority() }
        while let task = Self.nextTask(state) { task() }
      }
    } catch {
      // With no thread to be had, the work is done here rather than never.
      let stranded: ArraySlice<Task> = state.withLock { state in
        state.threads -= 1
        return state.threads == 0 ? exchange(&state.tasks, with: []) : []
      }
      for task in stranded { task() }
    }
  }

  /// Nil once the pool is gone and its tasks are done.
  private static func nextTask(_ state: Guarded<State>) -> Task? {
    state.withLock { $0.idleThreads += 1 }
    return state.wait { state -> Task?? in
      guard !state.tasks.isEmpty || state.isClosed else { return nil }
      state.idleThreads -= 1
      // A slice keeps what was popped alive, so what is left moves to storage of its own now and then.
      defer { if state.tasks.startIndex > state.tasks.count { state.tasks = Array(state.tasks)[...] } }
      return .some(state.tasks.popFirst())
    }
  }
}

/// Runs `body` on a thread of its own.
package func startThread(_ body: @escaping @Sendable () -> Void) throws(SystemError) {
  final class Work {
    let body: () -> Void
    init(_ body: @escaping () -> Void) { self.body = body }
  }
  var attributes = pthread_attr_t()
  pthread_attr_init(&attributes)
  defer { pthread_attr_destroy(&attributes) }
  // Stacks count against a limit on data, and there may be dozens.
  // An unoptimized build needs most of a megabyte to check an operation's photos. Pages that are not used cost nothing.
  pthread_attr_setstacksize(&attributes, 2 << 20)
  pthread_attr_setdetachstate(&attributes, Int32(PTHREAD_CREATE_DETACHED))
  var thread = pthread_t()
  let status = pthread_create(
    &thread, &attributes,
    { context in
      context.map { Unmanaged<Work>.fromOpaque($0).takeRetainedValue() }?.body()
      return nil
    }, Unmanaged.passRetained(Work(body)).toOpaque())
  if status != 0 { throw SystemError(status) }
}
