import Host
import Photos

/// The worker processes: one for each core, and more while they only wait for slow storage.
final class WorkerPool {
  private final class Member {
    let process: ChildProcess
    var stream: MessageStream = MessageStream()
    /// The first is under way.
    var jobs: [Job] = []
    var started: Double = 0
    /// Whether the job's file has answered at all.
    var hasAnswered: Bool = false

    var job: Job? { jobs.first }

    init(process: ChildProcess) { self.process = process }
  }

  private let arguments: [String]
  private let cores: Int = Environment.coreCount
  private var members: [Member] = []
  private var dying: [ChildProcess] = []
  /// Falls towards 0 on fast storage and rises towards 1 on slow.
  private var slowness: Double = 0
  private var failures: [(Job, Reply)] = []
  private let buffer: UnsafeMutableRawBufferPointer = .allocate(byteCount: 1 << 18, alignment: 8)

  private static let mostWorkers: Int = 16
  /// Silence this long means that a file's storage has stalled, and its worker is using no core.
  private static let stall: Double = 0.2

  init(usesCache: Bool) { arguments = ["picksel", Worker.flag] + (usesCache ? [Worker.cacheFlag] : []) }

  deinit {
    for member in members { member.process.kill() }
    buffer.deallocate()
  }

  var descriptors: [Descriptor] { members.map(\.process.socket) }
  var running: [Job] { members.flatMap(\.jobs) + failures.map(\.0) }
  /// How many quick background jobs to hand over at once. On fast storage, waking a worker costs more than a job.
  var batchSize: Int { slowness > 0.1 ? 1 : 12 }

  /// When to call `collect` even if nothing is readable.
  func nextCheck(after now: Double) -> Double? {
    if !failures.isEmpty { return now }
    return members.filter { $0.job != nil }.map {
      $0.started + (now < $0.started + Self.stall ? Self.stall : Limits.deadline)
    }.min()
  }

  /// Starts the first workers, so that they are ready when the first jobs are.
  func warmUp() {
    while members.count < min(cores, 4), (try? spawn()) != nil {}
  }

  func hasRoom(forHeavy isHeavy: Bool, at now: Double) -> Bool {
    let busy: [Member] = members.filter { $0.job != nil }
    let working: [Member] = busy.filter { $0.hasAnswered || now < $0.started + Self.stall }
    let heavy: Int = working.filter { $0.job?.isHeavy == true }.count
    let isSlow: Bool = slowness > 0.5
    guard busy.count < Self.mostWorkers else { return false }
    if isHeavy { return heavy < (isSlow ? 2 * cores : cores) }
    return working.count - heavy < (isSlow ? 12 : min(cores, 8))
  }

  func start(_ jobs: [Job], at now: Double) {
    do {
      let member: Member = try members.first { $0.job == nil } ?? spawn()
      (member.jobs, member.started, member.hasAnswered) = (jobs, now, false)
      // If the worker has died, the next read will tell.
      try? member.process.socket.write(jobs.flatMap { MessageStream.frame($0) })
    } catch {
      failures += jobs.map { ($0, .failed("cannot start a decoder: \(error)")) }
    }
  }

  /// Gives each job its whole deadline again, after a time in which nobody was listening.
  func restartClocks(at now: Double) {
    for member in members { member.started = now }
  }

  /// Kills heavy work that is no longer wanted, once it has run longer than a new worker takes to start.
  func abandon(at now: Double, where isStale: (Job) -> Bool) {
    for member in members where now - member.started > 0.15 {
      if let job = member.job, job.isHeavy, isStale(job) { remove(member) }
    }
  }

  func collect(_ readable: Set<Descriptor>, at now: Double) -> [(Job, Reply)] {
    var replies: [(Job, Reply)] = failures
    failures = []
    dying.removeAll { $0.reap() }
    for member in members {
      var failure: String?
      if readable.contains(member.process.socket) && !read(from: member, into: &replies, at: now) {
        failure = "the decoder crashed or ran out of memory"
      } else if member.job != nil && now >= member.started + Limits.deadline {
        failure = "gave up after \(String(Limits.deadline, places: 1)) seconds"
      }
      guard let failure else { continue }
      if let job = member.job { replies.append((job, .failed(failure))) }
      remove(member)
      if member.jobs.count > 1 { start(Array(member.jobs.dropFirst()), at: now) }
    }
    return replies
  }

  private func spawn() throws(SystemError) -> Member {
    let member: Member = Member(process: try ChildProcess(program: ChildProcess.thisProgram, arguments: arguments))
    member.process.socket.stopBlocking()
    members.append(member)
    return member
  }

  /// False if the worker has died or is talking nonsense.
  private func read(from member: Member, into replies: inout [(Job, Reply)], at now: Double) -> Bool {
    do {
      // A large picture is taken in several turns, so that keys are heard between them.
      for _ in 0..<16 {
        guard let count = try member.process.socket.read(into: buffer) else { break }
        guard count > 0 else { return false }
        member.stream.append(UnsafeRawBufferPointer(rebasing: buffer[..<count]))
        while let reply: Reply = try member.stream.next() {
          guard let job = member.job else { return false }
          if case .facts(_, let delay) = reply {
            slowness += ((delay > 0.002 ? 1 : 0) - slowness) * (delay > 0.002 ? 0.3 : 0.1)
          }
          member.hasAnswered = true
          replies.append((job, reply))
          if reply.endsJob {
            (member.jobs, member.started, member.hasAnswered) = (Array(member.jobs.dropFirst()), now, false)
          }
        }
        if member.job == nil { break }
      }
      return true
    } catch {
      return false
    }
  }

  private func remove(_ member: Member) {
    member.process.kill()
    dying.append(member.process)
    members.removeAll { $0 === member }
  }
}
