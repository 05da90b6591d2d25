import Host
import PhotoCollection
import Photos

/// Answers requests about albums, in order, without holding up any rating.
final class AlbumStore: Sendable {
  private let inOrder: ThreadPool = ThreadPool(limit: 1)
  /// For what has to look at every member, also in order.
  private let memberWork: ThreadPool = ThreadPool(limit: 1, yieldsToKeys: true)
  private let marks: MarksStore
  private let registry: PhotoRegistry
  private let unsaved: UnsavedWork
  private let post: PostEvent
  private let photosAdded: @Sendable () -> Void

  init(
    marks: MarksStore, registry: PhotoRegistry, unsaved: UnsavedWork, post: @escaping PostEvent,
    photosAdded: @escaping @Sendable () -> Void
  ) {
    self.marks = marks
    self.registry = registry
    self.unsaved = unsaved
    self.post = post
    self.photosAdded = photosAdded
  }

  func handle(_ request: AlbumRequest) {
    unsaved.begin()
    inOrder.run { [self] in
      do throws(StoreError) { try perform(request) } catch { post(.albumRefused(error.reason)) }
      unsaved.end()
    }
  }

  /// Lists an album's members as the photos of this run.
  func list(_ name: String, _ send: (PathFeed.Message) -> Void) {
    do {
      let album = try find(name)
      for warning in album.warnings { send(.warning(warning)) }
      marks.source.checkPairs(in: album.batch) { send(.paths($0)) }
      send(.ended(skippedFolders: false))
    } catch {
      send(.failed(error.reason))
    }
  }

  /// Finding an album's members takes a look at each, so albums with no trace of these photos are passed over.
  /// Nil finds them all.
  func find(holding photos: [PhotoID]?, in table: PhotoTable) {
    inOrder.run { [self] in
      do throws(StoreError) {
        var found: [(name: String, members: AlbumMembers)] = []
        for name in try albums(withTracesOf: photos, in: table) { found.append((name, try find(name).members)) }
        post(.albumsFound(.known(found)))
      } catch {
        post(.albumsFound(.failed(ReadFailure(.unreadable, error.reason))))
      }
    }
  }

  private func albums(withTracesOf photos: [PhotoID]?, in table: PhotoTable) throws(StoreError) -> [String] {
    let all: [String] = try marks.catalog.use { catalog throws(StoreError) in try catalog.albums() }.map(\.name)
      .sorted()
    guard !all.isEmpty, let photos else { return all }
    var traces = AlbumTraces(of: photos, in: table)
    let pictures = try marks.catalog.read { database throws(StoreError) in try database.picturesOfAlbumMembers() } ?? []
    traces.lineages.formUnion(pictures.filter { traces.fingerprints.contains($0.fingerprint) }.map(\.lineage))
    var names: [String] = []
    for name in all {
      let (list, evidence) = try marks.catalog.use { catalog throws(StoreError) in
        (try catalog.album(named: name), try catalog.evidence(ofAlbum: name))
      }
      guard (list.placeholders > 0) == table.list.arePlaceholders else { continue }
      let paths: [Bytes] = list.batch.paths + list.batch.partners.values
      if evidence.isEmpty || evidence.contains(where: { $0.points(to: traces) })
        || paths.contains(where: { traces.names.contains($0.fileName) })
      {
        names.append(name)
      }
    }
    return names
  }

  private func perform(_ request: AlbumRequest) throws(StoreError) {
    let catalog = marks.catalog
    switch request {
    case .list: post(.albums(try catalog.use { catalog throws(StoreError) in try catalog.albums() }))
    case .save(let name, let photos, let parts): try save(photos, parts: parts, as: name)
    case .open(let name, let limit): try open(name, limit: limit)
    case .members(let name): memberWork.run { [self] in post(.albumMembers(name: name, members(of: name))) }
    case .rename(let name, let newName):
      try catalog.use { catalog throws(StoreError) in try catalog.renameAlbum(name, to: newName) }
    case .delete(let name): try catalog.use { catalog throws(StoreError) in try catalog.deleteAlbum(name) }
    }
  }

  /// The album is on disk at once. The records that let it follow a rename come after, as the files are read.
  private func save(_ photos: [PhotoID], parts: [PhotoID: [Bytes]], as name: String) throws(StoreError) {
    let all = registry.list
    let list = StoredList(photos, of: all) { parts[$0] ?? all.files(of: $0) }
    try marks.catalog.use { catalog throws(StoreError) in try catalog.saveAlbum(named: name, list) }
    guard list.placeholders == 0 else { return post(.albumSaved(name: name)) }
    unsaved.begin(photos.count + 1)
    memberWork.run { [self] in
      var done = 0
      do throws(StoreError) {
        try tie(list) { count in
          done += count
          unsaved.end(count)
        }
        post(.albumSaved(name: name))
      } catch {
        post(.albumRefused("\(name) will not follow renamed photos: \(error.reason)"))
      }
      unsaved.end(photos.count - done + 1)
    }
  }

  /// Gives each member a record, and has the album know it by that.
  private func tie(_ list: StoredList, progress: (Int) -> Void) throws(StoreError) {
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
        for index in marks.files.indices { marks.files[index].joinsAlbum = marks.files[index].record.lineage == nil }
      }
      lineages += saved.map { $0.files.map { $0.record.lineage ?? 0 } }
      marks.digests.add(saved.flatMap { $0.files.map(\.record) }, patience: 1)
      progress(some.count)
      // The end of the program waits only while there is progress, so slow storage gets short steps.
      if Clock.now < start + 0.5 { size = min(1024, 2 * size) }
    }
    try marks.catalog.use { catalog throws(StoreError) in try catalog.setLineages(lineages, ofAlbumHolding: list) }
  }

  private func find(_ name: String) throws(StoreError) -> FoundAlbum {
    let album = try FoundAlbum(named: name, in: marks)
    if album.isReadyToUpgrade && !marks.isReadOnly { try? tie(album.list) { _ in } }
    return album
  }

  private func open(_ name: String, limit: Int?) throws(StoreError) {
    let album = try find(name)
    let list = registry.list
    guard (album.list.placeholders > 0) == list.arePlaceholders else {
      throw StoreError("\(name) is of other photos: open it with --album")
    }
    let batch = StoredList.spell(album.batch, as: list) { registry.photo(withID: $0) != nil }
    if let limit, batch.paths.count > limit {
      throw StoreError("\(name) is too large: at most \(limit) can be selected")
    }
    if !list.arePlaceholders {
      marks.source.checkPairs(in: batch, send: registry.add)
      photosAdded()
    }
    post(.albumOpened(name: name, batch.paths.compactMap(registry.photo(withID:))))
    for warning in album.warnings { post(.listWarning(warning)) }
  }

  private func members(of name: String) -> TableCell<AlbumMembers> {
    do throws(StoreError) {
      var members = AlbumMembers()
      for name in try marks.catalog.use({ catalog throws(StoreError) in try catalog.albums(meantBy: name) }) {
        members.formUnion(try find(name).members)
      }
      if let problem = members.problem { throw StoreError(problem) }
      return .known(members)
    } catch {
      return .failed(ReadFailure(.unreadable, error.reason))
    }
  }
}
