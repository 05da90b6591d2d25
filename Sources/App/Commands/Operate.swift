import Host
import LibraryAPI
import Model
import Photos
import Tables

/// Copies, moves, exports or trashes the result, and prints the paths of what has been done, even if not all could be.
func operate(
  _ operation: FileOperation, on choice: Choice, in collection: OpenCollection, as options: Options,
  showingOn screen: Descriptor
) throws(Failure) {
  var supposed: FileOperation = operation
  if operation.isDryRun {
    supposed.supposedMarks = options.marks
    supposed.supposedTags = options.tags
  }
  var (result, signal) = try collection.operate(.act(.operate(supposed), on: choice), showingOn: screen)
  let places = Dictionary(zip(choice.photos, 0...)) { first, _ in first }
  result.items.sort { places[$0.photo ?? 0] ?? 0 < places[$1.photo ?? 0] ?? 0 }
  try conclude(result, of: choice.photos.count, signal: signal, options) { operation.kind == .trash ? $0.from : $0.to }
}

/// Prints the paths that are back, or of a copy or an export those that are gone.
func undoOperation(in collection: OpenCollection, _ options: Options) throws(Failure) {
  let skips: Bool = options.command == .skipUndo
  let (result, signal) = try collection.operate(.undo(nil, skips: skips), showingOn: .standardError)
  if result.items.isEmpty && result.isWhole {
    report(some: result.notices)
    if let news = result.albumNews { return report(news) }
    guard result.id != nil else { throw .nothing("there is nothing to undo") }
    guard let kind = result.kind else {
      guard !skips else { return report("skipped the last command, which had changed nothing") }
      throw .nothing("the last command changed nothing; the next --undo reverses what came before it")
    }
    let subject: String = "the \(kind.task)\(result.whereAndWhen)"
    guard skips else {
      throw .nothing("\(subject) changed no file; the next --undo reverses what came before it")
    }
    return report("\(subject) stays as it is, and the next --undo reverses what came before it")
  }
  defer {
    if result.canBeRetried && !result.wasStopped {
      report("run --undo again to retry the rest, or --skip-undo to leave it and reach the operation before")
    }
  }
  try conclude(result, of: nil, signal: signal, options) { result.kind?.removesSources == true ? $0.to : $0.from }
}

private func conclude(
  _ result: OperationReport, of total: Int?, signal: Int32?, _ options: Options,
  printing path: (FileMove) -> Bytes
) throws(Failure) {
  var output: Bytes = []
  var printed: Set<Bytes> = []
  for item in result.items {
    let files = item.files + (options.printsCompanions ? item.companions : [])
    guard !options.printsJSON else {
      let fields: [(String, JSON)] = [
        ("from", .array(files.map { .string($0.from.text) })), ("to", .array(files.map { .string($0.to.text) })),
      ]
      output += JSON.object(fields).text.utf8 + [.newline]
      continue
    }
    for file in files.map(path) where printed.insert(file).inserted {
      // It is too late to refuse, and a name that ran over two lines might be taken for two others.
      let isEscaped: Bool = Descriptor.standardOutput.isTerminal || (file.contains(.newline) && !options.printsNUL)
      output += (isEscaped ? Bytes(file.escaped) : file) + [options.printsNUL ? 0 : .newline]
    }
  }
  let written = Result { () throws(Failure) in try emit(output) }
  report(some: result.notices)
  report(some: result.problems)

  var summary: String = result.summary(isDryRun: options.settings.isDryRun) + result.whereAndWhen
  if let total, result.items.count < total {
    summary += "; \(total - result.items.count) left as \(total - result.items.count == 1 ? "it was" : "they were")"
  }
  let isNews: Bool = result.isUndoing || options.settings.isDryRun || result.foundCount + result.renamedCount > 0
  if result.kind != nil && (!result.isWhole || isNews || Descriptor.standardError.isTerminal) { report(summary) }
  if let signal, result.wasStopped { throw .signal(signal) }
  guard result.isWhole else { throw Failure(nil) }
  try written.get()
}

extension OperationReport {
  /// ` to /home/me/web at 2024-06-01 10:00`, of an operation that is undone.
  fileprivate var whereAndWhen: String {
    guard let started else { return "" }
    let time: String = String(LocalTime.text(Int(started * 1000)).prefix(16).map { $0 == "T" ? " " : $0 })
    let backup: String = backupFolder.map { " and \($0.escaped)" } ?? ""
    return (folder.isEmpty ? "" : " to \(folder.escaped)") + backup + " at \(time)"
  }
}

extension OpenCollection {
  /// Waits for the end and shows how it goes. A signal stops it at the next safe point, and a second one at once.
  fileprivate func operate(_ request: LibraryRequest, showingOn screen: Descriptor) throws(Failure) -> (
    OperationReport, signal: Int32?
  ) {
    let signals: Signals
    do { signals = try Signals() } catch { throw Failure("cannot watch for signals: \(error)") }
    defer { signals.restoreDefaults() }
    var bar: ProgressBar?
    defer { bar?.erase() }
    var stoppedBy: Int32?
    var hasToldOfWait: Bool = false
    var reply: LibraryReply?
    library.send(request) { reply = $0 }
    while true {
      if case .operated(let report) = reply { return (report, stoppedBy) }
      if let reason = reply?.refusal ?? library.loss { throw stoppedBy.map(Failure.signal) ?? Failure(reason) }
      library.waitForEvents(or: [signals.descriptor])
      for signal in signals.dequeue() {
        if signal == .stop { signals.stopProcessGroup() }
        guard case .terminate(let number) = signal else { continue }
        stoppedBy = number
        library.send(.stopOperating)
        signals.restoreDefaults()
      }
      for case .operating(let progress) in collect() {
        if progress.total == 0 {
          if screen.isTerminal && !exchange(&hasToldOfWait, with: true) { report(progress.task) }
          continue
        }
        bar = bar ?? ProgressBar(progress.task, on: screen)
        bar?.count(progress.done, of: progress.total)
        bar?.draw(fraction: progress.fraction, secondsLeft: progress.secondsLeft)
      }
    }
  }
}
