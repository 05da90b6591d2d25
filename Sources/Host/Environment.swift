import CSystem
import Glibc

/// What this process was started with.
package enum Environment {
  /// The arguments after the program's name, as bytes: `String` would alter names that are not UTF-8.
  package static var arguments: [[UInt8]] {
    (1..<max(1, Int(CommandLine.argc))).compactMap { CommandLine.unsafeArgv[$0].map { [UInt8](cString: $0) } }
  }

  package static var coreCount: Int { Int(picksel_core_count()) }

  package static var userID: Int { Int(getuid()) }

  package static var hostName: String {
    var name = [CChar](repeating: 0, count: 256)
    gethostname(&name, name.count - 1)
    return String(decoding: [UInt8](cString: name), as: UTF8.self)
  }

  package static func exit(status: Int32) -> Never { _exit(status) }

  /// Nil when unset or empty.
  package static func bytes(_ name: String) -> [UInt8]? {
    getenv(name).map { [UInt8](cString: $0) }.flatMap { $0.isEmpty ? nil : $0 }
  }

  package static func text(_ name: String) -> String? { bytes(name).map { String(decoding: $0, as: UTF8.self) } }

  /// It must come before any thread that reads the environment.
  package static func set(_ name: String, to value: String) { setenv(name, value, 1) }

  /// ncurses would take an exported size for the real one. It must come before any thread that reads the environment.
  package static func forgetScreenSize() {
    unsetenv("COLUMNS")
    unsetenv("LINES")
  }

  /// Fills any closed standard stream, so that a file opened later cannot be mistaken for one.
  package static func reserveStandardStreams() {
    for number: Int32 in 0...2 where fcntl(number, F_GETFD) < 0 { _ = open("/dev/null", O_RDONLY) }
  }
}
