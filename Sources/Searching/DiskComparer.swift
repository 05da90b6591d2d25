import Arranging
import Decoding
import Host
import LibraryAPI
import Model
import Photos
import Scanning
import Wire

/// Compares files in the workers, and keeps the answers in the index.
final class DiskComparer: FileComparer {
  let workers: WorkerService
  let index: IndexFile?
  let post: PostEvent
  let isWanted: () -> Bool
  private let workingFolder: Bytes = Files.workingFolder

  private let companions: CompanionHoldings = CompanionHoldings()
  private var sameFolders: [[Bytes]: Bool] = [:]

  init(workers: WorkerService, index: IndexFile?, post: @escaping PostEvent, isWanted: @escaping () -> Bool) {
    self.workers = workers
    self.index = index
    self.post = post
    self.isWanted = isWanted
  }

  func version(of path: Bytes) -> FileVersion? { try? FileStatus(of: path).version(at: path) }
  func device(of path: Bytes) -> UInt64? { try? FileStatus(of: path).device }
  func companions(of files: [Bytes]) -> [Holding] { companions.holdings(besideFiles: files) }

  func metadata(of paths: [Bytes]) -> [TableCell<[Holding]>]? {
    var cells: [TableCell<[Holding]>] = paths.map { _ in .pending }
    for some in Array(paths.indices).batches(of: 2048) {
      guard isWanted() else { return nil }
      let batch: JobBatch = workers.run(some.map { Job(.holdings, of: .file(paths[$0])) }, urgency: .ahead)
      while case let endings = batch.next(), !endings.isEmpty {
        for (place, outcome) in endings {
          cells[some[place]] =
            if case .record(let record) = outcome { .known(record.holdings) } else { .failed(outcome.failure) }
        }
      }
    }
    return cells
  }

  func mayBeOneFile(_ path: Bytes, _ other: Bytes) -> Bool {
    let sides: [(folder: Bytes, status: FileStatus, system: FileSystem)] = [path, other].compactMap { path in
      guard let real = Files.canonicalPath(of: path), let status = try? FileStatus(of: real) else { return nil }
      return (real.folderPrefix, status, FileSystem.holding(status, at: real))
    }
    guard sides.count == 2 else { return true }
    let showsChanges: Bool = sides.allSatisfy { $0.system.showsEveryEdit(in: $0.status.stamp) }
    let changes: [Int] = sides.map { $0.status.stamp.changed / 1_000_000_000 }
    if sides.allSatisfy(\.system.isDisk) || (showsChanges && changes[0] != changes[1]) { return false }
    let folders: [Bytes] = sides.map(\.folder)
    if let known = sameFolders[folders] { return known }
    let trials: [Bool] = [Folder.isShown(folders[0], in: folders[1]), Folder.isShown(folders[1], in: folders[0])]
      .compactMap { $0 }
    let isSame: Bool = trials.isEmpty || trials.contains(true)
    sameFolders[folders] = isSame
    return isSame
  }

  func compare(_ pairs: [FilePair], by kind: FileComparison) -> [TableCell<Int>]? {
    let questions: [Bytes] = pairs.map { question(of: $0, by: kind) }
    var answers: [TableCell<Int>] =
      index?.answers(to: questions).map { $0.map(TableCell.known) ?? .pending } ?? pairs.map { _ in .pending }
    var open: ArraySlice<Int> = answers.indices.filter { answers[$0].isPending }[...]
    let total: Int = open.count
    var lastPosted: Double = -.infinity
    while !open.isEmpty {
      guard isWanted() else { return nil }
      var some = Array(open.prefix(kind == .data ? 512 : 64))
      // A worker remembers the frame that it has just looked at, so each is dealt a run of neighbours.
      if kind == .series, case let run = max(1, some.count / Environment.coreCount) {
        some = some.enumerated().sorted { ($0.offset % run, $0.offset) < ($1.offset % run, $1.offset) }.map(\.element)
      }
      let started: Double = Clock.calendarTime
      let batch: JobBatch = workers.run(some.map { job(for: pairs[$0], by: kind) }, urgency: .background)
      var done: Int = total - open.count
      while case let endings = batch.next(), !endings.isEmpty {
        for (place, outcome) in endings { answers[some[place]] = Self.answer(in: outcome, for: pairs[some[place]]) }
        done += endings.count
        guard Clock.now > lastPosted + 0.2 else { continue }
        lastPosted = Clock.now
        post(.comparing(done: done, total: total))
      }
      index?.store(
        answers: some.compactMap { place in
          let isSettled: Bool = [pairs[place].first, pairs[place].second].allSatisfy {
            FileStamp($0).isSettled(at: started)
          }
          return isSettled ? answers[place].known.map { (questions[place], $0) } : nil
        })
      // Background work may have been cancelled for another's sake.
      let unanswered: [Int] = some.filter { answers[$0].isPending }
      open = open.dropFirst(some.count)
      open += unanswered
    }
    return answers
  }

  private func job(for pair: FilePair, by kind: FileComparison) -> Job {
    Job(
      .compare(pair.second.path, by: kind), of: .file(pair.first.path),
      isHeavy: kind != .data || pair.first.size > Job.briefBytes)
  }

  /// The question includes the paths, since some file systems give one stamp to two files in turn.
  private func question(of pair: FilePair, by kind: FileComparison) -> Bytes {
    var bytes: Bytes = []
    bytes.reserveCapacity(256)
    bytes.put(kind.rawValue, Worker.measuresVersion)
    for file in [pair.first, pair.second] {
      bytes.put(file.stamp, file.path.first == .slash ? file.path : workingFolder.joined(with: file.path))
      bytes.put(Self.start(ofUncertain: file).stableHash())
    }
    return bytes
  }

  /// The file's first bytes, if an edit of them may have left its stamp as it was.
  private static func start(ofUncertain file: FileVersion) -> Bytes {
    guard abs(file.changed - file.modified) < 3_000_000_000, let status = try? FileStatus(of: file.path),
      !FileSystem.holding(status, at: file.path).showsEveryEdit(in: status.stamp)
    else { return [] }
    return (try? PhotoFile(path: file.path))?.head ?? []
  }

  private static func answer(in outcome: JobOutcome, for pair: FilePair) -> TableCell<Int> {
    guard case .compared(let answer, let first, let second) = outcome else { return .failed(outcome.failure) }
    guard let changed = first != pair.first.stamp ? pair.first : second != pair.second.stamp ? pair.second : nil else {
      return .known(answer)
    }
    return .failed(ReadFailure(.unreadable, "\(changed.path.escaped) changed while copies were sought"))
  }
}
