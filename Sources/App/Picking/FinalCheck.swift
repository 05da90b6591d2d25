import PhotoCollection
import Photos
import Picker

/// Reads the chosen photos again before they are printed, since the screen may have shown them as they were hours ago.
struct FinalCheck {
  let picked: [PhotoID]
  let shown: PickerState
  let collection: OpenCollection

  /// Those that the verdict depends on, as far as they had been read.
  var concerned: [PhotoID] {
    let before = shown.photos
    let twins =
      shown.rule.soughtCopies != nil
      ? picked.flatMap { shown.arrangement.copies?.members(with: $0).map(\.photo) ?? [] } : []
    return Set(picked + frames + twins).filter { before.identity(of: $0) != nil || before.size(of: $0).known != nil }
      .sorted()
  }

  /// Which frame is best depends on the others' ratings too.
  private var frames: [PhotoID] {
    shown.rule.query.mentions(.best) ? picked.flatMap { shown.arrangement.stacks.members(with: $0) ?? [] } : []
  }

  func run() throws(Failure) {
    let judgesMarks: Bool = shown.rule.query.judgesMarks
    try collection.reread(shown.photos.list.arePlaceholders && !judgesMarks ? [] : concerned)
    collection.reportLeftBehind()
    if judgesMarks { try collection.fetch(.marks, of: picked) }
    do { try judge().map(report) } catch {
      throw Failure("\(error.message ?? ""); nothing was printed, and --resume brings the selection back")
    }
  }

  /// Once they have been read again. Returns what has changed, if that does not stand in the way.
  func judge() throws(Failure) -> String? {
    let query = shown.rule.query
    let before = shown.photos
    try CopiesCheck(picked: picked, shown: shown).run()
    try refuseReplacedFiles()
    if query.judgesMarks { try refuseDoubt() }
    if let gone = frames.first(where: { before.size(of: $0).known != nil && collection.table.size(of: $0).known == nil }
    ) {
      try refuseThoseThatNoLongerPass { _ in "\(name(of: gone)) has gone since it was shown" }
    }
    let changed = concerned.filter { !changes(to: $0).saysNothing }
    guard let first = changed.first else { return nil }
    try refuseThoseThatNoLongerPass { describeChanges(to: changes(to: $0).saysNothing ? first : $0) }
    return "\(describeChanges(to: first))\(changed.count > 1 ? "; so were \(changed.count - 1) more" : "")"
  }

  private func refuseReplacedFiles() throws(Failure) {
    for photo in picked {
      guard let first = collection.table.replacements(of: photo, since: shown.photos.identities(of: photo)).first else {
        continue
      }
      throw Failure("\(first.path.escaped) is no longer the file that was chosen")
    }
  }

  /// A choice made under a filter on marks is in doubt if a chosen photo's marks are.
  private func refuseDoubt() throws(Failure) {
    for photo in picked {
      guard let failure = collection.table.marks(of: photo).rating.failure, failure.kind == .unreadable else {
        continue
      }
      throw Failure("the answer is in doubt: \(failure.reason)")
    }
  }

  private func refuseThoseThatNoLongerPass(cause: (PhotoID) -> String) throws(Failure) {
    var rule = ArrangementRule()
    rule.query = shown.rule.query
    rule.copyKind = shown.rule.copyKind
    rule.clockShifts = shown.rule.clockShifts
    let selection = rule.query.mentions(.selected) ? shown.selection : Selection()
    let answers = [shown.photos, collection.table].map { table in
      var arranger = Arranger()
      return arranger.arrange(ArrangementInput(table: table, rule: rule, selection: selection))
    }
    guard let photo = picked.first(where: { answers[0].passes($0) && !answers[1].passes($0) }) else { return }
    throw Failure("\(cause(photo)), so the filter no longer holds")
  }

  private func changes(to photo: PhotoID) -> Marks {
    let before = shown.photos.marks(of: photo).knownFields
    return collection.table.marks(of: photo).knownFields.keeping(before.fields).differing(from: before)
  }

  private func describeChanges(to photo: PhotoID) -> String {
    "\(name(of: photo)) was changed elsewhere, to \(changes(to: photo).summary), since it was shown"
  }

  private func name(of photo: PhotoID) -> String { collection.table.list.id(of: photo).escaped }
}
