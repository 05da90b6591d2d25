import Geometry
import Photos

/// Two to four photos side by side, and those waiting their turn.
package struct Comparison: Sendable {
  package var panes: [Item]
  package var waiting: [Item]
  package var active: Int = 0

  package var current: Item { panes[active] }

  mutating func step(_ distance: Int) { active = (active + distance).clamped(0, panes.count - 1) }
}

extension PickerState {
  /// Where each compared photo lies, with a row for its caption left under it.
  package var comparisonPanes: [Rect] {
    guard let comparison else { return [] }
    let count: Int = comparison.panes.count
    let aspect: Double = knowledge.facts[comparison.panes[0]]?.aspect ?? 1.5
    func panes(across: Int) -> [Rect] {
      let (width, height): (Int, Int) = ((content.width - 2) / across, content.height / ((count + across - 1) / across))
      return (0..<count).map {
        Rect(x: 2 + $0 % across * width, y: content.y + 1 + $0 / across * height, width: width - 2, height: height - 2)
      }
    }
    func photoWidth(_ panes: [Rect]) -> Double { Box(panes[0]).scaled(by: display.cell).fitting(aspect: aspect).width }
    return [count, 2, 1].map(panes(across:)).max { photoWidth($0) < photoWidth($1) } ?? []
  }

  mutating func toggleComparison() {
    magnifier.zoom = nil
    magnifier.recentre()
    if let winner = comparison?.current {
      comparison = nil
      // A frame that the user preferred to the cover should not vanish behind it.
      if let members = arrangement.stack(with: winner), Stacks.cover(of: members, knowledge) != winner {
        arrangement.opened.insert(winner)
        rearrange(sorting: false)
      }
      return arrangement.position(standingFor: winner).map { setFocus($0) } ?? ()
    }
    guard let item = focusedItem else { return }
    var candidates: [Item] = (focus..<min(arrangement.count, focus + 1000)).compactMap(arrangement.item(at:))
    if candidates.count == 1, let previous = arrangement.item(at: focus - 1) { candidates.append(previous) }
    var count: Int = 2
    // Under `is:best` a cover is shown without the rest of its stack.
    if let members = arrangement.stack(with: item)
      ?? (arrangement.query.mentions(.best) ? arrangement.stacks.members(with: item) : nil)
    {
      (candidates, count) = (
        members.sorted { knowledge.sharpness(of: $0) ?? -1 > knowledge.sharpness(of: $1) ?? -1 }, 4
      )
    } else if selection.count >= 2 {
      (candidates, count) = (selection.items, 4)
    }
    guard candidates.count >= 2 else { return warn("Comparing takes two photos") }
    let panes: [Item] = Array(candidates.prefix(count))
    comparison = Comparison(
      panes: panes, waiting: Array(candidates.dropFirst(count)), active: panes.firstIndex(of: item) ?? 0)
  }

  mutating func dropFromComparison() {
    guard var next = comparison else { return warn("Press \(settings.keymap.name(of: .compare)) to compare first") }
    if next.waiting.isEmpty {
      next.panes.remove(at: next.active)
    } else {
      next.panes[next.active] = next.waiting.removeFirst()
    }
    next.step(0)
    comparison = next
    guard next.panes.count == 1 else { return }
    toggleComparison()
    say("\(items.name(of: next.current)) is the last one left")
  }
}
