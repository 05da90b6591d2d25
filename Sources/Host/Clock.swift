import CSystem
import Glibc

/// Time, in seconds.
package enum Clock {
  /// Never runs backwards.
  package static var now: Double { read(CLOCK_MONOTONIC) }
  /// The processor time that this process has used.
  package static var processorTime: Double { read(CLOCK_PROCESS_CPUTIME_ID) }
  /// Since 1970.
  package static var calendarTime: Double { read(CLOCK_REALTIME) }

  /// How many times this thread has had to wait for something other than a core.
  package static var timesBlocked: Int { picksel_times_blocked() }

  package static func sleep(for seconds: Double) { usleep(UInt32(seconds * 1e6)) }

  private static func read(_ clock: clockid_t) -> Double {
    var time = timespec()
    clock_gettime(clock, &time)
    return Double(time.tv_sec) + Double(time.tv_nsec) / 1e9
  }
}

/// Times a call to storage. Time spent waiting for a core would make a busy machine look like a slow disk.
package struct StorageTimer {
  private let start: Double = Clock.now
  private let timesBlocked: Int = Clock.timesBlocked

  package init() {}

  /// The seconds since it was made, or 0 if this thread has not waited for storage in that time.
  package var delay: Double {
    let elapsed = Clock.now - start
    return elapsed > 0.0005 && Clock.timesBlocked > timesBlocked ? elapsed : 0
  }
}
