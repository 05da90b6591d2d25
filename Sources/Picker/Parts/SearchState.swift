import Model
import Photos

/// A search by meaning, until the model has understood it. From then on the rule has it.
package struct SearchState: Sendable {
  package private(set) var pending: Search?
  /// How much of the model was missing when that was last heard.
  package private(set) var missingBytes: Int?
  private(set) var isModelReady: Bool = false
  /// Whether the pending search is the options' own, without which the run is pointless.
  private(set) var isFromOptions: Bool = false
  /// Where Esc goes back to.
  private(set) var origin: (photo: PhotoID, viewport: Viewport)?
  /// The photo that has been kept from moving while results arrived.
  private(set) var heldPhoto: PhotoID?

  mutating func begin(_ search: Search, isFromOptions: Bool) {
    pending = search
    self.isFromOptions = isFromOptions
  }

  /// Returns whether a search was pending.
  @discardableResult
  mutating func endPending() -> Bool {
    isFromOptions = false
    return pending.take() != nil
  }

  mutating func noteModel(isReady: Bool, missingBytes: Int? = nil) {
    isModelReady = isReady
    self.missingBytes = missingBytes
  }

  mutating func setOrigin(_ next: (photo: PhotoID, viewport: Viewport)?) { origin = next }
  mutating func hold(_ photo: PhotoID?) { heldPhoto = photo }
}
