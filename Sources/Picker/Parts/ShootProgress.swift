import Arranging
import Model
import Photos

/// How far the user has got through a shoot.
package struct ShootProgress: Sendable {
  /// The photos that have had the focus, here or in the run that this one resumes.
  package private(set) var seen: Set<PhotoID>
  /// Nil leaves it to the options whether the counts show.
  private(set) var isShown: Bool?

  init(seen: Set<PhotoID>) { self.seen = seen }

  mutating func show(_ isOn: Bool) { isShown = isOn }
  mutating func note(_ photos: [PhotoID]) { for photo in photos where !seen.contains(photo) { seen.insert(photo) } }

  /// Every photo is one of the three. One that has stars was seen at some time. Nil until all marks have been read.
  package func counts(in table: PhotoTable) -> (kept: Int, rejected: Int, unseen: Int)? {
    guard table.isListComplete, table.settledCount(of: .marks) == table.count else { return nil }
    let passed: Int = seen.count {
      $0 < table.count && !table.absent.contains($0) && table.marks(of: $0).rating.known ?? 0 == 0
    }
    let kept: Int = table.judgedCounts.starred + passed
    let rejected: Int = table.judgedCounts.rejected
    return (kept, rejected, table.count - table.absent.count - kept - rejected)
  }
}

extension PickerState {
  package var showsProgress: Bool { progress.isShown ?? (settings.rule.wantsStacks || settings.advances) }

  /// A photo counts as seen once the user marks it, selects it or moves on from it. A closed stack is seen as a whole.
  mutating func noteFocusAsSeen() {
    guard let photo = focusedPhoto else { return }
    let stack: [PhotoID]? = arrangement.stack(with: photo).flatMap {
      comparison != nil || arrangement.isOpen($0) ? nil : $0
    }
    progress.note(comparison?.panes ?? stack ?? [photo])
  }
}

extension Keymap.Binding {
  var passesJudgement: Bool {
    !traits.isDisjoint(with: [.movesFocus, .edits, .changesSelection]) && action != .undo && action != .redo
  }
}
