import Host
import Library
import Photos
import Picker

/// Prints every item that passes the filter.
func list(_ options: Options) throws(Failure) {
  let (engine, passing): (Engine, [Item]) = try Engine.passingItems(options)
  try engine.print(passing)
}

/// Writes what the catalog holds of the items to their sidecars.
func writeSidecars(_ options: Options) throws(Failure) {
  let (engine, passing): (Engine, [Item]) = try Engine.passingItems(options)
  let annotations: Annotations = options.keeping.annotations(in: Catalog(folder: UserFolder.data.path))
  var written: Int = 0
  var problems: [String] = []
  for item in passing {
    do { written += try annotations.export(engine.subject(item)) ? 1 : 0 } catch {
      if problems.last == error.reason { break }
      problems.append(error.reason)
    }
  }
  if let first = problems.first {
    throw Failure(
      first + (problems.count > 1 ? ", and \(problems.count - 1) more failed" : "") + "; \(written) exported")
  }
  guard written > 0 else { throw .nothing("the catalog holds nothing for these photos") }
  report("sidecars are up to date for \(counted(written, "photo"))")
}

extension Engine {
  /// Runs without a screen until the answer is complete. There is at least one item in it.
  static func passingItems(_ options: Options) throws(Failure) -> (Engine, [Item]) {
    let source: Source = try Source(options)
    let engine: Engine = try Engine(options: options, source: source)
    let demand: Demand = engine.demand
    engine.readsAnnotations = demand.needsAnnotations
    try engine.run {
      let state: PickerState = engine.state
      return !state.isReceivingItems
        && state.arrangement.query.albumNames.allSatisfy { state.knowledge.albums[$0] != nil }
    }
    if let failure = engine.emptiness { throw failure }
    try engine.settle()
    try engine.refuseDoubt(demand)
    engine.reportWarnings()
    var passing: [Item] = engine.state.passingItems
    if source.isRestrictedToPreselection {
      let shown: Set<Item> = Set(passing)
      passing = (options.settings.sort == .given ? engine.state.selection.items : passing).filter {
        shown.contains($0) && engine.state.selection.contains($0)
      }
    }
    guard !passing.isEmpty else { throw .nothing(nil) }
    return (engine, Array(passing.prefix(options.settings.limit ?? .max)))
  }

  /// Measures all that the arrangement needs. Stacks must be known before their members can be ranked.
  func settle() throws(Failure) {
    for _ in 0..<(demand.ranksStacks ? 2 : 1) {
      try run { !isMeasuring }
      state.settle()
    }
  }

  /// The output may go to `xargs rm`, so what could not be read must not pass for unrated or undated.
  private func refuseDoubt(_ demand: Demand) throws(Failure) {
    if demand.needsAnnotations, let (_, reason) = doubts.min(by: { $0.key < $1.key }) {
      throw Failure("the answer is in doubt: \(reason)")
    }
    guard state.arrangement.query.needsFacts,
      let (item, facts) = state.knowledge.facts.filter(\.value.isUnread).min(by: { $0.key < $1.key })
    else { return }
    throw Failure("the answer is in doubt: \(state.items.id(of: item).escaped): \(facts.error ?? "")")
  }
}
