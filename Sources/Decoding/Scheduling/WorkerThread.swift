import Host
import Photos
import Wire

/// Carries out the scheduler's commands on real processes, and tells it what they say.
final class WorkerThread {
  private final class Connection {
    let process: ChildProcess
    var stream: MessageStream = MessageStream()

    init(process: ChildProcess) { self.process = process }
  }

  static let bitmapGroup: Int = 0

  private let configuration: WorkerService.Configuration
  private let bitmaps: (WantedBitmap, Reply) -> Void
  private var scheduler: JobScheduler
  private var connections: [JobScheduler.WorkerID: Connection] = [:]
  private var dying: [ChildProcess] = []
  private var batches: [Int: (batch: JobBatch, urgency: Urgency)] = [:]
  private var lastGroup: Int = bitmapGroup
  private let buffer: UnsafeMutableRawBufferPointer = .allocate(byteCount: 1 << 18, alignment: 8)

  init(_ configuration: WorkerService.Configuration, bitmaps: @escaping (WantedBitmap, Reply) -> Void) {
    self.configuration = configuration
    self.bitmaps = bitmaps
    let early = configuration.startsEarly ? min(Environment.coreCount, 4) : 0
    scheduler = JobScheduler(cores: Environment.coreCount, ready: early, deadline: Limits.deadline)
    for worker in 0..<early { _ = try? connection(to: worker) }
  }

  deinit {
    for connection in connections.values { connection.process.kill() }
    buffer.deallocate()
  }

  /// Returns when it is told to stop.
  func serve(_ messages: Mailbox<WorkerService.Message>) {
    var lastAwake = Clock.now
    while true {
      // While jobs run it wakes every second, so a longer gap means that the whole program was stopped.
      let timeout = scheduler.nextCheck(after: Clock.now).map { min(1, $0 - Clock.now) }
      let sockets = connections.values.map(\.process.socket)
      let readable = Poll.wait(reading: sockets + [messages.descriptor], timeout: timeout).readable
      let now = Clock.now
      if now > lastAwake + 2 { scheduler.restartClocks(at: now) }
      lastAwake = now
      for (worker, connection) in connections where readable.contains(connection.process.socket) {
        if !read(from: connection, of: worker, at: now) { scheduler.lose(worker) }
      }
      guard messages.dequeue().allSatisfy(handle) else { return }
      carryOut(scheduler.advance(to: now))
      dying.removeAll { $0.reap() }
    }
  }

  /// False to stop.
  private func handle(_ message: WorkerService.Message) -> Bool {
    switch message {
    case .run(let jobs, let urgency, let batch):
      lastGroup += 1
      batches[lastGroup] = (batch, urgency)
      scheduler.submit(jobs.enumerated().map { QueuedJob($1, group: lastGroup, index: $0, urgency: urgency) })
    case .replaceBitmaps(let wanted): scheduler.replace(group: Self.bitmapGroup, with: wanted)
    case .cancelBackground:
      for (group, entry) in batches where entry.urgency == .background {
        scheduler.cancel(group: group)
        entry.batch.abandon()
        batches[group] = nil
      }
    case .stop: return false
    }
    return true
  }

  private func carryOut(_ commands: [JobScheduler.Command]) {
    var endings: [Int: [JobBatch.Ending]] = [:]
    for command in commands {
      switch command {
      case .run(let jobs, let worker): start(jobs, on: worker)
      case .kill(let worker):
        guard let process = connections.removeValue(forKey: worker)?.process else { continue }
        process.kill()
        dying.append(process)
      case .deliver(let reply, let job):
        if case .bitmap(let request) = job.job.goal {
          bitmaps(WantedBitmap(job.index, request), reply)
        } else if case .ended(let outcome) = reply {
          endings[job.group, default: []].append((job.index, outcome))
        }
      }
    }
    for (group, ended) in endings where batches[group]?.batch.deliver(ended) == true { batches[group] = nil }
  }

  private func start(_ jobs: [Job], on worker: JobScheduler.WorkerID) {
    do {
      let socket = try connection(to: worker).process.socket
      var bytes: Bytes = []
      for job in jobs { MessageStream.frame(job, onto: &bytes) }
      // If the worker has died, the next read will tell.
      try? socket.write(bytes)
    } catch {
      scheduler.lose(worker, reason: "cannot start a decoder: \(error)")
    }
  }

  private func connection(to worker: JobScheduler.WorkerID) throws(SystemError) -> Connection {
    if let known = connections[worker] { return known }
    var arguments = ["picksel", Worker.flag]
    if let limit = configuration.cacheLimit { arguments.append(String(limit)) }
    let connection = Connection(process: try ChildProcess(program: configuration.program, arguments: arguments))
    connection.process.socket.stopBlocking()
    connections[worker] = connection
    return connection
  }

  /// Returns false if the worker has died or is talking nonsense.
  private func read(from connection: Connection, of worker: JobScheduler.WorkerID, at now: Double) -> Bool {
    do {
      // A large bitmap is taken in several turns, so that the other workers are heard between them.
      for _ in 0..<16 {
        guard let count = try connection.process.socket.read(into: buffer) else { break }
        guard count > 0 else { return false }
        connection.stream.append(UnsafeRawBufferPointer(rebasing: buffer[..<count]))
        while let reply: Reply = try connection.stream.next() { scheduler.receive(reply, from: worker, at: now) }
        if count < 4096 { break }
      }
      return true
    } catch {
      return false
    }
  }
}
