import Host
import Library
import PhotoCollection
import Photos
import Tables

/// Copies, moves, exports or trashes the result, and prints the paths of what has been done, even if not all could be.
func operate(
  _ operation: FileOperation, on items: [ChosenItem], in collection: OpenCollection, as options: Options,
  showingOn screen: Descriptor
) throws(Failure) {
  guard
    options.settings.allowsNewlines || !(operation.folder.contains(.newline) || operation.layout?.holdsNewline == true)
  else {
    throw Failure("the new names would hold a newline; use --print0")
  }
  try collection.fetch(.description, of: items.map(\.photo))
  var (supposed, photos) = (operation, collection.photos)
  if operation.isDryRun && options.marksResult {
    (supposed.supposedMarks, supposed.supposedTags) = (options.marks, options.tags)
    for change in options.changes(to: items.map(\.photo), in: photos.table) { photos.apply(change) }
  }
  var (result, signal) = try collection.operate(.operate(supposed, on: items, in: photos.table), showingOn: screen)
  let places = Dictionary(zip(items.map(\.photo), 0...)) { first, _ in first }
  result.items.sort { places[$0.photo ?? 0] ?? 0 < places[$1.photo ?? 0] ?? 0 }
  try conclude(result, of: items.count, signal: signal, options) { operation.kind == .trash ? $0.from : $0.to }
}

/// Prints the paths that are back, or of a copy or an export those that are gone.
func undoOperation(_ options: Options) throws(Failure) {
  let skips: Bool = options.command == .skipUndo
  let (result, signal) = try Opening(options).open().operate(
    .undoOperation(nil, skips: skips), showingOn: .standardError)
  if result.items.isEmpty && result.problems.isEmpty && !result.wasStopped {
    report(some: result.notices)
    guard let kind = result.kind else { throw .nothing(result.summary(isDryRun: false)) }
    let subject: String = "the \(kind.task)\(result.whereAndWhen)"
    guard skips else { throw .nothing("\(subject) changed no file; the next --undo reverses what came before it") }
    return report("\(subject) stays as it is")
  }
  defer {
    if result.canBeRetried && !result.wasStopped {
      report("--undo tries the rest again; --skip-undo leaves it, to reach what came before")
    }
  }
  try conclude(result, of: nil, signal: signal, options) { result.kind?.removesSources == true ? $0.to : $0.from }
}

private func conclude(
  _ result: OperationReport, of total: Int?, signal: Int32?, _ options: Options,
  printing path: ((from: Bytes, to: Bytes)) -> Bytes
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
  let isWhole: Bool = result.problems.isEmpty && !result.wasStopped
  var summary: String = result.summary(isDryRun: options.settings.isDryRun) + result.whereAndWhen
  if let total, result.items.count < total {
    summary += "; \(total - result.items.count) left as \(total - result.items.count == 1 ? "it was" : "they were")"
  }
  let isNews: Bool = result.isUndoing || options.settings.isDryRun || result.foundCount + result.renamedCount > 0
  if result.kind != nil && (!isWhole || isNews || Descriptor.standardError.isTerminal) { report(summary) }
  if let signal, result.wasStopped { throw .signal(signal) }
  guard isWhole else { throw Failure(nil) }
  try written.get()
}

extension OperationReport {
  /// ` to /home/me/web at 2024-06-01 10:00`, of an operation that is undone.
  fileprivate var whereAndWhen: String {
    guard let (folder, started) = history else { return "" }
    let time: String = String(LocalTime.text(Int(started * 1000)).prefix(16).map { $0 == "T" ? " " : $0 })
    return (folder.isEmpty ? "" : " to \(folder.escaped)") + " at \(time)"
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
    library.send(request)
    while true {
      _ = Poll.wait(reading: [library.descriptor, signals.descriptor], timeout: nil)
      for signal in signals.take() {
        if signal == .stop { signals.stopProcessGroup() }
        guard case .terminate(let number) = signal else { continue }
        stoppedBy = number
        library.send(.stopOperating)
        signals.restoreDefaults()
      }
      for event in collect() {
        if case .operated(let report) = event { return (report, stoppedBy) }
        guard case .operating(let progress) = event else { continue }
        bar = bar ?? ProgressBar(progress.task, on: screen)
        bar?.count(progress.done, of: progress.total)
        bar?.draw(fraction: progress.fraction, secondsLeft: progress.secondsLeft)
      }
    }
  }
}
