import Glibc

/// A terminal's line settings.
package struct TerminalSettings {
  private var values: termios = termios()

  package init(of terminal: Descriptor) { tcgetattr(terminal.number, &values) }

  package mutating func makeRaw() { cfmakeraw(&values) }

  package func apply(to terminal: Descriptor) {
    _ = withUnsafePointer(to: values) { tcsetattr(terminal.number, TCSANOW, $0) }
  }
}

extension Descriptor {
  /// The controlling terminal, for reading and writing without waiting.
  package static func terminal() throws(SystemError) -> Descriptor {
    try Descriptor(opening: Array("/dev/tty".utf8), flags: O_RDWR | O_NONBLOCK)
  }

  /// Nil if the terminal does not say. The pixels may be 0.
  package var windowSize: (columns: Int, rows: Int, width: Int, height: Int)? {
    var window = winsize()
    guard ioctl(number, UInt(TIOCGWINSZ), &window) == 0, window.ws_col > 0, window.ws_row > 0 else { return nil }
    return (Int(window.ws_col), Int(window.ws_row), Int(window.ws_xpixel), Int(window.ws_ypixel))
  }

  /// Drops what the terminal has not read.
  package func discardOutput() { tcflush(number, TCOFLUSH) }
}

/// The controlling terminal as a C library takes it. It stays open.
package struct TerminalStream {
  package let file: UnsafeMutablePointer<FILE>

  package init() throws(SystemError) {
    guard let file = fopen("/dev/tty", "r+e") else { throw SystemError() }
    self.file = file
  }

  package var descriptor: Descriptor { Descriptor(fileno(file)) }
}
