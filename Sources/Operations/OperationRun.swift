import Checking
import Host
import Model
import Photos

/// One copy, move, export, stitching or trashing on this machine.
struct OperationRun {
  private let operation: FileOperation
  private let tally: Tally
  private let packer: Packer
  private let dispatcher: Dispatcher

  init(_ operation: FileOperation, check: ChoiceCheck, parts: FileOperations) throws(TransferError) {
    self.operation = operation
    tally = Tally(operation.kind)
    packer = Packer(operation, check: check, parts: parts, tally: tally)
    dispatcher = try Dispatcher(operation, check: check, parts: parts, pace: packer.pace, tally: tally)
  }

  func run() -> OperationReport {
    accountForMissing()
    while let cargoes = packer.next() { dispatcher.add(cargoes) }
    dispatcher.finish()
    var report: OperationReport = tally.report
    for item in packer.gathering.repeats {
      guard let target = dispatcher.targets[item.files[0].path] else { continue }
      var done = OperationReport.Item(photo: item.photo)
      done.files = [FileMove(from: item.files[0].given, to: dispatcher.given(target))]
      done.hasLeft = (try? Files.exists(item.files[0].path)) == false
      report.items.append(done)
    }
    report.notices += [packer.leftBehind(by: dispatcher.targets, photoCount: report.items.count)].compactMap { $0 }
    report.id = dispatcher.log.changedAnything ? dispatcher.log.stored?.id : nil
    return report
  }

  /// When a command is run again, the files that it names may have gone where they should.
  private func accountForMissing() {
    let taken: [Bytes: Transfer] =
      packer.gathering.failures.isEmpty || !operation.kind.removesSources ? [:] : dispatcher.log.photosTaken
    for (item, reason, isMissing) in packer.gathering.failures {
      let earlier: [Transfer] = item.files.compactMap { taken[$0.folderPrefix.resolved.joined(with: $0.fileName)] }
      guard isMissing, earlier.count == item.files.count,
        earlier.allSatisfy({ (try? FileStatus(of: $0.target)).map($0.isTarget) == true })
      else {
        tally.report.problems.append(reason)
        tally.hasFailed = true
        continue
      }
      var done = OperationReport.Item(photo: item.photo)
      done.files = zip(item.files, earlier).map { FileMove(from: $0, to: dispatcher.given($1.target)) }
      tally.report.items.append(done)
      tally.report.foundCount += 1
    }
  }
}
