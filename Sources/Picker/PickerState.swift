import Geometry
import Input
import PhotoCollection
import Photos
import Scrolling

/// Where the user is, and what they have chosen. It changes only in `update`, which does no input or output and is
/// given the time. The photos and their order are not its own: it is handed snapshots of them.
package struct PickerState: Sendable {
  package internal(set) var settings: Settings
  package internal(set) var display: Display
  package internal(set) var photos: PhotoTable
  package internal(set) var arrangement: Arrangement = .empty
  var arranging: ArrangingState = ArrangingState()
  /// The arrangement's, as the rows of this view divide them. Empty in a view that has no headings.
  package internal(set) var headings: Groups = Groups()
  /// From the last arrangement that had any, since a selection outlasts the filter that it was made under.
  package internal(set) var lastCopies: Copies?
  /// Set while the selection holds any that was chosen under a filter for spare copies of this kind.
  package internal(set) var selectedExtras: CopyKind?
  package internal(set) var folderPanel: FolderPanel?
  /// The latest, which may be for an earlier text.
  package internal(set) var suggestions: Suggestions?
  /// The latest last.
  var pastQueries: [String] = []

  /// A position among the photos shown.
  package internal(set) var focus: Int = 0
  var aim: FocusAim = .top
  package internal(set) var selection: Selection
  var lastToggled: PhotoID?
  package internal(set) var scroller: Scroller
  var history: History = History()

  package internal(set) var mode: Mode
  /// The view behind the loupe and the comparison.
  package internal(set) var browsing: ViewKind
  var sizing: TileSizing = TileSizing()
  package internal(set) var magnifier: Magnifier = Magnifier()
  /// The frame of its strip that one photo shows, in place of itself or its poster.
  var steppedTo: (photo: PhotoID, frame: Int)?
  package internal(set) var showsDetails: Bool = false
  package internal(set) var motion: Motion = Motion()

  package internal(set) var sheet: Sheet?
  var finishing: Finishing = Finishing()
  package internal(set) var notice: Notice?
  package internal(set) var hasPhotosHere: Bool = false
  package internal(set) var saving: SavingStatus = SavingStatus()
  package internal(set) var hasJustSaved: Bool = false
  package internal(set) var pointer: Pointer = Pointer()
  package internal(set) var typeahead: Typeahead = Typeahead()
  /// The action that the last key was refused, so that asking again goes through.
  var refusedAction: Action?
  var lastKey: Key?
  /// Set between the key for many and the mark that follows it: the photos that will get that.
  package internal(set) var markedTogether: [PhotoID]?

  package internal(set) var classes: Classes = Classes()
  /// The classes that the legend shows, in its rows.
  package internal(set) var legend: [[String]] = []
  package internal(set) var searching: Searching = Searching()
  var scripting: Scripting = Scripting()
  /// The name of the `--expect` key that has accepted.
  package internal(set) var acceptingKey: String?

  var effects: [Effect] = []
  var now: Double = 0

  package init(settings: Settings, photos: PhotoTable, selection: Selection, display: Display) {
    self.settings = settings
    self.photos = photos
    self.selection = selection
    self.display = display
    mode = settings.view == .loupe ? .loupe : .browse
    browsing = settings.view == .loupe ? .grid : settings.view
    let track = ScrollLayout.Track(length: 1, spacing: 0, margin: 0)
    scroller = Scroller(
      layout: ScrollLayout(
        axis: .vertical, viewport: Rect(.zero), count: 0, laneCount: 1, lines: track, lanes: track, isPaged: false),
      mode: settings.scroll)
    classes.catchUp(with: settings.classes, in: photos)
    if let search = settings.search {
      begin(search)
      searching.isFromOptions = true
    }
  }

  package var comparison: Comparison? { if case .compare(let comparison) = mode { comparison } else { nil } }

  /// Also while a comparison lies over it.
  package var isLoupeOpen: Bool {
    switch mode {
    case .browse: false
    case .loupe: true
    case .compare(let comparison): comparison.isOverLoupe
    }
  }

  package var view: ViewKind { isLoupeOpen ? .loupe : browsing }
  package var isAnimated: Bool { settings.isAnimated && !display.isSlow }
  /// Whether one photo or a few are being looked at closely.
  package var isInspecting: Bool { if case .browse = mode { false } else { true } }
  package var focusedPhoto: PhotoID? { comparison?.current ?? arrangement.photo(at: focus) }

  /// Where the focused photo is among those shown, which in a comparison is not `focus`.
  package var position: Int { comparison.flatMap { arrangement.position(standingFor: $0.current) } ?? focus }
}

/// What fills the screen between the header and the status line.
package enum Mode: Sendable {
  case browse, loupe
  case compare(Comparison)
}

/// What the size keys have done to the views that are not showing.
struct TileSizing: Sendable {
  /// How many steps larger than their default the list's rows are.
  var listScale: Int = 0
  /// The column count of the grid while the carousel is shown, and the other way round.
  var otherColumns: Int?
}

/// The small animations besides scrolling.
package struct Motion: Sendable {
  /// The last photo selected by hand, and when.
  package var pop: (photo: PhotoID, time: Double)?
  /// How much of its transition's effect the focused photo still has.
  package var focusFade: Fade = Fade(from: 0, to: 0, start: 0, duration: 0)
  /// The position that had the focus before.
  package var formerFocus: Int?
  /// When the focus last came to justified rows that were all new.
  var lastJump: Double = -.infinity
  /// The last position that a page up has brought in. Late shapes must not push it off the screen unseen.
  var pagedBackTo: Int?
}
