import Glibc

/// State that threads share, and can wait on.
package final class Guarded<State>: @unchecked Sendable {
  private var state: State
  private let mutex: UnsafeMutablePointer<pthread_mutex_t> = .allocate(capacity: 1)
  private let change: UnsafeMutablePointer<pthread_cond_t> = .allocate(capacity: 1)

  package init(_ state: State) {
    self.state = state
    pthread_mutex_init(mutex, nil)
    var attributes = pthread_condattr_t()
    pthread_condattr_init(&attributes)
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC)
    pthread_cond_init(change, &attributes)
  }

  deinit {
    pthread_cond_destroy(change)
    pthread_mutex_destroy(mutex)
    change.deallocate()
    mutex.deallocate()
  }

  /// Uses the state without waking anybody.
  package func withLock<Value, Failure>(_ body: (inout State) throws(Failure) -> Value) throws(Failure) -> Value {
    pthread_mutex_lock(mutex)
    defer { pthread_mutex_unlock(mutex) }
    return try body(&state)
  }

  /// Changes the state, and has those who wait look at it again.
  package func announce<Value>(toAll: Bool = true, _ body: (inout State) -> Value) -> Value {
    let value = withLock(body)
    _ = toAll ? pthread_cond_broadcast(change) : pthread_cond_signal(change)
    return value
  }

  /// Waits until `take` gives a value.
  package func wait<Value>(for take: (inout State) -> Value?) -> Value {
    pthread_mutex_lock(mutex)
    defer { pthread_mutex_unlock(mutex) }
    while true {
      if let value = take(&state) { return value }
      pthread_cond_wait(change, mutex)
    }
  }

  /// Waits until the condition holds or `Clock.now` reaches the deadline.
  package func wait(until deadline: Double, or condition: (State) -> Bool) {
    var time = timespec(tv_sec: Int(deadline), tv_nsec: Int((deadline - deadline.rounded(.down)) * 1e9))
    pthread_mutex_lock(mutex)
    defer { pthread_mutex_unlock(mutex) }
    while !condition(state), pthread_cond_timedwait(change, mutex, &time) == 0 {}
  }
}
