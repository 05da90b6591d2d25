import Decoding
import Geometry
import Photos
import Testing

/// The scheduler with no processes. A job is known by its number, and the test plays the workers.
private struct Workshop {
  var scheduler: JobScheduler
  var now = 0.0
  /// The numbers that each worker has yet to answer.
  private(set) var running: [Int: [Int]] = [:]
  private(set) var started: [(number: Int, isHeavy: Bool)] = []
  private(set) var failures: [Int: String] = [:]
  private(set) var finished: [Int] = []
  private(set) var kills = 0

  static let tile = Job.Goal.bitmap(BitmapRequest(box: Size(width: 9, height: 9), fit: .fill))

  init(cores: Int = 2) { scheduler = JobScheduler(cores: cores, deadline: 60) }

  var underWay: [Int] { running.values.flatMap { $0 }.sorted() }

  static func job(_ number: Int, _ goal: Job.Goal, _ urgency: Urgency, group: Int = 1) -> QueuedJob {
    QueuedJob(Job(goal, of: .placeholder(number)), group: group, index: number, urgency: urgency)
  }

  mutating func submit(_ numbers: some Sequence<Int>, _ goal: Job.Goal, _ urgency: Urgency, group: Int = 1) {
    scheduler.submit(numbers.map { Self.job($0, goal, urgency, group: group) })
    wait(0)
  }

  mutating func show(_ visible: [Int], ahead: [Int] = [], new: Set<Int>? = nil) {
    let jobs =
      visible.map { Self.job($0, Self.tile, .visible, group: 0) }
      + ahead.map { Self.job($0, Self.tile, .ahead, group: 0) }
    scheduler.replace(group: 0, with: jobs.map { ($0, new?.contains($0.index) ?? true) })
    wait(0)
  }

  mutating func answer(_ number: Int, _ reply: Reply = .ended(.finished), delay: Double = 0) throws {
    let worker = try worker(on: number)
    scheduler.receive(.answered(delay: delay), from: worker, at: now)
    if case .answered = reply { return wait(0) }
    scheduler.receive(reply, from: worker, at: now)
    running[worker]?.removeFirst()
    wait(0)
  }

  mutating func crash(on number: Int) throws {
    scheduler.lose(try worker(on: number))
    wait(0)
  }

  /// Answers whatever is started, except these.
  mutating func work(except stalled: Set<Int> = [], delay: Double = 0) throws {
    while let number = running.values.compactMap(\.first).filter({ !stalled.contains($0) }).min() {
      try answer(number, delay: delay)
    }
  }

  mutating func wait(_ seconds: Double) {
    now += seconds
    for command in scheduler.advance(to: now) {
      switch command {
      case .run(let jobs, let worker):
        let numbers = jobs.compactMap { if case .placeholder(let number) = $0.target { number } else { nil } }
        #expect(running[worker, default: []].isEmpty, "a busy worker was given more")
        running[worker] = numbers
        started += numbers.map { ($0, jobs[0].isHeavy) }
      case .kill(let worker):
        running[worker] = nil
        kills += 1
      case .deliver(.ended(.failed(let failure)), let job): failures[job.index] = failure.reason
      case .deliver(_, let job): finished.append(job.index)
      }
    }
  }

  private func worker(on number: Int) throws -> Int {
    try #require(running.first { $0.value.first == number }?.key, "job \(number) is not under way: \(running)")
  }
}

@Suite struct SchedulingTests {
  private let heavy = Reply.needsHeavyWork(isHuge: false)

  @Test func jobsStartInOrderOfUrgencyOneToACore() throws {
    var shop = Workshop(cores: 1)
    shop.submit([1, 2], .likeness, .background)
    shop.show([3, 4], ahead: [5])
    shop.submit([6], .header, .caption)
    shop.submit([7], .header, .immediate)
    #expect(shop.underWay == [1])
    try shop.work()
    #expect(shop.finished == [1, 7, 3, 4, 6, 5, 2])
  }

  @Test func heavyWorkAheadWaitsForTheScreen() throws {
    var shop = Workshop()
    shop.show([1], ahead: [2])
    try shop.answer(2, heavy)
    try shop.answer(1, heavy)
    #expect(shop.underWay == [1])
    try shop.answer(1)
    #expect(shop.started.filter(\.isHeavy).map(\.number) == [1, 2])
  }

  @Test func hugePicturesAreDecodedOneAtATime() throws {
    var shop = Workshop()
    shop.show([1, 2])
    for number in [1, 2] { try shop.answer(number, .needsHeavyWork(isHuge: true)) }
    #expect(shop.underWay == [1])
    try shop.work()
    #expect(shop.finished == [1, 2])
  }

  @Test func slowStorageGetsTwelveReadsAtOnceAndFastStorageBatches() throws {
    var slow = Workshop()
    slow.submit(1...100, .header, .background)
    for number in 1...4 { try slow.answer(number, delay: 0.005) }
    #expect(slow.running.values.map(\.count).filter { $0 > 0 } == Array(repeating: 1, count: 12))
    var fast = Workshop()
    fast.submit(1...1000, .header, .background)
    for number in 1...200 { try fast.answer(number) }
    #expect(fast.running.count == 2)
    #expect(fast.underWay.count > 32)
  }

  @Test func aStalledFileHoldsUpOnlyItselfAndFailsAtItsDeadline() throws {
    var shop = Workshop(cores: 1)
    shop.submit(1...300, .header, .background)
    for _ in 0..<2 {
      try shop.work(except: [100])
      #expect(shop.scheduler.nextCheck(after: shop.now) == shop.now + 0.2)
      shop.wait(0.2)
    }
    try shop.work(except: [100])
    #expect(shop.finished.sorted() == (1...300).filter { $0 != 100 })
    shop.wait(59)
    #expect(shop.failures.isEmpty)
    shop.wait(1)
    #expect(shop.failures == [100: "gave up after 60 seconds"])
    #expect(shop.scheduler.nextCheck(after: shop.now) == nil)
  }

  @Test func aDeadMountLeavesWorkersForTheScreenAndForSaving() throws {
    var shop = Workshop()
    shop.submit(1...100, .header, .background)
    for _ in 0..<20 { shop.wait(0.2) }
    shop.show(Array(201...230))
    #expect(shop.underWay.contains(201))
    for _ in 0..<20 { shop.wait(0.2) }
    shop.submit([300], .sidecar, .immediate)
    #expect(shop.underWay.contains(300))
    #expect(shop.underWay.count <= 20)
  }

  @Test func aCrashInABatchIsBlamedOnTheOneFileThatCrashesAlone() throws {
    var shop = Workshop(cores: 1)
    shop.submit(1...100, .header, .background)
    try shop.work(except: [50])
    #expect(shop.underWay.count > 1)
    try shop.crash(on: 50)
    #expect(shop.failures.isEmpty)
    try shop.crash(on: 50)
    try shop.work()
    #expect(Array(shop.failures.keys) == [50])
    #expect(shop.finished.count == 99)
  }

  @Test func scrollingAwayDropsWhatWaitsAndKillsLongHeavyWork() throws {
    var shop = Workshop(cores: 1)
    shop.show([1, 2, 3])
    for number in 1...3 { try shop.answer(number, heavy) }
    try shop.answer(1, .answered(delay: 0))
    shop.show([3, 4], new: [4])
    try shop.answer(4)
    #expect(shop.kills == 0)
    shop.wait(0.15)
    #expect(shop.kills == 1)
    try shop.work()
    #expect(shop.finished == [4, 3])
    #expect(shop.failures.isEmpty)
  }

  @Test func aBitmapThatHasJustArrivedIsNotDecodedAgain() throws {
    var shop = Workshop()
    shop.show([1, 2])
    try shop.answer(1)
    shop.show([2, 1], new: [])
    try shop.work()
    #expect(shop.started.map(\.number) == [1, 2])
  }

  @Test func cancellingDropsOneGroupAndItsHeavySequels() throws {
    var shop = Workshop(cores: 1)
    shop.submit(1...5, .sharpness, .background, group: 1)
    shop.submit([6], .sharpness, .background, group: 2)
    shop.scheduler.cancel(group: 1)
    try shop.answer(1, heavy)
    try shop.work()
    #expect(shop.started.map(\.number) == [1, 6])
  }

  @Test func timeSpentSuspendedCountsAgainstNoJob() {
    var shop = Workshop()
    shop.show([1])
    shop.scheduler.restartClocks(at: 500)
    shop.wait(501)
    #expect(shop.underWay == [1])
  }
}
