import Host
import Library
import PhotoCollection
import Photos

/// The complete answer to the options' filter, made with no picker. There is at least one photo in it.
struct ListAnswer {
  let collection: OpenCollection
  let photos: [PhotoID]
  let arrangement: Arrangement

  init(_ options: Options) throws(Failure) {
    let opening = try Opening(options)
    let collection = try opening.open()
    var rule = opening.settings.rule
    rule.takesFirstFew = options.settings.limit != nil
    // With no headings to show, a filter alone does not change the order, and nothing overrides a sort.
    if rule.grouping == nil && (rule.copyKind == nil || rule.chosenSort != nil) { rule.grouping = .flat }
    let search: Search? = options.settings.search
    rule.preparesSearch = search != nil || options.indexesMeaning
    if rule.preparesSearch { collection.startSearching(for: search) }
    collection.fetch(for: rule)
    var selection = opening.emptySelection
    try collection.wait {
      collection.table.isListComplete
    } handle: { event in
      if case .listed(_, let preselected, _) = event { selection.preselect(preselected) }
    }
    if let error = selection.preselectionError(limit: options.settings.limit) { throw Failure(error) }
    if rule.preparesSearch {
      rule.search = try collection.waitForModel(toUnderstand: search)
      rule = rule.inSearchOrder
      collection.fetch(for: rule)
    }
    let arrangement = try collection.finalArrangement(rule, selection: selection)
    var passing = arrangement.allPassing
    if opening.isRestrictedToPreselection {
      passing =
        rule.sort == .given && search == nil
        ? selection.photos.filter(arrangement.passes) : passing.filter(selection.contains)
    }
    // The output may go to `xargs rm`, so what could not be read must not pass for unrated or undated.
    if case .inDoubt(_, let reason) = arrangement.completeness {
      collection.finish(showingOn: .standardError)
      collection.reportLeftBehind()
      throw Failure("the answer is in doubt: \(reason)")
    }
    collection.reportWarnings(about: arrangement)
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
    self.arrangement = arrangement
  }
}

/// Prints every photo that passes the filter.
func list(_ options: Options) throws(Failure) {
  let answer = try ListAnswer(options)
  try ResultPrinter(collection: answer.collection, options: options)
    .print(answer.photos, rule: options.settings.rule, arrangement: answer.arrangement)
}

/// Writes what the catalog holds of the photos to their sidecars.
func writeSidecars(_ options: Options) throws(Failure) {
  let answer = try ListAnswer(options)
  answer.collection.library.send(.exportSidecars(answer.photos))
  var result: (count: Int, problems: [String])?
  try answer.collection.wait {
    result != nil
  } handle: { event in
    if case .exported(let count, let problems) = event { result = (count, problems) }
  }
  answer.collection.finish(showingOn: .standardError)
  answer.collection.reportLeftBehind()
  guard let (count, problems) = result else { return }
  if let first = problems.first {
    throw Failure(first + (problems.count > 1 ? ", and \(problems.count - 1) more failed" : "") + "; \(count) exported")
  }
  guard count > 0 else { throw .nothing("the catalog holds nothing for these photos") }
  report("sidecars are up to date for \(counted(count, "photo"))")
}
