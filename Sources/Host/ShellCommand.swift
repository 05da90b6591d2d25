import CSystem
import Glibc

/// A user's command, which `sh` runs with some names as `"$@"`; or a program that gets them with no shell.
package struct ShellCommand: Equatable, Sendable {
  private let program: String
  /// They begin with the program's name.
  private let arguments: [[UInt8]]

  /// `POSIX_SPAWN_SETSID`, which Glibc hides.
  static let newSession: Int32 = 0x80

  package init(_ text: [UInt8], arguments: [[UInt8]]) {
    program = "/bin/sh"
    self.arguments = ["sh", "-c", "--"].map { Array($0.utf8) } + [text, Array("picksel".utf8)] + arguments
  }

  /// The program is looked for on the PATH.
  package init(program: String, arguments: [[UInt8]]) {
    self.program = program
    self.arguments = [Array(program.utf8)] + arguments
  }

  /// Gives it the controlling terminal, and returns its exit status.
  package func runOnTerminal() throws(SystemError) -> Int32 {
    // Our own output may be a pipe, which must carry only the result.
    let child: pid_t = try spawn { actions in
      for stream: Int32 in 0...2 { posix_spawn_file_actions_addopen(&actions, stream, "/dev/tty", O_RDWR, 0) }
    }
    return try Self.status(of: child)
  }

  func spawn(flags: Int32 = 0, streams: (inout posix_spawn_file_actions_t) -> Void) throws(SystemError)
    -> pid_t
  {
    var actions = posix_spawn_file_actions_t()
    posix_spawn_file_actions_init(&actions)
    defer { posix_spawn_file_actions_destroy(&actions) }
    streams(&actions)
    var attributes = posix_spawnattr_t()
    var ignored = sigset_t()
    posix_spawnattr_init(&attributes)
    defer { posix_spawnattr_destroy(&attributes) }
    sigfillset(&ignored)
    posix_spawnattr_setsigdefault(&attributes, &ignored)
    posix_spawnattr_setflags(&attributes, Int16(POSIX_SPAWN_SETSIGDEF | flags))
    let words: [UnsafeMutablePointer<CChar>?] = arguments.map { strdup($0.cString) } + [nil]
    defer { for word in words { free(word) } }
    var child: pid_t = 0
    let status: Int32 = posix_spawnp(&child, program, &actions, &attributes, words, environ)
    guard status == 0 else { throw SystemError(status) }
    return child
  }

  static func status(of child: pid_t) throws(SystemError) -> Int32 {
    var status: Int32 = 0
    try checked { waitpid(child, &status, 0) }
    return exitStatus(from: status)
  }

  static func exitStatus(from waited: Int32) -> Int32 { waited & 0x7F == 0 ? waited >> 8 & 0xFF : 128 + waited & 0x7F }
}

/// A command that runs in a session of its own, where it can neither draw on the terminal nor read keys.
package final class SilentRun {
  package struct Ending: Sendable {
    package let status: Int32
    /// The last line that it wrote on stderr.
    package let complaint: [UInt8]
    /// All that it wrote on stdout, if that was kept.
    package let output: [UInt8]?
  }

  private let child: pid_t
  package private(set) var wasStopped: Bool = false

  /// The command's output goes to files in memory, since a program that it leaves running would hold a pipe open.
  package init(_ command: ShellCommand, keepsOutput: Bool, ended: @escaping @Sendable (Ending) -> Void)
    throws(SystemError)
  {
    let errors = try Descriptor.inMemory()
    var kept: Descriptor?
    do {
      if keepsOutput { kept = try Descriptor.inMemory() }
      let child: pid_t = try command.spawn(flags: ShellCommand.newSession) { actions in
        posix_spawn_file_actions_addopen(&actions, 0, "/dev/null", O_RDWR, 0)
        posix_spawn_file_actions_adddup2(&actions, kept?.number ?? 0, 1)
        posix_spawn_file_actions_adddup2(&actions, errors.number, 2)
      }
      self.child = child
      try startThread { [kept] in
        let status: Int32 = (try? ShellCommand.status(of: child)) ?? 127
        let complaint: [UInt8] = errors.lastLine
        errors.close()
        let output: [UInt8]? = try? kept.map { try $0.read(at: 0, count: $0.status().size) }
        kept?.close()
        ended(Ending(status: status, complaint: complaint, output: output))
      }
    } catch {
      errors.close()
      kept?.close()
      throw error
    }
  }

  /// Asks it to end, with all that it has started. The second time it has no choice.
  package func stop() {
    kill(-child, wasStopped ? SIGKILL : SIGTERM)
    wasStopped = true
  }
}
