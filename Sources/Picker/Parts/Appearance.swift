import Photos

/// Which view the user browses in, and what else the screen shows beside the photos.
package struct Appearance: Sendable {
  /// The view behind the loupe and the comparison.
  private(set) var browsing: ViewKind
  /// The number of tiles across the grid, or of cards in the carousel. Nil leaves it to the view.
  private(set) var columns: Int?
  /// How many steps larger than their default the list's rows are.
  private(set) var listScale: Int = 0
  private(set) var showsDetails: Bool = false
  /// A count of tiles makes no sense as a count of cards, so the view that is not showing keeps its own.
  private var otherColumns: Int?
  /// Set while only panoramas are shown.
  private var viewBeforePanoramas: ViewKind?

  init(_ settings: Settings) {
    browsing = settings.view == .loupe ? .grid : settings.view
    columns = settings.columns
  }

  package var showsPanoramasOnly: Bool { viewBeforePanoramas != nil }

  mutating func show(_ next: ViewKind) {
    if (next == .carousel) != (browsing == .carousel) { swap(&columns, &otherColumns) }
    browsing = next
  }

  /// Returns the view to show: the list for panoramas, and afterwards the one from before.
  mutating func togglePanoramas() -> ViewKind {
    exchange(&viewBeforePanoramas, with: showsPanoramasOnly ? nil : browsing) ?? .list
  }

  mutating func toggleDetails() { showsDetails.toggle() }
  mutating func setColumns(_ count: Int) { columns = count }
  mutating func setListScale(_ scale: Int) { listScale = scale }
}
