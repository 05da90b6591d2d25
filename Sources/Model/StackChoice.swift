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

  /// What a frame has under its `keeperKeys` once it has been kept. Only its presence counts.
  package static let keeper: StackChoice = StackChoice(stack: 0, kind: .burst)
}

/// Names a frame in the catalog, so that its `StackChoice` outlasts the run.
package typealias FrameKey = UInt64

/// For each selected photo that was chosen under `!is:best`, the frame that was to stay in its place.
package typealias SpareFrames = [PhotoID: PhotoID]

extension PhotoTable {
  /// The keys that the frame's choice is stored under, the surest first. A camera's photo has one that outlasts a new
  /// name, and one that outlasts a corrected clock. The last is its fingerprint alone, which a stranger may share.
  package func frameKeys(of photo: PhotoID) -> [FrameKey] {
    guard let record = headers[photo].known, let fingerprint = record.fingerprint, let file = files[photo].known else {
      return []
    }
    let path: Bytes = file.place.canonicalPath(for: list.id(of: photo))
    let marks: [Bytes] = record.shot.map { [Bytes(String($0.moment)), path.fileName] } ?? [path]
    return marks.map { $0.stableHash(seed: fingerprint) } + [fingerprint]
  }

  /// The keys that say that the user has settled a burst in this frame's favour. Its RAW and its edits share its moment,
  /// and a corrected clock leaves its fingerprint. A stranger that shares either only keeps more frames.
  package func keeperKeys(of photo: PhotoID) -> [FrameKey] {
    guard let record = headers[photo].known else { return [] }
    let traits: [UInt64?] = [record.fingerprint, record.shot.map { UInt64(truncatingIfNeeded: $0.moment) }]
    return traits.compactMap { $0.map(Bytes("keeper").stableHash(seed:)) }
  }

  /// The choices that decide which frames make a stack.
  package var groupingChoices: TableCell<[FrameKey: StackChoice]> {
    stackChoices.map { $0.filter { $0.value != .keeper } }
  }

  package func isKeeper(_ photo: PhotoID) -> Bool {
    guard let choices = stackChoices.known, !choices.isEmpty else { return false }
    return keeperKeys(of: photo).contains { choices[$0] != nil }
  }

  package func stackChoice(of photo: PhotoID) -> StackChoice? {
    guard let choices = stackChoices.known, !choices.isEmpty else { return nil }
    let keys: [FrameKey] = frameKeys(of: photo)
    if let sure = keys.dropLast().lazy.compactMap({ choices[$0] }).first { return sure }
    // A frame that may be a stranger must not become a burst's spare, so it stands alone.
    return keys.last.flatMap { choices[$0] }.map {
      $0.kind.needsEveryFrame ? $0 : StackChoice(stack: keys[0], kind: .burst)
    }
  }
}
