import PhotoCollection
import Photos
import Tables

/// What has been asked of the arranger, which answers a moment later.
struct ArrangingState: Sendable {
  /// Set while only panoramas are shown: the view to go back to.
  var viewBeforePanoramas: ViewKind?
  /// Counts the requests.
  var revision: Int = 0
  /// The last request that even a move of the focus must wait for.
  var strictRevision: Int = 0
  /// The last request that may hide the focused photo, which a key that acts on it must wait for.
  var queryRevision: Int = 0
  /// The last request whose first photo the focus goes to: a new folder, or a new best match.
  var topRevision: Int = -1
  /// What the last request was made from.
  var rule: ArrangementRule?
  var selection: Selection = Selection()
  var changeID: ChangeID = 0
  var draft: String?
}

/// Where the focus should be as the order changes.
enum FocusAim: Equatable, Sendable {
  /// Until something has chosen a photo, it stays at the top while the order settles.
  case top
  /// On this photo whenever it shows, unless the user has moved by then.
  case start(PhotoID)
  /// On this photo, if the arrangement that was last asked for shows it.
  case onceArranged(PhotoID)
  /// On the photo that it is on.
  case user
}

extension PickerState {
  /// Up to this many, a new order is ready sooner than anyone could notice.
  private static let fewPhotos: Int = 20_000
  /// What the sort key goes through. `--sort` has more.
  private static let sortCycle: [PhotoColumn] = [
    .given, .fileName, .taken, .modified, .edited, .rating, .size, .sharpness,
  ]

  package var showsPanoramasOnly: Bool { arranging.viewBeforePanoramas != nil }

  package var rule: ArrangementRule {
    var rule = settings.rule.inSearchOrder
    rule.preparesSearch = preparesSearch
    rule.query.terms += untypedTerms.terms
    rule.countsFolders = folderPanel != nil
    return rule
  }

  /// The text that suggestions are wanted for.
  package var draft: String? { if case .filter(let prompt) = sheet { prompt.draft } else { nil } }

  package var offersSuggestions: Bool { if case .tags = sheet { true } else { draft != nil } }

  package var arrangementInput: ArrangementInput {
    var input = ArrangementInput(table: photos, rule: rule, selection: selection, revision: arranging.revision)
    var besides: Query = settings.fixedQuery
    besides.terms += untypedTerms.terms
    input.draft = draft.map { ($0, besides) }
    return input
  }

  private var untypedTerms: Query {
    var query = Query()
    if showsPanoramasOnly { query.terms = [Query.Term(.quality(.panorama))] }
    return query
  }

  /// Whether the arrangement is from before the user's last change to what it depends on.
  package var isArrangementBehind: Bool { arrangement.revision < arranging.revision }

  /// The one place that notices such a change, after every event.
  mutating func requestArrangementIfNeeded() {
    let rule = rule
    let hasNewMarks = history.lastChangeID != arranging.changeID && rule.sources.contains(.marks)
    let former: Selection = exchange(&arranging.selection, with: selection)
    let hasNewSelection = selection.revision != former.revision && (rule.query.mentions(.selected) || rule.isStacking)
    if selection.revision != former.revision {
      selectedExtras = selection.isEmpty ? nil : rule.query.seeksExtras ? rule.soughtCopies : selectedExtras
    }
    arranging.changeID = history.lastChangeID
    let hasNewDraft: Bool = arranging.draft != draft
    arranging.draft = draft
    if draft == nil { suggestions = nil }
    guard hasNewMarks || hasNewSelection || rule != arranging.rule else {
      // The photos will be the same, so no key need wait.
      if hasNewDraft { effects.append(.arrange) }
      return
    }
    arranging.revision += 1
    let hasNewBest: Bool =
      (rule.isRanked || rule.search != nil) && rule.query != arranging.rule?.query
      || rule.search != nil && rule.search != arranging.rule?.search
    if hasNewBest || (rule.folder != arranging.rule?.folder && folderPanel != nil) {
      arranging.topRevision = arranging.revision
    }
    // A mark that hides a photo also moves the focus, and the next arrow must start from there.
    if photos.count <= Self.fewPhotos || (rule == arranging.rule && (hasNewMarks || !showsSamePhotos(as: former))) {
      arranging.strictRevision = arranging.revision
    }
    if rule.query != arranging.rule?.query || rule.folder != arranging.rule?.folder
      || rule.presence != arranging.rule?.presence || rule.search != arranging.rule?.search
    {
      arranging.queryRevision = arranging.revision
    }
    arranging.rule = rule
    effects.append(.arrange)
  }

  /// Whether it is cheap to see that the change from that selection hides nothing and gives no stack another cover.
  private func showsSamePhotos(as former: Selection) -> Bool {
    let query: Query = rule.wholeQuery
    return abs(selection.count - former.count) == 1 && !query.mentions(.selected) && !query.mentions(.best)
      && arrangement.keepsCovers(from: former, to: selection, in: photos)
  }

  /// The focus stays on its photo, or goes to the next one that is still shown.
  mutating func adopt(_ made: Arrangement) {
    let next: Arrangement = holdingFocus(in: made)
    let oldFocus = focus
    let isAllNew: Bool = arrangement.revision < arranging.topRevision
    focus = aim == .top || isAllNew ? 0 : next.position(following: focus, in: arrangement)
    if case .start = aim { focus = 0 }
    arrangement = next
    if let copies = next.copies { follow(copies) }
    listFolders()
    if focus != oldFocus { motion.formerFocus = nil }
    relayout(from: oldFocus)
  }

  mutating func seekFocus() {
    switch aim {
    case .top, .user: break
    case .start(let photo):
      if let position = arrangement.position(standingFor: photo) { setFocus(position) }
    case .onceArranged(let photo):
      guard !isArrangementBehind else { return }
      if let position = arrangement.position(standingFor: photo) { setFocus(position) }
      aim = .user
      returnToPlaceBeforeSearch()
    }
  }

  mutating func sortByNextColumn() {
    let schema = photos.rows?.schema
    let fields: [PhotoColumn] =
      schema?.tellingFields.prefix(8).compactMap { schema?.names[$0] }.map(PhotoColumn.field) ?? []
    let cycle: [PhotoColumn] = [.given] + fields + Self.sortCycle.dropFirst()
    let next = cycle.firstIndex(of: settings.rule.sort).map { $0 + 1 } ?? 0
    settings.rule.sort = cycle[next % cycle.count]
    sayOrder()
  }

  mutating func reverseOrder() {
    settings.rule.isReversed.toggle()
    sayOrder()
  }

  mutating func togglePanoramas() {
    let former = arranging.viewBeforePanoramas
    arranging.viewBeforePanoramas = former == nil ? browsing : nil
    show(former ?? .list)
  }

  mutating func toggleStacking() {
    settings.rule.wantsStacks.toggle()
    guard settings.rule.isStacking else { return say("Stacks are off") }
    let keymap = settings.keymap
    say("Bursts are stacked: \(keymap.name(of: .openStack)) opens one, \(keymap.name(of: .compare)) compares it")
  }

  mutating func toggleFocusedStack() {
    guard settings.rule.isStacking else {
      return warn("Press \(settings.keymap.name(of: .stack)) to stack bursts first")
    }
    guard let members = focusedPhoto.flatMap(arrangement.stack(with:)) else { return warn("This photo is in no stack") }
    if arrangement.isOpen(members) {
      settings.rule.openedPhotos.subtract(members)
    } else {
      settings.rule.openedPhotos.insert(members[0])
    }
  }

  /// A mark can make another copy the original. If that one was selected as an extra, it has been saved.
  private mutating func follow(_ copies: Copies) {
    guard let former = exchange(&lastCopies, with: copies), rule.query.seeksExtras else { return }
    let saved: [PhotoID] = copies.photos(noLongerExtraSince: former).filter(selection.contains)
    guard let first = saved.first else { return }
    selection.change(removing: saved)
    let news: String = "Deselected \(photos.list.name(of: first)), now a copy to keep"
    // Keys that were typed ahead can count on the user's own mark, but not on what is found in the files.
    let followsFiles: Bool = typeahead.wait == .command || scripting.recheck.isDue
    if followsFiles && !typeahead.held.isEmpty { abandonKeys(saying: news) } else { say(news) }
  }

  mutating func sayOrder() {
    let rule = settings.rule
    say("Sorted by: \(rule.sort == .given ? "given order" : rule.sort.name)\(rule.isReversed ? ", reversed" : "")")
  }
}
