import Photos

/// The changes to one photo's marks that a dropped link has kept from their library, or that it never confirmed.
///
/// They may wait in a file until a later version runs, so the names of these properties must stay.
package struct LateMarks: Codable, Sendable {
  package let path: Bytes
  /// The RAW of a pair.
  package let partner: Bytes?
  /// Nil if the photo had not been read. It then counts as the same if it has not changed since `listed`.
  package let identity: PhotoIdentity?
  /// What the user saw before the first change. A field that was not known counts as blank.
  package let seen: Marks
  /// What each change set, in order. Any number of the first ones may have arrived.
  package let steps: [Marks]
  /// When the list was opened and when the first change was made, in seconds since 1970.
  package var listed: Double
  package var given: Double

  package init(
    path: Bytes, partner: Bytes?, identity: PhotoIdentity?, seen: Marks, steps: [Marks], listed: Double, given: Double
  ) {
    self.path = path
    self.partner = partner
    self.identity = identity
    self.seen = seen
    self.steps = steps
    self.listed = listed
    self.given = given
  }

  package var wanted: Marks { steps.reduce(Marks()) { $1.over($0) } }

  /// Returns what may still be set on a photo that shows `current`, and what would overwrite something newer. `edited` is
  /// when a user last marked it, and `sidecarsChanged` when any of its sidecars was last written.
  package func merged(
    with current: Marks, journal: [JournalEntry], edited: Double? = nil, sidecarsChanged: Double? = nil
  ) -> (
    applied: Marks, dropped: Marks
  ) {
    let before: Marks = seen.over(.blank)
    let now: Marks = current.over(.blank)
    // Giving a mark again leaves no entry, so nothing says which of them it was.
    let isGivenAgain: Bool =
      edited.map { time in time > given && journal.allSatisfy { $0.seconds < time - 0.002 } } == true
    let unseen: [Marks.Field] = Marks.Field.allCases.filter { field in
      if isGivenAgain && now[field] != Marks.blank[field] && steps.allSatisfy({ $0[field] != now[field] }) {
        return true
      }
      guard now[field] == before[field] else { return !steps.contains { $0[field] == now[field] } }
      // It may have been changed and changed back.
      return journal.contains { $0.field == field && $0.seconds > given && $0.former == before[field] }
    }
    // Tags are merged, whichever came first.
    let newer: [Marks.Field] = unseen.filter { field in
      let time: Double? = journal.last { $0.field == field }?.latestTime(sidecarsChanged: sidecarsChanged)
      return isGivenAgain || field == .tags || time ?? .infinity > given
    }
    let due: Marks = wanted.differing(from: now)
    // Whoever has marked a photo since, in any way, has not meant it to go.
    guard unseen.isEmpty || !due.asksForRemoval else { return (Marks(), due) }
    var applied: Marks = due.keeping(due.fields.filter { !newer.contains($0) })
    guard let tags = due.tags, newer.contains(.tags), now.tags != before.tags else {
      return (applied, due.keeping(newer))
    }
    applied.tags = tags.merging(now.tags ?? .empty, since: before.tags ?? .empty)
    return (applied, due.keeping(newer.filter { $0 != .tags }))
  }
}

extension JournalEntry {
  fileprivate var seconds: Double { Double(time) / 1000 }

  /// Only picksel's own changes have their true times. Any other is entered when it is noticed.
  fileprivate func latestTime(sidecarsChanged: Double?) -> Double? {
    switch Source(rawValue: source) {
    case .picksel: seconds
    case .sidecar: sidecarsChanged
    default: nil
    }
  }
}
