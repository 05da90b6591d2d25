import Host

/// Jobs that a thread has handed to the workers, and waits for.
package final class JobBatch: Sendable {
  package typealias Ending = (index: Int, outcome: JobOutcome)

  private struct State {
    var unread: [Ending] = []
    var outstanding: Int
  }

  private let state: Guarded<State>

  init(count: Int) { state = Guarded(State(outstanding: count)) }

  /// Waits for more of the jobs to end, in any order. Empty once all have, or the rest were cancelled.
  package func next() -> [Ending] {
    state.wait { $0.unread.isEmpty && $0.outstanding > 0 ? nil : exchange(&$0.unread, with: []) }
  }

  /// Returns whether those were the last.
  func deliver(_ endings: [Ending]) -> Bool {
    state.announce { state in
      state.unread += endings
      state.outstanding -= endings.count
      return state.outstanding <= 0
    }
  }

  func abandon() { state.announce { $0.outstanding = 0 } }
}
