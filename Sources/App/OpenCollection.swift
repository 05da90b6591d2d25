import Host
import Library
import PhotoCollection
import Photos

/// A collection, and the library that fills it. `--list` and the picker both stand on this.
package final class OpenCollection {
  package let library: any Library
  package private(set) var photos: PhotoCollection
  /// Why the list could not be read to its end.
  private(set) var failure: Failure?
  /// Why nothing is being saved.
  private(set) var trouble: String?
  /// What the last `bringInUnlisted` has added.
  private(set) var broughtIn: Unlisted = Unlisted()
  private(set) var hasMarksInCatalogAlone: Bool = false
  /// Why changes that are in the catalog are not in sidecars.
  private(set) var sidecarProblems: [String] = []
  private(set) var lastOperation: OperationReport?
  /// What the options ask of the table, which ends the run if it cannot be had.
  var tableNeeds: (fields: [String], query: Query)?
  /// Set where a command will give the list.
  var allowsEmptyList: Bool = false
  private(set) var searching: SearchSession = SearchSession()
  /// Whether the run ends if a search fails.
  var needsModel: Bool = false
  /// How many `findAlbums` have yet to answer.
  private(set) var albumSearches: Int = 0
  private var warnings: [String] = []
  private var leftBehind: [String] = []
  /// For the screen to take: what the user's changes have written over that it had not shown.
  var overwritten: [(photo: PhotoID, marks: Marks)] = []
  /// The photos of all such changes.
  private(set) var everOverwritten: Set<PhotoID> = []
  /// For the screen to take: the photos whose files are not the version that it has decoded.
  var changedFiles: [PhotoID] = []
  /// The photos that are symbolic links, by the paths that they lead to.
  private var links: [Bytes: Set<PhotoID>] = [:]
  private var skippedFolders: Bool = false
  private var hasListEnded: Bool = false
  private var isBringingIn: Bool = false
  /// By their places in the order of picking.
  private var unmatchedPreselection: [Int: Bytes]
  private var fetchedForAll: Sources = []
  private var askedAlbums: Set<String> = []
  private var hasAskedForAllAlbums: Bool = false
  private var askedCopies: (kind: CopyKind, filesRevision: Int)?
  private var refreshCount: Int = 0

  package init(library: any Library, arePlaceholders: Bool, preselected: [Bytes] = []) {
    self.library = library
    photos = PhotoCollection(arePlaceholders: arePlaceholders)
    let ranks = Selection.ranks(ofPreselected: preselected)
    unmatchedPreselection = Dictionary(uniqueKeysWithValues: ranks.map { ($1, $0) })
  }

  package var table: PhotoTable { photos.table }
  /// Preselected IDs that no photo has so far, in the order given.
  var unknownIDs: [Bytes] { unmatchedPreselection.sorted { $0.key < $1.key }.map(\.value) }

  /// The ending for a run whose list has failed, or has turned out to be empty.
  var fatalFailure: Failure? {
    if needsModel, let failure = searching.failure { return failure }
    guard failure == nil, table.isListComplete, table.count == 0, !allowsEmptyList else { return failure }
    let hints: [String?] = [unlistedNotice, skippedFolders ? "there are subfolders, which -r would search" : nil]
    return .nothing((["no photos found"] + hints.compactMap { $0 }).joined(separator: "; "))
  }

  var unlistedNotice: String? {
    table.unlisted.summary.map { "left out \($0), which --include \(table.unlisted.inclusion.rawValue) would list" }
  }

  /// Until they have come the list is not complete, so that nothing acts on all of it without them.
  func bringInUnlisted() {
    guard !exchange(&isBringingIn, with: true) else { return }
    photos.table.completeList(false)
    library.send(.bringIn)
  }

  /// Has the library fetch what this rule needs, and stop fetching what it does not.
  func fetch(for rule: ArrangementRule, and more: Sources = []) {
    let sources: Sources = rule.sources.union(more)
    if sources != fetchedForAll { library.send(.fetchForAll(sources)) }
    fetchedForAll = sources
    photos.table.searchTarget = rule.search
    for name in rule.query.albumNames where askedAlbums.insert(name).inserted {
      library.send(.album(.members(name: name)))
    }
  }

  /// For captions. It asks again only after a change.
  func findAllAlbums() {
    if !exchange(&hasAskedForAllAlbums, with: true) { findAlbums(holding: nil) }
  }

  func findAlbums(holding photos: [PhotoID]?) {
    albumSearches += 1
    library.send(.findAlbums(photos, in: table))
  }

  /// A search for copies begins only when every file has been seen as it is now.
  func findCopiesIfDue(for rule: ArrangementRule) {
    guard let kind = rule.soughtCopies else {
      if askedCopies.take() != nil { library.send(.stopFindingCopies) }
      return
    }
    guard table.isListComplete, !table.isRefreshing, !table.isVerifying, !table.hasCurrentCopies(kind),
      askedCopies?.kind != kind || askedCopies?.filesRevision != table.filesRevision,
      Completeness.progress(towards: rule, in: table) == nil
    else { return }
    askedCopies = (kind, table.filesRevision)
    library.send(.findCopies(kind, in: table))
  }

  /// Has the library find the vectors that are lacking, and no others.
  func orderVectors(for coverage: Coverage?) {
    guard let wanted = searching.orders.replace(for: coverage, in: table) else { return }
    library.send(.search(.findVectors(wanted, in: table)))
  }

  /// Each is for another photo.
  package func change(_ changes: [MarksChange]) {
    for change in changes { photos.apply(change) }
    library.send(.change(changes.map { ($0, table.identity(of: $0.photo)) }))
  }

  /// After a change to an album, `fetch(for:)` asks again for the members of those in the rule.
  func send(_ request: AlbumRequest) {
    library.send(.album(request))
    switch request {
    case .list, .open, .members: break
    case .save, .rename, .delete: forgetAlbums()
    }
  }

  func setAbsent(_ absent: Set<PhotoID>) { photos.table.setAbsent(absent) }

  /// Has every file looked at again, and gives these photos another chance to decode.
  func refresh(retrying failed: some Sequence<PhotoID>) {
    for photo in failed { photos.table.setDecodeFailure(nil, of: photo) }
    photos.table.setRefreshing(true)
    forgetAlbums()
    refreshCount += 1
    library.send(.refresh(refreshCount))
  }

  /// Takes in what the library has sent, and passes it on.
  package func collect() -> [LibraryEvent] {
    let events = library.takeEvents()
    for event in events {
      switch event {
      case .listed(let block, let preselected, _):
        photos.table.append(block)
        if block.first == 0 { checkFields() }
        for (_, rank) in preselected { unmatchedPreselection[rank] = nil }
      case .listEnded(let skipped):
        hasListEnded = true
        photos.table.completeList(!isBringingIn)
        skippedFolders = skipped
        checkFields()
      case .relisted(_, let rows): if let (rows, owners) = rows { photos.table.replaceRows(with: rows, of: owners) }
      case .parted(let pairs): photos.table.part(pairs)
      case .unlisted(let counts): photos.table.unlisted = counts
      case .broughtIn:
        isBringingIn = false
        broughtIn = table.unlisted
        photos.table.unlisted = Unlisted(liveVideos: broughtIn.liveVideos)
        photos.table.completeList(hasListEnded)
      case .listWarning(let text): warnings.append(text)
      case .listFailed(let reason): failure = failure ?? Failure(reason)
      case .rows(let rows, let saveCount):
        for row in rows where table.hasOtherVersion(than: row) {
          photos.table.setDecodeFailure(nil, of: row.photo)
          changedFiles.append(row.photo)
        }
        photos.learn(rows, saveCount: saveCount)
        for row in rows {
          if case .at(let target) = row.file.known?.place { links[target, default: []].insert(row.photo) }
        }
      case .leftBehind(let notices): leftBehind += notices
      case .refreshed(let number): if number == refreshCount { photos.table.setRefreshing(false) }
      case .verifying(let isOn): photos.table.setVerifying(isOn)
      case .decoded(let want, let reply):
        // A clip that cannot be stepped through says nothing against its photo or its poster.
        guard case .ended(.failed(let failure)) = reply, want.request.frame == nil else { continue }
        photos.table.setDecodeFailure(failure.reason, of: want.photo)
        library.send(.noteFailure(want.photo, failure))
      case .decodedAgain(let failures):
        for (photo, reason) in failures { photos.table.setDecodeFailure(reason, of: photo) }
      case .saved(let saved, let problem):
        if saved.isInCatalogAlone { hasMarksInCatalogAlone = true }
        if let problem { sidecarProblems.append(problem) }
        let unseen = photos.confirm(saved)
        if !unseen.saysNothing {
          overwritten.append((saved.change.photo, unseen))
          everOverwritten.insert(saved.change.photo)
        }
        if case .revert = saved.change.edit { everOverwritten.remove(saved.change.photo) }
        rereadOtherPaths(to: saved.change.photo)
      case .operated(let report): lastOperation = report
      case .comparing(let done, let total):
        photos.table.setCopyProgress(Progress(task: "comparing", done: done, total: total))
      case .copies(let sets): photos.table.setCopies(sets)
      case .search(let news): searching.take(news, into: &photos.table)
      case .trouble(let reason): trouble = reason
      case .albumMembers(let name, let members):
        if askedAlbums.contains(name) { photos.table.setMembers(members, ofAlbum: name) }
      case .albumsFound(let albums):
        albumSearches -= 1
        photos.table.setFoundAlbums(albums)
      case .albums, .albumOpened, .albumSaved, .albumRefused, .unfinishedSelection, .photosFoundHere, .exported,
        .cacheFilled, .progress,
        .finished, .reread, .history, .pastQueries, .tags, .companions, .operating, .relistRefused:
        break
      }
    }
    return events
  }

  /// Says on stderr what the answer lacks.
  func reportWarnings(about arrangement: Arrangement) {
    for warning in warnings { report(warning) }
    reportLeftBehind()
    reportUnsearched(in: arrangement)
    let unknown = unknownIDs
    for id in unknown.prefix(5) {
      report("preselected, but not among the items\(table.isListComplete ? "" : " so far"): \(id.escaped)")
    }
    if unknown.count > 5 { report("and \(unknown.count - 5) more like that") }
    guard let (count, first) = arrangement.leftOut else { return }
    let date: String? = table.taken(of: first).known??.iso
    let reason: String? =
      table.reason(forUnknownAmong: tableNeeds?.query.fieldNames ?? [], of: first)?.reason ?? table.problem(of: first)
      ?? date.map { "dated only \($0)" }
    let example = table.list.id(of: first).escaped + (reason.map { " (\($0))" } ?? "")
    report(
      "the filter left out \(count) that \(count == 1 ? "is" : "are") no photo or cannot be judged, such as \(example)"
    )
  }

  /// Says which files of the folders will stay behind if these photos are copied, and which `--clock` has done nothing.
  func reportOmissions(from printed: [PhotoID], under rule: ArrangementRule, isWhole: Bool) {
    if isWhole, let unlistedNotice { report(unlistedNotice) }
    let live: Int =
      printed.count == table.count && table.unlisted.liveVideos > 0
      ? table.unlisted.liveVideos : printed.count { table.kind(of: $0).known == .live }
    if live > 0 {
      report("not printed: the video\(live == 1 ? "" : "s") of \(counted(live, "Live Photo")), which --companions adds")
    }
    guard table.settledCount(of: .header) == table.count else { return }
    for shift in rule.clockShifts where !shift.appliesToAny(in: table) {
      report("--clock: no photo is from a camera called \(Bytes(shift.camera).escaped)")
    }
  }

  /// Says each on stderr once.
  func reportLeftBehind() {
    var told: Set<String> = []
    report(some: exchange(&leftBehind, with: []).filter { told.insert($0).inserted }, rest: ", which --history shows")
  }

  private func checkFields() {
    guard let (fields, query) = tableNeeds,
      let reason = table.complaint(aboutFields: fields) ?? query.complaint(about: table)
    else { return }
    failure = failure ?? Failure(reason)
  }

  /// A link and its file have one set of marks, and both tiles must show that.
  private func rereadOtherPaths(to photo: PhotoID) {
    guard !links.isEmpty, let path = table.identity(of: photo)?.canonicalPath, let linked = links[path] else { return }
    let files = table.isLink(photo) ? table.list.photos(withFileName: path.fileName) : []
    let others = linked.union(files.filter { table.isSameFile($0, photo) }).subtracting([photo])
    if !others.isEmpty { library.send(.fetch(.description, others.sorted(), .caption)) }
  }

  private func forgetAlbums() {
    hasAskedForAllAlbums = false
    guard !askedAlbums.isEmpty else { return }
    askedAlbums = []
    photos.table.forgetAlbums()
  }
}
