import Photos

/// The stack that the user has put a frame in. It overrules whatever picksel would find.
package struct StackChoice: Hashable, Codable, Sendable {
  /// Frames with the same number are one stack.
  package let stack: UInt64
  package let kind: SeriesKind

  package init(stack: UInt64, kind: SeriesKind) {
    self.stack = stack
    self.kind = kind
  }
}

/// Names a frame in the catalog, so that its `StackChoice` outlasts the run.
package typealias FrameKey = UInt64

extension PhotoTable {
  /// A camera's photo keeps its key through renames and copies. Any other picture could share its fingerprint with
  /// a stranger, so its path counts too.
  package func frameKey(of photo: PhotoID) -> FrameKey? {
    guard let record = headers[photo].known, let fingerprint = record.fingerprint, let file = files[photo].known else {
      return nil
    }
    let mark: Bytes = record.shot.map { Bytes(String($0.moment)) } ?? file.place.canonicalPath(for: list.id(of: photo))
    return mark.stableHash(seed: fingerprint)
  }

  package func stackChoice(of photo: PhotoID) -> StackChoice? {
    guard let choices = stackChoices.known, !choices.isEmpty else { return nil }
    return frameKey(of: photo).flatMap { choices[$0] }
  }
}
