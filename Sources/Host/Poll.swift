import Glibc

/// Sleeping until a descriptor is ready.
package enum Poll {
  package struct Readiness {
    package var readable: Set<Descriptor> = []
    package var hungUp: Set<Descriptor> = []
  }

  /// `timeout` is in seconds; nil waits for ever. A signal ends the wait early.
  package static func wait(reading: [Descriptor] = [], writing: [Descriptor] = [], timeout: Double?) -> Readiness {
    var watched: [pollfd] =
      reading.map { pollfd(fd: $0.number, events: Int16(POLLIN), revents: 0) }
      + writing.map { pollfd(fd: $0.number, events: Int16(POLLOUT), revents: 0) }
    let milliseconds: Int32 = timeout.map { Int32(max(0, min(86_400, $0) * 1000).rounded(.up)) } ?? -1
    var readiness = Readiness()
    guard poll(&watched, nfds_t(watched.count), milliseconds) > 0 else { return readiness }
    for entry in watched {
      let events = Int32(entry.revents)
      if events & ~POLLOUT != 0 { readiness.readable.insert(Descriptor(entry.fd)) }
      if events & (POLLHUP | POLLERR | POLLNVAL) != 0 { readiness.hungUp.insert(Descriptor(entry.fd)) }
    }
    return readiness
  }
}
