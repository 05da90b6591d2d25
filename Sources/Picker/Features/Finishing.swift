import PhotoCollection
import Photos

/// What the finishing sheets are about.
struct Finishing: Sendable {
  var photos: [PhotoID] = []
  var operation: FileOperation?
  var lastForm: FinishForm = FinishForm()
  /// Set while an operation is being undone: what comes back with it.
  var returning: (photos: [PhotoID], selection: Selection.Ranks)?
}

extension PickerState {
  /// The photos that the finishing sheets are about, and what is to be done with them. Nil is an undoing.
  package var operationSubject: (photos: [PhotoID], operation: FileOperation?) {
    (finishing.photos, finishing.operation)
  }

  package var isOperating: Bool {
    guard case .operation(let shown) = sheet, case .running = shown.stage else { return false }
    return true
  }

  mutating func openFinishForm() {
    guard !photos.list.arePlaceholders else { return warn("Placeholders have no files to copy, move, export or trash") }
    guard !settings.isReadOnly else { return warn("Read-only: copying, moving, exporting and trashing are turned off") }
    let chosen: [PhotoID] = actedOn
    guard !chosen.isEmpty, areExtrasIfSought(chosen, then: .action(.finish)) else { return }
    finishing.photos = chosen
    sheet = .finish(finishing.lastForm.reopened)
  }

  mutating func prepare(_ operation: FileOperation) {
    if case .finish(let form) = sheet { finishing.lastForm = form }
    finishing.operation = operation
    finishing.operation?.isDryRun = settings.isDryRun
    guard operation.kind.removesSources else { return startOperation() }
    wait(at: .counting, for: .count(finishing.photos))
  }

  mutating func confirmOperation(_ count: CompanionReport) {
    guard case .operation(let shown) = sheet, case .counting = shown.stage else { return }
    typeahead.wait = nil
    sheet = .operation(OperationSheet(.asking(count, cautions: cautions + [count.doubt].compactMap { $0 })))
  }

  mutating func startOperation() {
    if let operation = finishing.operation { wait(at: .running(nil), for: .start(operation, finishing.photos)) }
  }

  mutating func undoOperation(_ id: Int, bringingBack departed: [PhotoID], _ selection: Selection.Ranks) {
    finishing.operation = nil
    finishing.returning = (departed, selection)
    wait(at: .running(nil), for: .undo(id))
  }

  mutating func stopOperation() {
    typeahead.held = []
    effects.append(.operation(.stop))
    if !isOperating { refuseOperation("Stopped") }
  }

  mutating func refuseOperation(_ reason: String) {
    sheet = nil
    giveUp(saying: Notice(reason, isWarning: true))
  }

  mutating func endOperation(_ report: OperationReport) {
    let isWhole: Bool = report.problems.isEmpty && !report.wasStopped
    if let (departed, ranks) = finishing.returning.take() {
      settings.rule.presence.departed.subtract(departed)
      if isWhole { selection.restore(ranks) }
      if let first = departed.first { aim = .onceArranged(first) }
    } else if let id = report.id {
      let departed: [PhotoID] = report.items.filter(\.hasLeft).compactMap(\.photo)
      if !departed.isEmpty { closeComparison() }
      settings.rule.presence.departed.formUnion(departed)
      history.record(.operation(id: id, departed: departed, released: selection.change(removing: departed)))
    }
    // Keys that were typed meanwhile counted on all going well.
    if isWhole { typeahead.wait = nil } else { typeahead = Typeahead() }
    sheet = report.problems.isEmpty && report.notices.isEmpty ? nil : .operation(OperationSheet(.ended(report)))
    let summary: String = (report.wasStopped ? "stopped: " : "") + report.summary(isDryRun: settings.isDryRun)
    let offer: String = report.id == nil || report.isUndoing ? "" : ". \(settings.keymap.name(of: .undo)) undoes it"
    notice = Notice(summary.prefix(1).uppercased() + summary.dropFirst() + offer, isWarning: !isWhole)
  }

  private mutating func wait(at stage: OperationSheet.Stage, for request: OperationRequest) {
    sheet = .operation(OperationSheet(stage))
    typeahead.wait = .operation
    effects.append(.operation(request))
  }

  /// What the user may not have in mind of these photos.
  private var cautions: [String] {
    let chosen: [PhotoID] = finishing.photos
    let hidden: Int = chosen.count { !arrangement.passes($0) }
    var lines: [String] = hidden == 0 ? [] : ["\(hidden) \(hidden == 1 ? "is" : "are") selected but not shown"]
    guard finishing.operation?.kind == .trash else { return lines }
    let starred: Int = chosen.count { photos.marks(of: $0).rating.known ?? 0 > 0 }
    if starred > 0 { lines.append("\(starred) \(starred == 1 ? "has" : "have") stars") }
    if let photo = lastCopies?.firstWhollyAmong(chosen) {
      lines.append("Every copy of \(photos.list.name(of: photo)) would go")
    }
    return lines
  }
}
