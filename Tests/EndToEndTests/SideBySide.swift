import Foundation
import Host
import Testing

/// Runs a suite's tests on threads of their own. They spend half their time waiting for picksel, and Swift has only one
/// thread for each core.
struct SideBySide: SuiteTrait, TestTrait, TestScoping {
  private final class Threads: TaskExecutor {
    private let pool = ThreadPool(limit: 2 * ProcessInfo.processInfo.activeProcessorCount)

    func enqueue(_ job: consuming ExecutorJob) {
      let job = UnownedJob(job)
      pool.run { job.runSynchronously(on: self.asUnownedTaskExecutor()) }
    }
  }

  private static let threads = Threads()

  var isRecursive: Bool { true }

  func provideScope(for test: Test, testCase: Test.Case?, performing function: @Sendable () async throws -> Void)
    async throws
  {
    try await withTaskExecutorPreference(Self.threads) { try await function() }
  }
}

extension Trait where Self == SideBySide {
  static var sideBySide: Self { Self() }
}
