import Arranging
import Host
import Querying

/// Makes arrangements away from the keys.
package protocol ArrangementMaker: AnyObject {
  /// Readable while there is an arrangement to take.
  var descriptor: Descriptor { get }
  /// Replaces any input that has not been begun. Work under way for another rule is cancelled.
  func submit(_ input: ArrangementInput)
  /// The newest, with the seconds that it took.
  func newestArrangement() -> (arrangement: Arrangement, seconds: Double)?
  /// The newest. They are made for an input that has a draft, and follow its arrangement unless they are quick.
  func newestSuggestions() -> Suggestions?
}

final class ArrangingThread: ArrangementMaker {
  private enum Result {
    case arranged(Arrangement, seconds: Double)
    case suggested(Suggestions)
  }

  private let next: Guarded<ArrangementInput?>
  private let results: Mailbox<Result>
  private var suggestions: Suggestions?

  /// In seconds.
  private static let quick: Double = 0.01

  init() throws(SystemError) {
    let next = Guarded<ArrangementInput?>(nil)
    let results = try Mailbox<Result>()
    self.next = next
    self.results = results
    try startThread {
      var arranger = Arranger()
      var suggested: (text: String?, at: Double, seconds: Double) = (nil, 0, 0)
      while true {
        let input = next.wait { $0.take() }
        let start = Clock.now
        let arrangement = arranger.arrange(
          input, unless: { next.withLock { $0.map { $0.rule != input.rule } == true } })
        guard let arrangement else { continue }
        var unsent: Result? = .arranged(arrangement, seconds: Clock.now - start)
        let text: String? = input.draft?.text
        // Quick suggestions go first, or the loading of the new tiles would take the cores from them.
        let isQuick: Bool = suggested.text != nil && suggested.seconds < Self.quick
        if !isQuick, let result = unsent.take() { results.send(result) }
        // While photos are being read, new counts for the same text keep to a small share of the time.
        let begun: Double = Clock.now
        if text != suggested.text || begun > suggested.at + 9 * suggested.seconds
          || Suggestions.areFinal(in: input.table)
        {
          let suggestions = arranger.suggest(input) { next.withLock { $0.map { $0.draft?.text != text } == true } }
          suggested = (suggestions?.typed, begun, Clock.now - begun)
          if let suggestions { results.send(.suggested(suggestions)) }
        }
        if let unsent { results.send(unsent) }
      }
    }
  }

  var descriptor: Descriptor { results.descriptor }

  func submit(_ input: ArrangementInput) { next.announce { $0 = input } }

  func newestArrangement() -> (arrangement: Arrangement, seconds: Double)? {
    var newest: (arrangement: Arrangement, seconds: Double)?
    for result in results.dequeue() {
      switch result {
      case .arranged(let arrangement, let seconds): newest = (arrangement, seconds)
      case .suggested(let made): suggestions = made
      }
    }
    return newest
  }

  func newestSuggestions() -> Suggestions? { suggestions.take() }
}
