import Host
import LibraryAPI
import Model
import Photos

extension Journey {
  /// Has each machine undo its part. The source goes first, since a copy is taken away only where its original is back.
  func undo(isDryRun: Bool, reaching line: (String?) throws(LinkError) -> Line) -> OperationReport {
    var report: OperationReport = blankUndoing
    do throws(LinkError) {
      let near: Line = try line(source)
      guard case .operated(let restored) = try near.ask(.undo(ticket: ticket, originals: [])) else {
        throw .unexpectedReply
      }
      report.add(restored.naming(from: source, to: source))
      report.albumNews = restored.albumNews
      if kind == nil && restored.id == nil {
        report.notices.append("\(source ?? "") no longer has that change to an album on record")
      }
      guard source != destination, !report.wasStopped else { return report }
      let far: Line = try line(destination)
      guard case .originals(let originals) = try far.ask(.listOriginals(ticket: ticket + 1)) else {
        throw .unexpectedReply
      }
      let bare: [OriginalFile] = originals.map {
        OriginalFile(path: Bytes($0.path.drop { $0 != .slash }), hash: $0.hash)
      }
      guard case .paths(let found) = try near.ask(.findFiles(bare)) else { throw .unexpectedReply }
      // In a dry run, the sources that would come back are still in the trash.
      let present = Set(isDryRun && kind == .move && !restored.items.isEmpty ? bare.map(\.path) : found)
      let kept = Set(zip(originals, bare).filter { present.contains($1.path) }.map(\.0.path))
      guard case .operated(var removed) = try far.ask(.undo(ticket: ticket + 1, originals: kept)) else {
        throw .unexpectedReply
      }
      if kind == .copy && !isDryRun {
        let copies: [FileMove] = removed.items.flatMap { $0.files + $0.companions }
        try near.ask(.forgetCopies(copies.map { $0.from.on(destination ?? Environment.hostName) }))
      }
      report.backupFolder = removed.backupFolder?.on(destination)
      if kind == .move { removed.items = [] }
      report.add(removed.naming(from: destination, to: nil))
    } catch {
      report.problems.append(error.reason)
      report.canBeRetried = true
    }
    return report
  }

  var blankUndoing: OperationReport {
    var report = OperationReport(kind, isUndoing: true)
    report.id = id
    report.started = started
    report.folder = folder
    return report
  }
}
