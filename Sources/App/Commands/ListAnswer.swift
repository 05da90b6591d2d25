import Arranging
import Host
import Model
import Photos
import Querying

/// The complete answer to the options' filter, made with no picker. There is at least one photo in it.
struct ListAnswer {
  let collection: OpenCollection
  let photos: [PhotoID]
  let arrangement: Arrangement
  /// What the arrangement was made from.
  let input: ArrangementInput
  /// The halves of pairs that a resumed selection holds.
  let halves: [PhotoID: Int]
  /// When the first photo may have been read, by `Clock.now`.
  let started: Double = Clock.now

  init(_ opening: Opening, _ options: Options) throws(Failure) {
    let collection: OpenCollection = opening.collection
    var rule = opening.settings.rule
    rule.takesFirstFew = options.settings.limit != nil
    if options.carriesMarks && rule.soughtCopies == nil { rule.copyKind = .exact }
    // With no headings to show, a filter alone does not change the order, and nothing overrides a sort.
    if rule.grouping == nil && (rule.copyKind == nil || rule.chosenSort != nil) { rule.grouping = .flat }
    let search: Search? = options.settings.search
    rule.preparesSearch = search != nil || options.indexesMeaning
    // Faces are indexed with their signatures too, if the model for those is there.
    if options.command == .index {
      rule.extraContents = (options.contents.contains(.faces) ? [.people] : []) + options.contents.contents
    }
    if rule.preparesSearch { collection.startSearching(for: search) }
    // If every photo is to be described, that can begin while they are still being listed.
    let describesAll: Bool =
      options.printsJSON && options.command == .list && rule.query == Query() && !rule.takesFirstFew
    collection.fetch(for: rule, and: describesAll ? .description : [])
    var selection = opening.emptySelection
    try collection.wait {
      collection.table.isListComplete
    } handle: { event in
      if case .listed(_, let photos, let ranks, _) = event { selection.preselect(Array(zip(photos, ranks))) }
    }
    if let error = selection.preselectionError(limit: options.settings.limit) { throw Failure(error) }
    if rule.preparesSearch {
      rule.search = try collection.waitForModel(toUnderstand: search)
      rule = rule.inSearchOrder
      collection.fetch(for: rule)
    }
    if options.carriesMarks { try collection.carryMarks(under: rule, selection: selection) }
    let arrangement = try collection.finalArrangement(rule, selection: selection, spareFrames: opening.list.spareFrames)
    var passing = arrangement.allPassing
    if let mistake = arrangement.mistake { throw Failure("--filter: " + mistake) }
    // The output may go to `xargs rm`, so what could not be read must not pass for unrated or undated.
    if case .inDoubt(_, let reason) = arrangement.completeness {
      collection.finish(showingOn: .standardError)
      collection.reportLeftBehind()
      let others: [String] = arrangement.doubtful.dropFirst().map { collection.table.list.id(of: $0).escaped }
      let rest: String = others.count > 20 ? " and \(others.count - 20) more" : ""
      throw Failure(
        "cannot be sure of the answer: \(reason)"
          + (others.isEmpty ? "" : "; also in doubt: " + others.prefix(20).joined(separator: ", ") + rest))
    }
    collection.reportWarnings(about: arrangement)
    if opening.settings.resumedExtras != nil,
      case let others = selection.photos.filter({ arrangement.copies?.isExtra($0) != true }), let first = others.first
    {
      report(
        "that selection was of spare copies, so \(counted(others.count, "photo")) that \(others.count == 1 ? "is" : "are") not spare now "
          + "\(others.count == 1 ? "was" : "were") left out, such as \(collection.table.list.id(of: first).escaped)")
    }
    if search != nil && rule.takesFirstFew { passing.removeAll { collection.table.searchFailure(of: $0) != nil } }
    let chosen = Array(passing.prefix(options.settings.limit ?? .max))
    collection.reportOmissions(
      from: options.command == .list && options.printsPhotosAlone ? chosen : [], under: rule, isWhole: true)
    guard !passing.isEmpty else {
      collection.finish(showingOn: .standardError)
      throw .nothing(nil)
    }
    self.collection = collection
    photos = chosen
    halves = opening.list.halves
    self.arrangement = arrangement
    input = ArrangementInput(
      table: collection.table, rule: rule, selection: selection,
      spareFrames: rule.query.mentions(.selected) ? opening.list.spareFrames : [:])
  }
}
