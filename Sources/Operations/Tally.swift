import Model

/// What an operation has done so far, and whether it can go on.
final class Tally {
  var report: OperationReport
  var mustStop: Bool = false
  /// Whether there is work that running the command again may finish. A photo that fails the check leaves none.
  var hasFailed: Bool = false

  init(_ kind: FileOperation.Kind) { report = OperationReport(kind) }

  func note(_ error: TransferError) {
    if let photo = error.refusedPhoto { report.refused.append(photo) } else { hasFailed = true }
    if error.isCancellation {
      report.wasStopped = true
    } else if report.problems.last != error.reason {
      report.problems.append(error.reason)
    }
    if error.isCancellation || error.isLasting { mustStop = true }
  }
}
