import CSystem
import Glibc

/// ncurses waits for ever on a terminal that has stopped reading, and so would keep a signal or a result waiting too.
package struct Watchdog {
  /// The descriptor that ncurses writes to.
  package let output: Descriptor

  package init(output: Descriptor) { self.output = output }

  /// Runs `body`. If that takes too long, its writes go nowhere from then on. Returns whether they all went out.
  package func run(patience: Double, _ body: () -> Void) -> Bool {
    let state = Guarded((isOver: false, hasFired: false))
    let original = try? output.duplicate()
    let thread = pthread_self()
    let deadline = Clock.now + patience
    try? startThread { [output] in
      state.wait(until: deadline, or: \.isOver)
      state.withLock { state in
        guard !state.isOver, original != nil,
          let void = try? Descriptor(opening: Array("/dev/null".utf8), flags: O_RDWR)
        else { return }
        output.redirect(to: void)
        void.close()
        state.hasFired = true
        picksel_interrupt(thread)
      }
    }
    body()
    let hasFired = state.announce { state in
      state.isOver = true
      return state.hasFired
    }
    if hasFired, let original { output.redirect(to: original) }
    original?.close()
    return !hasFired
  }
}
