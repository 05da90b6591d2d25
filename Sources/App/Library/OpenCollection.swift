import Arranging
import Host
import LibraryAPI
import Model
import Photos
import Querying

/// A collection, and the library that fills it. `--list` and the picker both stand on this.
package final class OpenCollection {
  package let library: LibraryClient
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
  /// The photos for which the last check or operation has found that the reason to choose them no longer holds.
  private(set) var refused: [PhotoID] = []
  /// What the options ask of the table, which ends the run if it cannot be had.
  var tableNeeds: (fields: [String], query: Query)?
  /// Set where a command will give the list, or there are folders to walk into.
  var allowsEmptyList: Bool = false
  private(set) var searching: SearchSession = SearchSession()
  var contentOrders: ContentOrders = ContentOrders()
  var link: LinkState
  /// Why marks that were sent late were not given. The screen empties this.
  var lateNotices: [String] = []
  /// What the options ask for, which ends the run if a package or a model for it is missing.
  var requiredSources: Sources = []
  /// Whether the run ends if a search fails.
  var needsModel: Bool = false
  private(set) var warnings: [String] = []
  private var leftBehind: [String] = []
  /// Marks that the user's changes have written over before the screen had shown them. The screen empties this.
  var overwritten: [(photo: PhotoID, marks: Marks)] = []
  /// The photos of all such changes.
  private(set) var everOverwritten: Set<PhotoID> = []
  /// Photos whose files differ from the version that the screen has decoded. The screen empties this.
  var changedFiles: [PhotoID] = []
  /// The photos that are symbolic links, by the paths that they lead to.
  private var links: [Bytes: Set<PhotoID>] = [:]
  private var skippedFolders: Bool = false
  private var hasListEnded: Bool = false
  private var isBringingIn: Bool = false
  /// Preselected IDs that no photo has yet, by their places in the order of picking.
  private var unmatchedPreselection: [Int: Bytes]
  private var fetchedForAll: Sources = []
  private var askedAlbums: Set<String> = []
  private var hasAskedForAllAlbums: Bool = false
  private var askedCopies: (kind: CopyKind, filesRevision: Int)?
  private var refreshCount: Int = 0
  private var hasAskedForStackChoices: Bool = false
  /// The table's `filesRevision` when the catalog was last asked which files have been copied.
  private var askedEarlierCopies: Int?
  private var askedFrames: Set<SIMD3<UInt64>> = []

  package init(_ opened: OpenedList, in library: LibraryClient) {
    self.library = library
    link = LinkState(opened.traits)
    photos = PhotoCollection(table: PhotoTable(list: PhotoList(traits: opened.traits)))
    photos.table.setStackChoices(.pending)
    let ranks = Selection.ranks(ofPreselected: opened.preselected)
    unmatchedPreselection = Dictionary(uniqueKeysWithValues: ranks.map { ($1, $0) })
  }

  package var table: PhotoTable { photos.table }
  /// Preselected IDs that no photo has so far, in the order given.
  var unknownIDs: [Bytes] { unmatchedPreselection.sorted { $0.key < $1.key }.map(\.value) }

  /// The ending for a run whose list has failed, or has turned out to be empty.
  var fatalFailure: Failure? {
    if let loss = library.loss { return Failure(loss) }
    if needsModel, let failure = searching.failure { return failure }
    if let reason = table.missingPart(for: requiredSources) { return Failure(reason) }
    guard failure == nil, table.isListComplete, table.count == 0, !allowsEmptyList else { return failure }
    let hints: [String?] = [unlistedNotice, skippedFolders ? "add -r to search the subfolders too" : nil]
    return .nothing((["no photos found"] + hints.compactMap { $0 }).joined(separator: "; "))
  }

  var unlistedNotice: String? {
    table.unlisted.summary.map { "left out \($0), which --include \(table.unlisted.inclusion.rawValue) would list" }
  }

  /// Lists the files that the scans left out. Until they have come the list is not complete, so nothing acts on all of
  /// it.
  func bringInUnlisted() {
    guard !exchange(&isBringingIn, with: true) else { return }
    photos.table.completeList(false)
    library.send(.bringIn)
  }

  /// Has the library fetch what this rule needs, and stop fetching what it does not.
  func fetch(for rule: ArrangementRule, and more: Sources = []) {
    let sources: Sources = rule.sources.union(more)
    if sources.ofRows != fetchedForAll { library.send(.fetchForAll(sources)) }
    fetchedForAll = sources.ofRows
    prepare(sources, and: rule.contents)
    photos.table.searchTarget = rule.search
    if rule.isStacking && !exchange(&hasAskedForStackChoices, with: true) {
      library.send(.listStackChoices) { [unowned self] reply in
        if case .stackChoices(let choices) = reply { photos.table.setStackChoices(choices) }
      }
    }
    for name in rule.query.albumNames where askedAlbums.insert(name).inserted {
      library.send(.album(.members(name: name))) { [unowned self] reply in
        guard case .albumMembers(let members) = reply, askedAlbums.contains(name) else { return }
        photos.table.setMembers(members, ofAlbum: name)
      }
    }
  }

  /// Finds every album's members, for captions. It asks again only after a change.
  func findAllAlbums() {
    if !exchange(&hasAskedForAllAlbums, with: true) { findAlbums(holding: nil) }
  }

  func findAlbums(holding wanted: [PhotoID]?, then done: @escaping () -> Void = {}) {
    library.send(.findAlbums(wanted.map { AlbumTraces(of: $0, in: table) })) { [unowned self] reply in
      if case .albumsFound(let albums) = reply { photos.table.setFoundAlbums(albums) }
      done()
    }
  }

  /// A search for copies begins only when every file has been seen as it is now.
  func findCopiesIfDue(for rule: ArrangementRule) {
    if rule.query.mentions(.uncopied) { findEarlierCopiesIfDue() }
    guard let kind = rule.soughtCopies else {
      if askedCopies.take() != nil { library.send(.stopFindingCopies) }
      return
    }
    guard table.isListComplete, !table.isRefreshing, !table.isVerifying, !table.hasCurrentCopies(kind),
      askedCopies?.kind != kind || askedCopies?.filesRevision != table.filesRevision,
      Completeness.progress(towards: rule, in: table) == nil
    else { return }
    askedCopies = (kind, table.filesRevision)
    library.send(.findCopies(kind, among: SeenPhotos(nil, in: table))) {
      [unowned self, revision = table.filesRevision] reply in
      if case .copies(let sets) = reply { photos.table.setCopies(sets, filesRevision: revision) }
    }
  }

  private func findEarlierCopiesIfDue() {
    guard table.isListComplete, !table.isRefreshing, !table.isVerifying,
      table.settledCount(of: .description) == table.count,
      exchange(&askedEarlierCopies, with: table.filesRevision) != table.filesRevision
    else { return }
    let files: [CopiedFile] = table.copiedFiles(of: table.present)
    library.send(.findEarlierCopies(files)) { [unowned self] reply in
      if case .copyAnswers(let answers) = reply { photos.table.addCopyAnswers(answers, for: files) }
    }
  }

  /// Has the library compare the frames that may join the arrangement's stacks, once all photos have been seen.
  func compareFrames(for arrangement: Arrangement) {
    guard arrangement.isListComplete, table.settledCount(of: .likeness) == table.count else { return }
    let questions: [FrameQuestion] = arrangement.stacks.uncompared.filter { askedFrames.insert($0.key).inserted }
    guard !questions.isEmpty else { return }
    library.send(.compareFrames(questions)) { [unowned self] reply in
      guard case .framesCompared(let answers) = reply else { return }
      photos.table.addComparedFrames(Dictionary(zip(questions.map(\.key), answers)) { $1 })
    }
  }

  /// Has the library find the vectors that are lacking, and no others.
  func orderVectors(for coverage: Coverage?) {
    guard let wanted = searching.orders.replace(for: coverage, in: table) else { return }
    library.send(.search(.findVectors(wanted, SeenPhotos(wanted, in: table))))
  }

  /// Shows the changes at once, and has them saved. Each is for another photo.
  package func change(_ changes: [MarksChange], of choice: Choice? = nil, then handler: ((LibraryReply) -> Void)? = nil)
  {
    for change in changes { photos.apply(change, at: Clock.calendarTime) }
    guard let changes = outgoing(changes) else {
      handler?(.refused("the link is down"))
      return
    }
    library.send(.act(.mark(changes), on: choice ?? Choice(changes.map(\.photo), in: table)), then: handler)
  }

  /// After a change to an album, `fetch(for:)` asks again for the members of those in the rule.
  func send(_ request: LibraryRequest, then handler: ((LibraryReply) -> Void)?) {
    library.send(request, then: handler)
    if request.changesAlbums { forgetAlbums() }
    if case .changeStacks(let changes) = request {
      photos.table.setStackChoices(table.stackChoices.map { changes.reduce(into: $0) { $0[$1.key] = $1.value } })
    }
  }

  func changeTable(_ change: (inout PhotoTable) -> Void) { change(&photos.table) }

  func changePhotos(_ change: (inout PhotoCollection) -> Void) { change(&photos) }

  func noteTrouble(_ reason: String?) { trouble = reason }

  func setAbsent(_ absent: Set<PhotoID>) { photos.table.setAbsent(absent) }

  /// Has every file looked at again, and gives these photos another chance to decode.
  func refresh(retrying failed: some Sequence<PhotoID>) {
    for photo in failed where !photo.isCover { photos.table.setDecodeFailure(nil, of: photo) }
    photos.table.setRefreshing(true)
    forgetAlbums()
    hasAskedForStackChoices = false
    refreshCount += 1
    library.send(.refresh) { [unowned self, number = refreshCount] _ in
      if number == refreshCount { photos.table.setRefreshing(false) }
    }
  }

  /// The screen shows the first at once, and stderr gets them all at the end.
  func noteDropped(lateMarks notices: [String]) {
    lateNotices += notices
    link.droppedMarks += notices
  }

  func dequeueLeftBehind() -> [String] { exchange(&leftBehind, with: []) }

  /// Applies what the library has sent, and returns it for the screen to see too.
  package func collect() -> [LibraryEvent] {
    let events = library.dequeueEvents()
    for event in events {
      library.dispatch(event)
      switch event {
      case .listed(let block, _, let ranks, _):
        photos.table.append(block)
        if block.first == 0 { checkFields() }
        for rank in ranks { unmatchedPreselection[rank] = nil }
      case .listEnded(let skipped):
        hasListEnded = true
        photos.table.completeList(!isBringingIn)
        skippedFolders = skipped
        checkFields()
      case .reply(_, .relisted(_, let rows?, let owners)): photos.table.replaceRows(with: rows, of: owners)
      case .parted(let pairs): photos.table.part(pairs)
      case .unlisted(let counts): photos.table.unlisted = counts
      case .broughtIn:
        isBringingIn = false
        broughtIn = table.unlisted
        photos.table.unlisted = Unlisted(liveVideos: broughtIn.liveVideos)
        photos.table.completeList(hasListEnded)
      case .subfoldersFound: allowsEmptyList = true
      case .listWarning(let text): warnings.append(text)
      case .listFailed(let reason): failure = failure ?? Failure(reason)
      case .rows(let rows, let saveCount):
        for photo in table.photos(withOtherVersionsIn: rows) {
          photos.table.setDecodeFailure(nil, of: photo)
          changedFiles.append(photo)
        }
        photos.learn(rows, saveCount: saveCount)
        for row in rows {
          if case .at(let target) = row.file.known?.place { links[target, default: []].insert(row.photo) }
        }
      case .leftBehind(let notices): leftBehind += notices

      case .verifying(let isOn): photos.table.setVerifying(isOn)
      case .decoded(let want, let news):
        // A clip that cannot be stepped through, for example, says nothing against its photo or its poster.
        guard case .failed(let failure) = news, want.request.isPlain, !want.photo.isCover else { continue }
        photos.table.setDecodeFailure(failure.reason, of: want.photo)
        library.send(.noteFailure(want.photo, failure))
      case .reply(_, .decodeFailures(let failures)):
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
      case .reply(_, .operated(let report)):
        lastOperation = report
        refused = report.refused
      case .reply(_, .checked(let report)):
        refused = report.objections.filter { $0.kind == .noLongerPasses }.map(\.photo)
      case .comparing(let done, let total):
        photos.table.setCopyProgress(Progress(task: "comparing", done: done, total: total))

      case .search(let news): searching.apply(news, to: &photos.table)
      case .contents(let found):
        photos.table.addContents(found)
        contentOrders.noteArrival(of: found)
      case .trouble(let reason): trouble = reason
      case .link(let trouble): follow(trouble)
      case .reply, .lost, .unfinishedSelection, .photosFoundHere, .progress, .operating: break
      }
    }
    return events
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
