import Photos

/// IDs that options name, which may not have arrived yet.
package struct Arrivals: Sendable {
  /// The first focus. It is dropped once the user has moved.
  package var start: Bytes?
  /// Until something has chosen a photo to be on, the focus stays at the top while the order settles.
  var isFocusChosen: Bool = false
  /// Each with its place in the order of picking.
  var preselected: [Bytes: Int] = [:]

  /// Preselected IDs that no item has, in the order given.
  package var unknownIDs: [Bytes] { preselected.sorted { $0.value < $1.value }.map(\.key) }
}

extension PickerState {
  /// Names the first focus and selection, before any event.
  package mutating func expect(start: Bytes?, selected: [Bytes]) {
    arrivals.start = start
    arrivals.preselected = Dictionary(zip(selected, 1...)) { first, _ in first }
    selection.reserve(selected.count)
    matchExpected(from: 0)
  }

  mutating func receive(_ batch: PathBatch) {
    let before: Int = items.count
    items.append(batch)
    if arrangement.isPlain || before == 0 { rearrange() } else { arrangement.isStale = true }
    matchExpected(from: before)
  }

  mutating func endArrivals() {
    isReceivingItems = false
    rearrange()
    matchExpected(from: items.count)
    let unknown: [Bytes] = arrivals.unknownIDs
    if !unknown.isEmpty { warn("\(counted(unknown.count, "preselected ID")) not found, such as \(unknown[0].text)") }
    if let start = arrivals.start, items.item(named: start) == nil { warn("No photo is called \(start.text)") }
  }

  /// The focus is where it is wanted, by the options or by the user.
  mutating func stopSeeking() { (arrivals.start, arrivals.isFocusChosen) = (nil, true) }

  /// Moves to the first focus, if it is shown by now.
  mutating func seekStart() {
    guard let position = arrivals.start.flatMap(items.item(named:)).flatMap(arrangement.position(standingFor:)) else {
      return
    }
    setFocus(position)
    stopSeeking()
  }

  private mutating func matchExpected(from first: Item) {
    seekStart()
    guard !arrivals.preselected.isEmpty else { return }
    let isFewer: Bool = arrivals.preselected.count < items.count - first
    for id in isFewer ? Array(arrivals.preselected.keys) : (first..<items.count).flatMap(items.files(of:)) {
      guard let item = items.item(named: id), let rank = arrivals.preselected.removeValue(forKey: id) else { continue }
      if !selection.contains(item) { selection.restore([(item, rank)]) }
    }
    if let limit = settings.limit, selection.count > limit {
      effects.append(.finish(.failed("\(selection.count) photos are preselected, but --limit is \(limit)")))
    }
    if arrangement.query.mentions(.selected) { rearrange() }
  }
}
