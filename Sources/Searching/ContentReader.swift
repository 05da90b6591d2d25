import Decoding
import Host
import LibraryAPI
import Model
import Photos
import Scanning

/// Has workers find the faces and the words of the photos that were last asked for, and keeps the results in the index.
package final class ContentReader: Sendable {
  private struct Order {
    var content: Content = .faces
    var waiting: ArraySlice<PhotoID> = []
    var table: PhotoTable = PhotoTable()
  }

  private struct Look: Hashable {
    let content: Content
    let photo: PhotoID
  }

  private struct State {
    /// The screen's, and then the background's.
    var orders: [Order] = [Order(), Order()]
    var underWay: Set<Look> = []
    var threads: Int = 0
    var accesses: [Content: ContentAccess] = [:]
    var workers: WorkerService?
  }

  private let source: any PhotoSource
  private let settings: LibrarySettings
  private let post: PostEvent
  private let state: Guarded<State> = Guarded(State())
  /// Each waits for one picture. The spare one keeps the cores busy between two.
  private let waiters: ThreadPool = ThreadPool(limit: waiterCount)

  private static let waiterCount: Int = Environment.coreCount + 1
  /// Raise it whenever a photo would give other faces or words.
  private static let version: UInt64 = 1

  package init(source: any PhotoSource, settings: LibrarySettings, post: @escaping PostEvent) {
    self.source = source
    self.settings = settings
    self.post = post
  }

  /// Returns the reader's stamp, or else what the user must install.
  package func prepare(_ content: Content) -> TableCell<UInt64> { access(for: content).map(Self.stamp) }

  /// Replaces the last order of its kind.
  package func find(_ content: Content, of photos: [PhotoID], in table: PhotoTable, isForScreen: Bool) {
    let more: Int = state.withLock { state in
      state.orders[isForScreen ? 0 : 1] = Order(content: content, waiting: photos[...], table: table)
      let more: Int = min(photos.count, Self.waiterCount - state.threads)
      state.threads += more
      return more
    }
    for _ in 0..<more { waiters.run { self.work() } }
  }

  package func stop() { state.withLock { $0.orders = [Order(), Order()] } }

  /// The faces of any photo, with their signatures.
  func people(in subject: SearchSubject) -> TableCell<[Face]> {
    look(for: .people, in: subject).map { Face.decode($0.seen[...]) }
  }

  private func work() {
    while let (content, subject) = next() {
      let contents: TableCell<Contents> = look(for: content, in: subject).map(\.contents)
      state.withLock { state in
        state.underWay.remove(Look(content: content, photo: subject.photo))
        post(.contents(FoundContents(subject, content, contents)))
      }
    }
  }

  private func next() -> (Content, SearchSubject)? {
    state.withLock { state in
      for index in state.orders.indices {
        while let photo = state.orders[index].waiting.popFirst() {
          let order: Order = state.orders[index]
          guard state.underWay.insert(Look(content: order.content, photo: photo)).inserted else { continue }
          return (order.content, order.table.searchSubject(photo))
        }
      }
      state.threads -= 1
      return nil
    }
  }

  private func look(for content: Content, in subject: SearchSubject) -> TableCell<(seen: Bytes, contents: Contents)> {
    access(for: content).flatMap { access in
      subject.header.flatMap { header in
        subject.waitUntilSettled()
        let job = Job(
          .look(access, turn: subject.turn), of: source.target(ofID: subject.id), isHeavy: subject.isOfOrdinarySize)
        return run(job).map { seen, stamp in
          let basis: UInt64 = Readers.basis(stamp: Self.stamp(of: access), header: header)
          var contents = Contents(seen, as: content, basis: basis)
          if content == .people {
            contents = contents.over(Contents(Self.withoutSignatures(seen), as: .faces, basis: basis))
          }
          if let version = subject.version, version.stamp == stamp { source.remember(contents, of: version) }
          return (seen, contents)
        }
      }
    }
  }

  private func access(for content: Content) -> TableCell<ContentAccess> {
    if let known = state.withLock({ $0.accesses[content] }) { return .known(known) }
    let folder = FaceModelFolder(settings)
    let models: TableCell<Bytes> =
      content == .text
      ? run(Job(.languages, of: .file([]), isHeavy: true)).map(\.seen)
      : folder.problem(for: content, index: source.index).map(TableCell.failed) ?? .known(folder.path)
    let access: TableCell<ContentAccess> = models.map {
      ContentAccess(content, models: $0, yields: settings.isInteractive)
    }
    state.withLock { $0.accesses[content] = access.known }
    return access
  }

  /// These workers are apart from the tiles', since they give way to all and cannot undo that.
  private func run(_ job: Job) -> TableCell<(seen: Bytes, stamp: UInt64?)> {
    var configuration = WorkerService.Configuration()
    configuration.program = settings.workerProgram
    let workers: WorkerService? = state.withLock { state in
      state.workers = state.workers ?? (try? WorkerService(configuration) { _, _ in })
      return state.workers
    }
    switch workers?.outcome(of: job) ?? .modelFailed("cannot start a thread") {
    case .seen(let seen, let stamp): return .known((seen, stamp))
    case .modelFailed(let reason): return .failed(ReadFailure(.unreadable, reason))
    case let other: return .failed(other.failure)
    }
  }

  /// The face models are pinned, so only text depends on what is installed.
  package static func stamp(of access: ContentAccess) -> UInt64 {
    (access.content == .text ? access.models : []).stableHash(seed: version)
  }

  private static func withoutSignatures(_ people: Bytes) -> Bytes {
    var faces: [Face] = Face.decode(people[...])
    for index in faces.indices { faces[index].signature = [] }
    return Face.encode(faces)
  }
}
