import Arranging
import Geometry
import Photos

extension PickerState {
  /// Where each compared photo lies, with rows for its caption and its facts left under it.
  package var comparisonPanes: [Rect] {
    guard let comparison else { return [] }
    let count: Int = comparison.panes.count
    // Until its shape is known, the panes are laid out for the commonest.
    let aspect = photos.size(of: comparison.panes[0]).known.map { Extent($0).aspect } ?? 1.5
    func panes(across: Int) -> [Rect] {
      let width: Int = (content.width - 2) / across
      let height: Int = content.height / ((count + across - 1) / across)
      return (0..<count).map {
        Rect(
          x: 2 + $0 % across * width, y: content.y + 1 + $0 / across * height, width: width - 2,
          height: height - 2 - comparedFactRows - closeUpRows)
      }
    }
    func photoWidth(_ panes: [Rect]) -> Double {
      panes[0].isEmpty ? 0 : Box(panes[0]).scaled(by: display.cell).fitting(aspect: aspect).width
    }
    return [count, 2, 1].map(panes(across:)).max { photoWidth($0) < photoWidth($1) } ?? []
  }

  /// One for pixels and bytes, and one for the path unless the names tell the photos apart.
  package var comparedFactRows: Int {
    guard let comparison, photos.list.traits.hasFiles, content.height >= 16 else { return 0 }
    let folders = Set((comparison.panes + comparison.waiting.prefix(100)).map { photos.list.id(of: $0).folderPrefix })
    return folders.count > 1 || arrangement.copies?.index(of: comparison.current) != nil ? 2 : 1
  }

  mutating func openComparison() {
    guard let photo = focusedPhoto else { return }
    let (candidates, count) = candidates(toCompareWith: photo)
    guard candidates.count >= 2 else { return warn("Comparing takes at least two photos.") }
    inspector.compare(candidates, atOnce: count, startingOn: photo)
  }

  /// The focus goes to the photo of the active pane.
  mutating func closeComparison() {
    guard let comparison else { return }
    let winner = comparison.current
    inspector.endComparison()
    if folderPanel != nil { relayout() }
    // A frame that the user preferred to the cover should not vanish behind it.
    if let members = arrangement.stack(with: winner),
      arrangement.stacks.cover(of: members, in: photos, selection: arrangementInput.favourites) != winner
    {
      settings.rule.openedPhotos.insert(winner)
    }
    if let position = arrangement.position(standingFor: winner) { setFocus(position) }
    viewport.setAim(.onceArranged(winner))
  }

  /// Returns the first of these that applies, with how many show at once: the copies, original first; the stack,
  /// best first; the selection; the photo and those after it.
  private func candidates(toCompareWith photo: PhotoID) -> (photos: [PhotoID], count: Int) {
    if let copies = arrangement.copies, copies.index(of: photo) != nil {
      let first: [PhotoID] = [copies.original(of: photo)?.photo, photo].compactMap { $0 }
      var seen: Set<PhotoID> = []
      return ((first + copies.members(with: photo).map(\.photo)).filter { seen.insert($0).inserted }, 4)
    }
    if let members = shownStack(with: photo) {
      guard arrangement.stacks.kind(of: photo) == .burst else { return (arrangement.stacks.inOrderTaken(members), 4) }
      return (zip(members, FrameMerit.of(members, in: photos)).sorted { $0.1 > $1.1 }.map(\.0), 4)
    }
    if selection.count >= 2 { return (selection.photos, 4) }
    var following = (focus..<min(arrangement.count, focus + 1000)).compactMap(arrangement.photo(at:))
    if following.count == 1, let previous = arrangement.photo(at: focus - 1) { following.append(previous) }
    return (following, 2)
  }

  mutating func dropFromComparison() {
    guard let comparison else { return warn("Press \(settings.keymap.name(of: .compare)) to compare first.") }
    compare { $0 != comparison.current }
  }

  /// A comparison that is left with fewer than two photos closes.
  mutating func compare(only stays: (PhotoID) -> Bool) {
    guard comparison?.panes.allSatisfy(stays) == false || comparison?.waiting.isEmpty == false,
      case let count = inspector.compare(only: stays), count < 2
    else { return }
    if count == 1, let last = focusedPhoto { say("\(photos.list.name(of: last)) is the last one left.") }
    closeComparison()
  }
}
