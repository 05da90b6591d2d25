import Host
import Photos

/// The keeper's own side. Saves go before reads, and a save that fails is kept and tried again.
final class KeeperThread {
  private struct Run {
    let sources: Bytes
    var id: Int?
    /// An earlier run on the same sources whose selection must not be buried by one that has none.
    var unfinished: Int?
    var arrived: [StoredList] = []
    var progress: RunProgress?
  }

  private let catalog: Catalog
  private let annotations: Annotations
  private let factsOfFile: (Bytes) -> PhotoFacts
  private let answer: (Keeper.Answer) -> Void
  private var changes: ArraySlice<(subject: Subject, change: Annotation)> = []
  private var reads: ArraySlice<Subject> = []
  private var run: Run?
  /// The catalog's last failure. Until the retry time it is left alone, since each try may wait on a lock.
  private var failure: (reason: String, retry: Double)?
  private var unreadable: (reason: String, retry: Double)?

  private static let pause: Double = 5

  init(_ configuration: Keeper.Configuration, answer: @escaping (Keeper.Answer) -> Void) {
    catalog = Catalog(folder: configuration.folder)
    annotations = configuration.annotations(in: catalog)
    factsOfFile = configuration.factsOfFile
    self.answer = answer
  }

  func serve(_ requests: Mailbox<Keeper.Request>) {
    while true {
      _ = Poll.wait(
        reading: [requests.descriptor],
        timeout: !reads.isEmpty ? 0 : changes.isEmpty ? nil : failure.map { $0.retry - Clock.now })
      for request in requests.take() {
        do { try handle(request) } catch { answer(.refused(error.reason)) }
      }
      if Clock.now >= failure?.retry ?? 0 { save() }
      readSome()
    }
  }

  private func handle(_ request: Keeper.Request) throws(StoreError) {
    switch request {
    case .read(let subjects): reads += subjects
    case .store(let subject, let change): changes.append((subject, change))
    case .refresh: annotations.refresh()
    case .listAlbums: answer(.albums(try catalog.albums()))
    case .saveAlbum(let name, let list):
      try catalog.saveAlbum(named: name, list, factsOfFile: factsOfFile)
      answer(.done("Saved the album \(name)"))
    case .openAlbum(let name): answer(.album(name, try catalog.album(named: name)))
    case .albumMembers(let name): answer(.albumMembers(name, try catalog.members(ofAlbum: name)))
    case .renameAlbum(let name, let newName): try catalog.renameAlbum(name, to: newName)
    case .deleteAlbum(let name): try catalog.deleteAlbum(name)
    case .beginRun(let sources, let resumed):
      run = Run(sources: sources, id: resumed)
      guard resumed == nil, !sources.isEmpty, let last = try? catalog.lastRun(on: sources), last.progress.isUnfinished
      else { return }
      run?.unfinished = last.id
      answer(.unfinishedSelection(count: last.progress.selection.count))
    case .saveRun(let arrived, let progress):
      run?.arrived.append(arrived)
      run?.progress = progress
    case .finish:
      if failure == nil || !changes.isEmpty { save() }
      answer(.finished(unsavedChanges: changes.count))
    }
  }

  private func save() {
    guard !changes.isEmpty || run?.progress != nil else { return }
    do {
      while let (subject, change) = changes.first {
        answer(.stored(subject.item, try annotations.store(change, for: subject)))
        changes.removeFirst()
      }
      try saveRun()
      if failure != nil { answer(.trouble(nil)) }
      failure = nil
    } catch {
      failure = (error.reason, Clock.now + Self.pause)
      answer(
        .trouble(
          "Not saving \(changes.isEmpty ? "ratings or selections" : counted(changes.count, "change")): \(error.reason)")
      )
    }
  }

  private func saveRun() throws(StoreError) {
    guard var current = run, let progress = current.progress else { return }
    if let earlier = current.unfinished, current.id == nil, progress.selection.isEmpty {
      try catalog.touchRun(earlier)
    } else {
      current.id = try catalog.saveRun(
        id: current.id, sources: current.sources, arrived: current.arrived, progress: progress)
      current.arrived = []
    }
    current.progress = nil
    run = current
  }

  /// Only a few at a time, so that a save never waits long.
  private func readSome() {
    let limit: Double = Clock.now + 0.01
    while Clock.now < limit, let subject = reads.popFirst() {
      var problem: String? = unreadable.flatMap { Clock.now < $0.retry ? $0.reason : nil }
      let wasKnown: Bool = problem != nil
      answer(.read(subject.item, annotations.read(subject, catalogProblem: &problem)))
      if let problem, !wasKnown { unreadable = (problem, Clock.now + 6 * Self.pause) }
    }
    if reads.isEmpty { reads = [] }
  }
}
