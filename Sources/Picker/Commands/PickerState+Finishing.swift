import LibraryAPI
import Model
import Photos

// Copying, moving, exporting and trashing from the screen. The choice is made when the form is sent, and the library
// checks that very choice, however long the question stays open.
extension PickerState {
  package var isOperating: Bool {
    guard case .operation(let shown) = sheet, case .running = shown.stage else { return false }
    return true
  }

  mutating func openFinishForm() {
    guard photos.list.traits.hasFiles else {
      return warn("Placeholder photos have no files. Start picksel with a folder.")
    }
    guard !settings.isReadOnly else {
      return warn("Copying, moving, exporting and trashing are turned off by --read-only.")
    }
    let chosen: [PhotoID] = actedOn
    guard !chosen.isEmpty, areExtrasIfSought(chosen, then: .action(.finish)) else { return }
    sheet = .finish(lastFinishForm.reopened(for: choice(of: chosen)))
  }

  mutating func prepare(_ typed: FileOperation, on choice: Choice) {
    if case .finish(let form) = sheet { lastFinishForm = form.reopened(for: nil) }
    var operation: FileOperation = typed
    operation.isDryRun = settings.isDryRun
    // No shell has seen what was typed.
    func expanded(_ folder: Bytes) -> Bytes {
      guard let home = settings.homeFolder, (folder + [.slash]).starts(with: "~/".utf8) else { return folder }
      return home + folder.dropFirst()
    }
    operation.folder = expanded(typed.folder)
    operation.backupFolder = typed.backupFolder.map(expanded)
    guard operation.kind.removesSources else { return start(operation, on: choice) }
    let counting = OperationSheet(.counting, of: operation, on: choice)
    beginWork(counting, .act(.findCompanions, on: choice)) { state, reply in
      guard case .operation(let shown) = state.sheet, case .counting = shown.stage,
        shown.operation == counting.operation,
        shown.choice?.photos == choice.photos
      else { return }
      guard case .companions(let report) = reply else { return state.refuseOperation(reply) }
      state.input.endWait()
      state.sheet = .operation(
        counting.at(.asking(report, cautions: state.cautions(about: counting) + [report.doubt].compactMap { $0 })))
    }
  }

  mutating func start(_ operation: FileOperation, on choice: Choice) {
    beginWork(OperationSheet(.running(nil), of: operation, on: choice), .act(.operate(operation), on: choice)) {
      state, reply in
      guard case .operated(let report) = reply else { return state.refuseOperation(reply) }
      let done: [OperationReport.Item] = report.id != nil && operation.kind.removesSources ? report.items : []
      let departed: [PhotoID] = done.filter(\.hasLeft).compactMap(\.photo)
      // What is left of a pair becomes an item of its own, and was never selected.
      let halved: [PhotoID] = done.compactMap(\.photo).filter(choice.narrowedByType.contains)
      if !halved.isEmpty { state.call(.reread(halved, partingBrokenPairs: true)) }
      if !departed.isEmpty { state.closeComparison() }
      state.settings.rule.presence.departed.formUnion(departed)
      // Were these still selected, the next try would take them for what the screen shows now.
      state.picks.change(removing: report.refused)
      state.history.forgetSelecting(Set(report.refused))
      if let id = report.id {
        state.history.record(
          .operation(
            id: id, departed: departed, released: state.picks.change(removing: Set(departed + halved).sorted())))
      }
      state.conclude(report)
    }
  }

  mutating func undoOperation(_ id: Int, bringingBack departed: [PhotoID], _ ranks: Selection.Ranks) {
    beginWork(OperationSheet(.running(nil), of: nil, on: nil), .undo(id, skips: false)) { state, reply in
      guard case .operated(let report) = reply else {
        state.history.record(.operation(id: id, departed: departed, released: ranks))
        return state.refuseOperation(reply)
      }
      state.settings.rule.presence.departed.subtract(departed)
      if report.isWhole { state.picks.restore(ranks) }
      if let first = departed.first { state.viewport.setAim(.onceArranged(first)) }
      state.conclude(report)
      // The user may have opened the folder from which the files have just been taken back.
      if state.settings.rule.hasLeftFirstFolder {
        state.call(.reread(Array(0..<state.photos.count), partingBrokenPairs: true))
      }
    }
  }

  mutating func showProgress(_ progress: OperationProgress) {
    if isOperating, case .operation(let shown) = sheet { sheet = .operation(shown.at(.running(progress))) }
  }

  mutating func stopOperation() {
    input.dropHeld()
    guard !isOperating else { return call(.stopOperating) }
    sheet = nil
    giveUp(warning: "Stopped")
  }

  private mutating func beginWork(
    _ shown: OperationSheet, _ request: LibraryRequest, then handler: @escaping ReplyHandler
  ) {
    sheet = .operation(shown)
    input.begin(Wait(subject: .operation, reason: "Working"))
    call(request, then: handler)
  }

  private mutating func refuseOperation(_ reply: LibraryReply) {
    sheet = nil
    if case .checked(let report) = reply { deselect(objectedTo: report.objections) }
    giveUp(warning: "Nothing was done: \(reply.refusal ?? "")")
  }

  private mutating func conclude(_ report: OperationReport) {
    browser.askAgain()
    // Keys that were typed meanwhile counted on all going well.
    if report.isWhole { input.endWait() } else { input.clear() }
    if case .operation(let shown) = sheet {
      sheet = report.problems.isEmpty && report.notices.isEmpty ? nil : .operation(shown.at(.ended(report)))
    }
    let summary: String = (report.wasStopped ? "stopped: " : "") + report.summary(isDryRun: settings.isDryRun)
    let offer: String = report.id == nil || report.isUndoing ? "." : "." + undoHint
    status.show(Notice(summary.capitalizedStart + offer, isWarning: !report.isWhole))
  }

  /// What the user may not have in mind of these photos.
  private func cautions(about asked: OperationSheet) -> [String] {
    guard let choice = asked.choice else { return [] }
    let hidden: [PhotoID] = choice.photos.filter { !arrangement.passes($0) }
    let which: String = hidden.count == 1 ? "is selected but not shown:" : "are selected but not shown, such as"
    var lines: [String] = hidden.prefix(1).map { "\(hidden.count) \(which) \(photos.list.id(of: $0).text)" }
    guard asked.operation?.kind == .trash else { return lines }
    let starred: Int = choice.photos.count { photos.marks(of: $0).rating.known ?? 0 > 0 }
    if starred > 0 { lines.append("\(starred) \(starred == 1 ? "has" : "have") stars") }
    return lines + [everyCopyWarning(about: choice, isTrashing: true)].compactMap { $0 }
  }
}
