import Arranging
import LibraryAPI
import Model
import Photos

/// Where the user is, and what they have chosen. It changes only in `update`, which does no input or output and is
/// given the time.
///
/// Each part keeps its own fields and rules. The extensions in `Commands` only join the parts together.
package struct PickerState: Sendable {
  // What the picker is handed. The photos and their order are snapshots.

  package internal(set) var settings: Settings
  package internal(set) var display: Display
  package internal(set) var photos: PhotoTable
  package internal(set) var arrangement: Arrangement = .empty
  var now: Double = 0

  // The parts.

  package internal(set) var viewport: Viewport
  package internal(set) var appearance: Appearance
  package internal(set) var inspector: Inspector
  package internal(set) var picks: Picks
  package internal(set) var input: InputQueue = InputQueue()
  package internal(set) var status: StatusBar = StatusBar()
  package internal(set) var pointer: Pointer = Pointer()
  package internal(set) var sheet: Sheet?
  package internal(set) var folderPanel: FolderPanel?
  package internal(set) var browser: FolderBrowser = FolderBrowser()
  package internal(set) var filterHints: FilterHints = FilterHints()
  package internal(set) var classes: Classes = Classes()
  package internal(set) var search: SearchState = SearchState()
  package internal(set) var progress: ShootProgress
  var history: History = History()
  var requests: ArrangementRequests = ArrangementRequests()
  var chain: Chain = Chain()
  var secondPress: SecondPress = SecondPress()
  var recheck: Recheck = Recheck()
  /// The form as it was left, so that it opens with what was typed last time.
  var lastFinishForm: FinishForm = FinishForm()

  /// What the current `update` will return.
  var effects: [Effect] = []

  package init(settings: Settings, photos: PhotoTable, selection: Selection, display: Display) {
    self.settings = settings
    self.photos = photos
    self.display = display
    viewport = Viewport(mode: settings.scroll)
    appearance = Appearance(settings)
    progress = ShootProgress(seen: settings.resumedSeen)
    inspector = Inspector(isLoupeOpen: settings.view == .loupe)
    picks = Picks(selection, extras: settings.resumedExtras)
    classes.catchUp(with: settings.classes, in: photos)
    call(.listQueries) { state, reply in
      guard case .texts(let queries) = reply else { return state.filterHints.addEarlier([]) }
      state.filterHints.addEarlier(queries)
    }
    if let search = settings.search { begin(search, isFromOptions: true) }
  }

  package var focus: Int { viewport.focus }
  package var selection: Selection { picks.selection }
  package var comparison: Comparison? { inspector.comparison }
  package var view: ViewKind { inspector.isLoupeOpen ? .loupe : appearance.browsing }
  package var isAnimated: Bool { settings.isAnimated && !display.isSlow }
  /// Whether one photo or a few are being looked at closely.
  package var isInspecting: Bool { inspector.isOpen }
  package var focusedPhoto: PhotoID? { comparison?.current ?? arrangement.photo(at: focus) }
  /// Where the focused photo is among those shown, which in a comparison is not `focus`.
  package var position: Int { comparison.flatMap { arrangement.position(standingFor: $0.current) } ?? focus }

  /// These photos as the screen shows them now, with the filter that they were chosen under.
  package func choice(of chosen: [PhotoID]) -> Choice {
    var choice = Choice(
      chosen, from: arrangementInput, as: arrangement, copies: picks.copies, pairs: settings.pairs,
      prefersJPEG: settings.prefersJPEG)
    for pair in picks.halves.isEmpty ? [] : chosen
    where selection.contains(pair) && photos.list.partner(of: pair) != nil {
      if let file = picks.halves[pair] { choice.narrow(pair, to: file) }
    }
    choice.album = settings.album
    choice.rejects = picks.rejects
    choice.mayTakeEveryCopy = secondPress.hasAsked(.everyCopy(chosen))
    return choice
  }

  /// The name of what is chosen, which for one file of a pair is that file's.
  package func name(of choice: Choice) -> String {
    let files: [Bytes] = choice.photos.compactMap { choice.halves[$0] }
    guard !files.isEmpty else { return name(of: choice.photos) }
    return choice.photos.count == 1
      ? files[0].fileName.text : "\(name(of: choice.photos)) (one file of \(counted(files.count, "pair")))"
  }

  /// One photo's name, or how many there are.
  package func name(of chosen: [PhotoID]) -> String {
    guard chosen.count == 1 else { return counted(chosen.count, "photo") }
    // A photo in another folder may have the name of one that is shown.
    let id: Bytes = photos.list.id(of: chosen[0])
    return arrangement.openFolder.map { $0.prefix != id.folderPrefix } == true
      ? id.text : photos.list.name(of: chosen[0])
  }

  mutating func call(_ request: LibraryRequest, then handler: ReplyHandler? = nil) {
    effects.append(.call(request, then: handler))
  }
  mutating func say(_ text: String) { status.show(Notice(text)) }
  mutating func warn(_ text: String) { status.show(Notice(text, isWarning: true)) }
}
