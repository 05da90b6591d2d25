import Input
import Photos

/// Remembers what the last key was refused, so that pressing it again goes through.
struct SecondPress: Sendable {
  enum Question: Equatable, Sendable {
    case action(Action)
    /// Whether to go on with photos that include every copy of a picture.
    case everyCopy([PhotoID])
  }

  private(set) var lastKey: Key?
  private var asked: [Question] = []

  func hasAsked(_ question: Question) -> Bool { asked.contains(question) }

  /// Returns whether the question had been asked already. If not, the caller must ask it now.
  mutating func confirms(_ question: Question) -> Bool {
    if hasAsked(question) { return true }
    asked.append(question)
    return false
  }

  /// Another key answers no, unless it is bound to the very action that was refused.
  mutating func note(_ key: Key, boundTo binding: Keymap.Binding) {
    if key != exchange(&lastKey, with: key) { asked.removeAll { $0 != binding.action.map(Question.action) } }
  }

  mutating func forget() { asked = [] }
}
