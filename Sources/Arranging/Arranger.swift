import Model
import Photos
import Querying

/// Makes arrangements. It keeps the order, the verdicts and the stacks between them, and works again only on the photos
/// that have changed. Each input's table and selection must be later states of the last one's, and its clock shifts the same.
package struct Arranger {
  private var order: SortedOrder?
  private var filter: Filter = Filter()
  /// The same filter for each file of a pair alone, while the query names file types.
  private var fileFilters: [Filter] = [Filter(), Filter()]
  private var index: SearchIndex = SearchIndex()
  /// Makes groups by date when the photos are sorted by something else.
  private var timeline: Timeline?
  private var copies: Copies = Copies()
  private var ranking: Ranking = Ranking()
  /// The filter's, less what lies outside the rule's folder.
  private var verdicts: [Verdict] = []
  private var unread: UnreadContents?
  private var covers: StackCovers = StackCovers()
  /// For each stack, the cover of those of its members that pass the filter.
  private var standIns: [Int32] = []
  private var foldedRevision: Int = -1
  private var foldedFolder: Int?
  private var foldedPrefix: Bytes?
  private var foldedPresence: Presence = Presence()
  /// The selection as it was when this query began.
  private var held: (query: Query, selection: Selection)?

  package init() {}

  package mutating func arrange(_ input: ArrangementInput) -> Arrangement {
    _ = sort(input) { false }
    return filterAndFold(input)
  }

  /// Returns nil if newer input has made the work pointless.
  package mutating func arrange(_ input: ArrangementInput, unless isSuperseded: () -> Bool) -> Arrangement? {
    sort(input, isSuperseded: isSuperseded) && !isSuperseded() ? filterAndFold(input) : nil
  }

  /// Returns suggestions for the draft of the last input. Returns nil if it has none, or was superseded meanwhile.
  package mutating func suggest(_ input: ArrangementInput, unless isSuperseded: @escaping () -> Bool = { false })
    -> Suggestions?
  {
    guard let draft = input.draft, index.catchUpInFull(with: input.table, unless: isSuperseded) else { return nil }
    var rule: ArrangementRule = input.rule
    rule.query = draft.besides
    let judge: TermJudge = judge(for: input)
    var scores: [Int32]?
    let besides: [Verdict] = judge.verdicts(on: rule.wholeQuery, for: 0..<input.table.count, scores: &scores)
    var suggester = Suggester(
      judge: judge, besides: narrowing(present(besides, under: rule), to: rule.folder), isSuperseded: isSuperseded)
    return suggester.suggestions(for: draft.text)
  }

  private mutating func sort(_ input: ArrangementInput, isSuperseded: () -> Bool) -> Bool {
    let rule = input.rule
    if rule.sort == .given {
      order = nil
    } else if order?.column != rule.sort || order?.isReversed != rule.isReversed {
      order = SortedOrder(by: rule.sort, reversed: rule.isReversed, shifts: rule.clockShifts)
    }
    return order?.update(from: input.table, isSuperseded: isSuperseded) != false
  }

  private mutating func filterAndFold(_ input: ArrangementInput) -> Arrangement {
    var arrangement = Arrangement(plain: input)
    let rule = input.rule
    let table = input.table
    if held?.query != rule.query { held = nil }
    guard !rule.isPlain else { return arrangement }
    let query: Query = rule.wholeQuery
    let recovered =
      rule.isStacking ? covers.update(from: table, selection: selectionForCovers(input), shifts: rule.clockShifts) : []
    let recopied = rule.soughtCopies.map { copies.update(from: table, kind: $0) } ?? []
    index.catchUp(with: table, for: query)
    if rule.folder != nil || rule.hasLeftFirstFolder || rule.countsFolders || Grouper.subject(of: rule) == .folder {
      index.folders.catchUp(with: table.list)
    }
    let rejudged = filter.update(query, by: judge(for: input), regiven: recovered + recopied)
    if query.choosesFileTypes && table.list.hasPairs {
      arrangement.fileVerdicts = verdictsOnEachFile(under: query, for: input, regiven: recovered + recopied)
    }
    let isRead: Bool = table.isListComplete && Completeness.progress(towards: rule, in: table) == nil
    arrangement.mistake =
      table.missingPart(for: rule.sources)
      ?? (isRead ? index.misspelling(in: query, of: table) ?? query.missingExclusion(in: table) : nil)
    let everywhere: [Verdict] =
      arrangement.mistake == nil ? present(filter.verdicts, under: rule) : Array(repeating: .no, count: table.count)
    verdicts = narrowing(everywhere, to: rule.folder)
    arrangement.folderPath = rule.folder.map { index.folders.folders[$0].path }
    if rule.countsFolders {
      index.folders.sortChildren()
      arrangement.folders = (index.folders, index.folders.counts(among: everywhere))
    }
    let dates: Timeline? = dates(for: input)
    arrangement.days = dates?.days
    arrangement.copies = rule.soughtCopies == nil ? nil : copies
    let grouper = Grouper(
      rule, days: dates?.days ?? [], folders: index.folders, copies: arrangement.copies, ranks: fieldRanks(for: input))
    var passing = grouper.gathering(passingPhotos(by: rule, in: table))
    if rule.usesVectors || rule.search != nil {
      ranking.update(to: rule.search, from: table)
      arrangement.search = rule.search
      arrangement.coverage = ranking.coverage(of: passing, in: table)
      if rule.search != nil { passing = ranking.sorted(passing) }
    }
    var shown = passing
    if rule.isStacking {
      if exchange(&foldedFolder, with: rule.folder) != rule.folder { foldedRevision = -1 }
      if exchange(&foldedPrefix, with: rule.openFolder?.prefix) != foldedPrefix { foldedRevision = -1 }
      if exchange(&foldedPresence, with: rule.presence) != rule.presence { foldedRevision = -1 }
      refold(recovered + rejudged, in: table)
      if arrangement.mistake != nil { foldedRevision = -1 }
      shown = folding(passing, opened: rule.openedPhotos)
      arrangement.stacks = covers.stacks
      arrangement.burstCovers = covers.burstCovers
      arrangement.coverSelection = covers.selection
      arrangement.openedPhotos = rule.openedPhotos
    } else {
      foldedRevision = -1
    }
    arrangement.passing = passing
    arrangement.shown = shown
    arrangement.count = shown.count
    arrangement.verdicts = verdicts
    arrangement.groups = grouper.groups(among: shown)
    if dates?.spansYears == true { arrangement.monthStarts = grouper.monthStarts(among: shown) }
    arrangement.leftOut = photos(judged: .leftOut)
    var tally = tally(for: input, passing: passing, coverage: arrangement.coverage)
    unread =
      Completeness.progress(towards: rule, in: table) == nil && arrangement.mistake == nil
      ? UnreadContents(for: input, verdicts: verdicts, passing: passing, stacks: covers.stacks, after: unread) : nil
    arrangement.unread = unread
    tally.unread = unread
    if isRead, let picks = query.readingOfPicks(in: table, passes: { verdicts[$0] == .yes }) {
      arrangement.picks = picks
      tally.ambiguousPicks =
        picks.ambiguous.isEmpty ? nil : (picks.ambiguous.count, picks.complaint(in: table.list) ?? "")
    }
    arrangement.unranked = tally.unranked
    arrangement.completeness = Completeness(of: input, tally)
    return arrangement
  }

  private mutating func verdictsOnEachFile(under query: Query, for input: ArrangementInput, regiven: [Range<PhotoID>])
    -> [[Verdict]]
  {
    var judge: TermJudge = judge(for: input)
    for file in fileFilters.indices {
      judge.fileOfPair = file
      _ = fileFilters[file].update(query, by: judge, regiven: regiven)
    }
    return fileFilters.map(\.verdicts)
  }

  /// Under `!is:best` the user selects what is to go. If that changed the covers, the keepers would take their places.
  private mutating func selectionForCovers(_ input: ArrangementInput) -> Selection {
    guard input.rule.query.excludesBest, input.table.isListComplete else { return input.favourites }
    held = held ?? (input.rule.query, input.favourites)
    return held?.selection ?? input.favourites
  }

  private func judge(for input: ArrangementInput) -> TermJudge {
    var given: [Query.Quality: [Verdict]] = input.rule.isStacking ? [.best: covers.verdicts] : [:]
    if input.rule.soughtCopies != nil {
      given[.duplicate] = copies.duplicateVerdicts
      given[.extra] = copies.extraVerdicts
    }
    return TermJudge(table: input.table, selection: input.selection, index: index) { [given, covers] quality, photos in
      guard let kind = quality.series, input.rule.isStacking else { return given[quality].map { Array($0[photos]) } }
      return covers.verdicts(on: kind, for: photos)
    }
  }

  private func present(_ verdicts: [Verdict], under rule: ArrangementRule) -> [Verdict] {
    let present: [Verdict] = rule.presence.absent.reduce(into: verdicts) { $0[$1] = .no }
    // The selection is carried from folder to folder, so `is:selected` shows all of it.
    let showsSelection: Bool = rule.query.terms.contains(Query.Term(.quality(.selected)))
    guard rule.hasLeftFirstFolder, !showsSelection, let prefix = rule.openFolder?.prefix else { return present }
    return present.and(index.folders.verdicts(directlyIn: prefix))
  }

  private func narrowing(_ verdicts: [Verdict], to folder: Int?) -> [Verdict] {
    folder.map { verdicts.and(index.folders.verdicts(inside: $0)) } ?? verdicts
  }

  private mutating func dates(for input: ArrangementInput) -> Timeline? {
    guard order?.timeline == nil, input.rule.grouping?.isByDate == true else { return order?.timeline }
    if timeline == nil { timeline = Timeline(shifts: input.rule.clockShifts) }
    _ = timeline?.update(from: input.table)
    return timeline
  }

  /// Each photo's group, if the headings go by a field or by place. `--reverse` is for the sort, if there is another.
  private mutating func fieldRanks(for input: ArrangementInput) -> [Int32] {
    let rule: ArrangementRule = input.rule
    if rule.grouping == .place {
      return index.placeRanks(in: input.table, isReversed: rule.isReversed && [.given, .place].contains(rule.sort))
    }
    guard let name = rule.grouping?.fieldName else { return [] }
    guard let field = input.table.rows?.schema.field(named: name) else {
      guard input.table.hasField(name) else { return Array(repeating: 0, count: input.table.count) }
      return FieldFacet(named: name, in: input.table).ranks(isReversed: rule.isReversed)
    }
    index.catchUp(field: field, with: input.table)
    return index.fieldFacets[field]?.ranks(isReversed: rule.isReversed && [.given, .field(name)].contains(rule.sort))
      ?? []
  }

  private func passingPhotos(by rule: ArrangementRule, in table: PhotoTable) -> [Int32] {
    let verdicts = verdicts
    if let order, !rule.isRanked {
      let count: Int = verdicts.count(of: .yes)
      if count == 0 || count == verdicts.count { return count == 0 ? [] : order.photos }
      return order.photos.filter { verdicts[Int($0)] == .yes }
    }
    var passing = rule.presence.passing(verdicts)
    if rule.isRanked { passing = passing.sorted(byKey: { [ranks = filter.ranks] in UInt64(~ranks[$0]) }) }
    return rule.isReversed ? passing.reversed() : passing
  }

  private mutating func refold(_ changed: [Range<PhotoID>], in table: PhotoTable) {
    let stacks = covers.stacks
    var isStale = [Bool](repeating: foldedRevision != covers.revision, count: stacks.groups.count)
    if foldedRevision != covers.revision { standIns = Array(repeating: 0, count: stacks.groups.count) }
    foldedRevision = covers.revision
    for photo in changed.joined() {
      if let index = stacks.index(of: photo) { isStale[index] = true }
    }
    for index in isStale.indices where isStale[index] {
      let members = stacks.groups[index].filter { verdicts[$0] == .yes }
      if let cover = stacks.cover(of: members, in: table, selection: covers.selection) {
        standIns[index] = Int32(cover)
      }
    }
  }

  /// A stack stands where its first member would, as its cover or, if it is open, as all of them.
  private func folding(_ passing: [Int32], opened: Set<PhotoID>) -> [Int32] {
    let stacks = covers.stacks
    var isOpen = [Bool](repeating: false, count: standIns.count)
    for photo in opened where photo < verdicts.count && verdicts[photo] == .yes {
      if let index = stacks.index(of: photo) { isOpen[index] = true }
    }
    var openMembers: [Int: [Int32]] = [:]
    for photo in opened.isEmpty ? [] : passing {
      if let index = stacks.index(of: Int(photo)), isOpen[index] { openMembers[index, default: []].append(photo) }
    }
    var isPlaced = [Bool](repeating: false, count: standIns.count)
    var shown: [Int32] = []
    for photo in passing {
      guard let index = stacks.index(of: Int(photo)) else {
        shown.append(photo)
        continue
      }
      if isPlaced[index] { continue }
      isPlaced[index] = true
      if isOpen[index] { shown += openMembers[index] ?? [] } else { shown.append(standIns[index]) }
    }
    return shown
  }

  private func photos(judged verdict: Verdict) -> (count: Int, first: PhotoID)? {
    let photos = verdicts.photos(judged: verdict, atMost: 1)
    return photos.first.map { (verdicts.count(of: verdict), Int($0)) }
  }

  private func tally(for input: ArrangementInput, passing: [Int32], coverage: Coverage?) -> Tally {
    let table = input.table
    var tally = Tally()
    // Whatever is counted, the answer waits.
    guard Completeness.progress(towards: input.rule, in: table) == nil else { return tally }
    tally.pendingVerdicts = photos(judged: .pending)?.count ?? 0
    tally.doubtful = photos(judged: .unreadable)
    tally.coverage = coverage
    tally.hasUncomparedFrames =
      input.rule.isStacking && (!covers.stacks.uncompared.isEmpty || table.stackChoices.isPending)
    if input.rule.search != nil, input.rule.takesFirstFew, tally.doubtful == nil {
      let unplaced: [PhotoID] = coverage?.failed.filter { table.searchFailure(of: $0)?.kind == .unreadable } ?? []
      tally.doubtful = unplaced.first.map { (unplaced.count, $0) }
    }
    for members in input.rule.isStacking ? covers.stacks.groups : [] where covers.stacks.kind(of: members[0]) == .burst
    {
      tally.stackMembers += members.count
      tally.unranked += members.lazy.filter { table.sharpness(of: $0).isPending }
    }
    if input.rule.takesFirstFew, input.rule.sort == .taken || input.rule.grouping?.isByDate == true,
      tally.doubtful == nil
    {
      let unsure = passing.map(Int.init).filter { table.dateDoubt(of: $0) != nil }
      tally.doubtful = unsure.first.map { (unsure.count, $0) }
    }
    if let order, tally.doubtful == nil,
      order.column.sources == .marks || order.column.sources.contains(.faces) || order.column.fieldName != nil
        || input.rule.takesFirstFew
    {
      let unplaced = passing.filter { !order.hasValue($0) }.map(Int.init).filter {
        table.isUnreadable(order.column, of: $0)
      }
      tally.doubtful = unplaced.first.map { (unplaced.count, $0) }
    }
    return tally
  }
}
