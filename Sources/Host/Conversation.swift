import Glibc

/// A command that this program talks to over its standard input and output, as git talks to ssh.
package final class Conversation: Sendable {
  package let socket: Descriptor
  /// The command's stderr. It must be read now and then, and never blocks.
  package let complaints: Descriptor
  /// Nil once it has been collected, since its number may then go to another process.
  private let child: Guarded<pid_t?>

  /// A command that `isDetached` has no terminal, so it cannot prompt for anything.
  package init(_ command: ShellCommand, isDetached: Bool) throws(SystemError) {
    let ends: [Int32] = try Descriptor.socketPair()
    defer { close(ends[1]) }
    let errors: (reader: Descriptor, writer: Descriptor) = try Descriptor.pipe()
    defer { errors.writer.close() }
    socket = Descriptor(ends[0])
    complaints = errors.reader
    child = Guarded(nil)
    let started: pid_t = try command.spawn(flags: isDetached ? ShellCommand.newSession : 0) { actions in
      for stream: Int32 in [0, 1] { posix_spawn_file_actions_adddup2(&actions, ends[1], stream) }
      posix_spawn_file_actions_adddup2(&actions, errors.writer.number, 2)
    }
    child.withLock { $0 = started }
  }

  deinit {
    socket.close()
    complaints.close()
  }

  /// Asks it to end, and wakes every thread that is reading or writing.
  package func hangUp() {
    shutdown(socket.number, Int32(SHUT_RDWR))
    child.withLock { if let running = $0 { kill(running, SIGTERM) } }
  }

  /// Returns its exit status, or nil if it is still running after so many seconds.
  @discardableResult
  package func status(within patience: Double) -> Int32? {
    let deadline: Double = Clock.now + patience
    repeat {
      var status: Int32 = 0
      let hasEnded: Bool = child.withLock { child in
        if let running = child, waitpid(running, &status, WNOHANG) == 0 { return false }
        child = nil
        return true
      }
      if hasEnded { return ShellCommand.exitStatus(from: status) }
      Clock.sleep(for: 0.005)
    } while Clock.now < deadline
    return nil
  }

  /// For the program at the other end: takes its standard input and output for itself, so that nothing else reads or
  /// writes them. A hang-up then shows as the end of the input, and lets the work in hand finish.
  package static func takeStandardStreams() throws(SystemError) -> (input: Descriptor, output: Descriptor) {
    let streams = (try Descriptor.standardInput.duplicate(), try Descriptor.standardOutput.duplicate())
    let nothing = try Descriptor(opening: Array("/dev/null".utf8), flags: O_RDWR)
    for stream in [STDIN_FILENO, STDOUT_FILENO] { dup2(nothing.number, stream) }
    nothing.close()
    signal(SIGHUP, SIG_IGN)
    return streams
  }
}
