import Geometry
import Input
import Photos
import Scrolling

/// All that the picker knows. It changes only in `update`, which does no input or output and is given the time.
package struct PickerState: Sendable {
  package internal(set) var settings: Settings
  package internal(set) var display: Display
  package internal(set) var items: ItemList
  package internal(set) var isReceivingItems: Bool
  package internal(set) var knowledge: Knowledge = Knowledge()
  package internal(set) var arrangement: Arrangement = Arrangement()
  /// A position among the items shown.
  package internal(set) var focus: Int = 0
  package internal(set) var selection: Selection = Selection()
  package internal(set) var scroller: Scroller
  /// The view behind the loupe and the comparison.
  package internal(set) var browsing: ViewKind
  package internal(set) var isLoupeOpen: Bool
  package internal(set) var comparison: Comparison?
  package internal(set) var magnifier: Magnifier = Magnifier()
  package internal(set) var showsDetails: Bool = false
  package internal(set) var sheet: Sheet?
  package internal(set) var notice: Notice?
  package internal(set) var saving: Saving = Saving()
  package internal(set) var motion: Motion = Motion()
  package internal(set) var pointer: Pointer = Pointer()
  package internal(set) var arrivals: Arrivals = Arrivals()
  var history: History = History()
  /// How many steps larger than their default the list's rows are.
  var listScale: Int = 0
  /// The column count of the grid while the carousel is shown, and the other way round.
  var otherColumns: Int?
  var lastToggled: Item?
  /// Whether the last key was an Enter that was refused, so that another goes through.
  var wasAcceptRefused: Bool = false
  var effects: [Effect] = []
  var now: Double = 0

  package init(settings: Settings, items: ItemList, display: Display) {
    self.settings = settings
    self.items = items
    self.display = display
    isReceivingItems = !items.arePlaceholders
    isLoupeOpen = settings.view == .loupe
    browsing = isLoupeOpen ? .grid : settings.view
    let track: ScrollLayout.Track = ScrollLayout.Track(length: 1, spacing: 0, margin: 0)
    scroller = Scroller(
      layout: ScrollLayout(
        axis: .vertical, viewport: Rect(.zero), count: 0, laneCount: 1, lines: track, lanes: track, isPaged: false),
      mode: settings.scroll)
    setQuery((try? Query(parsing: settings.queryText)) ?? Query())
  }

  package var view: ViewKind { isLoupeOpen ? .loupe : browsing }
  package var isAnimated: Bool { settings.isAnimated && !display.isSlow }
  /// Whether one photo or a few are being looked at closely.
  package var isInspecting: Bool { isLoupeOpen || comparison != nil }
  package var focusedItem: Item? { comparison?.current ?? arrangement.item(at: focus) }

  /// Where the focused item is among those shown, which in a comparison is not `focus`.
  package var position: Int { comparison.flatMap { arrangement.position(standingFor: $0.current) } ?? focus }

  /// When a `tick` is next due, besides those for drawing.
  package var nextTick: Double? { arrangement.isStale ? arrangement.nextRefresh : nil }
}

/// What lies over the view and takes the keys.
package enum Sheet: Sendable {
  case help(scroll: Int)
  case confirmCancel
  case jump(TextField)
  case filter(FilterPrompt)
  case edit(EditForm)
  case albumName(AlbumNameForm)
  case albums(AlbumBrowser)
}

/// The small animations besides scrolling.
package struct Motion: Sendable {
  /// The last item selected by hand, and when.
  package var pop: (item: Item, time: Double)?
  /// How much of its transition's effect the focused item still has.
  package var focusFade: Fade = Fade(from: 0, to: 0, start: 0, duration: 0)
  /// The position that had the focus before.
  package var formerFocus: Int?
}
