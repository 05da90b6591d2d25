import Arranging
import Model
import Photos

/// The selection, and what must be remembered of how it was made.
package struct Picks: Sendable {
  package private(set) var selection: Selection
  /// The last photo that was selected by hand, and when, for the checkmark's animation.
  package private(set) var pop: (photo: PhotoID, time: Double)?
  /// Set between the key for many and the mark that follows it: the photos that will get that mark.
  package private(set) var markedTogether: [PhotoID]?
  /// Set while the selection holds any photo that was chosen as a spare copy of this kind.
  package private(set) var extras: CopyKind?
  /// The selected photos that were chosen under `!is:best`. They stay spares when that filter is cleared.
  package private(set) var spareFrames: SpareFrames = [:]
  /// The photos that were rejects when they were selected under a filter on marks, with those deselected since.
  private(set) var everyReject: Set<PhotoID> = []
  /// The spare frames, with those that have been deselected. Undo brings them back as spares.
  private var everySpare: SpareFrames = [:]
  /// The copies of the last arrangement that had any, since a selection outlasts the filter that it was made under.
  private(set) var copies: Copies?
  private(set) var lastToggled: PhotoID?
  /// The one file of each pair that was selected under a filter on file types, which also outlasts that filter.
  package private(set) var halves: [PhotoID: Bytes] = [:]
  /// What the selection was last checked against, and its revision then.
  private var checked: (presence: Presence, revision: Int) = (Presence(), 0)

  init(_ selection: Selection, extras: CopyKind?) {
    self.selection = selection
    self.extras = extras
  }

  /// Returns the way back.
  @discardableResult
  mutating func change(adding added: [PhotoID] = [], removing removed: [PhotoID] = []) -> Selection.Ranks {
    for photo in everySpare.isEmpty && everyReject.isEmpty ? [] : added where !selection.contains(photo) {
      everySpare[photo] = nil
      everyReject.remove(photo)
    }
    return selection.change(adding: added, removing: removed)
  }

  /// Returns the way back.
  @discardableResult
  mutating func restore(_ ranks: Selection.Ranks) -> Selection.Ranks { selection.restore(ranks) }

  /// The selected photos that were chosen as rejects.
  package var rejects: Set<PhotoID> { everyReject.filter(selection.contains) }

  mutating func noteRejects(_ photos: [PhotoID]) { everyReject.formUnion(photos) }

  mutating func noteHalf(_ file: Bytes?, of pair: PhotoID) { halves[pair] = file }

  mutating func preselect(_ ranks: Selection.Ranks, spares: SpareFrames, rejects: Set<PhotoID>) {
    selection.preselect(ranks)
    for (photo, _) in spares.isEmpty ? [] : ranks { everySpare[photo] = spares[photo] }
    noteRejects(ranks.map(\.photo).filter(rejects.contains))
  }

  mutating func noteToggle(of photo: PhotoID, poppingAt time: Double?) {
    lastToggled = photo
    pop = time.map { (photo, $0) }
  }

  /// Returns the group that was waiting for a mark until now.
  @discardableResult
  mutating func markTogether(_ photos: [PhotoID]?) -> [PhotoID]? { exchange(&markedTogether, with: photos) }

  /// Returns the selected photos that were extras, and are copies to keep by now.
  mutating func follow(_ next: Copies) -> [PhotoID] {
    exchange(&copies, with: next).map(next.photos(noLongerExtraSince:))?.filter(selection.contains) ?? []
  }

  /// Looks over a selection that has changed. A hidden photo stays selected, but one that has left the list must not be
  /// printed, even after undo. `soughtCopies` is the kind of copies that the rule asks for, and `shownSpares` is
  /// the arrangement under `!is:best`.
  mutating func settle(among presence: Presence, soughtCopies: CopyKind?, shownSpares: Arrangement?) {
    guard presence != checked.presence || selection.revision != checked.revision else { return }
    if presence != Presence() { selection.change(removing: selection.photos.filter { !presence.holds($0) }) }
    for photo in shownSpares.map({ selection.photos.filter($0.passes) }) ?? [] {
      if let cover = shownSpares?.burstCover(of: photo), cover != photo { everySpare[photo] = cover }
    }
    spareFrames = everySpare.filter { selection.contains($0.key) }
    if selection.isEmpty {
      extras = nil
    } else if let soughtCopies, extras == nil, selection.photos.contains(where: { copies?.isExtra($0) == true }) {
      extras = soughtCopies
    }
    checked = (presence, selection.revision)
  }
}
