import Host
import Photos

/// Decides what the workers do next: the wanted pictures in order, quick work before heavy, then background measures.
package final class Loader {
  package enum Result {
    case facts(Item, PhotoFacts)
    case likeness(Item, Likeness)
    case sharpness(Item, Double)
    case measureFailed(Item, Measure, reason: String)
    case pictureArrived
    case pictureFailed(Item, reason: String)
    case indexed(Item, failure: String?)
  }

  package private(set) var pictures: PictureStore = PictureStore()
  private let pool: WorkerPool
  private var wanted: [(item: Item, request: PictureRequest)] = []
  private var visibleCount: Int = 0
  /// Quick jobs that have done what they could.
  private var needingHeavyWork: Set<Job> = []
  private var heavyMeasures: [Job] = []
  package private(set) var failed: Set<Item> = []
  private var huge: Set<Item> = []

  package init(usesCache: Bool) {
    pool = WorkerPool(usesCache: usesCache)
    pool.warmUp()
  }

  package var descriptors: [Descriptor] { pool.descriptors }
  package var isIdle: Bool { pool.running.isEmpty && heavyMeasures.isEmpty }

  /// Whether every picture on the screen is as sharp as it will be.
  package var hasAllVisible: Bool {
    wanted.prefix(visibleCount).allSatisfy { failed.contains($0.item) || pictures.isFinal($0.item, $0.request) }
  }

  package func nextCheck(after now: Double) -> Double? { pool.nextCheck(after: now) }

  package func resume(at now: Double) { pool.restartClocks(at: now) }

  /// Replaces the wanted pictures. Those on the screen come first, then those that may be soon.
  package func want(visible: [(item: Item, request: PictureRequest)], ahead: [(item: Item, request: PictureRequest)]) {
    wanted = visible + ahead
    visibleCount = visible.count
  }

  /// Drops what is known of an item whose file has changed.
  package func forget(_ item: Item) {
    pictures.forget(item)
    failed.remove(item)
  }

  /// Fills the idle workers. `background` gives the next measure to take, if any.
  package func dispatch(_ items: ItemList, at now: Double, background: () -> (Item, Job.Goal)?) {
    func job(_ item: Item, _ goal: Job.Goal) -> Job {
      Job(item: item, path: items.arePlaceholders ? nil : items.id(of: item), goal: goal, isHeavy: false)
    }
    let missing: [Job] = pictures.missing(from: wanted).filter { !failed.contains($0.item) }.map {
      job($0.item, .picture($0.request))
    }
    let visible: Set<Job> =
      missing.isEmpty ? [] : Set(wanted.prefix(visibleCount).map { job($0.item, .picture($0.request)) })
    needingHeavyWork.formIntersection(missing)
    let underWay: Set<Job> = missing.isEmpty ? [] : Set(pool.running.map { job($0.item, $0.goal) })
    var waiting: [Job] = missing.filter { !underWay.contains($0) }
    if missing.contains(where: visible.contains) {
      // Work ahead would take cores from what is on the screen.
      waiting.removeAll { !visible.contains($0) && needingHeavyWork.contains($0) }
      pool.abandon(at: now) { if case .picture = $0.goal { !missing.contains(job($0.item, $0.goal)) } else { false } }
    }
    for var next in waiting {
      next.isHeavy = needingHeavyWork.contains(next)
      if hasRoom(for: next, at: now) { pool.start([next], at: now) }
    }
    guard missing.allSatisfy({ !visible.contains($0) || underWay.contains($0) }) else { return }
    while let next = heavyMeasures.first, hasRoom(for: next, at: now) {
      pool.start([heavyMeasures.removeFirst()], at: now)
    }
    while heavyMeasures.count < 8, pool.hasRoom(forHeavy: false, at: now), let (item, goal) = background() {
      var batch: [Job] = [job(item, goal)]
      while goal == .measure(.facts), batch.count < pool.batchSize, let (next, goal) = background() {
        batch.append(job(next, goal))
      }
      pool.start(batch, at: now)
    }
  }

  private func hasRoom(for job: Job, at now: Double) -> Bool {
    func isHuge(_ job: Job) -> Bool { job.isHeavy && huge.contains(job.item) }
    return pool.hasRoom(forHeavy: job.isHeavy, at: now) && !(isHuge(job) && pool.running.contains(where: isHuge))
  }

  package func collect(_ readable: Set<Descriptor>, at now: Double) -> [Result] {
    pool.collect(readable, at: now).compactMap { job, reply in
      switch (reply, job.goal) {
      case (.facts(let facts, _), _):
        if facts.size?.area ?? 0 > Limits.hugePixels { huge.insert(job.item) }
        return .facts(job.item, facts)
      case (.likeness(let likeness), _): return .likeness(job.item, likeness)
      case (.sharpness(let sharpness), _): return .sharpness(job.item, sharpness)
      case (.picture(let bitmap, let part), .picture(let request)):
        pictures.add(bitmap, part: part, for: job.item, request)
        return .pictureArrived
      case (.finished, .picture(let request)):
        pictures.markFinal(job.item, request)
        return .pictureArrived
      case (.finished, .index): return .indexed(job.item, failure: nil)
      case (.needsHeavyWork, .picture): needingHeavyWork.insert(job)
      case (.needsHeavyWork, _):
        heavyMeasures.append(Job(item: job.item, path: job.path, goal: job.goal, isHeavy: true))
      case (.failed(let reason), .picture):
        failed.insert(job.item)
        return .pictureFailed(job.item, reason: reason)
      case (.failed(let reason), .index): return .indexed(job.item, failure: reason)
      case (.failed(let reason), .measure(let measure)): return .measureFailed(job.item, measure, reason: reason)
      default: break
      }
      return nil
    }
  }
}
