import CSystem
import Glibc

/// Turns signals into bytes on a pipe, so that the event loop meets them between events.
package struct Signals {
  package enum Signal: Equatable {
    case resized, stop, continued
    case terminate(number: Int32)
  }

  package let descriptor: Descriptor
  private let writer: Descriptor

  /// Must come before ncurses starts, or it installs handlers that skip our clean-up.
  package init() throws(SystemError) {
    (descriptor, writer) = try Descriptor.pipe()
    for number in [SIGWINCH, SIGTSTP, SIGCONT, SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2, SIGALRM] {
      picksel_forward_signal(number, writer.number)
    }
  }

  package func dequeue() -> [Signal] {
    var numbers = [UInt8](repeating: 0, count: 64)
    let count: Int = numbers.withUnsafeMutableBytes { (try? descriptor.read(into: $0)) ?? 0 }
    return numbers.prefix(count).map { number in
      switch Int32(number) {
      case SIGWINCH: .resized
      case SIGTSTP: .stop
      case SIGCONT: .continued
      default: .terminate(number: Int32(number))
      }
    }
  }

  /// Stops the whole pipeline, as the shell's Ctrl-Z would, and returns when it is continued.
  package func stopProcessGroup() {
    signal(SIGTSTP, SIG_DFL)
    kill(0, SIGTSTP)
    picksel_forward_signal(SIGTSTP, writer.number)
  }

  /// Lets signals end the process again, as they should while a result waits on a full pipe.
  package func restoreDefaults() {
    for number in [SIGTSTP, SIGINT, SIGTERM, SIGHUP, SIGQUIT] { signal(number, SIG_DFL) }
  }

  /// Makes a write to a closed pipe, or past a file size limit, fail instead of ending the process.
  package static func ignoreFailedWrites() {
    signal(SIGPIPE, SIG_IGN)
    signal(SIGXFSZ, SIG_IGN)
  }

  /// The signals that the terminal's own keys send.
  package static let keyboard: [Int32] = [SIGINT, SIGQUIT]
  package static let hangUp: Int32 = SIGHUP
  package static let brokenPipe: Int32 = SIGPIPE
}
