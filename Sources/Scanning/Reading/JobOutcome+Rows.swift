import Decoding
import Model
import Photos

extension Sources {
  /// The jobs that give those of these that are measured from pixels.
  package var measures: [Job.Goal] {
    (contains(.likeness) ? [.likeness] : []) + (contains(.sharpness) ? [.sharpness] : [])
  }
}

extension JobOutcome {
  var record: TableCell<FactRecord> { if case .record(let record) = self { .known(record) } else { .failed(failure) } }

  /// Why it is not the answer that was asked for.
  package var failure: ReadFailure {
    if case .failed(let failure) = self { failure } else { ReadFailure(.unreadable, "the decoder gave another answer") }
  }
}

extension Inspection {
  /// Takes the outcome of a job that measures.
  mutating func addMeasure(_ outcome: JobOutcome, of goal: Job.Goal) {
    if case .likeness(let value) = outcome {
      likeness = .known(value)
    } else if case .sharpness(let value) = outcome {
      sharpness = .known(value)
    } else if goal == .likeness {
      likeness = .failed(outcome.failure)
    } else {
      sharpness = .failed(outcome.failure)
    }
  }
}
