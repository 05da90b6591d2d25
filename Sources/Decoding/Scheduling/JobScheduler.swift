import Photos

/// Decides which worker does which job, and when a worker is given up on. It has no processes and no clock: it is told
/// what has happened, and gives commands.
///
/// There is one worker for each core, and more while they only wait for slow storage.
package struct JobScheduler {
  package typealias WorkerID = Int

  package enum Command {
    /// A worker that has not been named before must be started.
    case run([Job], on: WorkerID)
    case kill(WorkerID)
    /// A bitmap or an ending.
    case deliver(Reply, for: QueuedJob)
  }

  private struct BusyWorker {
    let id: WorkerID
    /// The first is under way, unless the worker is holding back the replies to a batch.
    var jobs: ArraySlice<QueuedJob>
    let isBatch: Bool
    var started: Double
    /// Whether the job's file has answered at all.
    var hasAnswered: Bool = false
    var isWanted: Bool = true

    var isHeavy: Bool { jobs.first?.job.isHeavy == true }

    /// Silence this long means that a file's storage has stalled, and its worker is using no core.
    func isStalled(at now: Double) -> Bool { !hasAnswered && now >= started + JobScheduler.stall }
  }

  private let cores: Int
  private let deadline: Double
  private var queue: JobQueue = JobQueue()
  private var busy: [BusyWorker] = []
  private var idle: [WorkerID]
  private var nextWorker: WorkerID
  /// Falls towards 0 on fast storage and rises towards 1 on slow.
  private var slowness: Double = 0
  /// How many brief jobs are handed over at once. It grows while storage keeps up.
  private var batchSize: Int = 1
  private var commands: [Command] = []

  private static let stall: Double = 0.2
  /// About what a new worker costs, so that killing work that has run this long is a gain.
  private static let startUp: Double = 0.15
  /// Storage that takes more seconds than this to answer counts as slow.
  static let slowDelay: Double = 0.002
  private static let readsInFlight: Int = 12

  /// Workers 0 to `ready - 1` have been started already. `deadline` is the seconds that one job may take.
  package init(cores: Int, ready: Int = 0, deadline: Double) {
    self.cores = cores
    self.deadline = deadline
    idle = Array(0..<ready)
    nextWorker = ready
  }

  package mutating func submit(_ jobs: [QueuedJob]) {
    for job in jobs { queue.append(job) }
  }

  /// Makes these the group's jobs, in this order. One that is not new, and is neither waiting nor running, has ended.
  package mutating func replace(group: Int, with wanted: [(job: QueuedJob, isNew: Bool)]) {
    let waiting = Dictionary(queue.removeAll(inGroup: group).map { ($0.identity, $0) }) { first, _ in first }
    let urgencies = Dictionary(wanted.map { ($0.job.identity, $0.job.urgency) }) { first, _ in first }
    var running: Set<QueuedJob.Identity> = []
    for index in busy.indices {
      guard let job = busy[index].jobs.first, job.group == group else { continue }
      running.insert(job.identity)
      busy[index].isWanted = urgencies[job.identity] != nil
      busy[index].jobs[busy[index].jobs.startIndex].urgency = urgencies[job.identity] ?? .background
    }
    for (job, isNew) in wanted where !running.contains(job.identity) {
      guard var kept = waiting[job.identity] ?? (isNew ? job : nil) else { continue }
      kept.urgency = job.urgency
      queue.append(kept)
    }
  }

  /// Drops the group's waiting jobs. Those under way may still deliver.
  package mutating func cancel(group: Int) {
    _ = queue.removeAll(inGroup: group)
    for index in busy.indices where busy[index].jobs.allSatisfy({ $0.group == group }) { busy[index].isWanted = false }
  }

  package mutating func receive(_ reply: Reply, from worker: WorkerID, at now: Double) {
    guard let index = busy.firstIndex(where: { $0.id == worker }), var job = busy[index].jobs.first else {
      return lose(worker)
    }
    busy[index].hasAnswered = true
    switch reply {
    case .answered(let delay): return noteAnswer(after: delay)
    case .advanced:
      busy[index].started = now
      return
    case .bitmap: return commands.append(.deliver(reply, for: job))
    case .ended: commands.append(.deliver(reply, for: job))
    case .needsHeavyWork(let isHuge):
      job.job.isHeavy = true
      job.isHuge = isHuge
      if busy[index].isWanted { queue.append(job) }
    }
    busy[index].jobs.removeFirst()
    busy[index].started = now
    busy[index].hasAnswered = false
    if busy[index].jobs.isEmpty { idle.append(busy.remove(at: index).id) }
  }

  /// The worker has died, could not be started, or is talking nonsense.
  package mutating func lose(_ worker: WorkerID, reason: String = "the decoder crashed or ran out of memory") {
    idle.removeAll { $0 == worker }
    commands.append(.kill(worker))
    guard let index = busy.firstIndex(where: { $0.id == worker }) else { return }
    let lost = busy.remove(at: index)
    guard lost.isBatch else {
      commands += lost.jobs.map { .deliver(.ended(.failed(ReadFailure(.unreadable, reason))), for: $0) }
      return
    }
    batchSize = 1
    queue.putBack(
      lost.jobs.map { job in
        var suspect = job
        suspect.runsAlone = true
        return suspect
      })
  }

  /// Gives each job its whole deadline again, after a time in which nobody was listening.
  package mutating func restartClocks(at now: Double) {
    for index in busy.indices { busy[index].started = now }
  }

  /// Enforces the deadlines, fills the idle workers, and returns all that is to be done.
  package mutating func advance(to now: Double) -> [Command] {
    for worker in busy {
      if now >= worker.started + deadline || (worker.isBatch && worker.isStalled(at: now)) {
        lose(worker.id, reason: "gave up after \(String(deadline, places: 1)) seconds")
      } else if !worker.isWanted && worker.isHeavy && now >= worker.started + Self.startUp && queue.hasAny(.visible) {
        busy.removeAll { $0.id == worker.id }
        commands.append(.kill(worker.id))
      }
    }
    for line in JobQueue.Line.all {
      while let job = queue.first(in: line), hasRoom(for: job, at: now) { startNext(in: line, at: now) }
    }
    return exchange(&commands, with: [])
  }

  /// When to call `advance` even if nothing has happened.
  package func nextCheck(after now: Double) -> Double? {
    guard commands.isEmpty else { return now }
    return busy.map { $0.started + (now < $0.started + Self.stall ? min(Self.stall, deadline) : deadline) }.min()
  }

  private mutating func noteAnswer(after delay: Double) {
    let isSlow = delay > Self.slowDelay
    slowness += isSlow ? (1 - slowness) * 0.3 : -slowness * 0.1
    batchSize = slowness > 0.35 ? 1 : min(batchSize + 1, 64)
  }

  private func hasRoom(for job: QueuedJob, at now: Double) -> Bool {
    // Stalled background reads leave workers for the screen, and the screen's leave some for saving.
    let mostWorkers = job.urgency == .immediate ? 80 : job.urgency == .background ? Self.readsInFlight : 16
    guard busy.count < mostWorkers else { return false }
    let isSlow = slowness > 0.5
    let working = busy.count { !$0.isStalled(at: now) && $0.isHeavy == job.job.isHeavy }
    guard job.job.isHeavy else { return working < (isSlow ? Self.readsInFlight : min(cores, 8)) }
    if job.isHuge && busy.contains(where: { $0.jobs.first?.isHuge == true }) { return false }
    // Every tile gets a picture before any gets a sharp one.
    let isQuickWorkDue: Bool = queue.first(in: JobQueue.Line(urgency: .visible, isHeavy: false)) != nil
    if job.urgency == .visible && isQuickWorkDue && !isSlow && !busy.contains(where: { $0.isStalled(at: now) }) {
      return false
    }
    // Work ahead would take cores from what is on the screen.
    let isScreenWaiting =
      queue.hasAny(.visible) || busy.contains { $0.jobs.first?.urgency == .visible && !$0.isStalled(at: now) }
    if job.urgency > .visible && isScreenWaiting { return false }
    return working < (isSlow ? 2 * cores : cores)
  }

  private mutating func startNext(in line: JobQueue.Line, at now: Double) {
    func mayShare(_ job: QueuedJob) -> Bool { job.job.isBrief && !job.runsAlone }
    guard let first = queue.dequeueFirst(in: line, where: { _ in true }) else { return }
    var jobs = [first]
    while mayShare(first), jobs.count < batchSize, let next = queue.dequeueFirst(in: line, where: mayShare) {
      jobs.append(next)
    }
    let worker = idle.popLast() ?? nextWorker
    if worker == nextWorker { nextWorker += 1 }
    busy.append(BusyWorker(id: worker, jobs: jobs[...], isBatch: jobs.count > 1, started: now))
    commands.append(.run(jobs.map(\.job), on: worker))
  }
}
