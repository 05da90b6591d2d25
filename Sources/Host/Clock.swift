import Glibc

/// Time, in seconds.
package enum Clock {
  /// Never runs backwards.
  package static var now: Double { read(CLOCK_MONOTONIC) }
  /// The processor time that this process has used.
  package static var processorTime: Double { read(CLOCK_PROCESS_CPUTIME_ID) }
  /// Since 1970.
  package static var calendarTime: Double { read(CLOCK_REALTIME) }

  package static func sleep(for seconds: Double) { usleep(UInt32(seconds * 1e6)) }

  private static func read(_ clock: clockid_t) -> Double {
    var time = timespec()
    clock_gettime(clock, &time)
    return Double(time.tv_sec) + Double(time.tv_nsec) / 1e9
  }
}
