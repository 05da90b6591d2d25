import Photos

/// A job, and who is waiting for it.
package struct QueuedJob: Sendable {
  package var job: Job
  /// Jobs are cancelled, and their results delivered, by group.
  package let group: Int
  /// The job's place in its group, or its photo.
  package let index: Int
  package var urgency: Urgency
  var isHuge: Bool = false
  /// Set after a batch has failed, to find which of its jobs was to blame.
  var runsAlone: Bool = false

  package init(_ job: Job, group: Int, index: Int, urgency: Urgency) {
    self.job = job
    self.group = group
    self.index = index
    self.urgency = urgency
  }

  struct Identity: Hashable {
    let index: Int
    let goal: Job.Goal
  }

  /// Within its group, quick or heavy.
  var identity: Identity { Identity(index: index, goal: job.goal) }
}

/// The jobs that wait for a worker: a line of quick ones and a line of heavy ones for each urgency.
struct JobQueue {
  struct Line: Equatable {
    let urgency: Urgency
    let isHeavy: Bool

    /// In the order in which they are served.
    static let all: [Line] = Urgency.allCases.flatMap {
      [Line(urgency: $0, isHeavy: false), Line(urgency: $0, isHeavy: true)]
    }

    fileprivate var index: Int { 2 * urgency.rawValue + (isHeavy ? 1 : 0) }
  }

  private var lines: [ArraySlice<QueuedJob>] = Array(repeating: [], count: Line.all.count)

  func first(in line: Line) -> QueuedJob? { lines[line.index].first }
  func hasAny(_ urgency: Urgency) -> Bool { Line.all.contains { $0.urgency == urgency && first(in: $0) != nil } }

  mutating func append(_ job: QueuedJob) { lines[Self.index(for: job)].append(job) }

  /// Requeues jobs that have had their turn and lost it.
  mutating func putBack(_ jobs: [QueuedJob]) {
    for job in jobs.reversed() {
      let index = Self.index(for: job)
      lines[index].insert(job, at: lines[index].startIndex)
    }
  }

  mutating func dequeueFirst(in line: Line, where isWanted: (QueuedJob) -> Bool) -> QueuedJob? {
    guard let job = first(in: line), isWanted(job) else { return nil }
    lines[line.index].removeFirst()
    // A slice keeps what was taken alive.
    if lines[line.index].startIndex > lines[line.index].count { lines[line.index] = Array(lines[line.index])[...] }
    return job
  }

  mutating func removeAll(inGroup group: Int) -> [QueuedJob] {
    var removed: [QueuedJob] = []
    for index in lines.indices where lines[index].contains(where: { $0.group == group }) {
      removed += lines[index].filter { $0.group == group }
      lines[index].removeAll { $0.group == group }
    }
    return removed
  }

  private static func index(for job: QueuedJob) -> Int { Line(urgency: job.urgency, isHeavy: job.job.isHeavy).index }
}
