import Decoding
import Host
import Model
import Photos
import Scanning

// What all work of models on photos shares.
extension SearchSubject {
  /// Whether a worker may take it at once. A huge picture is first asked about, so that only one is decoded at a time.
  var isOfOrdinarySize: Bool { pixelCount <= Double(Limits.hugePixels) }

  /// A file that was written this instant could be written again with no sign of it.
  func waitUntilSettled() {
    let giveUp: Double = Clock.now + 2.5
    while Clock.now < giveUp, version.map({ FileStamp($0).isSettled(at: Clock.calendarTime) }) == false {
      Clock.sleep(for: 0.025)
    }
  }
}

extension WorkerService {
  /// Of the urgencies, only this one has room for a worker on each of many cores.
  func outcome(of job: Job) -> JobOutcome { run([job], urgency: .immediate).next().first?.outcome ?? .finished }
}
