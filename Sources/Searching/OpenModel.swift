import Decoding
import Host
import LibraryAPI
import Meaning
import Model
import Photos
import Scanning
import Storage
import Wire

/// A model whose files have been checked, with the workers that run it and the vectors that it has given.
final class OpenModel: Sendable {
  let stored: VectorFile?
  private let access: ModelAccess
  /// Apart from each other and from the tiles' workers, since those for pictures give way to all and cannot undo that.
  private let textWorkers: WorkerService
  private let pictureWorkers: WorkerService
  private let sharedWeights: Descriptor?
  private let source: any PhotoSource

  /// `pins` are the sums that the files must have.
  init(_ folder: ModelFolder, pins: [StoredModel.File], source: any PhotoSource, options: LibrarySettings)
    throws(StoreError)
  {
    self.source = source
    var configuration = WorkerService.Configuration()
    configuration.program = options.workerProgram
    do {
      textWorkers = try WorkerService(configuration) { _, _ in }
      pictureWorkers = try WorkerService(configuration) { _, _ in }
    } catch {
      throw StoreError("cannot start a thread: \(error)")
    }
    var access = ModelAccess(folder: folder.path, stamp: folder.stamp)
    let index: IndexFile? = options.cacheFolder.map(IndexFile.init)
    for pin in pins where try FileSum(of: folder.path(of: pin.name), index: index) != FileSum(pin.sum) {
      throw StoreError(
        "\(folder.path(of: pin.name).text) is cut short or altered; run picksel --get-model to replace it")
    }
    // On the screen, a first pass brings the weights into memory while the search is typed.
    let trial: ModelAnswer = try Self.interpret(options.isInteractive ? "a" : "", access, textWorkers)
    var identity: UInt64 = 0
    for path in ModelFolder.names.map(folder.path(of:)) where index != nil && (try? Files.exists(path)) != false {
      let sum: Int = try FileSum(of: path, index: index).start
      identity = withUnsafeBytes(of: sum) { stableHash($0, seed: identity) }
    }
    stored = options.cacheFolder.map { VectorFile(cache: $0, model: identity, vectorLength: trial.vector.count) }
    sharedWeights = try? Descriptor.inMemory()
    access.sharedWeights = sharedWeights?.sharedPath
    access.yields = options.isInteractive
    self.access = access
  }

  deinit { sharedWeights?.close() }

  func interpret(_ text: String) throws(StoreError) -> ModelAnswer { try Self.interpret(text, access, textWorkers) }

  /// The stored vector, or else a new one, which is stored. `notKept` gets the reason if that fails.
  /// It throws for a fault of the model, and not of the photo.
  func vector(of subject: SearchSubject, notKept: (String) -> Void) throws(StoreError) -> TableCell<PictureVector> {
    if let failure = subject.header.failure { return .failed(failure) }
    if let known = stored?.vectors(for: [subject])[0] { return .known(known) }
    subject.waitUntilSettled()
    let job = Job(
      .embed(access, turn: subject.turn), of: source.target(ofID: subject.id),
      isHeavy: subject.isOfOrdinarySize)
    let outcome: JobOutcome = pictureWorkers.outcome(of: job)
    if case .modelFailed(let reason) = outcome { throw StoreError(reason) }
    guard case .vector(let answer) = outcome else { return .failed(outcome.failure) }
    let vector = PictureVector(answer.vector)
    if answer.stamp == subject.version?.stamp {
      do { try stored?.store([(subject, vector)]) } catch {
        notKept("cannot keep the index of meanings in the cache: \(error)")
      }
    }
    return .known(vector)
  }

  private static func interpret(_ text: String, _ access: ModelAccess, _ workers: WorkerService) throws(StoreError)
    -> ModelAnswer
  {
    switch workers.outcome(of: Job(.interpret(text, access), of: .file([]), isHeavy: true)) {
    case .vector(let answer): return answer
    case .modelFailed(let reason): throw StoreError(reason)
    case let other: throw StoreError("the model could not be run: \(other.failure.reason)")
    }
  }
}
