import Arranging
import Photos

// What a run says on stderr about its answer.
extension OpenCollection {
  /// Says on stderr what the answer lacks.
  func reportWarnings(about arrangement: Arrangement) {
    for warning in warnings { report(warning) }
    reportLeftBehind()
    reportUnsearched(in: arrangement)
    reportEarlierCopies(leftOutOf: arrangement)
    arrangement.picks?.complaint(in: table.list).map(report)
    let unknown = unknownIDs
    for id in unknown.prefix(5) {
      report("preselected, but not among the items\(table.isListComplete ? "" : " so far"): \(id.escaped)")
    }
    if unknown.count > 5 { report("and \(unknown.count - 5) more like that") }
    guard let (count, first) = arrangement.leftOut else { return }
    if table.problem(of: first) == nil, let loss = table.earlierCopies(of: first).failure {
      return report(
        "left out \(count) that \(count == 1 ? "was" : "were") copied before, though a copy has gone: \(loss.reason); "
          + "leave out is:uncopied to copy \(count == 1 ? "it" : "them") again")
    }
    let date: String? = table.taken(of: first).known??.iso
    let reason: String? =
      table.reason(forUnknownAmong: tableNeeds?.query.fieldNames ?? [], of: first)?.reason ?? table.problem(of: first)
      ?? requiredSources.contents.lazy.compactMap { [table] in table.seen($0, in: first).failure?.reason }.first
      ?? date.map { "dated only \($0)" }
    let example = table.list.id(of: first).escaped + (reason.map { " (\($0))" } ?? "")
    report(
      "the filter left out \(count) that \(count == 1 ? "is not a photo" : "are not photos") or cannot be judged, such as \(example)"
    )
  }

  /// Says which files of the folders will stay behind if these photos are copied, and which `--clock` has done nothing.
  func reportOmissions(from printed: [PhotoID], under rule: ArrangementRule, isWhole: Bool) {
    if isWhole, let unlistedNotice { report(unlistedNotice) }
    let live: Int =
      printed.count == table.count && table.unlisted.liveVideos > 0
      ? table.unlisted.liveVideos : table.count(.live, among: printed)
    if live > 0 {
      report(
        "the video\(live == 1 ? "" : "s") of \(counted(live, "Live Photo")) \(live == 1 ? "was" : "were") not printed; add --companions to print such videos too"
      )
    }
    guard table.settledCount(of: .header) == table.count else { return }
    for shift in rule.clockShifts where !shift.appliesToAny(in: table) {
      report("--clock: no photo is from a camera called \(Bytes(shift.camera).escaped)")
    }
  }

  /// The first time that marks are left in the catalog alone, says how other programs can get to see them.
  func mentionSidecars(_ options: Options) {
    guard hasMarksInCatalogAlone, options.operation == nil, (try? ask(.claimHint("sidecars"))) != nil else { return }
    report(
      "these marks are in picksel's catalog alone; to let other programs see them, run picksel --write-sidecars PATH, or use --sidecars always"
    )
  }

  /// Says once of each file that its marks were not carried over.
  func reportLeftBehind() {
    for notice in exchange(&link.droppedMarks, with: []) { report(notice) }
    var told: Set<String> = []
    report(some: dequeueLeftBehind().filter { told.insert($0).inserted }, rest: ", which --history shows")
  }

  /// A card may be formatted next, and a copy for a client is not one in the library.
  private func reportEarlierCopies(leftOutOf arrangement: Arrangement) {
    guard !table.copyAnswers.isEmpty else { return }
    let places: [String] = table.present.filter { !arrangement.passes($0) }.compactMap { photo in
      Set(table.earlierCopies(of: photo).known ?? []).map(\.escaped).sorted().joined(separator: " and ").nonEmpty
    }
    let counts: [String: Int] = Dictionary(places.map { ($0, 1) }, uniquingKeysWith: +)
    for (place, count) in counts.sorted(by: { ($1.value, $0.key) < ($0.value, $1.key) }) {
      report("left out \(counted(count, "photo")) that \(count == 1 ? "was" : "were") copied before, to \(place)")
    }
  }

  private func reportUnsearched(in arrangement: Arrangement) {
    // Most photos of a library show nobody, and that is no news.
    let failed: [PhotoID] = arrangement.coverage?.failed.filter { table.faces(of: $0, as: .people).known == nil } ?? []
    guard let first = failed.first else { return }
    let manner: String = arrangement.search?.seeksPerson == true ? "for a person" : "by meaning"
    report(
      "\(failed.count) cannot be searched \(manner), such as "
        + "\(table.list.id(of: first).escaped) (\(table.searchFailure(of: first)?.reason ?? ""))")
  }
}
