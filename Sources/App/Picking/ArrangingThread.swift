import Host
import PhotoCollection

/// Makes arrangements away from the keys.
package protocol ArrangementMaker: AnyObject {
  /// Readable while there is an arrangement to take.
  var descriptor: Descriptor { get }
  /// Replaces any input that has not been begun. Work under way for another rule is cancelled.
  func submit(_ input: ArrangementInput)
  /// The newest, with the seconds that it took.
  func take() -> (arrangement: Arrangement, seconds: Double)?
}

final class ArrangingThread: ArrangementMaker {
  private let next: Guarded<ArrangementInput?>
  private let results: Mailbox<(arrangement: Arrangement, seconds: Double)>

  init() throws(SystemError) {
    let next = Guarded<ArrangementInput?>(nil)
    let results = try Mailbox<(arrangement: Arrangement, seconds: Double)>()
    self.next = next
    self.results = results
    try startThread {
      var arranger = Arranger()
      while true {
        let input = next.wait { $0.take() }
        let start = Clock.now
        let arrangement = arranger.arrange(
          input, unless: { next.withLock { $0.map { $0.rule != input.rule } == true } })
        if let arrangement { results.send((arrangement, Clock.now - start)) }
      }
    }
  }

  var descriptor: Descriptor { results.descriptor }

  func submit(_ input: ArrangementInput) { next.announce { $0 = input } }
  func take() -> (arrangement: Arrangement, seconds: Double)? { results.take().last }
}
