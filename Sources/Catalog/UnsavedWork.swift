import Host
import LibraryAPI

/// Counts what has been promised to the disk, so that the program can wait for it at exit and show how it goes.
package final class UnsavedWork: Sendable {
  private struct State {
    var done: Int = 0
    var total: Int = 0
    var isAwaited: Bool = false
  }

  private let state: Guarded<State> = Guarded(State())
  private let post: PostEvent
  private let lastly: @Sendable () -> Void

  /// `lastly` runs when all else is done.
  package init(post: @escaping PostEvent, lastly: @escaping @Sendable () -> Void) {
    self.post = post
    self.lastly = lastly
  }

  package func begin(_ steps: Int = 1) {
    state.withLock { state in
      if state.done == state.total { state = State(isAwaited: state.isAwaited) }
      state.total += steps
    }
  }

  /// The steps are over, whether they worked or not.
  package func end(_ steps: Int = 1) {
    state.announce { state in
      state.done += steps
      if state.isAwaited && steps > 0 { post(.progress(done: state.done, total: state.total)) }
    }
  }

  /// Returns once all of it is done.
  package func finish() {
    state.withLock { state in
      state.isAwaited = true
      if state.done < state.total { post(.progress(done: state.done, total: state.total)) }
    }
    state.wait { $0.done < $0.total ? nil : () }
    lastly()
  }
}
