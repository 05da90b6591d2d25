import Foundation

/// Holds the lock that every run takes before it changes files, as a long operation in another run would.
package final class OperationsLock {
  private let file: Int32
  private let path: String

  package init(in sandbox: Sandbox) throws {
    path = sandbox.home + "/.local/share/picksel/operations.lock"
    if !sandbox.exists(path) { try sandbox.write(path, "") }
    file = open(path, O_RDWR | O_CLOEXEC)
    guard flock(file, LOCK_EX) == 0 else { throw TestFailure("cannot lock \(path)") }
  }

  /// Returns once the run has made its choice, and has the lock's file open in order to wait for its turn.
  package func waitUntilQueued(_ run: Child) throws {
    try waitUntil("the run waits for the lock") {
      !run.isRunning
        || ([run.identifier] + run.children).contains { process in
          let folder = "/proc/\(process)/fd"
          return ((try? FileManager.default.contentsOfDirectory(atPath: folder)) ?? []).contains {
            (try? FileManager.default.destinationOfSymbolicLink(atPath: folder + "/" + $0)) == path
          }
        }
    }
  }

  package func release() { flock(file, LOCK_UN) }

  deinit { close(file) }
}

extension Child {
  package func waitForEnding() throws -> Ending {
    try waitUntil("the program ends", timeout: 120) { ending != nil }
    return ending ?? Ending(status: -1, bytes: [], errors: "")
  }
}
