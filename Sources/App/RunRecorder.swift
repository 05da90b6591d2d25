import Host
import Library
import Photos
import Picker

/// Keeps the catalog's record of this run current, for `--resume`.
struct RunRecorder {
  private let keeper: Keeper
  private var recordedItems: Int = 0
  private var recorded: (focus: Item, revision: Int)?
  /// Starting from now keeps the first write from competing with the first screen.
  private var lastTime: Double = Clock.now
  private let isResumed: Bool

  /// A longer list is stored only once something in it is selected.
  private static let mostItemsStoredIdly: Int = 100_000
  private static let pause: Double = 0.25

  init(keeper: Keeper, source: Source) {
    self.keeper = keeper
    isResumed = source.resumedRun != nil
    keeper.send(.beginRun(sources: source.key, resumed: source.resumedRun))
  }

  /// When there will be something to store. A selection is stored at once; a moving focus only now and then.
  func due(for state: PickerState) -> Double? {
    let isWorthStoring: Bool =
      recorded != nil || !state.selection.isEmpty
      || (!state.isReceivingItems && state.items.count <= Self.mostItemsStoredIdly)
    guard isWorthStoring, state.items.count > 0, !(isResumed && state.isReceivingItems) else { return nil }
    if state.selection.revision != recorded?.revision ?? 0 { return lastTime + Double(state.selection.count) / 200_000 }
    let hasChanged: Bool =
      recorded?.focus != state.focusedItem ?? recorded?.focus ?? 0 || recordedItems != state.items.count
    return hasChanged ? lastTime + Self.pause : nil
  }

  mutating func record(_ state: PickerState, at now: Double, isAccepted: Bool = false) {
    if isResumed && recorded == nil { recordedItems = state.items.count }
    let focus: Item = state.focusedItem ?? recorded?.focus ?? 0
    let arrived: Range<Item> = state.items.arePlaceholders ? 0..<0 : recordedItems..<state.items.count
    keeper.send(
      .saveRun(
        arrived: StoredList(arrived, of: state.items),
        RunProgress(focus: focus, selection: state.selection.items, isAccepted: isAccepted)))
    (recordedItems, recorded, lastTime) = (state.items.count, (focus, state.selection.revision), now)
  }

  mutating func finish(_ state: PickerState, at now: Double, isAccepted: Bool) {
    if due(for: state) != nil || (recorded != nil && isAccepted) { record(state, at: now, isAccepted: isAccepted) }
  }
}
