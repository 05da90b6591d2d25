import Host
import LibraryAPI
import Model
import Photos
import Picker

/// Decides when this run is stored for `--resume`.
struct RunRecorder {
  private let library: LibraryClient
  private let isResumed: Bool
  private let table: TableOrigin?
  private let isOnDisk: Bool
  private var recorded: (count: Int, focus: PhotoID, selectionRevision: Int)?
  /// Starting from now keeps the first write from competing with the first screen.
  private var lastTime: Double = Clock.now

  /// A longer list is stored only once something in it is selected or classed.
  private static let mostPhotosStoredIdly: Int = 100_000
  private static let pause: Double = 0.25

  init(_ opening: Opening, isResumed: Bool) {
    table = opening.table
    isOnDisk = opening.list.isOnDisk
    library = opening.collection.library
    self.isResumed = isResumed
  }

  /// When there will be something to store. A selection is stored at once; a moving focus only now and then.
  func due(for state: PickerState) -> Double? {
    let photos = state.photos
    let isWorthStoring =
      recorded != nil || !state.selection.isEmpty || (state.hasClasses && state.status.hasJustSaved)
      || (photos.isListComplete && photos.count <= Self.mostPhotosStoredIdly)
    guard isWorthStoring, photos.count > 0, photos.isListComplete || !isResumed else { return nil }
    let last = recorded ?? (count: 0, focus: 0, selectionRevision: 0)
    if state.selection.revision != last.selectionRevision { return lastTime + Double(state.selection.count) / 200_000 }
    let hasMoved = state.focusedPhoto.map { $0 != last.focus } == true
    return hasMoved || photos.count != last.count ? lastTime + Self.pause : nil
  }

  mutating func record(_ state: PickerState, at now: Double, isAccepted: Bool = false, without refused: [PhotoID] = [])
  {
    var selection: Selection = state.selection
    if !refused.isEmpty { selection.change(removing: refused) }
    let focus = state.focusedPhoto ?? recorded?.focus ?? 0
    // The keyed classes come first, so that they keep their digits if the table's values change.
    let classes: [ClassSource] = state.classes.keyed.map(ClassSource.name) + state.settings.classes
    var snapshot = RunSnapshot(
      count: state.photos.count, focus: focus, selection: selection, isAccepted: isAccepted,
      extras: state.picks.extras, options: RunOptions.arguments(table: table, isOnDisk: isOnDisk, classes: classes))
    for (pair, file) in state.picks.halves where state.selection.contains(pair) {
      snapshot.halves[pair] = state.photos.list.files(of: pair).firstIndex(of: file)
    }
    snapshot.grounds = state.rule.query.terms.isEmpty && state.picks.spareFrames.isEmpty ? .hand : .filter
    snapshot.spareFrames = state.picks.spareFrames
    snapshot.rejects = state.picks.rejects
    snapshot.seen = state.progress.seen
    library.send(.recordRun(snapshot))
    recorded = (state.photos.count, focus, state.selection.revision)
    lastTime = now
  }

  mutating func finish(_ state: PickerState, at now: Double, isAccepted: Bool) {
    if due(for: state) != nil || (recorded != nil && isAccepted) { record(state, at: now, isAccepted: isAccepted) }
  }
}
