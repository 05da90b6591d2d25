import Checking
import Host
import LibraryAPI
import MarkRules
import Model
import Photos
import Scanning
import Storage

/// Answers requests about albums, in order, without holding up any rating.
package final class AlbumStore: Sendable {
  private let inOrder: ThreadPool = ThreadPool(limit: 1)
  /// Runs, in order, the work that has to look at every member.
  private let memberWork: ThreadPool = ThreadPool(limit: 1, yieldsToKeys: true)
  private let marks: MarksStore
  private let registry: PhotoRegistry
  private let unsaved: UnsavedWork
  private let post: PostEvent
  private let photosAdded: @Sendable () -> Void

  package init(
    marks: MarksStore, registry: PhotoRegistry, unsaved: UnsavedWork, post: @escaping PostEvent,
    photosAdded: @escaping @Sendable () -> Void
  ) {
    self.marks = marks
    self.registry = registry
    self.unsaved = unsaved
    self.post = post
    self.photosAdded = photosAdded
  }

  package typealias Respond = @Sendable (LibraryReply) -> Void

  package func handle(_ request: AlbumRequest, respond: @escaping Respond) {
    enqueue(respond) { [self] () throws(StoreError) in
      switch request {
      case .list: respond(.albums(try marks.catalog.use { catalog throws(StoreError) in try catalog.albums() }))
      case .open(let name, let limit): respond(.albumOpened(try open(name, limit: limit)))
      case .members(let name): memberWork.run { [self] in respond(.albumMembers(members(of: name))) }
      case .rename(let name, let newName):
        try marks.catalog.use { catalog throws(StoreError) in try catalog.renameAlbum(name, to: newName) }
        respond(.done)
      case .delete(let name):
        try marks.catalog.use { catalog throws(StoreError) in try catalog.deleteAlbum(name) }
        respond(.done)
      }
    }
  }

  package func save(
    as name: String, checkedBy makeCheck: @escaping @Sendable () -> ChoiceCheck, respond: @escaping Respond
  ) {
    enqueue(checkedBy: makeCheck, respond) { [self] checked throws(StoreError) in
      try save(checked, as: name, respond: respond)
    }
  }

  /// Gives each original the places that its copies have in albums, and then has all of them read again.
  package func replace(
    _ copies: [PhotoID: [PhotoID]], checkedBy makeCheck: @escaping @Sendable () -> ChoiceCheck,
    reread: @escaping @Sendable ([PhotoID]) -> Void, respond: @escaping Respond
  ) {
    enqueue(checkedBy: makeCheck, respond) { [self] checked throws(StoreError) in
      let originals = StoredList(checked.photos, placeholders: 0, files: checked.files(of:))
      var heirs: [Int: AlbumMember] = [:]
      for (original, lineages) in zip(checked.photos, try lineages(of: originals, areInherited: true)) {
        let member = AlbumMember(files: checked.files(of: original).map(originals.absolute), lineages: lineages)
        for copy in try marks.load(registry.requests(for: copies[original] ?? [], .description), urgency: .immediate) {
          for case let lineage? in copy.files.map(\.record.lineage) { heirs[lineage] = member }
        }
      }
      try marks.catalog.use { catalog throws(StoreError) in try catalog.replaceMembers(with: heirs) }
      reread(checked.photos + copies.values.joined())
      respond(.done)
    }
  }

  /// The work is done only if every photo passes the check when its turn comes.
  private func enqueue(
    checkedBy makeCheck: @escaping @Sendable () -> ChoiceCheck, _ respond: @escaping Respond,
    _ work: @escaping @Sendable (CheckedPhotos) throws(StoreError) -> Void
  ) {
    enqueue(respond) { () throws(StoreError) in
      let check: ChoiceCheck = makeCheck()
      let (checked, report) = check.check(check.choice.photos)
      guard report.objections.isEmpty else { return respond(.checked(report)) }
      try work(checked)
    }
  }

  /// Lists an album's members as the photos of this run.
  package func list(_ name: String, _ send: (PathFeed.Message) -> Void) {
    do {
      let album = try FoundAlbum(named: name, in: marks)
      for warning in album.warnings { send(.warning(warning)) }
      marks.source.checkPairs(in: album.batch) { send(.paths($0)) }
      send(.ended(skippedFolders: false))
    } catch {
      send(.failed(error.reason))
    }
  }

  /// Finding an album's members takes a look at each, so albums with none of these traces are passed over.
  package func find(with traces: AlbumTraces?, respond: @escaping Respond) {
    inOrder.run { [self] in
      do throws(StoreError) {
        var found: [String: AlbumMembers] = [:]
        for name in try albums(with: traces) { found[name] = try FoundAlbum(named: name, in: marks).members }
        respond(.albumsFound(.known(found)))
      } catch {
        respond(.albumsFound(.failed(ReadFailure(.unreadable, error.reason))))
      }
    }
  }

  /// Returns nil if no album has been saved or deleted since `known` was found.
  package func members(of name: String, unlessStill known: AlbumMembers?) -> TableCell<AlbumMembers>? {
    let version: Double? = try? marks.catalog.use { catalog throws(StoreError) in try catalog.albumsVersion() }
    return known != nil && known?.albumsVersion == version ? nil : members(of: name)
  }

  private func enqueue(_ respond: @escaping Respond, _ work: @escaping @Sendable () throws(StoreError) -> Void) {
    unsaved.begin()
    inOrder.run { [unsaved] in
      do throws(StoreError) { try work() } catch { respond(.refused(error.reason)) }
      unsaved.end()
    }
  }

  private func albums(with wanted: AlbumTraces?) throws(StoreError) -> [String] {
    let all: [String] = try marks.catalog.use { catalog throws(StoreError) in try catalog.albums() }.map(\.name)
    guard !all.isEmpty, var traces = wanted else { return all }
    let pictures = try marks.catalog.read { database throws(StoreError) in try database.picturesOfAlbumMembers() } ?? []
    traces.lineages.formUnion(pictures.filter { traces.fingerprints.contains($0.fingerprint) }.map(\.lineage))
    var found: [String] = []
    for name in all {
      let (list, lineages) = try marks.catalog.use { catalog throws(StoreError) in
        (try catalog.album(named: name), try catalog.lineages(ofAlbum: name))
      }
      let paths: [Bytes] = list.batch.paths + list.batch.partners.values
      let mayHold: Bool =
        lineages.isEmpty || lineages.joined().contains(where: traces.lineages.contains)
        || paths.contains { traces.names.contains($0.fileName) }
      if isOfThisSource(list) && mayHold { found.append(name) }
    }
    return found
  }

  private func isOfThisSource(_ list: StoredList) -> Bool {
    (list.placeholders > 0) == (marks.source.placeholderCount > 0)
  }

  /// The album is on disk at once. The records that let it follow a rename come after, as the files are read.
  private func save(_ checked: CheckedPhotos, as name: String, respond: @escaping Respond)
    throws(StoreError)
  {
    let list = StoredList(checked.photos, placeholders: marks.source.placeholderCount, files: checked.files(of:))
    try marks.catalog.use { catalog throws(StoreError) in try catalog.saveAlbum(named: name, list) }
    guard list.placeholders == 0 else { return respond(.done) }
    let total: Int = checked.photos.count
    unsaved.begin(total + 1)
    memberWork.run { [self] in
      var done = 0
      do throws(StoreError) {
        let lineages: [[Int]] = try lineages(of: list, areInherited: false) { count in
          done += count
          unsaved.end(count)
        }
        try marks.catalog.use { catalog throws(StoreError) in try catalog.setLineages(lineages, ofAlbumHolding: list) }
        respond(.done)
      } catch {
        respond(.refused("\(name) will not follow renamed photos: \(error.reason)"))
      }
      unsaved.end(total - done + 1)
    }
  }

  /// Gives each member a record, and returns what an album knows its files by. `areInherited` is set if they
  /// are taking the places of other files.
  private func lineages(of list: StoredList, areInherited: Bool, progress: (Int) -> Void = { _ in }) throws(StoreError)
    -> [[Int]]
  {
    let evidence = DiskEvidence(store: marks, urgency: .ahead)
    let openFolder: Bytes = registry.commonFolder
    let batch = list.fromHere
    let requests = batch.paths.map {
      PhotoRequest(photo: 0, id: $0, partner: batch.partners[$0], sources: .description)
    }
    var lineages: [[Int]] = []
    var size = 16
    while lineages.count < requests.count {
      let some = Array(requests[lineages.count...].prefix(size))
      let start = Clock.now
      let saved = try marks.update(some, urgency: .ahead) { marks in
        evidence.noteMarking(of: &marks, in: openFolder)
        for index in marks.files.indices {
          marks.files[index].joinsAlbum = marks.files[index].record.lineage == nil
          if areInherited || marks.files[index].joinsAlbum {
            marks.files[index].record.hasInheritedAlbums = areInherited
          }
        }
      }
      for photo in saved { lineages.append(try photo.files.map(lineage(of:))) }
      marks.digests.add(saved.flatMap { $0.files.map(\.record) }, areAwaited: true)
      progress(some.count)
      // The end of the program waits only while there is progress, so slow storage gets short steps.
      if Clock.now < start + 0.5 { size = min(1024, 2 * size) }
    }
    return lineages
  }

  /// A member that is gone stays the one that it was, so that its copies can still be found or doubted.
  private func lineage(of member: FileMarks) throws(StoreError) -> Int {
    guard member.file.identity == nil else { return member.record.lineage ?? 0 }
    let former: [PhotoRecord]? = try marks.catalog.read { database throws(StoreError) in
      try database.records(at: member.file.catalogPath)
    }
    return former?.first { $0.lineage != nil && $0.fingerprint != 0 }?.lineage ?? member.record.lineage ?? 0
  }

  private func open(_ name: String, limit: Int?) throws(StoreError) -> [PhotoID] {
    let album = try FoundAlbum(named: name, in: marks)
    guard isOfThisSource(album.list) else {
      throw StoreError("\(name) holds photos that are not listed here. Open it with picksel --album.")
    }
    let batch = album.batch.spelled(as: registry.list) { registry.photo(withID: $0) != nil }
    if let limit, batch.paths.count > limit {
      throw StoreError("\(name) is too large: at most \(limit) can be selected")
    }
    marks.source.checkPairs(in: batch, send: registry.add)
    photosAdded()
    for warning in album.warnings { post(.listWarning(warning)) }
    return batch.paths.compactMap(registry.photo(withID:))
  }

  private func members(of name: String) -> TableCell<AlbumMembers> {
    do throws(StoreError) {
      var members = AlbumMembers()
      members.albumsVersion = try marks.catalog.use { catalog throws(StoreError) in try catalog.albumsVersion() }
      for name in try marks.catalog.use({ catalog throws(StoreError) in try catalog.albums(meantBy: name) }) {
        members.formUnion(try FoundAlbum(named: name, in: marks).members)
      }
      if let problem = members.problem { throw StoreError(problem) }
      return .known(members)
    } catch {
      return .failed(ReadFailure(.unreadable, error.reason))
    }
  }
}
