import Arranging
import Model
import Photos
import Querying
import Tables

extension PickerState {
  /// The orders that the screen offers, with what it calls them. `--sort` has more.
  private static let commonOrders: KeyValuePairs<PhotoColumn, String> = [
    .given: "As listed", .fileName: "Name", .taken: "Date taken", .modified: "Date modified",
    .edited: "Last marked", .rating: "Rating", .size: "File size", .sharpness: "Sharpness",
  ]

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
    var input = ArrangementInput(
      table: photos, rule: rule, selection: selection, spareFrames: picks.spareFrames, revision: requests.revision)
    var besides: Query = settings.fixedQuery
    besides.terms += untypedTerms.terms
    input.draft = draft.map { ($0, besides) }
    return input
  }

  private var untypedTerms: Query {
    var query = Query()
    if appearance.showsPanoramasOnly { query.terms = [Query.Term(.quality(.panorama))] }
    return query
  }

  /// Whether the arrangement is from before the user's last change to what it depends on.
  var isArrangementBehind: Bool { arrangement.revision < requests.revision }

  mutating func requestArrangementIfNeeded() {
    picks.settle(
      among: settings.rule.presence, soughtCopies: settings.rule.soughtCopies,
      shownSpares: settings.rule.query.excludesBest ? arrangement : nil)
    // A photo that was held still during a search takes its true place once that is over and the focus has left it.
    let releasesHeld: Bool =
      search.heldPhoto != nil && search.heldPhoto != focusedPhoto && !arrangement.completeness.isWaiting
    if releasesHeld { search.hold(nil) }
    if requests.catchUp(with: self) || releasesHeld { effects.append(.arrange) }
  }

  mutating func adopt(_ made: Arrangement) {
    let next: Arrangement = holdingFocus(in: made)
    let oldFocus: Int = focus
    let hasWalked: Bool = next.openFolder?.prefix != arrangement.openFolder?.prefix
    let subfolder: Int? = subfolderToFocus(in: next).flatMap(next.subfolders.firstIndex(of:))
    if hasWalked && arrangement.openFolder != nil { viewport.setAim(browser.lastLeft == nil ? .top : .user) }
    viewport.follow(from: arrangement, to: next, startsAtTop: arrangement.revision < requests.topRevision)
    if let subfolder { viewport.place(at: subfolder - next.subfolders.count) }
    arrangement = next
    if let copies = next.copies { follow(copies) }
    listFolders()
    relayout(from: oldFocus)
    if hasWalked || (viewport.aim == .top && subfolderTileCount > 0) { viewport.scrollToTop() }
  }

  mutating func seekFocus() {
    switch viewport.aim {
    case .top, .user: break
    case .start(let photo):
      if let position = arrangement.position(standingFor: photo) { setFocus(position) }
    case .onceArranged(let photo):
      guard !isArrangementBehind else { return }
      if let position = arrangement.position(standingFor: photo) { setFocus(position) }
      viewport.setAim(.user)
      returnToPlaceBeforeSearch()
    }
  }

  /// A table's fields come early, since a table is given in order to sort by them.
  private var offeredOrders: [(column: PhotoColumn, title: String)] {
    let schema = photos.rows?.schema
    let fields: [String] = schema?.tellingFields.prefix(8).compactMap { schema?.names[$0] } ?? []
    let common: [(column: PhotoColumn, title: String)] = Self.commonOrders.map { ($0.key, $0.value) }
    return common.prefix(1) + fields.map { (.field($0), "@" + $0) } + common.dropFirst()
  }

  mutating func openSortMenu() {
    let current: PhotoColumn = settings.rule.sort
    let orders: [Menu.Item] = offeredOrders.map { column, title in
      Menu.Item(title: title, remark: column == current ? "now" : "", command: .sort(column), keywords: column.name)
    }
    let reverse = Menu.Item(
      title: "Reverse the order", remark: settings.keymap.keys(for: .reverse).first?.name ?? "",
      command: .binding(.action(.reverse)))
    sheet = .menu(
      Menu("Sort by", items: orders + [reverse], row: offeredOrders.firstIndex { $0.column == current } ?? 0))
  }

  mutating func sortByNextColumn() {
    let cycle: [PhotoColumn] = offeredOrders.map(\.column)
    let next = cycle.firstIndex(of: settings.rule.sort).map { $0 + 1 } ?? 0
    settings.rule.sort = cycle[next % cycle.count]
    sayOrder()
  }

  mutating func reverseOrder() {
    settings.rule.isReversed.toggle()
    sayOrder()
  }

  mutating func togglePanoramas() { show(appearance.togglePanoramas()) }

  mutating func toggleStacking() {
    settings.rule.wantsStacks.toggle()
    guard settings.rule.isStacking else { return say("Bursts are no longer stacked.") }
    let keymap = settings.keymap
    say(
      "Bursts are stacked. Press \(keymap.name(of: .openStack)) to open one, or \(keymap.name(of: .compare)) to compare."
    )
  }

  mutating func toggleFocusedStack() {
    guard settings.rule.isStacking else {
      return warn("Press \(settings.keymap.name(of: .stack)) to stack bursts first.")
    }
    guard let members = focusedPhoto.flatMap(arrangement.stack(with:)) else {
      return warn("This photo is not part of a burst.")
    }
    if arrangement.isOpen(members) {
      settings.rule.openedPhotos.subtract(members)
    } else {
      settings.rule.openedPhotos.insert(members[0])
    }
  }

  /// A mark can make another copy the original. If that one was selected as an extra, it has been saved.
  private mutating func follow(_ copies: Copies) {
    let saved: [PhotoID] = picks.follow(copies)
    guard rule.query.seeksExtras, let first = saved.first else { return }
    picks.change(removing: saved)
    let news: String = "Deselected \(photos.list.name(of: first)), which is now a copy to keep."
    // Keys that were typed ahead can count on the user's own mark, but not on what is found in the files.
    let followsFiles: Bool = input.wait?.subject == .command || recheck.isDue
    if followsFiles && !input.held.isEmpty { abandonKeys(saying: news) } else { say(news) }
  }

  mutating func sayOrder() {
    let rule = settings.rule
    let key: String = Self.commonOrders.first { $0.key == rule.sort }?.value.lowercased() ?? rule.sort.name
    say(
      "Sorted \(rule.sort == .given ? "in the given order" : "by " + key)\(rule.isReversed ? ", reversed" : "")."
    )
  }
}
