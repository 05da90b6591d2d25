import CSystem
import Glibc

/// Another program, joined to this one by a socket on its standard input.
package struct ChildProcess {
  package let socket: Descriptor
  private let identifier: pid_t

  /// Works even after the binary has been replaced on disk.
  package static let thisProgram: String = "/proc/self/exe"

  /// `arguments` begins with the program's name. What the child prints is discarded unless `capturesOutput`.
  package init(program: String, arguments: [String], capturesOutput: Bool = false, errors: Descriptor? = nil)
    throws(SystemError)
  {
    let ends: [Int32] = try Descriptor.socketPair()
    defer { close(ends[1]) }
    var actions = posix_spawn_file_actions_t()
    posix_spawn_file_actions_init(&actions)
    defer { posix_spawn_file_actions_destroy(&actions) }
    posix_spawn_file_actions_adddup2(&actions, ends[1], 0)
    posix_spawn_file_actions_addopen(&actions, 2, "/dev/null", O_WRONLY, 0)
    posix_spawn_file_actions_adddup2(&actions, capturesOutput ? ends[1] : 2, 1)
    if let errors { posix_spawn_file_actions_adddup2(&actions, errors.number, 2) }
    let words: [UnsafeMutablePointer<CChar>?] = arguments.map { strdup($0) } + [nil]
    defer { for word in words { free(word) } }
    var child: pid_t = 0
    let status: Int32 = posix_spawnp(&child, program, &actions, nil, words, environ)
    guard status == 0 else {
      close(ends[0])
      throw SystemError(status)
    }
    identifier = child
    socket = Descriptor(ends[0])
  }

  /// Starts this program again with the same standard streams, and returns a socket to it. The child gets the flag
  /// and the number of its own end as its arguments.
  package static func startSharingStreams(flag: String) throws(SystemError) -> Descriptor {
    let ends: [Int32] = try Descriptor.socketPair()
    defer { close(ends[1]) }
    _ = fcntl(ends[1], F_SETFD, 0)
    let words: [UnsafeMutablePointer<CChar>?] =
      ["picksel", flag, String(ends[1])].map { (word: String) in strdup(word) } + [nil]
    defer { for word in words { free(word) } }
    var child: pid_t = 0
    let status: Int32 = posix_spawn(&child, thisProgram, nil, nil, words, environ)
    guard status == 0 else { throw SystemError(status) }
    return Descriptor(ends[0])
  }

  /// In a child that shares the parent's streams: ends it with the parent, and leaves the terminal's signals to that.
  package static func followParent(socket: Descriptor) {
    picksel_die_with_parent()
    _ = fcntl(socket.number, F_SETFD, FD_CLOEXEC)
    for number in [SIGINT, SIGQUIT, SIGHUP, SIGTERM] { signal(number, SIG_IGN) }
    // Whoever reads the parent's output must not wait for this process to close it.
    guard let nothing = try? Descriptor(opening: Array("/dev/null".utf8), flags: O_WRONLY) else { return }
    for stream in [STDOUT_FILENO, STDERR_FILENO] { dup2(nothing.number, stream) }
    nothing.close()
  }

  /// Kills the child without waiting: one stuck on a dead mount may take minutes to go.
  package func kill() {
    Glibc.kill(identifier, SIGKILL)
    socket.close()
  }

  /// Collects a killed child. False while it is still going.
  package func reap() -> Bool { waitpid(identifier, nil, WNOHANG) != 0 }

  /// Returns its exit status.
  func wait() throws(SystemError) -> Int32 { try ShellCommand.status(of: identifier) }

  /// In a child: from now on it gets only the time that nothing else wants.
  package static func giveWayToAll() {
    _ = nice(19)
    picksel_lower_thread_priority()
  }

  /// In a child: ends it with its parent, caps its memory, and lets the parent's keys go first.
  package static func confine(memory bytes: Int) {
    picksel_die_with_parent()
    // Ctrl-C and Ctrl-Z are for the parent to handle.
    setpgid(0, 0)
    var memory = rlimit()
    getrlimit(__rlimit_resource_t(RLIMIT_DATA.rawValue), &memory)
    memory.rlim_cur = min(memory.rlim_cur, rlim_t(bytes))
    setrlimit(__rlimit_resource_t(RLIMIT_DATA.rawValue), &memory)
    var core = rlimit(rlim_cur: 0, rlim_max: 0)
    setrlimit(__rlimit_resource_t(RLIMIT_CORE.rawValue), &core)
    _ = nice(5)
  }
}
