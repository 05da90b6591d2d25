import Foundation
import Testing

/// Runs a suite's tests on threads of their own. They spend half their time waiting for picksel, and Swift has only one
/// thread for each core.
struct SideBySide: SuiteTrait, TestTrait, TestScoping {
  private final class Threads: TaskExecutor, @unchecked Sendable {
    private let condition = NSCondition()
    private var jobs: [UnownedJob] = []

    init(count: Int) {
      for _ in 0..<count { Thread.detachNewThread { [self] in work() } }
    }

    func enqueue(_ job: consuming ExecutorJob) {
      let job = UnownedJob(job)
      condition.lock()
      jobs.append(job)
      condition.signal()
      condition.unlock()
    }

    private func work() {
      while true {
        condition.lock()
        while jobs.isEmpty { condition.wait() }
        let job = jobs.removeFirst()
        condition.unlock()
        job.runSynchronously(on: asUnownedTaskExecutor())
      }
    }
  }

  private static let threads = Threads(count: 2 * ProcessInfo.processInfo.activeProcessorCount)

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
